"""Builds the entries of a table."""

from policylint.model.action import Kind
from policylint.model.pattern import Pattern
from policylint.model.rule import Origin, Rule


def fixed(kind: Kind, pattern: Pattern, origin: Origin) -> Rule:
    """An entry that gives its origin's own decision."""
    return Rule(kind, pattern, origin.decision, origin)
