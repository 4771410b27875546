"""Searches one entry of a table for a subject that another agent's table decides otherwise."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from policylint.model import charset, command
from policylint.model.action import Kind, Places
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    chars,
    concat,
    either,
    intersection,
    optional,
    repeat,
    union,
    without,
)
from policylint.model.rule import Rule, Table
from policylint.solver.answers import Answer
from policylint.solver.search import search
from policylint.solver.structure import factored

_IN_WORD = charset.LETTERS | charset.DIGITS | charset.of("-_./:,@%+")
_WORD = concat(chars(_IN_WORD), repeat(chars(_IN_WORD | charset.of("="))))
_ORDINARY_COMMANDS = without(
    concat(_WORD, repeat(concat(" ", _WORD))), concat(ANYTHING, "/proc/", ANYTHING)
)
_LOWER = charset.between("a", "z") | charset.DIGITS | charset.of("-_")
_PART = repeat(chars(_LOWER), 1)
_DOTTED = concat(_PART, repeat(concat(".", _PART)))
_DEVICE = concat(
    ".", either("con", "prn", "aux", "nul", "com", "lpt"), repeat(chars(charset.DIGITS))
)
_ORDINARY_PATHS = without(
    repeat(concat("/", optional("."), _DOTTED), 1),
    concat(ANYTHING, _DEVICE, optional("/", ANYTHING)),
)
_ORDINARY_URLS = concat(
    either("https://", "http://"), _DOTTED, "/", repeat(chars(_IN_WORD | charset.of("=?&")))
)


def ordinary(kind: Kind, places: Places) -> Pattern:
    """Subjects with no quoting, shell syntax, capitals or port: on these the agents agree most."""
    if kind is Kind.SHELL:
        return _ORDINARY_COMMANDS
    if kind.is_path:
        return concat(either("", *places), _ORDINARY_PATHS)
    return _ORDINARY_URLS if kind is Kind.FETCH else ANYTHING


def named(rule: Rule, places: Places) -> Pattern:
    """What an entry says, without the other spellings that its agent lets it cover."""
    globs = [glob.pattern(places) for glob in rule.globs if glob.kind is rule.kind]
    return union(globs) if globs else rule.upper if rule.opaque else rule.core


class Counterpart:
    """Another agent's table, and which of its entries give the decision that is hoped for.

    Within `unsure`, even such an entry may be overruled.
    """

    def __init__(
        self, table: Table, agrees: Callable[[Rule], bool], unsure: Sequence[Pattern] = ()
    ) -> None:
        self._table = table
        self._agrees = agrees
        self._unsure = unsure
        self._objections: dict[int, Pattern] = {}

    def agreeing(self, subject: str) -> Pattern | None:
        """A set that holds the subject, and all of which surely gets the decision."""
        rule, _ = self._table.first(subject)
        if not self._agrees(rule):
            return None
        objections = self._before(rule)
        return None if objections.matches(subject) else without(rule.pattern, objections)

    def _before(self, rule: Rule) -> Pattern:
        earlier = self._table.rules[: self._table.position[rule]]
        others = [other.upper for other in earlier if not self._agrees(other)]
        if len(others) not in self._objections:
            self._objections[len(others)] = factored([*others, *self._unsure])
        return self._objections[len(others)]


def find_difference(
    table: Table,
    entry: Rule,
    other: Counterpart,
    within: Sequence[Pattern],
    *,
    candidates: Sequence[str] = (),
    accept: Callable[[str], bool] | None = None,
) -> Answer:
    """A subject that the entry may decide, and on which `other` may not agree."""
    place = table.position[entry]

    def blocker(subject: str) -> Pattern | None:
        first, _ = table.first(subject)
        return first.pattern if table.position[first] < place else other.agreeing(subject)

    inside = (intersection([*within, entry.upper]),)
    prefer = [command.PLAIN_COMMANDS] if entry.kind is Kind.SHELL else []
    return search(entry.kind, inside, blocker, candidates=candidates, accept=accept, prefer=prefer)
