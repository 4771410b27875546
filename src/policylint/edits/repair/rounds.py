"""The loop for one agent: counterexamples, the cheapest moves, and counterexamples again."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import count, islice

from policylint.agents.base import Agent
from policylint.edits.repair.choice import Choice, Demand
from policylint.edits.repair.evidence import Gatherer
from policylint.edits.repair.moves import Drop
from policylint.edits.repair.offers import Offers
from policylint.edits.repair.rewriting import Rewriter, Unwritable, policies_in_force
from policylint.loaded import LoadedProject
from policylint.model.action import Decision
from policylint.model.policy import Policy
from policylint.proofs.invariants import Invariant
from policylint.solver.cancellation import checkpoint

MOST_ROUNDS = 25


class Rounds:
    """`ranked` holds the invariants, those that matter most first."""

    def __init__(
        self, project: LoadedProject, agent: Agent, ranked: Sequence[list[Invariant]]
    ) -> None:
        self.ranked = ranked
        self.policies = policies_in_force(project, agent)
        invariants = [invariant for rank in ranked for invariant in rank]
        self.rewriter = Rewriter(project, agent)
        self._offers = Offers(project, self.policies, invariants, self.rewriter)
        self.market = self._offers.market
        self.choice = Choice([], invariants)
        self.edited = project
        self.edited_policies = self.policies
        self.is_exhausted = False
        self._agent = agent
        self._numbers = count()
        self._gatherer = Gatherer(project.catalog, project.config.trust)

    def run(self, on_round: Callable[[int], None]) -> None:
        """Until no new counterexample is found to the invariants that can be held."""
        for number in islice(self._numbers, MOST_ROUNDS):
            on_round(number)
            batches = (
                self._gatherer.gather(self.edited_policies, self.choice.held, searching=searching)
                for searching in (False, True)
            )
            if not any(self._offers.take(batch, number) for batch in batches):
                return
            if not self._settle():
                break
        self.is_exhausted = True

    def give_up(self, invariants: Collection[Invariant]) -> None:
        """Take back the moves that were made for these alone."""
        self.ranked = [[own for own in rank if own not in invariants] for rank in self.ranked]
        self._settle()

    def _settle(self) -> bool:
        """Choose until the edited files really stop the known counterexamples."""
        while choice := self.market.choose(self.ranked):
            checkpoint()
            try:
                edited = self.rewriter.edited(choice.moves)
            except Unwritable as failure:
                self.market.withdraw(failure.moves)
                continue
            self.choice, self.edited = choice, edited
            policies = self.edited_policies = policies_in_force(edited, self._agent)
            held = set(choice.held)
            learnt = [
                self._learn(demand, policies)
                for demand in self.market.demands
                if demand.found.invariant in held and demand.found.stands_in(policies)
            ]
            if not any(learnt):
                return True
        return False

    def _learn(self, demand: Demand, policies: Sequence[Policy]) -> bool:
        """Correct what the formulas expected of the moves. False if nothing is left to correct."""
        tried = set(self.market.remedies(demand)) & set(self.choice.moves)
        if demand.found.needs_allow and self._blame_guard(demand, policies):
            return True
        if tried:
            demand.futile |= tried
            return True
        was_stubborn, demand.stubborn = demand.stubborn, True
        return not was_stubborn

    def _blame_guard(self, demand: Demand, policies: Sequence[Policy]) -> bool:
        case = demand.found.case
        origin = case.policy(policies).decide(case.action).deciding.origin
        guards = [
            rule
            for rule in self.market.entries(case)
            if rule.origin.text == origin.text and rule.decision is not Decision.ALLOW
            if Drop.of(rule.origin) and rule not in demand.blockers
        ]
        for rule in guards:
            self.market.offer_removal(rule)
        demand.blockers += guards
        return bool(guards)
