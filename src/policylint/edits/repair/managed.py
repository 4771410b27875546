"""`repair --any-project`: the rules and locks that a managed policy lacks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

from policylint.agents.base import Agent, Pin
from policylint.any_project import Answer, AnyProject, files_of, invariants_of, managed_alone
from policylint.config import CONFIG_FILE
from policylint.edits.files import changes_between
from policylint.edits.repair.obstacles import Obstacle, ObstacleKind
from policylint.edits.repair.run import AgentRepair, Repair, Result, repair_agent
from policylint.loaded import LoadedProject
from policylint.model.source import Source
from policylint.proofs.invariants import Invariant
from policylint.proofs.prove import nothing_to_prove
from policylint.proofs.verdicts import Verdict
from policylint.syntax.json import parse_json
from policylint.syntax.json_edit import Addition, edit_json


def repair_managed(
    project: LoadedProject,
    assertions: Sequence[str] | None = None,
    on_round: Callable[[int], None] = lambda _: None,
) -> Repair:
    invariants, repairs, edited = invariants_of(project, assertions), [], project
    for agent in project.agents:
        covering = [invariant for invariant in invariants if invariant.covers(agent.name)]
        if covering and AnyProject(edited, agent, covering).is_managed:
            repairs.append(_repaired(edited, agent, covering, on_round))
            edited = repairs[-1].project
    if not repairs:
        raise nothing_to_prove(project.config, invariants)
    return Repair(
        tuple(repairs), changes_between(project.workspace, edited.workspace), project.secrets
    )


def _repaired(
    project: LoadedProject,
    agent: Agent,
    invariants: Sequence[Invariant],
    on_round: Callable[[int], None],
) -> AgentRepair:
    first = AnyProject(project, agent, invariants)
    before = after = [*map(first.prove, invariants)]
    sources = agent.load(managed_alone(project.workspace))[0].sources
    path = sources[-1].path
    ruled, notes = AgentRepair(agent, project, ()), list[str]()
    if path.endswith(".json") and any(lever.locks for lever in first.levers):
        ruled = _with_rules(project, agent, path, invariants, first)
        project, pinned = ruled.project, list[Pin]()
        for number in count():
            on_round(number)
            prover = AnyProject(project, agent, invariants)
            after = [*map(prover.prove, invariants)]
            levers = [lever for answer in after for lever in answer.levers]
            # Any one of them opens a route, so they need not be found one by one.
            if any(own.levers and own.proof.invariant.is_routed for own in after):
                levers += (lever for lever in prover.levers if not lever.stops)
            locks = {pin.keys: pin for own in levers for pin in own.locks if pin not in pinned}
            if not locks:
                break
            pinned += locks.values()
            project = _with_pins(project, path, [*locks.values()])
        names = ", ".join(".".join(pin.keys) for pin in pinned)
        notes = [f"these keys now keep lower layers from undoing it: {names}"] if pinned else []
    results = tuple(
        Result(old.proof, new.proof, _obstacle(new)) for old, new in zip(before, after, strict=True)
    )
    return ruled._replace(project=project, results=results, changes=(), notes=tuple(notes))


def _with_rules(
    project: LoadedProject,
    agent: Agent,
    path: str,
    invariants: Sequence[Invariant],
    any_: AnyProject,
) -> AgentRepair:
    """The managed file is repaired as a project's would be, beside all that nothing locks."""
    source, main = project.workspace.read(path), agent.project_files[0]
    unlocked = files_of(own for own in any_.levers if not own.locks and not own.stops)
    blank = replace(managed_alone(project.workspace), overlay={}, config_file=None)
    blank = replace(blank, stand_ins=tuple((place, None) for place, _ in blank.stand_ins))
    files = unlocked | {main: source.text if source else ""}
    files |= {CONFIG_FILE: project.config.source.text} if project.config.source else {}
    stand_in = LoadedProject(blank.with_files(files), [agent.name])
    repaired = repair_agent(stand_in, agent, invariants)
    text = (repaired.project.workspace.read(main) or Source(main, "")).text
    edited = project.with_files({path: replace(source, text=text).to_bytes() if source else text})
    return repaired._replace(project=edited)


def _with_pins(project: LoadedProject, path: str, pins: Sequence[Pin]) -> LoadedProject:
    source = project.workspace.read(path) or Source(path, "")
    additions = [Addition(pin.keys[:-1], pin.value, pin.keys[-1]) for pin in pins]
    root = parse_json(source) if source.text.strip() else None
    return project.with_edits(edit_json(source, root, add=additions))


def _obstacle(answer: Answer) -> Obstacle | None:
    proof, names = answer.proof, ", ".join(lever.name for lever in answer.levers)
    if proof.verdict is Verdict.PROVED:
        return None
    if proof.witness is None:
        choice = "; list each under `trust` to accept it" * proof.only_assumed
        return Obstacle(ObstacleKind.UNDECIDED, f"{proof.reason}{choice}")
    message = f"no managed key locks {names}" if names else "the managed policy itself allows it"
    return Obstacle(ObstacleKind.INEXPRESSIBLE, message, proof.witness.action)
