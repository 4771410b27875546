"""Finds the rules whose removal changes no decision, for the three checks that report them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.compare.cover import cover_of, decides_its_example, examples_of
from policylint.model.action import Action, Kind, Witness
from policylint.model.finding import Related, Unsettled
from policylint.model.glob import RuleSpec
from policylint.model.pattern import Pattern
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role, Rule, Scope, Table
from policylint.model.source import Span
from policylint.solver.answers import Absent, Found, Undecided
from policylint.solver.search import search

# A shared rule is not dead for being covered by a file that only one person has.
_ALWAYS_PRESENT = {
    Scope.MANAGED: {Scope.MANAGED, Scope.BUILTIN},
    Scope.USER: {Scope.MANAGED, Scope.BUILTIN, Scope.USER},
    Scope.PROJECT: {Scope.MANAGED, Scope.BUILTIN, Scope.PROJECT},
}
_SCOPES = tuple(Scope)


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
    entries = cache(_entries_by_origin)
    siblings = [other for other in context.policies if other.agent == policy.agent]

    def judge(holder: Policy, origin: Origin, span: Span) -> DeadRule | Undecided | None:
        own = entries(holder)[origin]
        for table, rule in own:
            if decides_its_example(holder, table, rule):
                return None
        return _judge(holder, origin, span, own, removed)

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


def _judge(
    policy: Policy,
    origin: Origin,
    span: Span,
    entries: list[tuple[Table, Rule]],
    removed: set[Origin],
) -> DeadRule | Undecided | None:
    cover: list[Rule] = []
    witness = None
    for table, rule in sorted(entries, key=lambda entry: entry[1].implied):
        own = cover_of(policy, table, rule, removed)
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


def _overruled_action(policy: Policy, rule: Rule) -> Witness | None:
    def overruled(action: Action) -> Witness | None:
        outcome = policy.decide(action)
        if outcome.decision is rule.decision or outcome.doubt:
            return None
        return Witness(action, outcome.decision)

    places, kind = policy.places, rule.kind
    for action in examples_of(rule.kind, rule.globs):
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
