"""The loop for one agent: open steps, the cheapest moves that close them, and open steps again."""

from __future__ import annotations

import gc
from collections.abc import Callable, Collection, Iterable, Sequence

from policylint.agents.base import Agent
from policylint.edits.repair.costs import Work
from policylint.edits.repair.cuts import Cuts
from policylint.edits.repair.evidence import open_steps
from policylint.edits.repair.moves import CONFINE, Cut, LeaveOpen
from policylint.edits.repair.narrowing import Narrower
from policylint.edits.repair.problem import Choice, OpenSteps, RepairProblem
from policylint.edits.repair.rewriting import Rewriter, Unwritable, policies_in_force
from policylint.loaded import LoadedProject
from policylint.model.action import Action, Kind, Places
from policylint.model.pattern import union, without
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import Mode
from policylint.proofs.prover import Prover
from policylint.proofs.sets import ActionSet
from policylint.reach.absence import on_routes
from policylint.reach.callers import Shared
from policylint.reach.checkout import Checkout
from policylint.reach.commands import Bounds
from policylint.reach.steps import Possible

_MANY_RULES = 500
MOST_ROUNDS = 25


def _excepted(sets: Collection[ActionSet], checkout: Checkout, places: Places) -> list[str]:
    """The project's files that a glob in an invariant names, but that none forbids to read."""
    named = union(
        g.pattern(places)
        for own in sets
        if not own.is_inverted
        for g in own.globs
        if g.kind is Kind.READ
    )
    spared = without(named, *(own.members(Kind.READ) for own in sets))
    return [path for path in checkout.files if spared.matches(places.absolute(path))]


class Rounds:
    """`ranked` holds the invariants, those that matter most first.

    `stuck` has, for each, the steps that no move closes.
    """

    def __init__(
        self,
        project: LoadedProject,
        agent: Agent,
        ranked: Sequence[list[Invariant]],
        recorded: Iterable[Action] = (),
    ) -> None:
        self.ranked = ranked
        self.rewriter = Rewriter(project, agent)
        self.policies = self.rewriter.policies
        invariants = [invariant for rank in ranked for invariant in rank]
        named = {own: ActionSet.of(own, self.policies[0], project.catalog) for own in invariants}
        naming_work = (own for own in invariants if own.assertion.mode in (Mode.ALWAYS, Mode.ONLY))
        wanted = [glob for own in naming_work for glob in named[own].globs]
        self._checkout = Checkout(project.workspace)
        banned = [own for own in named.values() if own.assertion.mode is not Mode.ALWAYS]
        spared = _excepted(banned, self._checkout, project.workspace.places)
        self.problem = RepairProblem(self.rewriter, Work(self.policies, wanted, recorded, spared))
        narrower = Narrower(project.workspace, project.catalog, wanted)
        self.choice = Choice([], invariants)
        self.stuck: dict[Invariant, list[Possible]] = {}
        self.is_exhausted = False
        self._cuts = Cuts(self.problem, self.rewriter, narrower)
        self._named = named
        self._shared = Shared(Bounds(project.catalog))
        self._move_to(project)

    def _move_to(self, edited: LoadedProject) -> None:
        self.edited = edited
        self.edited_policies = policies_in_force(edited, self.rewriter.agent)
        trust = edited.config.trust
        self.prover = Prover(
            self.edited_policies, edited.catalog, self._checkout, trust, self._shared
        )

    def run(self, on_round: Callable[[int], None]) -> None:
        """Until no step is left that a move could close."""
        for number in range(MOST_ROUNDS):
            on_round(number)
            if len(self.prover.policy.written) > _MANY_RULES:
                gc.collect()  # the last round's policies are large, and hold cycles
            before, hopeless = self.choice, len(self.problem.hopeless)
            evidence = [*filter(None, map(self._evidence, self.choice.held))]
            self.problem.evidence += evidence
            is_new = evidence or len(self.problem.hopeless) > hopeless
            if not is_new or not self._choose() or self.choice == before:
                return
        self.is_exhausted = True

    def _evidence(self, invariant: Invariant) -> OpenSteps | None:
        steps, moves = open_steps(self.prover, invariant), self.choice.moves
        cuts = self._cuts.of(steps, self._named[invariant], self.edited_policies, moves)
        stuck: list[Possible] = []
        for step, own in cuts.items():
            if step.unknown and not own:
                leaving = LeaveOpen(step.unknown.subject)
                self.problem.offer(leaving)
                own.append(Cut(leaving))
                stuck += [step] * (leaving in moves)
        cuts = {step: own for step, own in cuts.items() if step not in stuck}
        # What cannot be closed is set aside, so that the rest is still repaired.
        while route := on_routes(step for step in cuts if not cuts[step]):
            stuck += [step for step in route if not step.needs]
            cuts = {step: own for step, own in cuts.items() if step not in stuck}
        left: dict[Possible, list[Cut]] = {step: cuts[step] for step in on_routes(cuts)}
        if invariant not in self.problem.hopeless:
            self.stuck[invariant] = stuck
        if not all(step.unknown for step in stuck):
            self.problem.hopeless.add(invariant)
        return OpenSteps(invariant, left, CONFINE in moves) if left else None

    def _offer_needs(self) -> None:
        """What work needs is granted only where there was no sandbox to withhold it."""
        is_new = CONFINE in self.problem.offered and self.policies[0].sandbox is None
        for need in self.problem.work.needs() if is_new else ():
            for listing in need.listings:
                self.problem.offer(listing, CONFINE)

    def _choose(self) -> bool:
        self._offer_needs()
        while choice := self.problem.choose(self.ranked):
            try:
                self._move_to(self.rewriter.edited(choice.moves))
            except Unwritable as failure:
                self.problem.withdraw(failure.moves)
                continue
            self.choice = choice
            return True
        return False
