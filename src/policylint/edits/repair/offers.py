"""Puts moves on offer for each counterexample."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from policylint.edits.repair.choice import Demand, Market
from policylint.edits.repair.costs import Work, by_every_tool
from policylint.edits.repair.evidence import Counterexample
from policylint.edits.repair.guards import guard_globs
from policylint.edits.repair.moves import Allow, Guard, Removal, removal_of
from policylint.edits.repair.narrowing import Narrower, includes_glob
from policylint.edits.repair.rewriting import Rewriter
from policylint.loaded import LoadedProject
from policylint.model.action import Decision, Kind
from policylint.model.glob import RuleSpec
from policylint.model.pattern import union
from policylint.model.policy import Policy
from policylint.model.rule import Role, Rule, Scope
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import Mode
from policylint.proofs.sets import ActionSet

# Past either, a rule is removed or stopped as a whole, not guarded spelling by spelling.
_MOST_FORMS = 6
_MOST_ROUNDS = 3


def _entries(policy: Policy) -> Iterator[Rule]:
    yield from policy.rules
    yield from (rule for tool in policy.file_tools for rule in tool.table.rules)


class Offers:
    def __init__(
        self,
        project: LoadedProject,
        policies: Sequence[Policy],
        invariants: Sequence[Invariant],
        rewriter: Rewriter,
    ) -> None:
        self._workspace = project.workspace
        self._policies = policies
        self._rewriter = rewriter
        self._named = cache(lambda own: ActionSet(own.assertion, policies[0], project.catalog))
        self._promises = [own for own in invariants if own.assertion.mode is Mode.ALWAYS]
        only = [own for own in invariants if own.assertion.mode is Mode.ONLY]
        wanted = [glob for own in (*self._promises, *only) for glob in self._named(own).globs]
        self._narrower = Narrower(project.workspace, project.catalog, wanted)
        self.market = Market(policies, rewriter, Work(policies, wanted))
        self._known: set[object] = set()
        self._forms: dict[object, set[object]] = defaultdict(set)
        self._rounds: dict[object, set[int]] = defaultdict(set)
        self._written = [
            rule
            for rule in dict.fromkeys(rule for policy in policies for rule in _entries(policy))
            if rule.origin.role is Role.RULE and rule.decision is Decision.ALLOW
            if not rule.implied
        ]

    def take(self, counterexamples: Iterable[Counterexample], round_number: int) -> bool:
        """False if none was new."""
        before = len(self.market.demands)
        for found in counterexamples:
            rule = found.rule
            culprit = rule.origin.text, rule.kind, rule.globs
            key = found.invariant, found.case, culprit
            is_removable = rule.kind in (Kind.SHELL, Kind.MCP) and self._is_removable(rule)
            if key in self._known or (is_removable and self._is_written_off(culprit, round_number)):
                continue
            self._known.add(key)
            self._forms[culprit].add(found.form)
            self._rounds[culprit].add(round_number)
            is_lost = len(self._rounds[culprit]) > _MOST_ROUNDS
            is_lost |= bool(found.doubt) and rule.kind is Kind.SHELL
            is_lost |= is_removable and len(self._forms[culprit]) > _MOST_FORMS
            demand = Demand(found, condemned=is_lost and not found.needs_allow)
            # A setting hides what the agent would do without it, which may be just the same.
            if rule.origin.role is Role.SETTING and not found.needs_allow:
                demand.stubborn = found.stands_in([self._rewriter.unconfigured])
            self.market.demands.append(demand)
            if found.needs_allow:
                self._offer_allows(found.invariant)
            else:
                self._offer_against(found, by_option=not is_lost)
                self._note_promises(found)
        return len(self.market.demands) > before

    def _is_removable(self, rule: Rule) -> bool:
        removal = removal_of(rule)
        return removal is not None and self.market.is_possible(removal)

    def _is_written_off(self, culprit: object, round_number: int) -> bool:
        return len(self._forms[culprit]) > _MOST_FORMS and round_number in self._rounds[culprit]

    def _note_promises(self, found: Counterexample) -> None:
        """Two invariants that disagree on this very action need no further rounds."""
        case = found.case
        is_whole = case.subject == self._policies[0].places.subject(case.action)
        for promise in self._promises if is_whole and not found.doubt else ():
            named = self._named(promise)
            if case.kind in named.kinds and named.members(case.kind).matches(case.subject):
                stopped = frozenset([Decision.ASK, Decision.DENY])
                self.market.demands.append(
                    Demand(Counterexample(promise, case, found.rule, stopped))
                )
                self._offer_allows(promise)

    def _offer_allows(self, invariant: Invariant) -> None:
        for glob in self._named(invariant).globs:
            self.market.offer(Allow(RuleSpec(Decision.ALLOW, glob)))

    def _offer_against(self, found: Counterexample, *, by_option: bool) -> None:
        policy = found.case.policy(self._policies)
        for rule in (*self.market.entries(found.case), *self.market.accomplices(found)):
            removal = rule.decision is Decision.ALLOW and self.market.offer_removal(rule)
            # An allow that took the place of a sandboxed entry might run outside the sandbox.
            if removal and not rule.sandboxed:
                self._offer_narrower(rule, removal, found, policy)
        named = self._named(found.invariant)
        for globs in guard_globs(found, named, policy, by_option=by_option):
            for decision in (Decision.ASK, Decision.DENY):
                guard = Guard(tuple(RuleSpec(decision, glob) for glob in globs))
                if decision in found.wrong or not self._rewriter.can_write(guard):
                    continue
                if self.market.offer(guard):
                    self._link_shadowed(guard)
                # An agent may check a command's operands against its denies alone.
                if not globs[0].kind.is_path:
                    break

    def _offer_narrower(
        self, rule: Rule, removal: Removal, found: Counterexample, policy: Policy
    ) -> None:
        for glob in self._narrower.within(rule, found.form):
            move = Allow(RuleSpec(Decision.ALLOW, glob), removal)
            # Nothing that prompts today may slip in with it, but by another tool for those files.
            runs = all(
                any(
                    policy.lookup(own).decision is Decision.ALLOW
                    for own in by_every_tool(a, policy)
                )
                for a in glob.examples()
            )
            # Where a shared and a personal file hold the same allow, the team keeps its parts.
            if runs and self.market.offer(move, surcharge=rule.origin.scope is Scope.LOCAL):
                self.market.work.add_narrower(glob, policy)

    def _link_shadowed(self, guard: Guard) -> None:
        """An allow that a new guard leaves nothing of would only mislead."""
        kind = guard.specs[0].glob.kind
        entries = (rule for spec in guard.specs for rule in self._rewriter.preview(spec))
        guarded = union(rule.pattern for rule in entries if rule.kind is kind)
        for rule in self._written:
            if rule.kind is kind and rule.globs:
                is_dead = all(includes_glob(guarded, own, self._workspace) for own in rule.globs)
                if is_dead and (removal := self.market.offer_removal(rule)):
                    self.market.link(guard, removal)
