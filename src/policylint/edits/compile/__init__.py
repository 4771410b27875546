"""Writes a policy, or invariants, in another format, and proves what the result permits."""
