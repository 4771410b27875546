"""A policy for a project that has none: its stack's daily work, repaired until it is proved."""

import json
from typing import NamedTuple

from policylint.agents.base import Agent
from policylint.config import FORMAT_VERSION
from policylint.edits.files import FileChange, changes_between
from policylint.edits.repair.narrowing import commands_of_stack
from policylint.edits.repair.run import repair_agent
from policylint.loaded import LoadedProject
from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from policylint.proofs.invariants import InvariantReader
from policylint.proofs.verdicts import Verdict

_PACKS = ("secrets", "git-history", "self-protection")
_HEADER = (
    "# What must always hold of this project's agent permissions. `policylint prove` checks it."
)


class FirstPolicy(NamedTuple):
    """`config` is the text of a `policylint.yaml` with all that is proved."""

    files: tuple[FileChange, ...]
    config: str
    proved: int
    notes: tuple[str, ...]


def first_policy(project: LoadedProject, agent: Agent) -> FirstPolicy:
    policy = agent.unconfigured(project.workspace)
    wanted = [
        RuleSpec(Decision.ALLOW, glob)
        for glob in (Glob(Kind.WRITE, "**"), *commands_of_stack(project.workspace))
        if any(policy.decide(own).decision is not Decision.ALLOW for own in glob.examples())
    ]
    allowing = project.with_edits(agent.writer()(project.workspace, (), wanted).edits)
    reader = InvariantReader(project.workspace, project.catalog.effects)
    repaired = repair_agent(allowing, agent, [own for pack in _PACKS for own in reader.pack(pack)])
    proofs = [result.after for result in repaired.results]
    failed = {proof.invariant.pack for proof in proofs if proof.verdict is not Verdict.PROVED}
    proved = [proof.invariant for proof in proofs if proof.verdict is Verdict.PROVED]
    lines = [_HEADER, f"version: {FORMAT_VERSION}"]
    lines.append(f"extends: [{', '.join(pack for pack in _PACKS if pack not in failed)}]")
    if others := [own for own in proved if own.pack in failed]:
        lines.append("invariants:")
    for own in others:
        lines += (f"  - name: {own.name}", f"    assert: {json.dumps(own.assertion.text)}")
        lines += ["    routes: direct"] * own.direct
    left_out = (f"left out: {r.after.name}" for r in repaired.results if r.obstacle)
    files = changes_between(project.workspace, repaired.project.workspace)
    return FirstPolicy(files, "\n".join([*lines, ""]), len(proved), (*repaired.notes, *left_out))
