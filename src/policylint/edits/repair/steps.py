"""A repair as it is told to the user: each rule that goes or comes, and why."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from policylint.agents.base import Listed, SandboxItem
from policylint.edits.repair.costs import uses_of
from policylint.edits.repair.moves import CONFINE, Allow, Confine, Drop, LeaveOpen, Move, specs_of
from policylint.edits.repair.rounds import Rounds
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import RuleSpec
from policylint.model.rule import Origin, Rule
from policylint.model.source import Json
from policylint.proofs.invariants import Invariant
from policylint.proofs.verdicts import Proof
from policylint.reach.graph import GOAL
from policylint.reach.route import Code, Way
from policylint.reach.steps import Means, Possible


class Added(NamedTuple):
    """`text` is in the agent's syntax."""

    decision: Decision
    text: str


class Reason(NamedTuple):
    """Without the step, this action might break the invariant.

    Unless it is `stopped`, the agent runs it still, in its sandbox.
    """

    invariant: str
    action: Action
    way: Way
    stopped: bool

    def to_json(self) -> Json:
        return {
            "invariant": self.invariant,
            "action": self.action.to_json(),
            "route": self.way.value,
            "stopped": self.stopped,
        }


class RepairStep(NamedTuple):
    """There is no `reason` where a new guard has left nothing of the removed allow.

    still_runs: the removed allow's plainest uses need no rule, or have another
    trust:      the entry under that key of `policylint.yaml` that would excuse what was found
    sandbox:    what becomes of the sandbox, if the step is about that
    """

    removed: Origin | None
    added: tuple[Added, ...]
    reason: Reason | None
    still_runs: bool = False
    trust: str | None = None
    sandbox: str | None = None

    def to_json(self) -> Json:
        span = self.removed.span if self.removed else None
        return {
            "removed": self.removed.text if self.removed else None,
            "location": span.location.to_json() if span else None,
            "added": [{"decision": own.decision.value, "rule": own.text} for own in self.added],
            "reason": self.reason.to_json() if self.reason else None,
            "still_runs": self.still_runs,
            "trust": self.trust,
            "sandbox": self.sandbox,
        }


def steps_of(rounds: Rounds, before: Sequence[Proof]) -> Iterator[RepairStep]:
    """The sandbox, then removals in the files' order, then additions."""
    moves, causes = rounds.choice.moves, _causes(rounds)
    proofs = {proof.invariant: proof for proof in before}
    removable = rounds.rewriter.removable.items()
    entries: dict[Move, list[Rule]] = {
        m: [r for r, _ in own] for m, own in removable if isinstance(m, Drop)
    }
    narrower = [move for move in moves if isinstance(move, Allow) and move.narrows]

    def order(move: Move) -> tuple[int, str, int]:
        span = entries[move][0].origin.span if move in entries else None
        rank = 0 if move is CONFINE else 1 if isinstance(move, SandboxItem) else 2 if span else 3
        specs = specs_of(move)
        role = move.role if isinstance(move, SandboxItem) else specs[0].decision if specs else ""
        served = causes[move][0][0].name if move in causes else ""
        return (rank, span.source.path, span.start) if span else (rank, f"{role} {served}", 0)

    for move in sorted(
        (m for m in moves if m not in narrower and not isinstance(m, LeaveOpen)), key=order
    ):
        heirs = [other.spec for other in narrower if other.narrows == move]
        specs = tuple(_spelt(rounds, spec) for spec in (*specs_of(move), *heirs))
        own = causes.get(move, [])
        reason = _reason(own, rounds, proofs, entries.get(move, ())) if own else None
        if move is CONFINE or isinstance(move, SandboxItem):
            yield RepairStep(None, (), reason, sandbox=_told(move))
        elif isinstance(move, Drop):
            subjects = {step.unknown.subject if step.unknown else None for _, step in own}
            trust = subjects.pop() if len(subjects) == 1 else None
            still_runs = _still_runs(entries[move], rounds)
            yield RepairStep(entries[move][0].origin, specs, reason, still_runs, trust)
        else:
            yield RepairStep(None, specs, reason)


def _told(move: Move) -> str:
    if not isinstance(move, SandboxItem):
        return "on, with no way out"
    does = {
        Listed.HIDDEN: "hides",
        Listed.READ_ONLY: "keeps read-only",
        Listed.WRITABLE: "may write",
        Listed.OPEN_HOST: "may reach",
        Listed.CLOSED_HOST: "may not reach",
        Listed.NO_VARIABLES: "gets no variables with",
        Listed.ANCHORED: "needs hooks to give the whole path of",
        Listed.SHOWN: "still shows",
    }
    return f"{does[move.role]} {move.text}"


def _spelt(rounds: Rounds, spec: RuleSpec) -> Added:
    text = rounds.policies[0].dialect.spell(spec)
    return Added(spec.decision, text or rounds.rewriter.entries(spec)[0].origin.text)


def _causes(rounds: Rounds) -> dict[Move, list[tuple[Invariant, Possible]]]:
    """For each move the steps that it closes; first those with an action to show."""
    made = set(rounds.choice.moves)
    found = []
    for evidence in rounds.problem.evidence:
        is_current = evidence.is_confined == (CONFINE in made)
        for step, cuts in evidence.cuts.items():
            closing = [move for move, is_made in cuts if is_made and move in made]
            for move in (own for own in closing if is_current or own is CONFINE):
                plainest = (
                    isinstance(move, Confine | SandboxItem) and not evidence.invariant.is_routed,
                    step.gives != GOAL,
                    step.action is None,
                    not (step.origin and step.origin.span),
                )
                found.append((plainest, move, (evidence.invariant, step)))
    causes: dict[Move, list[tuple[Invariant, Possible]]] = {}
    for _, move, cause in sorted(found, key=lambda own: own[0]):
        causes.setdefault(move, []).append(cause)
    return causes


def _reason(
    causes: Sequence[tuple[Invariant, Possible]],
    rounds: Rounds,
    proofs: Mapping[Invariant, Proof],
    entries: Sequence[Rule],
) -> Reason | None:
    """A step with no action of its own is shown by the command that `prove` found, if it fits."""
    invariant, step = causes[0]
    way = Way.CODE if isinstance(step.gives, Code) else Way.COMMAND
    way = Way.DIRECT if step.means is Means.TOOL else way
    action, route = step.action, proofs[invariant].route
    if route and not action and (not entries or entries[0].origin in route.origins):
        action, way = route.witness.action, route.way
    examples = (action for rule in entries for glob in rule.globs for action in uses_of(glob))
    action = action or next(examples, step.unknown and Action(Kind.SHELL, step.unknown.subject))
    if action is None:
        return None
    is_stopped = rounds.edited_policies[0].decide(action).decision is not Decision.ALLOW
    return Reason(invariant.name, action, way, is_stopped)


def _still_runs(entries: Sequence[Rule], rounds: Rounds) -> bool:
    uses = [action for rule in entries for glob in rule.globs for action in uses_of(glob)]
    decisions = {rounds.edited_policies[0].decide(action).decision for action in uses}
    return decisions == {Decision.ALLOW}
