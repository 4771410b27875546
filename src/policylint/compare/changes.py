"""How two policies of one agent differ."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from policylint.compare.alignment import freedom
from policylint.model.action import Action, Decision
from policylint.model.policy import Policy
from policylint.model.rule import Origin
from policylint.model.source import Json, Span


class Relation(StrEnum):
    EQUAL = "equal"
    WIDER = "wider"
    NARROWER = "narrower"
    MIXED = "mixed"
    UNDECIDED = "undecided"


class Change(NamedTuple):
    """An action that the new policy treats differently.

    `cause` is the rule or setting that changed. If `removed`, it lies in the old files. `note`
    says what differs where the two decisions are the same.
    """

    action: Action
    before: Decision
    after: Decision
    widens: bool
    cause: Origin
    removed: bool = False
    variant: str | None = None
    note: str | None = None

    @property
    def span(self) -> Span | None:
        return self.cause.span

    def to_json(self) -> Json:
        return {
            "action": self.action.to_json(),
            "before": self.before.value,
            "after": self.after.value,
            "direction": (Relation.WIDER if self.widens else Relation.NARROWER).value,
            "location": self.span.location.to_json() if self.span else None,
            "rule": self.cause.text,
            "removed": self.removed,
            "variant": self.variant,
            "note": self.note,
        }


class Doubt(NamedTuple):
    """Why there might be a further change in one direction."""

    widens: bool
    reason: str


class Comparison(NamedTuple):
    changes: tuple[Change, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    @property
    def verdict(self) -> Relation:
        """`equal` and `narrower` are proved. `wider` with a doubt might be `mixed`."""
        directions = {change.widens for change in self.changes}
        if True in directions:
            return Relation.MIXED if False in directions else Relation.WIDER
        if directions and not any(doubt.widens for doubt in self.doubts):
            return Relation.NARROWER
        return Relation.UNDECIDED if self.doubts else Relation.EQUAL

    @property
    def is_proved_equal(self) -> bool:
        return not (self.changes or self.doubts)


def replayed(old: Policy, new: Policy, action: Action) -> Change | str | None:
    """The change in this action, the reason why only the agent could tell, or None for none.

    The cause is what decides in `new`, unless only what decided in `old` is written in a file.
    """
    before, after = old.decide(action), new.decide(action)
    if doubt := after.doubt or before.doubt:
        return doubt
    gain = freedom(after.decision, after.sandboxed) - freedom(before.decision, before.sandboxed)
    if not gain:
        return None
    note = None
    if before.decision is after.decision:
        note = "now outside the sandbox" if gain > 0 else "now inside the sandbox"
    removed = after.deciding.origin.span is None and before.deciding.origin.span is not None
    cause = (before if removed else after).deciding.origin
    return Change(
        action, before.decision, after.decision, gain > 0, cause, removed, new.variant, note
    )
