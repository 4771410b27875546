"""Finds the rules whose removal changes no decision, for the three checks that report them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.model.action import Action, Decision, Kind, Places, Witness
from policylint.model.finding import Related, Unsettled
from policylint.model.glob import Glob, RuleSpec
from policylint.model.pattern import Pattern, without
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role, Rule, Scope, Table
from policylint.model.source import Span
from policylint.solver.answers import Absent, Answer, Found, Undecided
from policylint.solver.cancellation import checkpoint
from policylint.solver.search import is_well_formed, search

# A shared rule is not dead for being covered by a file that only one person has.
_ALWAYS_PRESENT = {
    Scope.MANAGED: {Scope.MANAGED, Scope.BUILTIN},
    Scope.USER: {Scope.MANAGED, Scope.BUILTIN, Scope.USER},
    Scope.PROJECT: {Scope.MANAGED, Scope.BUILTIN, Scope.PROJECT},
}
_SCOPES = tuple(Scope)
_MOST_TO_MINIMISE = 12
_MOST_AFFIXES = 8

# What stood before and after a rule's example in a subject that showed the rule to be needed.
_Affixes = dict[tuple[str, str], None]


class DeadRule(NamedTuple):
    """`cover` is a minimal set of entries that decide all that the rule matches.

    With a `witness`, some of them decide first and differently.
    """

    origin: Origin
    span: Span
    entries: Sequence[Rule]
    cover: Sequence[Rule]
    witness: Witness | None

    @property
    def covering(self) -> list[Origin]:
        return list(dict.fromkeys(rule.origin for rule in self.cover))

    @property
    def specs(self) -> tuple[RuleSpec, ...]:
        globs = dict.fromkeys(glob for rule in self.entries for glob in rule.globs)
        return tuple(RuleSpec(self.origin.decision, glob) for glob in globs)

    def related(self, message: str) -> tuple[Related, ...]:
        return tuple(Related(origin.span, message) for origin in self.covering if origin.span)


class DeadRules(NamedTuple):
    contradicted: list[DeadRule]
    shadowed: list[DeadRule]
    redundant: list[DeadRule]
    unsettled: list[Unsettled]


def find_dead_rules(context: Context) -> DeadRules:
    """Each is judged without those found before it, so all can be removed together."""
    policy = context.policy
    found = DeadRules([], [], [], [])
    removed: set[Origin] = set()
    affixes: _Affixes = {("nice ", ""): None}  # often allowed by a rule, and by nothing else
    entries = cache(_entries_by_origin)
    siblings = [other for other in context.policies if other.agent == policy.agent]

    def judge(holder: Policy, origin: Origin, span: Span) -> DeadRule | Undecided | None:
        own = entries(holder)[origin]
        for table, rule in own:
            if _decides_its_example(holder, table, rule):
                return None
        return _judge(holder, origin, span, own, removed, affixes)

    for origin, span in _last_written_first(context):
        verdict = judge(policy, origin, span)
        if verdict is None:
            continue
        holders = (other for other in siblings if other is not policy and origin in other.written)
        if isinstance(verdict, DeadRule) and policy.variant and not _is_self_contained(verdict):
            continue
        if not all(isinstance(judge(h, origin, span), DeadRule) for h in holders):
            continue  # a variant needs it
        if isinstance(verdict, Undecided):
            found.unsettled.append(Unsettled("shadowed-rule", span, verdict.reason))
        else:
            removed.add(origin)
            if verdict.witness is None:
                found.redundant.append(verdict)
            else:
                (found.contradicted if _is_mirrored(verdict) else found.shadowed).append(verdict)
    return found


def _entries_by_origin(policy: Policy) -> dict[Origin, list[tuple[Table, Rule]]]:
    entries: dict[Origin, list[tuple[Table, Rule]]] = {}
    for table in (*policy.tables.values(), *(tool.table for tool in policy.file_tools)):
        for rule in table.rules:
            entries.setdefault(rule.origin, []).append((table, rule))
    return entries


def _last_written_first(context: Context) -> list[tuple[Origin, Span]]:
    """So that, of two equal rules, the later or the more personal one is reported."""
    written = [(o, o.span) for o in context.policy.written if o.span and context.is_new(o)]
    return sorted(
        written, key=lambda own: (_SCOPES.index(own[0].scope), own[1].start), reverse=True
    )


def _decides_its_example(policy: Policy, table: Table, rule: Rule) -> bool:
    """The usual case, told quickly: nothing else but the default has a say in it."""
    for subject in _simple_subjects(rule.kind, rule.globs, policy.places)[:1]:
        matching = table.matching(subject)
        if next(matching) is rule and not rule.implied:
            following = next(matching, None)
            return following is not None and following.origin.role is Role.DEFAULT
    return False


def _judge(
    policy: Policy,
    origin: Origin,
    span: Span,
    entries: list[tuple[Table, Rule]],
    removed: set[Origin],
    affixes: _Affixes,
) -> DeadRule | Undecided | None:
    cover: list[Rule] = []
    witness = None
    for table, rule in sorted(entries, key=lambda entry: entry[1].implied):
        own = _Entry(policy, table, rule, removed).cover(affixes)
        if not isinstance(own, list):
            return own
        if not rule.implied or not cover:
            cover += own
            if any(other.decision is not rule.decision for other in own):
                witness = witness or _overruled_action(policy, rule)
    named = [rule for _, rule in entries if not rule.implied]
    if not cover or (witness is None and not _is_worth_removing(origin, cover, named)):
        return None
    return DeadRule(origin, span, named, cover, witness)


def _is_worth_removing(origin: Origin, cover: Sequence[Rule], named: Sequence[Rule]) -> bool:
    decisions = {rule.decision for rule in named}
    for other in (rule.origin for rule in cover):
        if other.scope not in _ALWAYS_PRESENT.get(origin.scope, Scope):
            return False
    return all(rule.decision in decisions for rule in cover)


def _is_self_contained(dead: DeadRule) -> bool:
    """A variant's file may be copied to another project, so it may restate this one's rules."""
    sources = {origin.span and origin.span.source for origin in dead.covering}
    return dead.witness is not None or sources == {dead.span.source}


class _Entry:
    """Asks whether one entry is the reason for any decision."""

    def __init__(self, policy: Policy, table: Table, rule: Rule, removed: set[Origin]) -> None:
        self._policy = policy
        self._table = table
        self._rule = rule
        self._removed = removed
        self._position = table.position[rule]
        self._examples = _subjects(rule.kind, rule.globs, policy.places)
        self._blockers: dict[Pattern, Rule] = {}

    def cover(self, affixes: _Affixes) -> list[Rule] | Undecided | None:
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

    def _is_plainly_needed(self, affixes: _Affixes) -> bool:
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
                self._policy.decide(action).deciding for action in _examples(rule.kind, rule.globs)
            ]
            if all(s.decision.strictness > rule.decision.strictness and not s.doubt for s in steps):
                covering = [self._policy.written.get(step.origin) for step in steps]
                return [own[0] for own in covering if own] if all(covering) else None
        return None


def _examples(kind: Kind, globs: Sequence[Glob]) -> list[Action]:
    own = (glob for glob in globs if glob.kind is kind or glob.kind.is_path)
    return [Action(kind, action.value) for glob in own for action in glob.examples()]


@lru_cache(maxsize=4096)
def _subjects(kind: Kind, globs: tuple[Glob, ...], places: Places) -> list[str]:
    return [places.subject(action) for action in _examples(kind, globs)]


@lru_cache(maxsize=4096)
def _simple_subjects(kind: Kind, globs: tuple[Glob, ...], places: Places) -> list[str]:
    return [subject for subject in _subjects(kind, globs, places) if is_well_formed(kind, subject)]


def _overruled_action(policy: Policy, rule: Rule) -> Witness | None:
    def overruled(action: Action) -> Witness | None:
        outcome = policy.decide(action)
        if outcome.decision is rule.decision or outcome.doubt:
            return None
        return Witness(action, outcome.decision)

    places, kind = policy.places, rule.kind
    for action in _examples(rule.kind, rule.globs):
        if rule.pattern.matches(places.subject(action)) and (witness := overruled(action)):
            return witness
    table = policy.tables[kind]

    def agreeing(subject: str) -> Pattern | None:
        first = table.first(subject)[0]
        return first.pattern if first.decision is rule.decision else None

    answer = search(kind, [rule.core], agreeing)
    return overruled(places.action(kind, answer.subject)) if isinstance(answer, Found) else None


def _is_mirrored(dead: DeadRule) -> bool:
    """Whether one other written rule names the very same actions."""
    if len(dead.covering) != 1 or dead.covering[0].role is not Role.RULE:
        return False
    return all(_names_no_more(other, dead.entries) for other in dead.cover)


def _names_no_more(other: Rule, entries: Sequence[Rule]) -> bool:
    own = [rule for rule in entries if rule.kind is other.kind]
    if other.implied:
        return False
    if other.globs and set(other.globs) <= {glob for rule in own for glob in rule.globs}:
        return True
    if other.kind is Kind.SHELL and not other.globs and not other.bare:
        return any(rule.pattern is other.pattern for rule in own)
    return isinstance(search(other.kind, [other.core], [rule.pattern for rule in own]), Absent)
