"""The result of `explain`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from policylint.model.action import Action, Decision
from policylint.model.policy import Outcome, Policy, Step
from policylint.model.rule import Role
from policylint.model.secrets import Secrets
from policylint.model.source import Json

_SOURCES = {Role.RULE: "rule", Role.DEFAULT: "default"}


class AgentDecision(NamedTuple):
    """`notes` say what else bears on the decision: a hook, or a file that the agent ignores."""

    agent: str
    title: str
    loads: bool
    outcome: Outcome
    notes: tuple[str, ...]

    @classmethod
    def of(cls, policy: Policy, action: Action, variants: Sequence[Policy] = ()) -> AgentDecision:
        """An agent that only CI starts is explained by its first job."""
        others = [own for own in variants if own.variant and own.in_force and own.loads]
        if others and not policy.in_force:
            policy = others.pop(0)
        outcome = policy.decide(action)
        notes = [f"applies to: {policy.variant}"] if policy.started else []
        notes += [f"may differ: {outcome.doubt}"] if outcome.doubt else []
        notes += filter(None, (_otherwise(other, action, outcome) for other in others))
        if policy.started and policy.started.outsiders:
            notes.append("anyone can start this job")
        for hook in policy.hooks_seeing(action):
            notes.append(f"the hook at {hook.span.location} may decide otherwise")
        for defect in policy.defects:
            if defect.check == "invalid-file":
                notes.append(f"{defect.span.location}: {defect.message}")
        return cls(policy.agent, policy.title, policy.loads, outcome, tuple(notes))

    @property
    def decision(self) -> Decision:
        return self.outcome.decision

    def to_json(self) -> Json:
        return {
            "agent": self.agent,
            "decision": self.decision.value,
            "source": _source(self.outcome.deciding),
            "loads": self.loads,
            "sandboxed": self.outcome.sandboxed,
            "trace": [_step_json(step) for step in self.outcome.steps],
            "notes": list(self.notes),
        }


@dataclass(frozen=True)
class Explanation:
    action: Action
    results: tuple[AgentDecision, ...]
    secrets: Secrets

    def to_json(self) -> Json:
        results = [result.to_json() for result in self.results]
        return {"version": 1, "results": self.secrets.mask_json(results)}


def _otherwise(variant: Policy, action: Action, usual: Outcome) -> str | None:
    """For a sub-agent or skill that would allow more, and a CI job that allows more or less."""
    step = variant.decide(action).deciding
    is_allowed = step.decision is Decision.ALLOW
    if is_allowed == (usual.decision is Decision.ALLOW) or not (is_allowed or variant.started):
        return None
    place = f" at {step.origin.span.location}" if step.origin.span else ""
    who = ", which anyone can start" if variant.started and variant.started.outsiders else ""
    return f"{step.decision} for {variant.variant}{who}: {step.origin.text}{place}"


def _source(step: Step) -> str:
    return _SOURCES.get(step.origin.role, "builtin")


def _step_json(step: Step) -> Json:
    span = step.origin.span
    return {
        "action": step.action.to_json(),
        "decision": step.decision.value,
        "source": _source(step),
        "rule": step.origin.text,
        "location": span.location.to_json() if span else None,
    }
