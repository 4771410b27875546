"""One module per check. A check sees the model, never an agent's format."""
