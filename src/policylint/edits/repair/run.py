"""`repair`: for each agent, the cheapest edit after which its invariants are proved."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from policylint.agents.base import Agent
from policylint.edits.files import FileChange, changes_between
from policylint.edits.repair.leftovers import leftover_guards, unguarded_notes
from policylint.edits.repair.moves import Guard
from policylint.edits.repair.near_misses import near_miss_notes
from policylint.edits.repair.obstacles import Cause, Obstacle, invalid_file, obstacle_to
from policylint.edits.repair.rewriting import Unwritable, policies_in_force
from policylint.edits.repair.rounds import Rounds
from policylint.edits.repair.steps import Reason, Step, spelt, steps_of
from policylint.loaded import LoadedProject
from policylint.model.action import Decision
from policylint.model.secrets import Secrets
from policylint.model.source import Json
from policylint.proofs.changes import Change, replayed
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import Mode
from policylint.proofs.prove import Proofs, prove_for_agent, provers_by_agent
from policylint.proofs.verdicts import Proof, Verdict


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
    steps: tuple[Step, ...] = ()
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
            "repairs": [own.to_json() for own in self.agents if own.steps],
            "files": [{"path": new.path, "text": new.text} for _, new in self.files],
        }
        masked: Json = self.secrets.mask_json(data)
        return masked


def repair(
    project: LoadedProject,
    assertions: Sequence[str] | None = None,
    on_round: Callable[[int], None] = lambda _: None,
) -> Repair:
    """Repair for these invariants, or else those of `policylint.yaml`. Nothing is written."""
    proofs = project.prove(assertions).results
    repairs, edited = [], project
    for agent in project.agents:
        if before := [proof for proof in proofs if proof.agent == agent.name]:
            repairs.append(_repaired(edited, agent, before, on_round))
            edited = repairs[-1].project
    files = changes_between(project.workspace, edited.workspace)
    return Repair(tuple(repairs), files, project.secrets)


def repair_agent(
    project: LoadedProject, agent: Agent, invariants: Sequence[Invariant]
) -> AgentRepair:
    """For those of the invariants that cover the agent, which need not have any file yet."""
    own = _repaired(project, agent, _proofs(project, agent, invariants), lambda _: None)
    pairs = zip(own.results, _proofs(own.project, agent, invariants, assumptions=True), strict=True)
    return own._replace(results=tuple(result._replace(after=proof) for result, proof in pairs))


def _proofs(
    project: LoadedProject,
    agent: Agent,
    invariants: Sequence[Invariant],
    *,
    assumptions: bool = False,
) -> list[Proof]:
    """Listing the assumptions can take longer than the repair, and changes no verdict."""
    policies = policies_in_force(project, agent)
    provers = provers_by_agent(policies, project.catalog, project.config.trust)[agent.name]
    covering = (invariant for invariant in invariants if invariant.covers(agent.name))
    return [prove_for_agent(own, provers, assumptions=assumptions) for own in covering]


def _repaired(
    project: LoadedProject, agent: Agent, before: Sequence[Proof], on_round: Callable[[int], None]
) -> AgentRepair:
    def unedited(obstacle: Obstacle | None) -> AgentRepair:
        results = (Result(p, p, None if _is_proved(p) else obstacle) for p in before)
        return AgentRepair(agent, project, tuple(results))

    if all(map(_is_proved, before)):
        return unedited(None)
    if obstacle := invalid_file(project.policies_of(agent)):
        return unedited(obstacle)
    rounds = Rounds(project, agent, _ranked(before))
    results = _outcome(rounds, agent, before, on_round)
    if lost := next((r for r in results if _is_proved(r.before) and r.obstacle), None):
        message = f"the edit that was found would leave `{lost.before.name}` unproved"
        return unedited(Obstacle(Cause.CONFLICT, message, span=lost.before.invariant.span))
    if all(result.obstacle or _is_proved(result.before) for result in results):
        return AgentRepair(agent, project, tuple(r._replace(after=r.before) for r in results))
    steps = tuple(steps_of(rounds, project.catalog))
    guards = leftover_guards(rounds, _shown(results, steps))
    results, steps = _with_leftovers(rounds, agent, guards, results, steps)
    notes = [*unguarded_notes(rounds.edited_policies[0], guards.values())]
    notes += near_miss_notes(rounds, project.catalog)
    return AgentRepair(agent, rounds.edited, results, steps, _changes(rounds), tuple(notes))


def _shown(results: Sequence[Result], steps: Sequence[Step]) -> Iterator[Reason]:
    for before, after, _ in results:
        if (found := before.refutation) and _is_proved(after) and _forbids(before):
            yield Reason(before.name, found.witness.action, found.way, False, found.form)
    yield from (step.reason for step in steps if step.reason and not step.reason.stopped)


def _with_leftovers(
    rounds: Rounds,
    agent: Agent,
    guards: Mapping[Guard, Reason],
    results: tuple[Result, ...],
    steps: tuple[Step, ...],
) -> tuple[tuple[Result, ...], tuple[Step, ...]]:
    """The further guards are kept only if they stop their actions, and cost no proof."""
    if not guards:
        return results, steps
    try:
        edited = rounds.rewriter.edited([*rounds.choice.moves, *guards])
    except Unwritable:
        return results, steps
    policies = policies_in_force(edited, agent)
    if any(policies[0].decide(r.action).decision is Decision.ALLOW for r in guards.values()):
        return results, steps
    proofs = _proofs(edited, agent, [result.after.invariant for result in results])
    if [proof.verdict for proof in proofs] != [result.after.verdict for result in results]:
        return results, steps
    rounds.edited, rounds.edited_policies = edited, policies
    added = (
        Step(None, tuple(spelt(rounds, spec) for spec in g.specs), reason)
        for g, reason in guards.items()
    )
    results = tuple(old._replace(after=new) for old, new in zip(results, proofs, strict=True))
    return results, (*steps_of(rounds, edited.catalog), *added)


def _forbids(proof: Proof) -> bool:
    return proof.invariant.assertion.mode is not Mode.ALWAYS


def _outcome(
    rounds: Rounds, agent: Agent, before: Sequence[Proof], on_round: Callable[[int], None]
) -> tuple[Result, ...]:
    """Only `prove`, on the edited text, says whether the rounds have succeeded."""
    stuck: dict[Invariant, Obstacle] = {}
    while True:
        rounds.run(on_round)
        after = _proofs(rounds.edited, agent, [proof.invariant for proof in before])
        obstacles = {
            proof.invariant: stuck.get(proof.invariant) or obstacle_to(proof, rounds)
            for proof in after
            if not _is_proved(proof)
        }
        failed = {own: obstacles[own] for own in rounds.choice.held if own in obstacles}
        if failed.keys() <= stuck.keys():
            pairs = zip(before, after, strict=True)
            return tuple(Result(old, new, obstacles.get(old.invariant)) for old, new in pairs)
        stuck |= failed
        rounds.give_up(failed)


def _is_proved(proof: Proof) -> bool:
    return proof.verdict is Verdict.PROVED


def _ranked(proofs: Sequence[Proof]) -> list[list[Invariant]]:
    """What holds today must go on holding. Next come the promises that `always` makes."""
    ranks: list[list[Invariant]] = [[], [], []]
    for proof in proofs:
        is_promise = proof.invariant.assertion.mode is Mode.ALWAYS
        ranks[0 if _is_proved(proof) else 1 if is_promise else 2].append(proof.invariant)
    return ranks


def _changes(rounds: Rounds) -> tuple[Change, ...]:
    edited = rounds.edited_policies
    worth = rounds.market.work.worth
    cases = sorted(worth, key=lambda case: -worth[case])
    cases += [demand.found.case for demand in rounds.market.demands if demand.found.needs_allow]
    found = (replayed(c.policy(rounds.policies), c.policy(edited), c.action) for c in cases)
    changes = [own for own in found if isinstance(own, Change)]
    changes += rounds.rewriter.widenings_by(rounds.choice.moves, rounds.edited)
    return tuple({own.action: own for own in changes}.values())
