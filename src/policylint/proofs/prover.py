"""Proves one invariant at a time of one policy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial

from policylint.hazards.catalog import Catalog
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.pattern import NOTHING
from policylint.model.policy import Policy
from policylint.proofs.assumptions import Assumptions
from policylint.proofs.code_route import code_route
from policylint.proofs.entries import names_a_server
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import Mode, misreading
from policylint.proofs.operands import stricter_command
from policylint.proofs.plan import Plan
from policylint.proofs.route import Answer, Route
from policylint.proofs.spellings import UNLISTED
from policylint.proofs.trust import Trust
from policylint.proofs.verdicts import Proof, Refutation, Verdict, Way
from policylint.solver.answers import Query, Undecided


class Prover:
    """Keep one for a policy: what its invariants have in common is worked out once."""

    def __init__(self, policy: Policy, catalog: Catalog, trust: Iterable[str] = ()) -> None:
        self.policy = policy
        self._catalog = catalog
        self._trust = Trust(trust, catalog)
        self._assumptions = Assumptions(policy, catalog, self._trust)
        self._code_routes = cache(partial(code_route, policy, catalog, self._trust))
        self._attempted = cache(lambda route: route.replay(policy))
        self._searched = cache(lambda route: route.search(policy))

    def prove(self, invariant: Invariant, *, assumptions: bool = True) -> Proof:
        """Without `assumptions`, the time to list them is saved."""
        policy = self.policy
        proof = Proof(invariant, policy.agent, policy.title, Verdict.UNDECIDED)
        if not policy.loads:
            return replace(proof, reason=f"{policy.title} cannot load its policy")
        if reason := misreading(invariant.assertion):
            return replace(proof, reason=reason)
        plan = self.plan(invariant)
        queries: list[Query] = []
        for route, answer in self._answers(plan):
            if isinstance(answer, Refutation):
                return self._refuted(proof, plan, route, answer)
            if isinstance(answer, Undecided):
                proof = replace(proof, reason=proof.reason or answer.reason)
            else:
                queries += answer.queries
        if proof.reason:
            return proof
        assumed = self._assumptions.of(plan) if assumptions else ()
        queries += (query for confinement in plan.confinements for query in confinement.queries)
        return replace(
            proof,
            verdict=Verdict.PROVED,
            assumptions=tuple(dict.fromkeys(assumed)),
            # Where no entry decides the wrong way, the searches had nothing to ask.
            queries=tuple(dict.fromkeys(queries)) or (Query((NOTHING,)),),
        )

    def _answers(self, plan: Plan) -> Iterator[tuple[Route, Answer]]:
        """Examples go before costly searches. That for arbitrary code serves every invariant."""
        pending = []
        for route in self.routes(plan):
            is_shared = route.way is Way.CODE
            if found := self._attempted(route) if is_shared else route.replay(self.policy):
                yield route, found
            if is_shared or route.usual:
                pending.append(route)
            else:
                yield route, route.search(self.policy)
        for route in sorted(pending, key=lambda route: route.way is not Way.CODE):
            is_shared = route.way is Way.CODE
            yield route, self._searched(route) if is_shared else route.search(self.policy)
        if plan.invariant.assertion.mode is Mode.ALWAYS and Kind.SHELL in plan.named.kinds:
            route = next(plan.direct())
            yield route, stricter_command(self.policy, route)

    def plan(self, invariant: Invariant) -> Plan:
        return Plan(invariant, self.policy, self._catalog, self._trust)

    def routes(self, plan: Plan) -> Iterator[Route]:
        yield from plan.direct()
        yield from plan.indirect()
        if plan.involves_commands:
            yield self._code_routes(Kind.SHELL, plan.code_counts)
            yield self._code_routes(Kind.MCP, names_a_server)

    def _refuted(self, proof: Proof, plan: Plan, route: Route, refutation: Refutation) -> Proof:
        if route.way is Way.CODE:
            refutation = self._aimed(plan, refutation)
        queries = () if refutation.way is not route.way else self._query_of(route, refutation)
        return replace(
            proof, verdict=Verdict.REFUTED, refutation=refutation, reason=None, queries=queries
        )

    def _aimed(self, plan: Plan, refutation: Refutation) -> Refutation:
        """The same form, with code that does what the invariant forbids."""
        action = refutation.witness.action
        if plan.goal is None or UNLISTED not in action.value:
            return refutation
        aimed = action._replace(value=action.value.replace(UNLISTED, plan.goal))
        outcome = self.policy.decide(aimed)
        if outcome.decision is not Decision.ALLOW or outcome.doubt:
            return refutation
        return refutation._replace(witness=Witness(aimed, outcome.decision))

    def _query_of(self, route: Route, refutation: Refutation) -> tuple[Query, ...]:
        table, rule = route.table(self.policy), refutation.rule
        earlier = table.rules[: table.position[rule]]
        outside = tuple(other.pattern for other in earlier if other.decision not in route.wanted)
        query = Query((rule.pattern, route.members()), outside)
        action = refutation.witness.action
        subject = self.policy.places.subject(Action(route.kind, action.path or action.value))
        is_member = rule.decision in route.wanted and all(p.matches(subject) for p in query.inside)
        return (query,) if is_member else ()
