"""What a check reports. Only `report/` and the language server format it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from policylint.model.action import Action, Witness
from policylint.model.glob import RuleSpec
from policylint.model.rule import Origin
from policylint.model.source import Edit, Json, Span

# In the order in which findings of one severity and weight are listed.
CHECK_IDS = (
    "invalid-file",
    "secret-in-rule",
    "prompts-off",
    "traffic-redirect",
    "misplaced-setting",
    "invalid-rule",
    "inert-rule",
    "self-escalation",
    "guard-gap",
    "guard-bypass",
    "overbroad-allow",
    "agent-drift",
    "contradiction",
    "shadowed-rule",
    "overbroad-deny",
    "redundant-rule",
    "one-off-rule",
    "not-modelled",
)


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"

    @property
    def rank(self) -> int:
        """0 is the worst."""
        return ("error", "warning", "info").index(self)


class Related(NamedTuple):
    span: Span
    message: str


class Remedy(NamedTuple):
    """A change that a check proposes. It becomes a Fix only once it has been verified.

    With one rule to `remove`, the rules to `add` that have its decision take its place.
    """

    title: str
    remove: tuple[Origin, ...] = ()
    add: tuple[RuleSpec, ...] = ()
    edits: tuple[Edit, ...] = ()
    agent: str | None = None  # whose files to change, if not those of the finding's


class Fix(NamedTuple):
    """`safe`: proved to change no decision. Otherwise `changes` says what does change."""

    title: str
    safe: bool
    edits: tuple[Edit, ...]
    changes: tuple[str, ...] = ()

    def to_json(self) -> Json:
        edits = [edit.to_json() for edit in self.edits]
        return {"title": self.title, "safe": self.safe, "edits": edits, "changes": [*self.changes]}


@dataclass(frozen=True)
class Finding:
    """One cause, at the place to change.

    `message` says what happens, `label` stands under the span, and `help` says what to write
    instead. `also` are more actions with the witness's decision. Within a severity, a higher
    `weight` comes first. `topic` tells apart findings of one check at one rule, and goes into the
    fingerprint. `remedies` are tried in order. The runner fills in the last three fields.
    """

    check: str
    severity: Severity
    message: str
    span: Span
    rule: str | None = None
    label: str = ""
    related: tuple[Related, ...] = ()
    witness: Witness | None = None
    also: tuple[Action, ...] = ()
    notes: tuple[str, ...] = ()
    help: str | None = None
    remedies: tuple[Remedy, ...] = ()
    topic: str = ""
    weight: int = 0
    agent: str = ""
    fingerprint: str = ""
    fix: Fix | None = None

    def but(self, **changes: object) -> Finding:
        """As `dataclasses.replace`, which takes several times as long."""
        changed = object.__new__(Finding)
        vars(changed).update(vars(self), **changes)
        return changed

    def to_json(self) -> Json:
        return {
            "check": self.check,
            "severity": self.severity.value,
            "agent": self.agent,
            "message": self.message,
            "location": self.span.location.to_json(),
            "rule": self.rule,
            "related": [
                {"location": related.span.location.to_json(), "message": related.message}
                for related in self.related
            ],
            "witness": self.witness.to_json() if self.witness else None,
            "notes": list(self.notes),
            "help": self.help,
            "fix": self.fix.to_json() if self.fix else None,
            "fingerprint": self.fingerprint,
        }


class Unsettled(NamedTuple):
    """A question that a check could not answer."""

    check: str
    span: Span
    reason: str

    def to_json(self) -> Json:
        location = self.span.location.to_json()
        return {"check": self.check, "location": location, "reason": self.reason}
