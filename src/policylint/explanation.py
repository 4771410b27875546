"""The result of `explain`."""

from __future__ import annotations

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
    def of(cls, policy: Policy, action: Action) -> AgentDecision:
        outcome = policy.decide(action)
        notes = [f"may differ: {outcome.doubt}"] if outcome.doubt else []
        for hook in policy.hooks:
            if action.kind in hook.kinds:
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
