"""Finds the entries that two tables do not share.

If the first match for a subject is a shared entry on both sides, it is the same entry, because
shared entries keep their order. So decisions can differ only inside the entries found here.
"""

from bisect import bisect_left
from collections.abc import Hashable, Sequence
from itertools import groupby

from policylint.model.action import Decision
from policylint.model.glob import are_exact
from policylint.model.rule import Rule, Table


def freedom(decision: Decision, sandboxed: bool) -> int:
    """How much the agent may do: denied, prompted, allowed inside a sandbox, allowed."""
    return 2 - decision.strictness + (decision is Decision.ALLOW and not sandboxed)


def freedom_of(rule: Rule) -> int:
    return freedom(rule.decision, rule.sandboxed)


def meaning(rule: Rule) -> Hashable:
    """Equal for entries that match alike and decide alike, wherever they are written."""
    doubt = rule.opaque and (rule.opaque.within, rule.opaque.reason, rule.origin.text)
    return rule.pattern, freedom_of(rule), doubt


def is_exact(rule: Rule) -> bool:
    return are_exact(rule.globs)


def first_positions(table: Table) -> dict[Hashable, int]:
    """By meaning, in order. A repeated entry can never decide, and is left out."""
    positions: dict[Hashable, int] = {}
    for position, rule in enumerate(table.rules):
        positions.setdefault(meaning(rule), position)
    return positions


def unshared(old: Table, new: Table) -> tuple[list[Rule], list[Rule]]:
    """Of each table, the entries that the other lacks or holds in an order that could matter."""
    before, after = first_positions(old), first_positions(new)
    common = [key for key in before if key in after]
    # Neighbours that decide alike may stand in any order.
    runs = groupby(common, lambda key: freedom_of(old.rules[before[key]]))
    kept = _longest_rising([place for _, run in runs for place in sorted(after[k] for k in run)])
    return (
        [old.rules[place] for key, place in before.items() if after.get(key) not in kept],
        [new.rules[place] for place in after.values() if place not in kept],
    )


def _longest_rising(numbers: Sequence[int]) -> set[int]:
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for number in numbers:
        length = bisect_left(ends, number)
        previous[number] = ends[length - 1] if length else None
        ends[length : length + 1] = [number]
    found = set()
    last = ends[-1] if ends else None
    while last is not None:
        found.add(last)
        last = previous[last]
    return found
