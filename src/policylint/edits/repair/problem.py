"""The choice among the moves, as a question for z3's optimiser."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from policylint.edits.repair.costs import LEAST_WORK, WRITTEN_USE, Work, cost_of
from policylint.edits.repair.moves import (
    CONFINE,
    Allow,
    Cut,
    GuardSet,
    Move,
    removal_of,
    specs_of,
)
from policylint.edits.repair.rewriting import Rewriter
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import encode
from policylint.model.index import PatternIndex
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import Mode
from policylint.reach.graph import GOAL
from policylint.reach.steps import Possible
from policylint.solver.logic import FALSE, TRUE, all_of, any_of, declared, implies, negated


class OpenSteps(NamedTuple):
    """The steps that were open to an invariant in one round, each with what would close it.

    is_confined: the sandbox was turned on in that round, and the steps hold only then
    """

    invariant: Invariant
    cuts: dict[Possible, list[Cut]]
    is_confined: bool


class Choice(NamedTuple):
    moves: list[Move]
    held: list[Invariant]


class RepairProblem:
    """The moves on offer, the routes that they must cut, and the work that they should keep."""

    def __init__(self, rewriter: Rewriter, work: Work) -> None:
        self.work = work
        self.evidence: list[OpenSteps] = []
        # These stay broken whatever is done, so only moves that cost no work are worth making.
        self.hopeless: set[Invariant] = set()
        self.offered: dict[Move, int] = {}
        self._rewriter = rewriter
        self._withdrawn: set[Move] = set()
        self._links: dict[tuple[Move, Move], None] = {}
        self._names: dict[Hashable, str] = {}

    def offer(self, move: Move, *needed: Move) -> bool:
        """False if it cannot be made. It is made only together with the `needed` moves."""
        if (
            move not in self.offered
            and move not in self._withdrawn
            and not self._rewriter.can_write(move)
        ):
            self._withdrawn.add(move)
        if move in self._withdrawn or not all(map(self.offer, needed)):
            return False
        self.offered.setdefault(move, cost_of(move))
        self._links |= dict.fromkeys((move, other) for other in needed)
        return True

    def withdraw(self, moves: Iterable[Move]) -> None:
        self._withdrawn.update(moves)

    def _name(self, thing: Hashable) -> str:
        return self._names.setdefault((type(thing), thing), f"v{len(self._names)}")

    def _made(self, move: Move | None) -> str:
        is_open = move in self.offered and move not in self._withdrawn
        return self._name(move) if is_open else FALSE

    def choose(self, ranked: Sequence[Collection[Invariant]]) -> Choice | None:
        """Keeping an invariant outweighs all costs, and all invariants of a later rank."""
        from policylint.solver.smt import Model, optimise

        added = _Added(self.offered, self._rewriter)
        wishes = self._work(added)
        for move, cost in self.offered.items():
            wishes[negated(self._made(move))] += cost
        required = [implies(self._made(move), self._made(other)) for move, other in self._links]
        for number, evidence in enumerate(self.evidence):
            required += self._steps(number, evidence, added)
            confined = self._made(CONFINE) if evidence.is_confined else negated(self._made(CONFINE))
            broken = all_of([self._name(evidence.invariant), confined, self._name((number, GOAL))])
            if evidence.invariant not in self.hopeless:
                required.append(negated(broken))
            elif evidence.invariant.assertion.mode is not Mode.ALWAYS:
                wishes[negated(broken)] += LEAST_WORK // 2
        invariants = [invariant for rank in ranked for invariant in rank]
        # Mostly all can be held, and z3 is several times faster where they must be.
        model = optimise(self._script([*required, *map(self._name, invariants)], wishes))
        if not isinstance(model, Model):
            for rank in reversed(ranked):
                wishes.update(dict.fromkeys(map(self._name, rank), wishes.total() + 1))
            model = optimise(self._script(required, wishes))
        if not isinstance(model, Model):
            return None
        moves = [move for move in self.offered if self._made(move) in model.true]
        return Choice(moves, [own for own in invariants if self._name(own) in model.true])

    def _script(self, required: Iterable[str], wishes: Counter[str]) -> str:
        lines = [f"(assert {formula})" for formula in dict.fromkeys(required)]
        lines += (
            f"(assert-soft {f} :weight {w})" for f, w in wishes.items() if f not in (TRUE, FALSE)
        )
        return "\n".join([*map(declared, self._names.values()), *lines])

    def _steps(self, number: int, evidence: OpenSteps, added: _Added) -> Iterator[str]:
        for step, cuts in evidence.cuts.items():
            # Kept in the evidence, which also tells the user why each guard is there.
            cuts += [cut for cut in added.guards_like(step, cuts) if cut not in cuts]
            uncut = (negated(self._made(m)) if is_made else self._made(m) for m, is_made in cuts)
            needs = (self._name((number, need)) for need in step.needs)
            yield implies(all_of([*needs, *uncut]), self._name((number, step.gives)))

    def _work(self, rules: _Added) -> Counter[str]:
        wishes: Counter[str] = Counter()
        for (action, policy), worth in self.work.worth.items():
            kind, subject, entries = _looked_up(action, policy)
            added = rules.matching(kind, subject)
            allowed = [self._made(move) for move in added if isinstance(move, Allow)]
            for rule in entries:
                if rule.decision is not Decision.ALLOW:
                    break
                allowed.append(negated(self._made(removal_of(rule.origin, kind))))
            stopped = any_of(self._made(move) for move in added if isinstance(move, GuardSet))
            wishes[all_of([any_of(allowed), negated(stopped)])] += worth
        for need in self.work.needs():
            granted = FALSE if need.outside else all_of(map(self._made, need.listings))
            wishes[any_of([negated(self._made(CONFINE)), granted])] += WRITTEN_USE
        return wishes


class _Added:
    """The rules that the moves on offer would add."""

    def __init__(self, moves: Iterable[Move], rewriter: Rewriter) -> None:
        adding = (move for move in moves if isinstance(move, GuardSet | Allow))
        self._rules = [(m, r) for m in adding for s in specs_of(m) for r in rewriter.entries(s)]
        self._index = PatternIndex([rule.pattern for _, rule in self._rules])

    def matching(self, kind: Kind, subject: str) -> list[Move]:
        near = map(self._rules.__getitem__, self._index.candidates(subject))
        return [move for move, rule in near if rule.kind is kind and rule.pattern.matches(subject)]

    def guards_like(self, step: Possible, cuts: Sequence[Cut]) -> list[Cut]:
        """A guard that was offered against a later command may stop this one too."""
        decisions = {m.specs[0].decision for m, made in cuts if made and isinstance(m, GuardSet)}
        if not decisions or not step.action or step.action.kind is not Kind.SHELL:
            return []
        found = self.matching(Kind.SHELL, encode(step.action.value))
        return [
            Cut(m) for m in found if isinstance(m, GuardSet) and m.specs[0].decision in decisions
        ]


def _looked_up(action: Action, policy: Policy) -> tuple[Kind, str, Iterator[Rule]]:
    tool = next((t for t in policy.file_tools if action.path and t.name == action.value), None)
    if tool is None:
        subject = policy.places.subject(action)
        return action.kind, subject, policy.tables[action.kind].matching(subject)
    subject = policy.places.absolute(action.path or "")
    return tool.kind, subject, tool.table.matching(subject)
