"""Builds the entries of a table from the engine's rules."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from policylint.agents.gemini.rules import EngineRule
from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob
from policylint.model.pattern import NOTHING, Pattern, intersection, union
from policylint.model.rule import Opaque, Origin, Rule
from policylint.syntax.regex import RegexBounds


def entry(kind: Kind, bounds: RegexBounds, rule: EngineRule, *globs: Glob) -> list[Rule]:
    """None where the rule matches nothing."""
    if bounds.upper is NOTHING:
        return []
    opaque = Opaque(bounds.upper, bounds.doubt) if bounds.doubt else None
    return [Rule(kind, bounds.lower, rule.decision, rule.origin, globs, opaque=opaque)]


def overruled(
    entries: Sequence[Rule], decision: Decision, within: Pattern, origin: Origin
) -> Iterator[Rule]:
    """The entries, except that `origin` decides whatever in `within` they would give `decision`."""
    for own, neighbours in groupby(entries, lambda rule: rule.decision):
        run = list(neighbours)
        if own is decision:
            surely = intersection([within, union(rule.pattern for rule in run)])
            perhaps = intersection([within, union(rule.upper for rule in run)])
            reason = next((rule.opaque.reason for rule in run if rule.opaque), None)
            opaque = Opaque(perhaps, reason) if reason and perhaps is not surely else None
            yield Rule(run[0].kind, surely, origin.decision, origin, opaque=opaque)
        yield from run
