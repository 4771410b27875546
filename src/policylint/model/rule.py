"""One entry of a policy, where it comes from, and the first-match table of entries."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob
from policylint.model.index import PatternIndex
from policylint.model.pattern import Pattern
from policylint.model.source import Span

_MOST_REMEMBERED = 4096


class Scope(StrEnum):
    MANAGED = "managed"
    USER = "user"
    PROJECT = "project"
    LOCAL = "local"
    BUILTIN = "builtin"


class Role(StrEnum):
    RULE = "rule"
    SETTING = "setting"  # a mode or switch in a file
    BUILTIN = "builtin"
    DEFAULT = "default"  # what happens when nothing else matches


@dataclass(frozen=True, eq=False)
class Origin:
    """What a user wrote, or a built-in behaviour. The entries of one written rule share one Origin.

    `text` is the rule as written, or a few words that name the built-in. `decision` is the one
    that was written; a mode may give the entries another.
    """

    text: str
    decision: Decision
    role: Role = Role.BUILTIN
    scope: Scope = Scope.BUILTIN
    span: Span | None = None


@dataclass(frozen=True, eq=False)
class Opaque:
    """The rule may also match any of `within`; only a run of the agent would tell."""

    within: Pattern
    reason: str


@dataclass(frozen=True, eq=False)
class Rule:
    """`pattern` is all that the entry surely matches, with whatever the agent looks through.

    `bare` is the part of it without wrappers, variable prefixes and other spellings. Leave it out
    where there is no such part. `globs` say what the rule names, where globs can say it.
    `sandboxed` commands run inside the policy's sandbox. `implied` marks an entry that the author
    did not ask for by name, such as the write that a read deny also stops.
    """

    kind: Kind
    pattern: Pattern
    decision: Decision
    origin: Origin
    globs: tuple[Glob, ...] = ()
    bare: Pattern | None = None
    opaque: Opaque | None = None
    sandboxed: bool = False
    implied: bool = False

    @property
    def core(self) -> Pattern:
        return self.bare or self.pattern

    @property
    def upper(self) -> Pattern:
        """All that the entry may match."""
        return self.opaque.within if self.opaque else self.pattern


class Table:
    """The entries of one kind. The first match wins, and the last entry matches everything."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = tuple(rules)
        self.position = {rule: number for number, rule in enumerate(self.rules)}
        self._nearby: dict[str, Sequence[Rule]] = {}

    @cached_property
    def _index(self) -> PatternIndex:
        return PatternIndex([rule.upper for rule in self.rules])

    def nearby(self, subject: str) -> Sequence[Rule]:
        """In order, a few entries that include all those that may match."""
        if subject not in self._nearby:
            if len(self._nearby) >= _MOST_REMEMBERED:
                self._nearby.clear()
            self._nearby[subject] = [self.rules[p] for p in self._index.candidates(subject)]
        return self._nearby[subject]

    def matching(self, subject: str) -> Iterator[Rule]:
        return (rule for rule in self.nearby(subject) if rule.pattern.matches(subject))

    def first(self, subject: str) -> tuple[Rule, Rule | None]:
        """The entry that decides, and an opaque one before it that might decide otherwise."""
        doubts: list[Rule] = []
        for rule in self.nearby(subject):
            if rule.pattern.matches(subject):
                return rule, next((d for d in doubts if d.decision is not rule.decision), None)
            if rule.opaque and rule.upper.matches(subject):
                doubts.append(rule)
        raise LookupError("a table must end with an entry that matches everything")
