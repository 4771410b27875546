"""Asks whether one entry is the reason for any decision, and if not, which others cover it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from policylint.model.action import Action, Decision, Kind, Places
from policylint.model.glob import Glob
from policylint.model.pattern import Pattern, without
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role, Rule, Table
from policylint.solver.answers import Absent, Answer, Found, Undecided
from policylint.solver.cancellation import checkpoint
from policylint.solver.search import is_well_formed, search

_MOST_TO_MINIMISE = 12
_MOST_AFFIXES = 8

# What stood before and after a rule's example in a subject that showed the rule to be needed.
Affixes = dict[tuple[str, str], None]


def decides_its_example(policy: Policy, table: Table, rule: Rule) -> bool:
    """The usual case, told quickly: on some subject, only the default has a say after it."""
    for subject in _telling_subjects(rule.kind, rule.globs, policy.places):
        matching = table.matching(subject)
        if next(matching) is not rule or rule.implied:
            break
        following = next(matching, None)
        if following is not None and following.origin.role is Role.DEFAULT:
            return True
    return False


@lru_cache(maxsize=4096)
def _telling_subjects(kind: Kind, globs: tuple[Glob, ...], places: Places) -> list[str]:
    """An example, and the same behind a wrapper, which a built-in allow may not look through."""
    plain = _simple_subjects(kind, globs, places)[:1]
    wrapped = (f"nice {subject}" for subject in plain if kind is Kind.SHELL)
    return [*plain, *(subject for subject in wrapped if is_well_formed(kind, subject))]


class Entry:
    """One entry of a table, as it would be without the `removed` rules."""

    def __init__(self, policy: Policy, table: Table, rule: Rule, removed: set[Origin]) -> None:
        self._policy = policy
        self._table = table
        self._rule = rule
        self._removed = removed
        self._position = table.position[rule]
        self._examples = _subjects(rule.kind, rule.globs, policy.places)
        self._blockers: dict[Pattern, Rule] = {}

    def cover(self, affixes: Affixes) -> list[Rule] | Undecided | None:
        """None if the entry is needed."""
        rule = self._rule
        if self._examples and not _simple_subjects(rule.kind, rule.globs, self._policy.places):
            return self._cover_of_line()
        checkpoint()
        if self._is_plainly_needed(affixes):
            return None
        answer = self._search(self._blocker)
        if isinstance(answer, Found) and self._examples and len(affixes) < _MOST_AFFIXES:
            before, example, after = answer.subject.partition(self._examples[0])
            affixes.update({(before, after): None} if example else {})
        if isinstance(answer, Absent):
            used = [p for p in answer.queries[0].outside if p in self._blockers]
            return [self._blockers[pattern] for pattern in self._minimal(used)]
        return None if isinstance(answer, Found) or self._rule.opaque else answer

    def _is_plainly_needed(self, affixes: Affixes) -> bool:
        """What showed one rule to be needed mostly shows it of the next, and spares a search."""
        rule = self._rule
        varied = (
            f"{one}{example}{other}" for example in self._examples[:1] for one, other in affixes
        )
        return any(
            self._table.matches(rule.upper, subject)
            and self._stand_in(subject) is None
            and is_well_formed(rule.kind, subject)
            for subject in chain(self._examples, varied)
        )

    def _search(self, outside: Sequence[Pattern] | Callable[[str], Pattern | None]) -> Answer:
        rule = self._rule
        return search(rule.kind, [rule.upper], outside, candidates=self._examples)

    def _others(self, subject: str) -> Iterator[Rule]:
        for other in self._table.matching(subject):
            if other.origin is not self._rule.origin and other.origin not in self._removed:
                yield other

    def _blocker(self, subject: str) -> Pattern | None:
        """Subjects, like this one, that are decided as before when the entry is gone."""
        other = self._stand_in(subject)
        if other is None:
            return None
        between = self._table.rules[self._position + 1 : self._table.position[other]]
        differing = [rule.upper for rule in between if self._differs(rule)]
        pattern = without(other.pattern, *differing) if between else other.pattern
        self._blockers[pattern] = other
        return pattern

    def _stand_in(self, subject: str) -> Rule | None:
        """The entry that decides the subject as before, if one does when this entry is gone."""
        other, position = next(self._others(subject)), self._table.position
        if position[other] < self._position:
            return other
        if not self._can_stand_in(other):
            return None
        nearby = self._table.nearby(subject)
        between = (rule for rule in nearby if self._position < position[rule] < position[other])
        intervenes = (
            self._differs(rule) and self._table.matches(rule.upper, subject) for rule in between
        )
        return None if any(intervenes) else other

    def _differs(self, other: Rule) -> bool:
        return not self._agrees(other) and other.origin not in self._removed

    def _agrees(self, other: Rule) -> bool:
        return other.decision is self._rule.decision and other.sandboxed == self._rule.sandboxed

    def _can_stand_in(self, later: Rule) -> bool:
        """A rule that restates a default or a mode still holds when another layer changes those."""
        role = later.origin.role
        is_free_anyway = role is Role.BUILTIN and later.decision is Decision.ALLOW
        return self._agrees(later) and (role is Role.RULE or is_free_anyway or self._rule.implied)

    def _minimal(self, patterns: list[Pattern]) -> list[Pattern]:
        for pattern in patterns[:] if 1 < len(patterns) <= _MOST_TO_MINIMISE else ():
            rest = [other for other in patterns if other is not pattern]
            if rest and isinstance(self._search(rest), Absent):
                patterns = rest
        return patterns

    def _cover_of_line(self) -> list[Rule] | None:
        """The solver does not range over compound lines, so only plain cases of them are judged."""
        rule = self._rule
        for twin in self._others(self._examples[0]):
            if twin.globs == rule.globs and twin.origin.role is Role.RULE and self._agrees(twin):
                return [twin]
        if all(glob.is_exact for glob in rule.globs):
            steps = [
                self._policy.decide(action).deciding
                for action in examples_of(rule.kind, rule.globs)
            ]
            if all(s.decision.strictness > rule.decision.strictness and not s.doubt for s in steps):
                covering = [self._policy.written.get(step.origin) for step in steps]
                return [own[0] for own in covering if own] if all(covering) else None
        return None


def examples_of(kind: Kind, globs: Sequence[Glob]) -> list[Action]:
    own = (glob for glob in globs if glob.kind is kind or glob.kind.is_path)
    return [Action(kind, action.value) for glob in own for action in glob.examples()]


@lru_cache(maxsize=4096)
def _subjects(kind: Kind, globs: tuple[Glob, ...], places: Places) -> list[str]:
    return [places.subject(action) for action in examples_of(kind, globs)]


@lru_cache(maxsize=4096)
def _simple_subjects(kind: Kind, globs: tuple[Glob, ...], places: Places) -> list[str]:
    return [subject for subject in _subjects(kind, globs, places) if is_well_formed(kind, subject)]
