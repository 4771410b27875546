"""A repair as it is told to the user: each rule that goes or comes, and why."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policylint.edits.repair.costs import uses_of
from policylint.edits.repair.evidence import Counterexample
from policylint.edits.repair.moves import Allow, Drop, Move, removal_of, specs_of
from policylint.edits.repair.rewriting import origins_by_place
from policylint.edits.repair.rounds import Rounds
from policylint.hazards.catalog import Catalog
from policylint.hazards.forms import Form
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import RuleSpec
from policylint.model.rule import Origin, Rule
from policylint.model.source import Json
from policylint.proofs.trust import Trust
from policylint.proofs.verdicts import Way
from policylint.solver.optimise import holds


class Added(NamedTuple):
    """`text` is in the agent's syntax."""

    decision: Decision
    text: str


class Reason(NamedTuple):
    """Without the step, this action would break the invariant.

    Unless it is `stopped`, the agent runs it still: in its sandbox, or as one of the commands that
    it lists as safe, which a proof assumes them to be.
    """

    invariant: str
    action: Action
    way: Way
    stopped: bool
    form: Form | None = None

    def to_json(self) -> Json:
        return {
            "invariant": self.invariant,
            "action": self.action.to_json(),
            "route": self.way.value,
            "stopped": self.stopped,
        }


class Step(NamedTuple):
    """There is no `reason` where a new guard has left nothing of the removed allow.

    still_runs: the removed allow's plainest uses need no rule, or have another
    trust:      the entry under that key of `policylint.yaml` that would excuse what was found
    """

    removed: Origin | None
    added: tuple[Added, ...]
    reason: Reason | None
    still_runs: bool = False
    trust: str | None = None

    def to_json(self) -> Json:
        span = self.removed.span if self.removed else None
        return {
            "removed": self.removed.text if self.removed else None,
            "location": span.location.to_json() if span else None,
            "added": [{"decision": own.decision.value, "rule": own.text} for own in self.added],
            "reason": self.reason.to_json() if self.reason else None,
            "still_runs": self.still_runs,
            "trust": self.trust,
        }


def steps_of(rounds: Rounds, catalog: Catalog) -> Iterator[Step]:
    """Removals in the files' order, then additions."""
    moves, origins = rounds.choice.moves, origins_by_place(rounds.policies)
    causes = _causes(rounds)
    narrower = [move for move in moves if isinstance(move, Allow) and move.narrows]
    drops = sorted(move for move in moves if isinstance(move, Drop))
    for move in (*drops, *(other for other in moves if other not in (*drops, *narrower))):
        heirs = [other.spec for other in narrower if other.narrows == move]
        specs = tuple(spelt(rounds, spec) for spec in (*specs_of(move), *heirs))
        own = causes.get(move, [])
        reason = _reason(own, rounds) if own else None
        if isinstance(move, Drop):
            entries = [r for p in rounds.policies for r in p.rules if r.origin is origins[move]]
            trust = _excuse(entries, own, catalog)
            yield Step(origins[move], specs, reason, _still_runs(entries, rounds), trust)
        else:
            yield Step(None, specs, reason)


def spelt(rounds: Rounds, spec: RuleSpec) -> Added:
    text = rounds.policies[0].dialect.spell(spec)
    return Added(spec.decision, text or rounds.rewriter.preview(spec)[0].origin.text)


def _causes(rounds: Rounds) -> dict[Move, list[Counterexample]]:
    """For each move the counterexamples that no other settles, the most telling first."""
    market, moves = rounds.market, set(rounds.choice.moves)
    causes: dict[Move, list[Counterexample]] = {}
    for demand in sorted(market.demands, key=lambda demand: demand.found.obscurity):
        if demand.found.invariant in rounds.choice.held:
            settled = market.settles(demand)
            removals = filter(None, map(removal_of, market.entries(demand.found.case)))
            for move in moves.intersection([*removals, *market.remedies(demand)]):
                if not holds(settled, moves - {move}):
                    causes.setdefault(move, []).append(demand.found)
    return causes


def _reason(causes: Sequence[Counterexample], rounds: Rounds) -> Reason:
    def is_stopped(found: Counterexample) -> bool:
        policy = found.case.policy(rounds.edited_policies)
        return policy.decide(found.case.action).decision not in found.wrong

    found = next(filter(is_stopped, causes), causes[0])
    return Reason(found.invariant.name, found.case.action, found.way, is_stopped(found), found.form)


def _still_runs(entries: Sequence[Rule], rounds: Rounds) -> bool:
    uses = [action for rule in entries for glob in rule.globs for action in uses_of(glob)]
    decisions = {rounds.edited_policies[0].decide(action).decision for action in uses}
    return decisions == {Decision.ALLOW}


def _excuse(
    entries: Sequence[Rule], causes: Sequence[Counterexample], catalog: Catalog
) -> str | None:
    globs = [*{glob.text: 0 for rule in entries for glob in rule.globs if glob.kind is Kind.SHELL}]
    trust = Trust(globs, catalog)
    excused = [
        found.form
        and found.way is not Way.DIRECT
        and trust.excuses(found.case.action.value, found.form)
        for found in causes
        if found.way is not Way.EXPANSION
    ]
    return globs[0] if len(globs) == 1 and excused and all(excused) else None
