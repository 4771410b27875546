"""One entry of a policy, where it comes from, and the first-match table of entries."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Final

from policylint.model.action import Decision, Kind
from policylint.model.command import words
from policylint.model.glob import Glob
from policylint.model.pattern import ANYTHING, NOTHING, Pattern, concat, either, literal
from policylint.model.recall import Recall, Sighting
from policylint.model.source import Span

XARGS = "xargs "
_MOST_REMEMBERED = 4096


class Scope(StrEnum):
    MANAGED = "managed"
    USER = "user"
    PROJECT = "project"
    LOCAL = "local"
    LAUNCH = "launch"  # the flags of a CI job
    BUILTIN = "builtin"

    @property
    def is_in_repository(self) -> bool:
        return self in ("project", "local")


class Role(StrEnum):
    RULE = "rule"
    SETTING = "setting"  # a mode or switch in a file
    BUILTIN = "builtin"
    DEFAULT = "default"  # what happens when nothing else matches


# Origin and Rule are `Final`, not frozen, which would make them five times as dear to create.
@dataclass(eq=False, slots=True)
class Origin:
    """What a user wrote, or a built-in behaviour. The entries of one written rule share one Origin.

    `text` is the rule as written, or a few words that name the built-in. `decision` is the one
    that was written; a mode may give the entries another.
    """

    text: Final[str]
    decision: Final[Decision]
    role: Final[Role] = Role.BUILTIN
    scope: Final[Scope] = Scope.BUILTIN
    span: Final[Span | None] = None


@dataclass(frozen=True, eq=False)
class Opaque:
    """The rule may also match any of `within`; only a run of the agent would tell."""

    within: Pattern
    reason: str


@dataclass(eq=False, slots=True)
class Rule:
    """`pattern` is all that the entry surely matches, with whatever the agent looks through.

    `bare` is the part of it without wrappers, variable prefixes and other spellings. Leave it out
    where there is no such part. `globs` say what the rule names, where globs can say it.
    `sandboxed` commands run inside the policy's sandbox. `implied` marks an entry that the author
    did not ask for by name, such as the write that a read deny also stops. A guard that sees
    `past_wrappers` also matches its commands behind the wrappers that allows look through.
    A lemma bounds the commands of a built-in allow with `at_most`: they read, or also write the
    files that the agent checks.
    """

    kind: Final[Kind]
    pattern: Final[Pattern]
    decision: Final[Decision]
    origin: Final[Origin]
    globs: Final[tuple[Glob, ...]] = ()
    bare: Final[Pattern | None] = None
    opaque: Final[Opaque | None] = None
    sandboxed: Final[bool] = False
    implied: Final[bool] = False
    past_wrappers: Final[bool] = False
    at_most: Final[Kind | None] = None

    @property
    def core(self) -> Pattern:
        return self.bare or self.pattern

    @property
    def respells(self) -> bool:
        """It adds spellings to a built-in allow, and only inside the sandbox."""
        return self.implied and self.at_most is not None

    @property
    def unwrapped(self) -> Pattern:
        """What `past_wrappers` guards must stop, to stop all of it. xargs is no mere wrapper."""
        if self.bare is None or self.pattern.after(XARGS) is NOTHING:
            return self.core
        return either(self.bare, concat(words(literal(XARGS)), self.bare))

    @property
    def upper(self) -> Pattern:
        """All that the entry may match."""
        return self.opaque.within if self.opaque else self.pattern


class Table:
    """The entries of one kind. The first match wins, and the last entry matches everything."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = tuple(rules)
        self.position = {rule: number for number, rule in enumerate(self.rules)}
        self._looked_up: dict[str, tuple[list[Rule], Sighting]] = {}

    @cached_property
    def _recall(self) -> Recall:
        return Recall(self.rules[-1].kind, [rule.upper for rule in self.rules])

    def _look_up(self, subject: str) -> tuple[list[Rule], Sighting]:
        found = self._looked_up.get(subject)
        if found is None:
            if len(self._looked_up) >= _MOST_REMEMBERED:
                self._looked_up.clear()
            positions, matches = self._recall.look_up(subject)
            found = self._looked_up[subject] = [*map(self.rules.__getitem__, positions)], matches
        return found

    def nearby(self, subject: str) -> Sequence[Rule]:
        """In order, a few entries that include all those that may match."""
        return self._look_up(subject)[0]

    def matches(self, pattern: Pattern, subject: str) -> bool:
        """As `pattern.matches`, but remembered for the lookups of that subject."""
        return self._look_up(subject)[1][pattern]

    def matching(self, subject: str) -> Iterator[Rule]:
        nearby, matches = self._look_up(subject)
        for rule in nearby:
            if matches[rule.pattern]:
                yield rule

    def first(self, subject: str) -> tuple[Rule, Rule | None]:
        """The entry that decides, and an opaque one before it that might decide otherwise."""
        nearby, matches = self._look_up(subject)
        doubts: list[Rule] = []
        for rule in nearby:
            if matches[rule.pattern]:
                if not doubts:
                    return rule, None
                return rule, next((d for d in doubts if d.decision is not rule.decision), None)
            if rule.opaque and matches[rule.upper]:
                doubts.append(rule)
        raise LookupError("a table must end with an entry that matches everything")


def open_table(kind: Kind) -> Table:
    """One that allows everything."""
    origin = Origin("nothing checks it", Decision.ALLOW, Role.DEFAULT)
    return Table([Rule(kind, ANYTHING, Decision.ALLOW, origin)])
