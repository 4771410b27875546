"""Holds actions, and rules that might be added, against the invariants."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from policylint.loaded import LoadedProject
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import split
from policylint.model.policy import Outcome, Policy, Step
from policylint.model.rule import Rule
from policylint.proofs.direct import BREAKING
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import Mode
from policylint.proofs.prover import Prover
from policylint.proofs.sets import ActionSet
from policylint.reach.checkout import Checkout
from policylint.reach.files import works_on
from policylint.reach.moves import Moves
from policylint.reach.route import Target


class Watch:
    def __init__(
        self, project: LoadedProject, policy: Policy, invariants: Sequence[Invariant]
    ) -> None:
        self._project = project
        self._policy = policy
        self._invariants = [each for each in invariants if each.covers(policy.agent)]

    def _prover(self, policy: Policy) -> Prover:
        project = self._project
        return Prover([policy], project.catalog, Checkout(project.workspace), project.config.trust)

    @cached_property
    def _moves(self) -> Moves:
        return self._prover(self._policy).analyses[0].moves

    @cached_property
    def _targets(self) -> list[tuple[Invariant, Target]]:
        catalog = self._project.catalog
        sets = ((own, ActionSet.of(own, self._policy, catalog)) for own in self._invariants)
        return [(own, named.target(kind)) for own, named in sets for kind in named.kinds]

    def broken_by(self, outcome: Outcome) -> list[Invariant]:
        """Those that forbid what the policy decides here. What code might have done is not seen."""
        broken: dict[str, Invariant] = {}
        for invariant, target in self._targets:
            mode = invariant.assertion.mode
            for step in outcome.steps:
                # A line runs or not as a whole, but a promise holds for each of its parts.
                decided = step if mode is Mode.ALWAYS else outcome
                if decided.decision in BREAKING[mode] and self._reaches(step, target, invariant):
                    broken[invariant.name] = invariant
        return list(broken.values())

    def _reaches(self, step: Step, target: Target, invariant: Invariant) -> bool:
        action, subject = step.action, self._policy.places.subject
        if action.kind is target.kind:
            members = target.spellings if invariant.is_routed else None
            return (members or target.members).matches(subject(action))
        if action.kind is not Kind.SHELL or not invariant.is_routed:
            return False
        named = (Action(target.kind, word.rpartition("=")[2]) for word in split(action.value)[1:])
        return any(
            works_on(self._moves, own, action.value)
            and not (step.sandboxed and self._moves.confines(own))
            for own in named
            if target.members.matches(subject(own))
        )

    def objection(self, allows: Collection[Rule], before: Policy) -> str | None:
        """Why these new entries are not proved to keep an invariant, whatever the others do."""
        policy, origins = self._policy, {rule.origin for rule in allows}
        kinds = {rule.kind for rule in allows if not rule.implied}
        rules = tuple(
            rule
            for rule in policy.rules
            if rule.decision is not Decision.ALLOW
            or rule.origin in origins
            or rule is policy.tables[rule.kind].rules[-1]
            or (rule.kind is Kind.WRITE and Kind.SHELL in kinds)
        )
        prover = self._prover(replace(policy, rules=rules, hooks=(), servers=(), unmodelled=()))
        spans = {origin.span for origin in origins}
        for invariant in self._invariants:
            if Decision.ALLOW not in BREAKING[invariant.assertion.mode]:
                continue
            proof = prover.prove(invariant)
            if proof.route and origins.intersection(proof.route.origins):
                moves = proof.route.moves
                if any(before.decide(own.action).decision is not Decision.ALLOW for own in moves):
                    return f'would break "{invariant.name}": {proof.route.witness.action}'
            elif any(unknown.span in spans for unknown in proof.unknowns):
                return f'is not proved to keep "{invariant.name}"'
        return None
