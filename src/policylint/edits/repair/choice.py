"""Says in formulas what each move does to each action, and asks for the cheapest set of moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from policylint.edits.repair.costs import Work, removal_cost, rule_cost
from policylint.edits.repair.evidence import Case, Counterexample
from policylint.edits.repair.moves import (
    Allow,
    AskByDefault,
    Guard,
    Move,
    Removal,
    removal_of,
    specs_of,
)
from policylint.edits.repair.rewriting import Rewriter, Unwritable
from policylint.model.action import Decision, Kind
from policylint.model.index import PatternIndex
from policylint.model.policy import Policy
from policylint.model.rule import Role, Rule
from policylint.proofs.entries import RuleTest, any_rule, is_vetted
from policylint.proofs.invariants import Invariant
from policylint.proofs.route import ALLOWED
from policylint.solver.optimise import (
    FALSE,
    TRUE,
    Formula,
    all_of,
    any_of,
    cheapest,
    chosen,
    implies,
    negated,
)


@dataclass(eq=False)
class Demand:
    """A counterexample, with what replaying it on edited files has shown.

    futile:    moves that match it, and yet did not settle it
    stubborn:  removing the entries that match it does not stop it
    blockers:  written guards that beat a new allow
    condemned: the allow that let it through must go, since guarding it takes too many rules
    """

    found: Counterexample
    futile: set[Move] = field(default_factory=set)
    stubborn: bool = False
    blockers: list[Rule] = field(default_factory=list)
    condemned: bool = False


class Choice(NamedTuple):
    moves: list[Move]
    held: list[Invariant]


class Market:
    """The moves on offer, and the demands that they must meet."""

    def __init__(self, policies: Sequence[Policy], rewriter: Rewriter, work: Work) -> None:
        self.work = work
        self.demands: list[Demand] = []
        self._policies = policies
        self._rewriter = rewriter
        self._costs: dict[Move, int] = {}
        self._withdrawn: set[Move] = set()
        self._links: list[tuple[Move, Removal]] = []
        self._additions: list[tuple[Guard | Allow, Rule]] = []
        self._entries: dict[Case, list[Rule]] = {}
        self._matches: dict[tuple[Kind, str], tuple[int, list[Guard | Allow]]] = {}
        self._index, self._indexed = PatternIndex(()), 0  # of the first additions

    def is_possible(self, move: Move) -> bool:
        return move not in self._withdrawn and self._rewriter.can_write(move)

    def offer_removal(self, rule: Rule) -> Removal | None:
        removal = removal_of(rule)
        if removal is None or not self.is_possible(removal):
            return None
        is_new_setting = rule.origin.role is Role.SETTING and removal not in self._costs
        if is_new_setting and not self._only_narrows(removal):
            self.withdraw([removal])
            return None
        self._costs.setdefault(removal, removal_cost(removal, rule))
        return removal

    def _only_narrows(self, removal: Removal) -> bool:
        """What an agent does without a setting may run more than the setting lets it."""
        try:
            wider = self._rewriter.widenings(self._rewriter.edited([removal]))
        except Unwritable:
            return False
        return all(change.after is not Decision.ALLOW for change in wider)

    def offer(self, move: Guard | Allow, surcharge: int = 0) -> bool:
        """False if it was on offer already, or the agent cannot say it."""
        if move in self._costs or not self._rewriter.can_write(move):
            return False
        specs = specs_of(move)
        self._costs[move] = sum(map(rule_cost, specs)) + surcharge
        if isinstance(move, Allow) and move.narrows:
            self.link(move, move.narrows)
        self._additions += [(move, rule) for spec in specs for rule in self._rewriter.preview(spec)]
        return True

    def link(self, move: Move, removal: Removal) -> None:
        """The move can be made only together with the removal."""
        self._links.append((move, removal))

    def withdraw(self, moves: Iterable[Move]) -> None:
        self._withdrawn.update(moves)

    def matching(self, kind: Kind, subject: str) -> list[Guard | Allow]:
        seen, found = self._matches.get((kind, subject), (0, []))
        near = self._index.candidates(subject) if seen < self._indexed else []
        fresh = [self._additions[position] for position in near if position >= seen]
        fresh += self._additions[max(seen, self._indexed) :]
        found += [move for move, r in fresh if r.kind is kind and r.pattern.matches(subject)]
        self._matches[kind, subject] = len(self._additions), found
        return [move for move in found if move not in self._withdrawn]

    def entries(self, case: Case) -> list[Rule]:
        """Those of the unedited policy that may match, in order."""
        if case not in self._entries:
            nearby = case.table(case.policy(self._policies)).nearby(case.subject)
            self._entries[case] = [rule for rule in nearby if rule.upper.matches(case.subject)]
        return self._entries[case]

    def remedies(self, demand: Demand) -> list[Move]:
        """The moves that would settle it on their own, as far as is known."""
        found = demand.found
        added = (m for c in (found.case, *found.operands) for m in self.matching(c.kind, c.subject))
        moves: list[Move] = [
            move for move in added if specs_of(move)[0].decision not in found.wrong
        ]
        moves += filter(None, map(self._removal, self.accomplices(found)))
        # A prompt by default is written after the agent's own rules, so it may beat those too.
        default = AskByDefault(found.case.kind)
        if is_vetted(found.rule) and found.case.kind.is_path and not found.needs_allow:
            moves += [default] * (default in self._costs and default not in self._withdrawn)
        return [move for move in moves if move not in demand.futile]

    def accomplices(self, found: Counterexample) -> list[Rule]:
        """The allows that a line may also need: for its files, and for its other commands."""
        modes = (r for r in self.entries(found.case) if r.origin.role is Role.SETTING)
        others = map(self.entries, (*found.operands, *found.companions))
        rules = chain(*others, modes if found.operands else ())
        return [] if found.needs_allow else [r for r in rules if r.decision is Decision.ALLOW]

    def _removal(self, rule: Rule) -> Removal | None:
        removal = removal_of(rule)
        return removal if removal in self._costs and removal not in self._withdrawn else None

    def _is_there(self, rule: Rule) -> Formula:
        removal = self._removal(rule)
        return negated(chosen(removal)) if removal else TRUE

    def _gets(
        self, case: Case, decisions: Collection[Decision], by: RuleTest = any_rule
    ) -> Formula:
        """That the first of the old entries to be left gives one of these decisions."""
        ways: list[Formula] = []
        out_of_the_way: list[Formula] = []
        for rule in self.entries(case):
            if rule.decision in decisions and by(rule):
                ways.append(all_of([self._is_there(rule), *out_of_the_way]))
            elif rule.pattern.matches(case.subject):
                out_of_the_way.append(negated(self._is_there(rule)))
        return any_of(ways)

    def _added(self, case: Case, sort: type[Guard | Allow]) -> Formula:
        moves = self.matching(case.kind, case.subject)
        return any_of(chosen(move) for move in moves if isinstance(move, sort))

    def _runs(self, case: Case, by_old: Formula, by_new: Formula) -> Formula:
        return all_of([any_of([by_old, by_new]), negated(self._added(case, Guard))])

    def settles(self, demand: Demand) -> Formula:
        found, case = demand.found, demand.found.case
        remedied = any_of(map(chosen, self.remedies(demand)))
        if found.needs_allow:
            unblocked = [negated(self._is_there(rule)) for rule in demand.blockers]
            by_old = FALSE if demand.stubborn else self._gets(case, ALLOWED)
            return self._runs(case, by_old, all_of([remedied, *unblocked]))
        by_old = TRUE if demand.stubborn else self._gets(case, found.wrong, found.by)
        by_new = self._added(case, Allow)
        stopped = any_of([remedied, negated(any_of([by_old, by_new]))])
        if not demand.condemned:
            return stopped
        return all_of([stopped, *map(negated, self._culprits(found))])

    def _culprits(self, found: Counterexample) -> Iterator[Formula]:
        """That the allow which let it through is there, be it old or added."""
        for rule in self.entries(found.case):
            if rule.origin.text == found.rule.origin.text and self._removal(rule):
                yield self._is_there(rule)
        for move, rule in self._additions:
            if isinstance(move, Allow) and rule.globs == found.rule.globs:
                yield chosen(move)

    def choose(self, ranked: Sequence[Collection[Invariant]]) -> Choice | None:
        """Keeping an invariant outweighs all costs, and all invariants of a later rank."""
        if self._indexed < len(self._additions):
            self._index = PatternIndex([rule.pattern for _, rule in self._additions])
            self._indexed = len(self._additions)
        wishes: Counter[Formula] = Counter()
        for case, weight in self.work.worth.items():
            runs = self._runs(case, self._gets(case, ALLOWED), self._added(case, Allow))
            if runs not in (TRUE, FALSE):
                wishes[runs] += weight
        for move, cost in self._costs.items():
            wishes[negated(chosen(move))] += cost
        required = list(self._required())
        # Mostly all can be held, and z3 is several times faster where they must be.
        options = cheapest([*required, *(chosen(own) for rank in ranked for own in rank)], wishes)
        if options is None:
            for invariants in reversed(ranked):
                wishes.update(dict.fromkeys(map(chosen, invariants), wishes.total() + 1))
            options = cheapest(required, wishes)
        if options is None:
            return None
        held = [invariant for rank in ranked for invariant in rank if invariant in options]
        moves = [move for move in self._costs if move in options]
        return Choice(sorted(moves, key=specs_of), held)

    def _required(self) -> Iterator[Formula]:
        yield from (negated(chosen(move)) for move in self._costs if move in self._withdrawn)
        for move, removal in self._links:
            if isinstance(move, Allow) or removal not in self._withdrawn:
                yield implies(chosen(move), chosen(removal))
        settled = (implies(chosen(d.found.invariant), self.settles(d)) for d in self.demands)
        yield from dict.fromkeys(settled)
