"""A step that the agent may be able to take, and the queries that rule it out."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from textwrap import shorten
from typing import NamedTuple

from policylint.model.action import Action, Places
from policylint.model.pattern import NOTHING, Pattern
from policylint.model.rule import Origin, Rule, Table
from policylint.model.source import Span
from policylint.reach.graph import Edge
from policylint.solver.actions import NATURAL, allows, find_subject
from policylint.solver.answers import Absent, Query, Undecided

_MOST_NAMED, _LONGEST = 5, 60


class Unknown(NamedTuple):
    """What keeps a step open, and the `subject` that would accept it under `trust`."""

    subject: str
    claim: str
    span: Span | None = None

    def __str__(self) -> str:
        return f"`{self.subject}`: {self.claim}"


def listed(subjects: Iterable[str]) -> str:
    short = [shorten(subject, _LONGEST, placeholder=" …") for subject in subjects]
    more = len(short) - _MOST_NAMED
    return ", ".join(short[:_MOST_NAMED]) + f" and {more} more" * (more > 0)


class Means(Enum):
    """What takes a step."""

    TOOL = auto()
    COMMAND = auto()
    CHECKED_FILE = auto()  # a redirection or an operand, which the agent decides apart
    SANDBOX = auto()
    VARIABLES = auto()  # the user's, which a sandbox passes on
    OTHER = auto()


@dataclass(eq=False)
class Possible(Edge):
    """It is ruled out if it has `queries`, and none of them has a member.

    guards:   the table whose entries those queries leave out
    settings: what else that rests on
    trusted:  the entries of `trust` that it takes
    origin:   the rule or setting that keeps it open
    action:   a member of `members` that `guards` lets through
    """

    queries: Sequence[Query] | None = None
    guards: Table | None = None
    settings: tuple[Origin, ...] = ()
    trusted: tuple[str, ...] = ()
    unknown: Unknown | None = None
    means: Means = Means.OTHER
    origin: Origin | None = None
    members: Pattern = NOTHING
    action: Action | None = None

    @property
    def is_open(self) -> bool:
        return self.queries is None

    def rests_on(self, needed: Iterable[Pattern]) -> list[Origin | str]:
        """`needed` are the Patterns that its queries cannot do without."""
        rules = self.guards.rules if self.guards else ()
        found = (next((r for r in rules if r.pattern is own), None) for own in needed)
        origins = (*(rule.origin for rule in found if rule), *self.settings)
        return [*dict.fromkeys(origin for origin in origins if origin.span), *self.trusted]


def by_table(
    gives: Hashable,
    about: str,
    means: Means,
    table: Table,
    members: Pattern,
    places: Places,
    *,
    counts: Callable[[Rule], bool] = allows,
    outside: Sequence[Pattern] = (),
    candidates: Sequence[str] = (),
) -> Possible:
    """Open if the table may allow a member, which then ends `about`."""
    natural = [NATURAL[table.rules[-1].kind]]
    answer = find_subject(
        table, [members], counts, outside=outside, candidates=candidates, prefer=natural
    )
    if isinstance(answer, Absent):
        return Possible(gives, (), f"{about} {gives}", answer.queries, table)
    if isinstance(answer, Undecided):
        return Possible(gives, (), f"{about} {gives} ({answer.reason})")
    subject = answer.subject
    rule = next(r for r in table.nearby(subject) if counts(r) and r.upper.matches(subject))
    action = places.action(rule.kind, subject)
    doubt = f" ({rule.opaque.reason})" if rule.opaque else ""
    step = Possible(gives, (), f"{about} {action.value}{doubt}", None, table, means=means)
    step.origin, step.members, step.action = rule.origin, members, action
    return step
