"""`--any-project`: do the invariants hold whatever the layers below the managed one say?

More allows, hooks and ways out can only add routes. So a proof of the project that pulls every
lever at once holds for each that pulls fewer.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from policylint.agents.base import Agent, Lever
from policylint.loaded import LoadedProject
from policylint.model.action import Kind, Places
from policylint.model.errors import PolicylintError
from policylint.proofs.invariants import Invariant, asserted
from policylint.proofs.language import Mode
from policylint.proofs.prove import Proofs, nothing_to_prove
from policylint.proofs.prover import Prover
from policylint.proofs.sets import ActionSet
from policylint.proofs.verdicts import Proof, Verdict
from policylint.reach.checkout import Checkout
from policylint.reach.steps import Unknown, listed
from policylint.reach.trust import Trust
from policylint.workspace import Workspace

_HISTORY = "a secret that a repository has committed is not covered: git can show it"


class Answer(NamedTuple):
    """`levers` are the fewest that keep the invariant from being proved."""

    proof: Proof
    levers: tuple[Lever, ...] = ()


def managed_alone(workspace: Workspace) -> Workspace:
    """With no file of the project's or the user's."""
    if not workspace.is_managed_given:
        raise PolicylintError("--any-project needs a managed policy", help="pass --managed PATH")
    nowhere = Places(f"{os.devnull}/project", os.devnull)
    edited = {
        path: data
        for path, data in workspace.overlay.items()
        if workspace.places.spell(path) == path
    }
    given = tuple(own for own in workspace.stand_ins if own[0].startswith("/"))
    return replace(workspace, stored=nowhere, user_layers=True, overlay=edited, stand_ins=given)


def files_of(levers: Iterable[Lever]) -> dict[str, str]:
    documents: dict[str, Any] = {}
    for lever in levers:
        documents = _merged(documents, lever.files)
    return {
        path: own if isinstance(own, str) else json.dumps(own, indent=2) + "\n"
        for path, own in documents.items()
    }


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, Mapping):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return old + new if isinstance(old, list) else new


class AnyProject:
    def __init__(
        self, project: LoadedProject, agent: Agent, invariants: Sequence[Invariant]
    ) -> None:
        self._project = project
        self._agent = agent
        self._workspace = managed_alone(project.workspace)
        self._trust = Trust(project.config.trust)
        self._provers: dict[str, Prover] = {}
        managed = agent.load(self._workspace)
        self.is_managed = bool(managed)
        sets = (
            ActionSet.of(own, policy, project.catalog)
            for policy in managed[:1]
            for own in invariants
        )
        tools = (action.value for named in sets for action in named.examples(Kind.MCP))
        servers = [*dict.fromkeys(tool.rpartition("/")[0] for tool in tools)]
        self.levers = [*agent.levers(self._workspace, servers)] if managed else []

    def prove(self, invariant: Invariant) -> Answer:
        is_promise = invariant.assertion.mode is Mode.ALWAYS
        levers = [
            lever
            for lever in self.levers
            if lever.stops == is_promise and (invariant.is_routed or not lever.is_code)
        ]
        unknown = [own for own in levers if own.unknown]
        levers = [own for own in levers if not own.unknown]
        always = [own for own in levers if not own.choice]
        choices = dict.fromkeys(own.choice for own in levers if own.choice)
        groups = ([own for own in levers if own.choice == choice] for choice in choices)
        widest = [[*always, *chosen] for chosen in product(*groups)]
        proofs = [(self._prove(invariant, own), own) for own in widest]
        if failed := [own for own in proofs if own[0].verdict is not Verdict.PROVED]:
            return self._smallest(invariant, levers, failed)
        proof = replace(
            proofs[0][0],
            rests_on=tuple(
                {o.span: o for p, _ in proofs for o in p.rests_on if o.scope == "managed"}.values()
            ),
            certificates=tuple(dict.fromkeys(own for p, _ in proofs for own in p.certificates)),
            limits=(*proofs[0][0].limits, *[_HISTORY] * ("read" in invariant.assertion.text)),
        )
        return self._with_unknowns(proof, unknown)

    def _with_unknowns(self, proof: Proof, levers: Sequence[Lever]) -> Answer:
        accepted = {own.name: self._trust.accepting(own.name) for own in levers}
        if not (left := tuple(own for own in levers if not accepted[own.name])):
            trusted = dict.fromkeys((*proof.trusted, *filter(None, accepted.values())))
            return Answer(replace(proof, trusted=tuple(trusted)))
        unknowns = tuple(Unknown(own.name, own.unknown or "") for own in left)
        reason = f"it hangs on what any project may set: {listed(own.name for own in left)}"
        undecided = Proof(proof.invariant, proof.agent, proof.title, Verdict.UNDECIDED)
        return Answer(replace(undecided, unknowns=unknowns, only_assumed=True, reason=reason), left)

    def _smallest(
        self,
        invariant: Invariant,
        levers: Sequence[Lever],
        failed: Sequence[tuple[Proof, list[Lever]]],
    ) -> Answer:
        """No lever, or one; or else as few of the widest as still give its verdict."""
        for few in ([], *([lever] for lever in levers)):
            if (proof := self._prove(invariant, few)).verdict is Verdict.REFUTED:
                return Answer(proof, tuple(few))
        proof, kept = min(failed, key=lambda own: own[0].verdict is not Verdict.REFUTED)
        for lever in reversed(kept):
            fewer = [own for own in kept if own is not lever]
            if (other := self._prove(invariant, fewer)).verdict in (proof.verdict, Verdict.REFUTED):
                proof, kept = other, fewer
        if proof.verdict is Verdict.UNDECIDED and kept:
            reason = f"with a project's {listed(own.name for own in kept)}: {proof.reason}"
            proof = replace(proof, reason=reason, unknowns=(), only_assumed=False)
        return Answer(proof, tuple(kept))

    def _prove(self, invariant: Invariant, levers: Sequence[Lever]) -> Proof:
        files = files_of(levers)
        scripts = {lever.script: "" for lever in levers if lever.script}
        if (key := repr(files)) not in self._provers:
            workspace = self._workspace.with_files(files | scripts)
            policies = [own for own in self._agent.load(workspace) if own.in_force]
            checkout = Checkout(workspace, supplied=scripts)
            self._provers[key] = Prover(
                policies, self._project.catalog, checkout, self._project.config.trust
            )
        proof = self._provers[key].prove(invariant)
        if proof.route is None:
            return proof
        return replace(proof, files={**files, **scripts, **dict(proof.route.supplied)})


def invariants_of(project: LoadedProject, assertions: Sequence[str] | None) -> list[Invariant]:
    if assertions is None:
        return [*project.invariants]
    return [asserted(text, project.catalog.effects) for text in assertions]


def prove_for_any(project: LoadedProject, assertions: Sequence[str] | None) -> Proofs:
    invariants = invariants_of(project, assertions)
    provers = {agent.name: AnyProject(project, agent, invariants) for agent in project.agents}
    results = tuple(
        prover.prove(invariant).proof
        for invariant in invariants
        for name, prover in provers.items()
        if prover.is_managed and invariant.covers(name)
    )
    if not results:
        raise nothing_to_prove(project.config, invariants)
    return Proofs(results)
