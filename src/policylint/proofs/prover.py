"""Proves invariants of one agent: its main policy, and those of its sub-agents and skills."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from policylint.hazards.catalog import Catalog
from policylint.model.action import Action, Kind
from policylint.model.policy import Policy, Side
from policylint.proofs.direct import direct_steps
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import Mode, misreading
from policylint.proofs.sets import ActionSet
from policylint.proofs.verdicts import JUDGED_PLANS, Proof, Verdict
from policylint.reach.absence import Open, settle, steps_to
from policylint.reach.bounds import Steps
from policylint.reach.callers import Callers, Shared
from policylint.reach.checkout import Checkout
from policylint.reach.commands import Bounds
from policylint.reach.graph import Certificate
from policylint.reach.moves import Moves
from policylint.reach.route import Route, Target
from policylint.reach.steps import Possible, Unknown, listed
from policylint.reach.trust import Trust
from policylint.reach.witnesses import Witnesses

_NO_ALIASES = "file names that Windows would take for others, such as `a.` or `a~1`, are left out"
_KNOWN_FORMS = "this covers the commands that are known to have the effect, and no other route"


class Analysis(NamedTuple):
    """What one policy surely lets the agent do, and what it may."""

    moves: Moves
    witnesses: Witnesses
    steps: Steps


class Prover:
    """Keep one for an agent: what its invariants have in common is worked out once."""

    def __init__(
        self,
        policies: Sequence[Policy],
        catalog: Catalog,
        checkout: Checkout,
        trust: Iterable[str],
        shared: Shared | None = None,
    ) -> None:
        self.policy = policies[0]
        self.catalog = catalog
        self._checkout = checkout
        shared, trusted = shared or Shared(Bounds(catalog)), Trust(trust)
        self._shared = shared
        every = (Moves(policy, catalog, checkout, trusted) for policy in policies)
        self.analyses = [Analysis(m, Witnesses(m), Steps(m, Callers(m, shared))) for m in every]

    def prove(self, invariant: Invariant) -> Proof:
        policy = self.policy
        proof = Proof(invariant, policy.agent, policy.title, Verdict.UNDECIDED)
        if not policy.loads:
            return replace(proof, reason=f"{policy.title} cannot load its policy")
        if reason := misreading(invariant.assertion):
            return replace(proof, reason=reason)
        proof = self._decided(proof)
        ignored = self._ignored_files()
        if ignored and proof.verdict is Verdict.REFUTED:
            return replace(proof, reason=ignored)
        return (
            Proof(invariant, policy.agent, policy.title, Verdict.UNDECIDED, reason=ignored)
            if ignored
            else proof
        )

    def _ignored_files(self) -> str | None:
        """A verdict on what is left would be taken for one on what the user wrote."""
        defects = (own for analysis in self.analyses for own in analysis.moves.policy.defects)
        paths = dict.fromkeys(d.span.source.path for d in defects if d.check == "invalid-file")
        if not paths:
            return None
        return f"{self.policy.title} ignores {', '.join(paths)}; `policylint check` says why"

    def targets(self, invariant: Invariant) -> list[Target]:
        """An edit leaves most of them as they were, and what is known of them still holds."""
        named, known = (
            ActionSet.of(invariant, self.policy, self.catalog),
            self._shared.targets,
        )
        keys = {(invariant, kind, named.members(kind)): kind for kind in named.kinds}
        for key in keys.keys() - known.keys():
            target = named.target(keys[key])
            known[key] = self._with_git(target) if invariant.is_routed else target
        return [known[key] for key in keys]

    def _with_git(self, target: Target) -> Target:
        if target.kind is not Kind.READ:
            return target
        held, absolute = self._checkout.held, self.policy.places.absolute
        is_held = held is None or any(target.members.matches(absolute(path)) for path in held)
        return replace(target, is_in_git=is_held)

    def _decided(self, proof: Proof) -> Proof:
        invariant = proof.invariant
        named = ActionSet.of(invariant, self.policy, self.catalog)
        targets = self.targets(invariant)
        steps: list[Possible] = []
        doubted: dict[str, Unknown] = {}
        for found in self._attempts(invariant, named, targets):
            if isinstance(found, Possible):
                steps.append(found)
                continue
            route, variant, certificate = found
            if not route.doubt:
                route = route._replace(
                    variant=variant, notes=route.notes or named.reasons(route.witness.action)
                )
                certificates = (certificate,) if certificate else ()
                return replace(
                    proof, verdict=Verdict.REFUTED, route=route, certificates=certificates
                )
            claim = f"a hook that may stop `{route.witness.action}`; trusted, it counts for nothing"
            doubted.setdefault(route.doubt, Unknown(route.doubt, claim))
        if doubted:
            reason = "a route is open, unless a hook stops it; only a run would tell"
            return replace(proof, reason=reason, unknowns=tuple(doubted.values()))
        if invariant.is_routed:
            steps += steps_to(targets, [analysis.steps for analysis in self.analyses])
        limits = [_NO_ALIASES] * named.leaves_out_aliases
        limits += [_KNOWN_FORMS] * bool(named.effects and not invariant.is_routed)
        limits += [JUDGED_PLANS] * self._may_be_judged(invariant)
        return _settled(replace(proof, limits=tuple(limits)), steps)

    def _may_be_judged(self, invariant: Invariant) -> bool:
        modes = (side for side in self.policy.side_reads if side.takes is Side.MODE)
        may_enter = any(self.analyses[0].moves.take(Action(Kind.TOOL, own.name)) for own in modes)
        return may_enter and invariant.assertion.mode in (Mode.NEVER, Mode.ONLY)

    def _attempts(
        self, invariant: Invariant, named: ActionSet, targets: Sequence[Target]
    ) -> Iterator[tuple[Route, str | None, Certificate | None] | Possible]:
        """Known routes come before searches, which cost far more."""
        mode = invariant.assertion.mode
        # A sub-agent or a skill must keep every prohibition, but need not be free to do everything.
        analyses = self.analyses[:1] if mode is Mode.ALWAYS else self.analyses
        for moves, witnesses, _ in analyses if mode in (Mode.NEVER, Mode.ONLY) else ():
            if found := witnesses.route(targets, direct=not invariant.is_routed):
                yield found[0], moves.policy.variant, found[1]
        for moves, _, steps in analyses:
            for target in targets:
                for own in direct_steps(named, target, moves, steps, is_routed=invariant.is_routed):
                    yield (own, moves.policy.variant, None) if isinstance(own, Route) else own


def _settled(proof: Proof, steps: Sequence[Possible]) -> Proof:
    answer = settle(steps)
    if not isinstance(answer, Open):
        return replace(proof, verdict=Verdict.PROVED, **answer._asdict())
    names = listed(unknown.subject for unknown in answer.unknowns)
    reason = answer.reason or f"it hangs on what `trust` does not list: {names}"
    return replace(proof, reason=reason, unknowns=answer.unknowns, only_assumed=not answer.reason)


def provers_by_agent(
    policies: Iterable[Policy], catalog: Catalog, checkout: Checkout, trust: Sequence[str] = ()
) -> dict[str, Prover]:
    """`policies` hold each agent's main policy before its variants."""
    grouped: dict[str, list[Policy]] = {}
    for policy in (own for own in policies if own.in_force):
        grouped.setdefault(policy.agent, []).append(policy)
    return {agent: Prover(own, catalog, checkout, trust) for agent, own in grouped.items()}
