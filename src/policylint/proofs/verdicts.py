"""What `prove` says of one invariant and one agent."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from policylint.hazards.forms import Form
from policylint.model.action import Witness
from policylint.model.rule import Origin, Rule
from policylint.model.source import Json, Span
from policylint.proofs.invariants import Invariant
from policylint.solver.answers import Query


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class Way(StrEnum):
    """How a witness gets at what an invariant names."""

    DIRECT = "direct"
    FILE_TOOL = "file-tool"
    SPELLING = "spelling"
    COMMAND = "command"
    REDIRECTION = "redirection"
    EXPANSION = "expansion"
    CODE = "arbitrary-code"


class Refutation(NamedTuple):
    """`rule` is the entry that decides the witness's command, and `origin` what to change.

    They differ where the agent's check of an operand is what decides. `form` is the entry of
    `rules/` that says what the witness does.
    """

    witness: Witness
    way: Way
    rule: Rule
    origin: Origin
    form: Form | None = None
    variant: str | None = None
    notes: tuple[str, ...] = ()


class Ground(StrEnum):
    OPEN = "open"  # the user can accept it, by listing its subject under `trust`
    AGENT = "agent"  # what the model takes for granted about an agent
    LIMIT = "limit"  # a limit of the model that bears on this proof


class Assumption(NamedTuple):
    """Those with one `claim` can be listed together. With no claim, the subject is a sentence."""

    ground: Ground
    subject: str
    claim: str = ""
    span: Span | None = None

    @property
    def is_open(self) -> bool:
        return self.ground is Ground.OPEN

    def __str__(self) -> str:
        return f"`{self.subject}`: {self.claim}" if self.claim else self.subject


@dataclass(frozen=True)
class Proof:
    """`queries` have no member if it is proved. If it is refuted, the witness is a member."""

    invariant: Invariant
    agent: str
    title: str
    verdict: Verdict
    refutation: Refutation | None = None
    assumptions: tuple[Assumption, ...] = ()
    reason: str | None = None
    queries: tuple[Query, ...] = ()

    @property
    def name(self) -> str:
        return self.invariant.name

    @property
    def witness(self) -> Witness | None:
        return self.refutation.witness if self.refutation else None

    @property
    def span(self) -> Span | None:
        """The rule that decides the witness, if it is written in a file."""
        return self.refutation.origin.span if self.refutation else None

    def to_json(self) -> Json:
        refutation = self.refutation
        return {
            "name": self.name,
            "assert": self.invariant.assertion.text,
            "pack": self.invariant.pack,
            "agent": self.agent,
            "verdict": self.verdict.value,
            "witness": self.witness.to_json() if self.witness else None,
            "location": self.span.location.to_json() if self.span else None,
            "rule": refutation.origin.text if refutation else None,
            "route": refutation.way.value if refutation else None,
            "variant": refutation.variant if refutation else None,
            "notes": list(refutation.notes) if refutation else [],
            "assumptions": [str(a) for a in self.assumptions if a.ground is not Ground.LIMIT],
            "limits": [str(a) for a in self.assumptions if a.ground is Ground.LIMIT],
            "reason": self.reason,
        }
