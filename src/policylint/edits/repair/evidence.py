"""Gathers many counterexamples at once, where `prove` stops at the first."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from operator import is_
from typing import NamedTuple

from policylint.edits.repair.moves import is_catch_all
from policylint.hazards.catalog import Catalog
from policylint.hazards.forms import Form
from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.pattern import Pattern
from policylint.model.policy import Policy
from policylint.model.rule import Rule, Table
from policylint.proofs.entries import RuleTest, any_rule
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import Mode
from policylint.proofs.plan import Plan
from policylint.proofs.prover import Prover
from policylint.proofs.route import ALLOWED, Route
from policylint.proofs.verdicts import Refutation, Way
from policylint.solver.answers import Absent, Found
from policylint.solver.search import search

_REDIRECTIONS = ("<", ">")
_MOST_PER_ENTRY = 30  # on one route in one round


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

    `operands` are the files by which the agent may also decide a command, and `companions` the
    other commands of its line. With a `doubt`, the case only stands for an entry of which nothing
    could be proved.
    """

    invariant: Invariant
    case: Case
    rule: Rule
    wrong: frozenset[Decision] = ALLOWED
    by: RuleTest = any_rule
    way: Way = Way.DIRECT
    form: Form | None = None
    operands: tuple[Case, ...] = ()
    companions: tuple[Case, ...] = ()
    doubt: str | None = None

    @property
    def needs_allow(self) -> bool:
        return Decision.ALLOW not in self.wrong

    @property
    def obscurity(self) -> tuple[bool, ...]:
        """The lower, the more it tells a reader."""
        is_roundabout = self.way in (Way.EXPANSION, Way.REDIRECTION)
        is_minor = bool(self.form and self.form.minor)
        return bool(self.doubt), is_roundabout, is_minor, self.way is not Way.DIRECT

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
            faulty: set[Rule] = set()
            for invariant in invariants:
                if invariant.assertion.mode is Mode.ALWAYS and policy is not policies[0]:
                    continue
                plan = prover.plan(invariant)
                for route in prover.routes(plan):
                    if route not in shared:
                        shared.add(route)
                        searched = self._searched(plan, route, faulty)
                        yield from searched if searching else _attempted(plan, route)

    def _searched(self, plan: Plan, route: Route, faulty: set[Rule]) -> Iterator[Counterexample]:
        """A command's entry that is found `faulty` is not searched again until it is mended."""
        rules = route.table(plan.policy).rules
        patterns = {rule.pattern for rule in rules}
        stopping: dict[Pattern, None] = {}
        for rule in rules:
            if rule.decision not in route.wanted:
                stopping[rule.pattern] = None
                continue
            key = route.members(), route.unsearched, route.wanted, rule.pattern, rule.upper
            is_cleared = any(needed <= stopping.keys() for needed in self._cleared[key])
            if is_cleared or rule in faulty or not route.by(rule):
                continue
            answer = route._replace(by=partial(is_, rule)).search(plan.policy)
            if not isinstance(answer, Absent) and rule.kind is Kind.SHELL:
                faulty.add(rule)
            if isinstance(answer, Refutation):
                yield _found(plan, route, answer)
            elif isinstance(answer, Absent):
                used = {pattern for query in answer.queries for pattern in query.outside}
                self._cleared[key].append(used & patterns)
            else:
                for case in _doubtful(plan.policy, route, rule, stopping):
                    found = Counterexample(plan.invariant, case, rule, route.wanted, route.by)
                    yield found._replace(way=route.way, doubt=answer.reason)


def _attempted(plan: Plan, route: Route) -> Iterator[Counterexample]:
    hits: Counter[Rule] = Counter()

    def by(rule: Rule) -> bool:
        return hits[rule] < _MOST_PER_ENTRY and route.by(rule)

    for attempt in route.attempts():
        if refutation := route._replace(attempts=[attempt].copy, by=by).attempt(plan.policy):
            yield _found(plan, route, refutation, attempt.part)
            hits[refutation.rule] += 1
            if is_catch_all(refutation.rule) and not by(refutation.rule):
                return


def _found(
    plan: Plan, route: Route, refutation: Refutation, part: str | None = None
) -> Counterexample:
    policy, action, rule = plan.policy, refutation.witness.action, refutation.rule
    subject = policy.places.subject(Action(route.kind, part or action.path or action.value))
    case = Case(action, route.kind, subject, policy.variant, route.tool and route.tool.name)
    found = Counterexample(
        plan.invariant, case, rule, route.wanted, route.by, refutation.way, refutation.form
    )
    if route.kind is not Kind.SHELL:
        return found
    parts = (step.action for step in policy.decide(action).steps if step.action.kind is Kind.SHELL)
    cases = [case._replace(subject=policy.places.subject(own)) for own in parts]
    case = next((own for own in reversed(cases) if rule.pattern.matches(own.subject)), case)
    companions = tuple(own for own in cases if own != case)
    return found._replace(case=case, operands=tuple(_operands(plan, case)), companions=companions)


def _operands(plan: Plan, case: Case) -> Iterator[Case]:
    policy, words = plan.policy, command.split(case.action.value)
    is_redirected = any(word in _REDIRECTIONS for word in words)
    for kind, checked in ((Kind.READ, policy.reads_checked), (Kind.WRITE, policy.writes_checked)):
        if kind in plan.named.kinds and (is_redirected or checked.matches(case.subject)):
            paths = (policy.places.absolute(word.rpartition("=")[2]) for word in words[1:])
            for path in filter(plan.named.members(kind).matches, paths):
                yield Case(policy.places.action(kind, path), kind, path, policy.variant)


def _doubtful(
    policy: Policy, route: Route, rule: Rule, stopping: Collection[Pattern]
) -> Iterator[Case]:
    """What may get through the entry. Commands are too many, so one stands for the whole entry."""
    kind, tool = route.kind, route.tool and route.tool.name
    if kind is Kind.SHELL:
        inside, outside = [rule.upper], []
        examples = [action for glob in rule.globs for action in reversed(glob.examples())]
    else:
        inside, outside = [route.members(), rule.upper], list(stopping)
        examples = [attempt.action for attempt in route.attempts()]
    tried = [[policy.places.subject(action)] for action in examples]
    answers = (search(kind, inside, outside, candidates=own) for own in tried or [[]])
    subjects = dict.fromkeys(answer.subject for answer in answers if isinstance(answer, Found))
    for subject in subjects:
        action = policy.places.action(kind, subject)
        action = Action(Kind.TOOL, tool, action.value) if tool else action
        yield Case(action, kind, subject, policy.variant, tool)
