"""Holds actions, and rules that might be added, against the invariants."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from policylint.agents import AGENT_NAMES
from policylint.loaded import LoadedProject
from policylint.model.action import Decision, Kind
from policylint.model.pattern import Pattern
from policylint.model.policy import Outcome, Policy
from policylint.model.rule import Rule
from policylint.proofs.invariants import Invariant, InvariantReader
from policylint.proofs.language import Mode
from policylint.proofs.prover import Prover
from policylint.proofs.route import Route
from policylint.proofs.verdicts import Refutation, Way
from policylint.solver.answers import Undecided

# That arbitrary code could break an invariant says nothing of the code that was run.
_EVIDENT = (Way.DIRECT, Way.SPELLING, Way.COMMAND)


def invariants_of(project: LoadedProject) -> list[Invariant]:
    config = project.config
    if not (config.extends or config.invariants):
        return []
    return InvariantReader(project.workspace, project.catalog.effects, AGENT_NAMES).configured(
        config
    )


class Watch:
    def __init__(
        self, project: LoadedProject, policy: Policy, invariants: Sequence[Invariant]
    ) -> None:
        self._project = project
        self._policy = policy
        self._invariants = [each for each in invariants if each.covers(policy.agent)]

    def _routes(self) -> Iterator[tuple[Invariant, Route]]:
        if self._invariants:
            prover = Prover(self._policy, self._project.catalog, self._project.config.trust)
            for invariant in self._invariants:
                yield from ((invariant, route) for route in prover.routes(prover.plan(invariant)))

    @cached_property
    def _evident(self) -> dict[Kind, list[tuple[Invariant, Route, Pattern]]]:
        found: dict[Kind, list[tuple[Invariant, Route, Pattern]]] = {kind: [] for kind in Kind}
        for invariant, route in self._routes():
            if route.way in _EVIDENT and not route.tool:
                found[route.kind].append((invariant, route, route.members()))
        return found

    def broken_by(self, outcome: Outcome) -> list[Invariant]:
        """Those that forbid what the policy decides here."""
        broken: dict[str, Invariant] = {}
        for step in outcome.steps:
            kind, subject = step.action.kind, self._policy.places.subject(step.action)
            for invariant, route, members in self._evident[kind]:
                # A line runs or not as a whole, but a promise holds for each of its parts.
                decided = step if invariant.assertion.mode is Mode.ALWAYS else outcome
                if (
                    decided.decision in route.wanted
                    and members.matches(subject)
                    and route.by(self._policy.tables[kind].first(subject)[0])
                ):
                    broken[invariant.name] = invariant
        return list(broken.values())

    def objection(self, allows: Collection[Rule], before: Policy) -> str | None:
        """Why these new entries are not proved to keep an invariant, whatever the others do."""
        kinds = {rule.kind for rule in allows}
        for invariant, route in self._routes():
            if Decision.ALLOW in route.wanted and route.kind in kinds:
                own = _only_by(route, allows)
                answer = own.attempt(self._policy) or own.search(self._policy)
                if isinstance(answer, Undecided):
                    return f'is not proved to keep "{invariant.name}"'
                if isinstance(answer, Refutation) and not _was_free(answer, before):
                    return f'would break "{invariant.name}": {answer.witness.action}'
        return None


def _was_free(refutation: Refutation, before: Policy) -> bool:
    """An allow to edit may imply one to read, which is nothing new inside the project."""
    decision = before.decide(refutation.witness.action).decision
    return refutation.rule.implied and decision is Decision.ALLOW


def _only_by(route: Route, allows: Collection[Rule]) -> Route:
    origins = {rule.origin for rule in allows}
    return route._replace(by=lambda rule: rule.origin in origins and route.by(rule))
