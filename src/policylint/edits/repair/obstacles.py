"""Why an invariant could not be repaired."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from policylint.edits.repair.choice import Demand
from policylint.edits.repair.moves import Drop
from policylint.edits.repair.rounds import MOST_ROUNDS, Rounds
from policylint.model.action import Action, Decision, Kind
from policylint.model.finding import Severity
from policylint.model.policy import Policy
from policylint.model.rule import Role
from policylint.model.source import Json, Span
from policylint.proofs.invariants import Invariant
from policylint.proofs.verdicts import Proof, Way
from policylint.solver.optimise import FALSE


class Cause(StrEnum):
    INVALID_FILE = "invalid-file"
    OUTSIDE = "outside-project"
    UNREMOVABLE = "unremovable"
    INEXPRESSIBLE = "inexpressible"
    CONFLICT = "conflict"
    UNDECIDED = "undecided"
    NOT_FOUND = "not-found"


class Obstacle(NamedTuple):
    cause: Cause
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
            return Obstacle(Cause.INVALID_FILE, message, span=defect.span)
    return None


def obstacle_to(proof: Proof, rounds: Rounds) -> Obstacle:
    invariant, market = proof.invariant, rounds.market
    if invariant not in rounds.choice.held:
        own = [demand for demand in market.demands if demand.found.invariant == invariant]
        own.sort(key=lambda demand: demand.found.obscurity)
        if hopeless := next((demand for demand in own if market.settles(demand) == FALSE), None):
            return _hopeless(hopeless, rounds, proof.title)
        return _conflict(invariant, own, rounds, proof.title)
    if proof.reason:
        return Obstacle(Cause.UNDECIDED, proof.reason)
    within = f" in {MOST_ROUNDS} rounds" if rounds.is_exhausted else ""
    action = proof.witness.action if proof.witness else None
    return Obstacle(Cause.NOT_FOUND, f"no edit was found{within} that settles this action", action)


def _hopeless(demand: Demand, rounds: Rounds, title: str) -> Obstacle:
    found, action = demand.found, demand.found.case.action
    if found.doubt:
        return Obstacle(Cause.UNDECIDED, found.doubt, span=found.rule.origin.span)
    for rule in rounds.market.entries(found.case):
        origin, drop = rule.origin, Drop.of(rule.origin)
        if origin.span is None or rule.decision not in found.wrong:
            continue
        if drop is None:
            message = (
                f"a rule in a {origin.scope} file decides it, and repair edits the project only"
            )
            return Obstacle(Cause.OUTSIDE, message, action, origin.span)
        if origin.role is Role.RULE and not rounds.market.is_possible(drop):
            message = "the rule that decides it has to be removed by hand"
            return Obstacle(Cause.UNREMOVABLE, message, action, origin.span)
    if found.needs_allow:
        message = (
            f"{title} has no rule that lets this run with no prompt, and no more than is named"
        )
    elif Decision.ASK in found.wrong:
        message = f"{title} has no rule that denies this action"
    elif found.way is Way.REDIRECTION:
        message = f"in {title}, no rule on a file stops a redirection"
    elif found.case.kind is Kind.SHELL:
        message = f"in {title}, no rule on this command stops it"
    else:
        message = f"{title} has no rule that stops this action"
    return Obstacle(Cause.INEXPRESSIBLE, message, action)


def _conflict(invariant: Invariant, own: list[Demand], rounds: Rounds, title: str) -> Obstacle:
    """The rivals are those that would have to be given up in its place."""
    held = rounds.choice.held
    cases = {demand.found.case: demand.found.needs_allow for demand in own}
    for other in (demand.found for demand in rounds.market.demands):
        if other.invariant in held and cases.get(other.case) is (not other.needs_allow):
            message = f"it contradicts `{other.invariant.name}` on this action"
            return Obstacle(Cause.CONFLICT, message, other.case.action, other.invariant.span)
    instead = rounds.market.choose([[invariant], held])
    rivals = [other for other in held if instead and other not in instead.held]
    action = own[0].found.case.action if own else None
    if not (instead and rivals and invariant in instead.held):
        return Obstacle(Cause.NOT_FOUND, "no edit was found that settles this action", action)
    names = ", ".join(f"`{rival.name}`" for rival in rivals)
    message = f"no rule that was tried for {title} settles this action and keeps {names}"
    return Obstacle(Cause.CONFLICT, message, action, rivals[0].span)
