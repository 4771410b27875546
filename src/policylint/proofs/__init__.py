"""Claims about every action: invariants, and the difference between two policies."""
