"""Gathers many counterexamples at once, where `prove` stops at the first."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from operator import is_
from typing import NamedTuple

from policylint.hazards.catalog import Catalog
from policylint.hazards.forms import Form
from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.pattern import Pattern
from policylint.model.policy import Policy
from policylint.model.rule import Rule, Table
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import Mode
from policylint.proofs.plan import Plan
from policylint.proofs.prover import Prover
from policylint.proofs.route import ALLOWED, Route, RuleTest, any_rule
from policylint.proofs.verdicts import Refutation, Way
from policylint.solver.answers import Absent, Found
from policylint.solver.search import search

_REDIRECTIONS = ("<", ">")


class Case(NamedTuple):
    """An action, and the string that decides it in one table of one variant of the policy."""

    action: Action
    kind: Kind
    subject: str
    variant: str | None = None
    tool: str | None = None

    def table(self, policy: Policy) -> Table:
        tables = (tool.table for tool in policy.file_tools if tool.name == self.tool)
        return next(tables, policy.tables[self.kind])

    def policy(self, policies: Sequence[Policy]) -> Policy:
        return next((own for own in policies if own.variant == self.variant), policies[0])


class Counterexample(NamedTuple):
    """The case must not get a `wrong` decision from an entry that `by` accepts, as from `rule`.

    `operands` are the files by which the agent may also decide a command. With a `doubt`, the
    case only stands for a rule of which nothing could be proved.
    """

    invariant: Invariant
    case: Case
    rule: Rule
    wrong: frozenset[Decision] = ALLOWED
    by: RuleTest = any_rule
    way: Way = Way.DIRECT
    form: Form | None = None
    operands: tuple[tuple[Kind, str], ...] = ()
    doubt: str | None = None

    @property
    def needs_allow(self) -> bool:
        return Decision.ALLOW not in self.wrong

    def stands_in(self, policies: Sequence[Policy]) -> bool:
        policy = self.case.policy(policies)
        outcome = policy.decide(self.case.action)
        rule = self.case.table(policy).first(self.case.subject)[0]
        return bool(outcome.doubt) or (outcome.decision in self.wrong and self.by(rule))


class Gatherer:
    """Keep one for a repair: it remembers which entries were cleared, and by which guards."""

    def __init__(self, catalog: Catalog, trust: Sequence[str]) -> None:
        self._catalog = catalog
        self._trust = trust
        self._cleared: dict[object, list[set[Pattern]]] = defaultdict(list)

    def gather(
        self, policies: Sequence[Policy], invariants: Sequence[Invariant], *, searching: bool
    ) -> Iterator[Counterexample]:
        """Each example that breaks an invariant; or, `searching`, one for each entry that does."""
        for policy in policies:
            prover, shared = Prover(policy, self._catalog, self._trust), set()
            for invariant in invariants:
                if invariant.assertion.mode is Mode.ALWAYS and policy is not policies[0]:
                    continue
                plan = prover.plan(invariant)
                for route in prover.routes(plan):
                    if route not in shared:
                        shared.add(route)
                        yield from (self._searched if searching else _attempted)(plan, route)

    def _searched(self, plan: Plan, route: Route) -> Iterator[Counterexample]:
        rules = route.table(plan.policy).rules
        patterns, stopping = {rule.pattern for rule in rules}, set()
        for rule in rules:
            if rule.decision not in route.wanted:
                stopping.add(rule.pattern)
                continue
            key = route.members(), route.unsearched, route.wanted, rule.pattern, rule.upper
            if not route.by(rule) or any(needed <= stopping for needed in self._cleared[key]):
                continue
            answer = route._replace(by=partial(is_, rule)).search(plan.policy)
            if isinstance(answer, Refutation):
                yield _found(plan, route, answer)
            elif isinstance(answer, Absent):
                used = {pattern for query in answer.queries for pattern in query.outside}
                self._cleared[key].append(used & patterns)
            elif case := _typical(plan.policy, route, rule):
                doubt = answer.reason
                yield Counterexample(
                    plan.invariant, case, rule, route.wanted, route.by, route.way, doubt=doubt
                )


def _attempted(plan: Plan, route: Route) -> Iterator[Counterexample]:
    for attempt in route.attempts():
        if refutation := route._replace(attempts=[attempt].copy).attempt(plan.policy):
            yield _found(plan, route, refutation)


def _found(plan: Plan, route: Route, refutation: Refutation) -> Counterexample:
    policy, action, rule = plan.policy, refutation.witness.action, refutation.rule
    if route.tool:
        subject = policy.places.absolute(action.path or action.value)
    else:
        parts = (step.action for step in policy.decide(action).steps)
        subjects = [policy.places.subject(part) for part in parts if part.kind is action.kind]
        own = (subject for subject in reversed(subjects) if rule.pattern.matches(subject))
        subject = next(own, policy.places.subject(action))
    case = Case(action, route.kind, subject, policy.variant, route.tool and route.tool.name)
    operands = tuple(_operands(plan, case)) if route.kind is Kind.SHELL else ()
    return Counterexample(
        plan.invariant,
        case,
        rule,
        route.wanted,
        route.by,
        refutation.way,
        refutation.form,
        operands,
    )


def _operands(plan: Plan, case: Case) -> Iterator[tuple[Kind, str]]:
    policy, words = plan.policy, command.split(case.action.value)
    is_redirected = any(word in _REDIRECTIONS for word in words)
    for kind, checked in ((Kind.READ, policy.reads_checked), (Kind.WRITE, policy.writes_checked)):
        if kind in plan.named.kinds and (is_redirected or checked.matches(case.subject)):
            paths = (policy.places.absolute(word.rpartition("=")[2]) for word in words[1:])
            yield from ((kind, path) for path in paths if plan.named.members(kind).matches(path))


def _typical(policy: Policy, route: Route, rule: Rule) -> Case | None:
    examples = (action for glob in rule.globs for action in reversed(glob.examples()))
    answer = search(route.kind, [rule.upper], candidates=map(policy.places.subject, examples))
    if not isinstance(answer, Found):
        return None
    action, tool = policy.places.action(route.kind, answer.subject), route.tool and route.tool.name
    action = Action(Kind.TOOL, tool, action.value) if tool else action
    return Case(action, route.kind, answer.subject, policy.variant, tool)
