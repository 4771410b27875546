"""The result of `replay`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from policylint.model.action import Action, Decision
from policylint.model.rule import Origin
from policylint.model.secrets import Secrets
from policylint.model.source import Json


class Prompt(NamedTuple):
    """Like prompts, shown by the first. `rule` would end them; else `obstacle` says why not."""

    action: Action
    times: int
    rule: str | None
    obstacle: str | None

    def to_json(self) -> Json:
        advice = {"rule": self.rule, "obstacle": self.obstacle}
        return {"action": self.action.to_json(), "count": self.times, **advice}


class Denial(NamedTuple):
    action: Action
    times: int
    origin: Origin

    def to_json(self) -> Json:
        return {"action": self.action.to_json(), "count": self.times, **_rule_json(self.origin)}


class Breach(NamedTuple):
    """A recorded action, and the decision on it that the invariant forbids."""

    invariant: str
    action: Action
    decision: Decision
    times: int

    def to_json(self) -> Json:
        witness = {"action": self.action.to_json(), "decision": self.decision.value}
        return {"name": self.invariant, **witness, "count": self.times}


def _rule_json(origin: Origin) -> Json:
    return {"rule": origin.text, "location": origin.span and origin.span.location.to_json()}


class AgentReplay(NamedTuple):
    """Without `is_exact`, there were too many kinds of prompt to count the rare ones in full."""

    agent: str
    title: str
    decisions: Mapping[Decision, int]
    prompts: tuple[Prompt, ...]
    denials: tuple[Denial, ...]
    unused: tuple[Origin, ...]
    breaches: tuple[Breach, ...]
    is_exact: bool
    notes: tuple[str, ...]

    def to_json(self) -> Json:
        return {
            "agent": self.agent,
            "actions": sum(self.decisions.values()),
            "decisions": {decision.value: self.decisions[decision] for decision in Decision},
            "prompts": [prompt.to_json() for prompt in self.prompts],
            "denials": [denial.to_json() for denial in self.denials],
            "unused": [_rule_json(origin) for origin in self.unused],
            "breaches": [breach.to_json() for breach in self.breaches],
            "exact": self.is_exact,
            "notes": list(self.notes),
        }


@dataclass(frozen=True)
class Replay:
    """`damaged` counts unreadable lines, and `skipped` actions that could not be decided."""

    transcripts: int
    damaged: int
    skipped: int
    results: tuple[AgentReplay, ...]
    secrets: Secrets

    def to_json(self) -> Json:
        counts = {"transcripts": self.transcripts, "damaged": self.damaged, "skipped": self.skipped}
        results = [result.to_json() for result in self.results]
        return {"version": 1, **counts, "results": self.secrets.mask_json(results)}
