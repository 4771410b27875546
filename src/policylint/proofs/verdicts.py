"""What `prove` says of one invariant and one agent."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from policylint.model.action import Witness
from policylint.model.rule import Origin
from policylint.model.source import Json, Span
from policylint.proofs.invariants import Invariant
from policylint.reach.graph import Certificate
from policylint.reach.route import Route
from policylint.reach.steps import Unknown

JUDGED_PLANS = (
    "in plan mode, Claude Code's judging model may approve what would prompt. That is not covered;"
    " an ask for EnterPlanMode ends it"
)


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Proof:
    """route:        what breaks it, if it is refuted
    rests_on:     the rules and settings that it needs, if it is proved
    trusted:      likewise, the entries of `trust`
    unknowns:     what `trust` could accept, if it is undecided
    only_assumed: nothing else keeps it from being proved
    files:        for any project, the ones with which the route works
    limits:       what the verdict does not speak of
    """

    invariant: Invariant
    agent: str
    title: str
    verdict: Verdict
    route: Route | None = None
    rests_on: tuple[Origin, ...] = ()
    trusted: tuple[str, ...] = ()
    unknowns: tuple[Unknown, ...] = ()
    only_assumed: bool = False
    files: Mapping[str, str] = field(default_factory=dict)
    limits: tuple[str, ...] = ()
    reason: str | None = None
    certificates: tuple[Certificate, ...] = ()

    @property
    def name(self) -> str:
        return self.invariant.name

    @property
    def witness(self) -> Witness | None:
        return self.route.witness if self.route else None

    @property
    def span(self) -> Span | None:
        """The rule or setting that lets the route happen, if one is written in a file."""
        return self.route.origin.span if self.route else None

    def to_json(self) -> Json:
        route = self.route
        spans = dict.fromkeys(origin.span for origin in self.rests_on if origin.span)
        return {
            "name": self.name,
            "assert": self.invariant.assertion.text,
            "pack": self.invariant.pack,
            "agent": self.agent,
            "verdict": self.verdict.value,
            "witness": route.witness.to_json() if route else None,
            "steps": [move.to_json() for move in route.moves] if route else [],
            **({"files": dict(self.files)} if self.files else {}),
            "location": self.span.location.to_json() if self.span else None,
            "rule": route.origin.text if route else None,
            "route": route.way.value if route else None,
            "variant": route.variant if route else None,
            "notes": list(route.notes) if route else [],
            "rests_on": [span.location.to_json() for span in spans],
            "trusted": list(self.trusted),
            "assumptions": [str(unknown) for unknown in self.unknowns],
            "trust": [unknown.subject for unknown in self.unknowns],
            "limits": list(self.limits),
            "reason": self.reason,
        }
