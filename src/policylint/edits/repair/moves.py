"""The changes from which a repair is put together."""

from __future__ import annotations

from typing import NamedTuple

from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from policylint.model.rule import Origin, Role, Rule, Scope


class Drop(NamedTuple):
    """Remove the rule or setting that starts at this place in the unedited file."""

    path: str
    start: int

    @classmethod
    def of(cls, origin: Origin) -> Drop | None:
        """None for what is built in, or lies outside the project."""
        if origin.span is None or origin.scope not in (Scope.PROJECT, Scope.LOCAL):
            return None
        return cls(origin.span.source.path, origin.span.start)


class AskByDefault(NamedTuple):
    """Put a prompt behind the written rules, where an agent runs what none of them matches."""

    kind: Kind

    @property
    def spec(self) -> RuleSpec:
        return RuleSpec(Decision.ASK, Glob(self.kind, "**" if self.kind.is_path else "*"))


Removal = Drop | AskByDefault


class Guard(NamedTuple):
    """Rules that are of use only together, such as one for each name of an option."""

    specs: tuple[RuleSpec, ...]

    @property
    def decision(self) -> Decision:
        return self.specs[0].decision


class Allow(NamedTuple):
    """It takes the place of the broader allow that it `narrows`, if any."""

    spec: RuleSpec
    narrows: Removal | None = None


Move = Drop | AskByDefault | Guard | Allow


def removal_of(rule: Rule) -> Removal | None:
    is_open_default = rule.origin.role is Role.DEFAULT and rule.decision is Decision.ALLOW
    if is_open_default:
        return AskByDefault(rule.kind)
    return Drop.of(rule.origin)


def is_catch_all(rule: Rule) -> bool:
    return rule.kind is Kind.SHELL and rule.pattern.matches("unheard-of-program")


def specs_of(move: Move) -> tuple[RuleSpec, ...]:
    """The rules that the move adds."""
    if isinstance(move, Drop):
        return ()
    return move.specs if isinstance(move, Guard) else (move.spec,)
