"""From refuted invariants to the edit that proves them.

`evidence` gathers counterexamples, `cuts` and `narrowing` offer moves against them, `problem`
picks the cheapest, `rewriting` writes them, and `rounds` repeats that until `prove` agrees.
"""
