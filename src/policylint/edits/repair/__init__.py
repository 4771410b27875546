"""From refuted invariants to the edit that proves them.

`evidence` gathers counterexamples, `guards` and `narrowing` offer moves against them, `choice`
picks the cheapest, `rewriting` writes them, and `rounds` repeats that until `prove` agrees.
"""
