"""The result of `compile`."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from policylint.edits.files import FileChange
from policylint.model.action import Action, Decision
from policylint.model.rule import Origin
from policylint.model.secrets import Secrets
from policylint.model.source import Json

if TYPE_CHECKING:
    from policylint.proofs.prove import Proofs


class Example(NamedTuple):
    """An action, with the source's decision and the target's."""

    action: Action
    before: Decision
    after: Decision
    sandboxed: bool = False

    def to_json(self) -> Json:
        decisions = {"before": self.before.value, "after": self.after.value}
        return {"action": self.action.to_json(), **decisions, "sandboxed": self.sandboxed}


class Fate(StrEnum):
    EXACT = "exact"
    PARTLY = "partly"
    LOST = "lost"


class Carried(NamedTuple):
    """What became of one of the source's rules."""

    origin: Origin
    fate: Fate
    reason: str | None = None
    example: Example | None = None

    def to_json(self) -> Json:
        return {
            **_decided_json(self.origin),
            "carried": self.fate.value,
            "reason": self.reason,
            "example": self.example.to_json() if self.example else None,
        }


class Cause(StrEnum):
    """What lets an action through in the target alone."""

    RULE = "rule"
    BUILT_IN = "built-in"
    OPERANDS = "operands"
    HIDDEN = "hidden-command"  # from a guard, by quotes or shell syntax
    WRAPPER = "wrapper"
    ASSIGNMENT = "assignment"
    PROGRAM_PATH = "program-path"
    QUOTES = "quotes"
    BLANKS = "blanks"
    EXPANSION = "expansion"
    WILDCARD = "wildcard"
    REDIRECTION = "redirection"
    SUBSTITUTION = "substitution"
    BACKGROUND = "background"
    SUBSHELL = "subshell"
    CHAIN = "chain"
    SPELLING = "spelling"  # any other that is unusual


class Wider(NamedTuple):
    """Something of the target's that lets more through. With a `doubt`, it only may."""

    origin: Origin
    reason: str
    example: Example | None
    doubt: str | None = None
    cause: Cause = Cause.RULE

    def to_json(self) -> Json:
        example = self.example.to_json() if self.example else None
        told = {"reason": self.reason, "example": example, "doubt": self.doubt}
        return _rule_json(self.origin) | told | {"cause": self.cause.value}


def _rule_json(origin: Origin) -> Json:
    return {"rule": origin.text, "location": origin.span and origin.span.location.to_json()}


def _decided_json(origin: Origin) -> Json:
    return _rule_json(origin) | {"decision": origin.decision.value}


@dataclass(frozen=True)
class Compiled:
    """Nothing is written until `files` are.

    source:       an agent's name; None for the invariants, whose verdicts are `proofs`
    removed:      allows that were in the target's files
    unrestrained: all that keeps the result from being proved no wider than its source
    stale:        guards that an earlier run wrote, and that go now with their source
    kept:         guards in the target's files that do not come from the source
    """

    target: str
    target_title: str
    source: str | None
    source_title: str
    files: tuple[FileChange, ...]
    rules: tuple[Carried, ...] = ()
    removed: tuple[Wider, ...] = ()
    unrestrained: tuple[Wider, ...] = ()
    proofs: Proofs | None = None
    notes: tuple[str, ...] = ()
    secrets: Secrets = Secrets()  # noqa: RUF009 (an immutable tuple)
    stale: tuple[Origin, ...] = ()
    kept: tuple[Origin, ...] = ()

    @property
    def is_proved(self) -> bool:
        results = self.proofs.results if self.proofs else ()
        return not self.unrestrained and all(proof.verdict == "proved" for proof in results)

    def to_json(self) -> Json:
        data = {
            "version": 1,
            "from": self.source,
            "to": self.target,
            "proved": self.is_proved,
            "written": False,
            "files": [{"path": new.path, "text": new.text} for _, new in self.files],
            "rules": [rule.to_json() for rule in self.rules],
            "removed": [wider.to_json() for wider in self.removed],
            "unrestrained": [wider.to_json() for wider in self.unrestrained],
            "stale": [_decided_json(origin) for origin in self.stale],
            "kept": [_decided_json(origin) for origin in self.kept],
            "invariants": self.proofs.to_json()["results"] if self.proofs else [],
            "notes": list(self.notes),
        }
        masked: Json = self.secrets.mask_json(data)
        return masked
