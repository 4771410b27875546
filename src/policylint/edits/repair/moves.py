"""The changes from which a repair is put together."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from policylint.agents.base import SandboxItem
from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from policylint.model.rule import Origin, Role, Rule, Scope


class Drop(NamedTuple):
    """Remove a rule or setting, wherever it stands in this file."""

    path: str
    text: str
    decision: Decision

    @classmethod
    def of(cls, origin: Origin) -> Drop | None:
        """None for what is built in, or lies outside the project."""
        if origin.span is None or origin.scope not in (Scope.PROJECT, Scope.LOCAL):
            return None
        return cls(origin.span.source.path, origin.text, origin.decision)


class AskByDefault(NamedTuple):
    """Put a prompt behind the written rules, where an agent runs what none of them matches."""

    kind: Kind

    @property
    def spec(self) -> RuleSpec:
        return RuleSpec(Decision.ASK, Glob(self.kind, "**" if self.kind.is_path else "*"))


Removal = Drop | AskByDefault


class GuardSet(NamedTuple):
    """Rules that are of use only together."""

    specs: tuple[RuleSpec, ...]


class Allow(NamedTuple):
    """It takes the place of the broader allow that it `narrows`, if any."""

    spec: RuleSpec
    narrows: Removal | None = None


@dataclass(frozen=True)
class Confine:
    """Turn the agent's sandbox on, and close its ways out. A `SandboxItem` needs this."""


@dataclass(frozen=True)
class LeaveOpen:
    """Edit nothing, and tell the user that only `trust` settles this, or ending all work would."""

    subject: str


CONFINE = Confine()
Move = Drop | AskByDefault | GuardSet | Allow | Confine | SandboxItem | LeaveOpen


class Cut(NamedTuple):
    """A counterexample goes if the move is made or, for one that caused it, if it is not."""

    move: Move
    is_made: bool = True


def removal_of(origin: Origin, kind: Kind) -> Removal | None:
    return AskByDefault(kind) if origin.role is Role.DEFAULT else Drop.of(origin)


def is_catch_all(rule: Rule) -> bool:
    return rule.kind is Kind.SHELL and rule.upper.matches("unheard-of-program")


def specs_of(move: Move) -> tuple[RuleSpec, ...]:
    """The rules that the move adds."""
    if isinstance(move, GuardSet):
        return move.specs
    return (move.spec,) if isinstance(move, Allow | AskByDefault) else ()
