"""`repair`: for each agent, the cheapest edit after which its invariants are proved."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from policylint.agents.base import Agent
from policylint.compare.changes import Change, Doubt, replayed
from policylint.edits.files import FileChange, changes_between
from policylint.edits.repair.moves import CONFINE
from policylint.edits.repair.obstacles import Obstacle, ObstacleKind, invalid_file, obstacle_to
from policylint.edits.repair.rewriting import policies_in_force
from policylint.edits.repair.rounds import Rounds
from policylint.edits.repair.steps import RepairStep, steps_of
from policylint.loaded import LoadedProject
from policylint.model.action import Action
from policylint.model.secrets import Secrets
from policylint.model.source import Json
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import Mode
from policylint.proofs.prove import Proofs
from policylint.proofs.prover import Prover
from policylint.proofs.verdicts import Proof, Verdict
from policylint.reach.checkout import Checkout


class Result(NamedTuple):
    """`after` is what `prove` says of the edited files. `obstacle` is why it is not proved."""

    before: Proof
    after: Proof
    obstacle: Obstacle | None = None

    def to_json(self) -> Json:
        return {
            "name": self.after.name,
            "agent": self.after.agent,
            "before": self.before.verdict.value,
            "verdict": self.after.verdict.value,
            "obstacle": self.obstacle.to_json() if self.obstacle else None,
        }


class AgentRepair(NamedTuple):
    """`project` holds the edit, in memory.

    `changes` are ordinary actions that it decides anew, and one for each rule that it loosens.
    """

    agent: Agent
    project: LoadedProject
    results: tuple[Result, ...]
    steps: tuple[RepairStep, ...] = ()
    changes: tuple[Change, ...] = ()
    notes: tuple[str, ...] = ()

    def to_json(self) -> Json:
        changes = [
            {
                "action": c.action.to_json(),
                "before": c.before.value,
                "after": c.after.value,
                "note": c.note,
            }
            for c in self.changes
        ]
        steps = [step.to_json() for step in self.steps]
        return {
            "agent": self.agent.name,
            "steps": steps,
            "changes": changes,
            "notes": [*self.notes],
        }


@dataclass(frozen=True)
class Repair:
    agents: tuple[AgentRepair, ...]
    files: tuple[FileChange, ...]
    secrets: Secrets

    @property
    def results(self) -> list[Result]:
        return [result for own in self.agents for result in own.results]

    @property
    def verdict(self) -> Verdict:
        """The worst of all, once the files are written."""
        return Proofs(tuple(result.after for result in self.results)).verdict

    def to_json(self) -> Json:
        data = {
            "version": 1,
            "verdict": self.verdict.value,
            "written": False,
            "results": [result.to_json() for result in self.results],
            "repairs": [own.to_json() for own in self.agents if own.steps or own.notes],
            "files": [{"path": new.path, "text": new.text} for _, new in self.files],
        }
        masked: Json = self.secrets.mask_json(data)
        return masked


def repair(
    project: LoadedProject,
    assertions: Sequence[str] | None = None,
    on_round: Callable[[int], None] = lambda _: None,
    recorded: Sequence[Action] = (),
) -> Repair:
    """Repair for these invariants, or else those of `policylint.yaml`. Nothing is written.

    `recorded` actions count as everyday work.
    """
    proofs = project.prove(assertions).results
    repairs, edited = [], project
    for agent in project.agents:
        if before := [proof for proof in proofs if proof.agent == agent.name]:
            repairs.append(_repaired(edited, agent, before, on_round, recorded))
            edited = repairs[-1].project
    files = changes_between(project.workspace, edited.workspace)
    return Repair(tuple(repairs), files, project.secrets)


def repair_agent(
    project: LoadedProject, agent: Agent, invariants: Sequence[Invariant]
) -> AgentRepair:
    """For those of the invariants that cover the agent, which need not have any file yet."""
    policies, checkout = policies_in_force(project, agent), Checkout(project.workspace)
    prover = Prover(policies, project.catalog, checkout, project.config.trust)
    return _repaired(project, agent, [prover.prove(i) for i in invariants if i.covers(agent.name)])


def _repaired(
    project: LoadedProject,
    agent: Agent,
    before: Sequence[Proof],
    on_round: Callable[[int], None] = lambda _: None,
    recorded: Sequence[Action] = (),
) -> AgentRepair:
    """Only `prove`, on the edited text, says whether the rounds have succeeded."""

    def unedited(obstacle: Obstacle | None) -> AgentRepair:
        results = (Result(p, p, None if _is_proved(p) else obstacle) for p in before)
        return AgentRepair(agent, project, tuple(results))

    if all(map(_is_proved, before)):
        return unedited(None)
    if obstacle := invalid_file(project.policies_of(agent)):
        return unedited(obstacle)
    rounds = Rounds(project, agent, _ranked(before), recorded)
    rounds.run(on_round)
    after = [rounds.prover.prove(proof.invariant) for proof in before]
    results = tuple(
        Result(old, new, None if _is_proved(new) else obstacle_to(new, rounds))
        for old, new in zip(before, after, strict=True)
    )
    if lost := next((r for r in results if _is_proved(r.before) and r.obstacle), None):
        message = f"the edit that was found would leave `{lost.before.name}` unproved"
        return unedited(Obstacle(ObstacleKind.CONFLICT, message, span=lost.before.invariant.span))
    steps = tuple(steps_of(rounds, before))
    freed = rounds.rewriter.freed_in(rounds.edited)
    changes = {own.action: own for own in (*_stopped(rounds), *freed) if isinstance(own, Change)}
    notes = [*_notes(rounds)]
    doubts = [own.reason for own in freed if isinstance(own, Doubt)]
    notes += (f"`policylint diff` may show more that is freed: {own}" for own in doubts[:1])
    return AgentRepair(agent, rounds.edited, results, steps, (*changes.values(),), (*notes,))


def _is_proved(proof: Proof) -> bool:
    return proof.verdict is Verdict.PROVED


def _ranked(proofs: Sequence[Proof]) -> list[list[Invariant]]:
    """What holds today must go on holding. Next come the promises that `always` makes."""
    ranks: list[list[Invariant]] = [[], [], []]
    for proof in proofs:
        is_promise = proof.invariant.assertion.mode is Mode.ALWAYS
        ranks[0 if _is_proved(proof) else 1 if is_promise else 2].append(proof.invariant)
    return ranks


def _stopped(rounds: Rounds) -> list[Change]:
    """That a command now runs inside the sandbox goes without saying."""
    edited, worth = {p.variant: p for p in rounds.edited_policies}, rounds.problem.work.worth
    found = (
        replayed(policy, edited.get(policy.variant, rounds.edited_policies[0]), action)
        for action, policy in sorted(worth, key=lambda case: -worth[case])
    )
    return [own for own in found if isinstance(own, Change) and own.before is not own.after]


def _notes(rounds: Rounds) -> Iterator[str]:
    """What a new sandbox costs."""
    moves = rounds.choice.moves
    if CONFINE not in moves or rounds.policies[0].sandbox:
        return
    needs = rounds.problem.work.needs()
    if failing := [need.command for need in needs if need.outside]:
        yield f"these do not work in the sandbox, so run them yourself: {', '.join(failing)}"
    missing = {
        need.command: [own.text for own in need.listings if own not in moves] for need in needs
    }
    if lacking := [f"{name} ({', '.join(texts)})" for name, texts in missing.items() if texts]:
        yield f"an invariant rules out what these need, so they may fail: {', '.join(lacking)}"
    yield "commands now write only in the project, and other hosts prompt"
    confining = rounds.rewriter.agent.confine(rounds.rewriter.blank, [])
    yield from filter(None, [confining and confining.needs])
