"""Why an invariant could not be repaired."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from policylint.edits.repair.moves import Drop
from policylint.edits.repair.rounds import MOST_ROUNDS, Rounds
from policylint.model.action import Action, Kind
from policylint.model.finding import Severity
from policylint.model.policy import Policy
from policylint.model.rule import Role
from policylint.model.source import Json, Span
from policylint.proofs.language import Mode
from policylint.proofs.verdicts import Proof
from policylint.reach.graph import GOAL
from policylint.reach.steps import Means, Possible, listed


class ObstacleKind(StrEnum):
    INVALID_FILE = "invalid-file"
    OUTSIDE = "outside-project"
    UNREMOVABLE = "unremovable"
    INEXPRESSIBLE = "inexpressible"
    CONFLICT = "conflict"
    UNDECIDED = "undecided"
    NOT_FOUND = "not-found"


class Obstacle(NamedTuple):
    cause: ObstacleKind
    message: str
    action: Action | None = None
    span: Span | None = None

    def to_json(self) -> Json:
        return {
            "cause": self.cause.value,
            "message": self.message,
            "action": self.action.to_json() if self.action else None,
            "location": self.span.location.to_json() if self.span else None,
        }


def invalid_file(policies: Sequence[Policy]) -> Obstacle | None:
    """Rules that the agent drops today would come back with the file, and undo any repair."""
    defects = (defect for policy in policies if policy.in_force for defect in policy.defects)
    for defect in defects:
        if defect.check == "invalid-file" and defect.severity is Severity.ERROR:
            message = f"{defect.span.source.path} must be mended first: {defect.message}"
            return Obstacle(ObstacleKind.INVALID_FILE, message, span=defect.span)
    return None


def obstacle_to(proof: Proof, rounds: Rounds) -> Obstacle:
    invariant = proof.invariant
    action = proof.witness.action if proof.witness else None
    if invariant not in rounds.choice.held:
        return _conflict(proof, rounds)
    stuck = rounds.stuck.get(invariant, [])
    if step := next((step for step in stuck if not step.unknown), None):
        return _unclosed(step, proof)
    if unknowns := [step.unknown for step in stuck if step.unknown]:
        names = listed(dict.fromkeys(unknown.subject for unknown in unknowns))
        choices = "Remove each, or accept it under `trust` in policylint.yaml"
        message = f"no setting limits what these may do: {names}. {choices}"
        if route := proof.route:
            message = f"{'; '.join(route.notes) or 'a route remains'}, and {message}"
            span = next((own.span for own in route.causes if own.span), route.origin.span)
            return Obstacle(ObstacleKind.UNDECIDED, message, action, span)
        return Obstacle(ObstacleKind.UNDECIDED, message, span=unknowns[0].span)
    if proof.reason:
        return Obstacle(ObstacleKind.UNDECIDED, proof.reason)
    within = f" in {MOST_ROUNDS} rounds" if rounds.is_exhausted else ""
    return Obstacle(
        ObstacleKind.NOT_FOUND, f"no edit was found{within} that settles this action", action
    )


def _unclosed(step: Possible, proof: Proof) -> Obstacle:
    origin, mode = step.origin, proof.invariant.assertion.mode
    action = proof.witness.action if proof.witness else step.action
    if origin and origin.span and Drop.of(origin) is None:
        message = f"a rule in a {origin.scope} file decides it, and repair edits the project only"
        return Obstacle(ObstacleKind.OUTSIDE, message, action, origin.span)
    if origin and origin.span and origin.role is Role.RULE and mode is not Mode.BLOCK:
        message = "the rule that decides it has to be removed by hand"
        return Obstacle(ObstacleKind.UNREMOVABLE, message, action, origin.span)
    if origin and origin.span and origin.role is Role.SETTING and mode is not Mode.BLOCK:
        message = f"`{origin.text}` decides it, and more may run without that; change it yourself"
        return Obstacle(ObstacleKind.UNREMOVABLE, message, action, origin.span)
    if action is None:
        return Obstacle(ObstacleKind.UNDECIDED, proof.reason or step.about)
    if mode is Mode.ALWAYS:
        lack = "lets this run with no prompt, and no more than is named"
    else:
        lack = "denies this action" if mode is Mode.BLOCK else "stops this action"
        lack += " in every spelling" * (action.kind is Kind.SHELL)
    choices = f"leave {proof.agent} out of the invariant's `agents`"
    if pack := proof.invariant.pack:
        choices = f"in place of `{pack}`, state its invariants yourself, and {choices}"
    if step.action and step.action.value.startswith(".git/objects/"):
        message = "git holds a copy of the file; remove it from the history, or except it"
        return Obstacle(ObstacleKind.INEXPRESSIBLE, message, action)
    if proof.invariant.is_routed and step.gives != GOAL and step.means is not Means.TOOL:
        choices += ", or give it `routes: direct`"
    return Obstacle(
        ObstacleKind.INEXPRESSIBLE, f"{proof.title} has no rule that {lack}; {choices}", action
    )


def _conflict(proof: Proof, rounds: Rounds) -> Obstacle:
    """The rivals are those that would have to be given up in its place."""
    invariant, held = proof.invariant, rounds.choice.held
    action = proof.witness.action if proof.witness else None
    instead = rounds.problem.choose([[invariant], held])
    rivals = [other for other in held if instead and other not in instead.held]
    if not (instead and rivals and invariant in instead.held):
        return Obstacle(
            ObstacleKind.NOT_FOUND, "no edit was found that settles this action", action
        )
    names = ", ".join(f"`{rival.name}`" for rival in rivals)
    choices = "narrow either one with `except`"
    choices += ", or list the command under `trust`" * invariant.is_routed
    message = f"in {proof.title} it conflicts with {names}; {choices}"
    return Obstacle(ObstacleKind.CONFLICT, message, action, rivals[0].span)
