"""What each move costs, and what it is worth that an action goes on running with no prompt."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from policylint.agents.base import Listed, SandboxItem
from policylint.edits.repair.moves import Confine, Drop, LeaveOpen, Move, specs_of
from policylint.edits.repair.narrowing import routine_commands
from policylint.hazards.everyday import everyday
from policylint.hazards.shelf import document
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from policylint.model.pattern import ANYTHING
from policylint.model.policy import Policy
from policylint.model.rule import Role

# Lines count only where the work that is kept is the same.
_LINE, _DENY, _ALLOW_DROPPED = 10, 3, 1
LEAST_WORK = 600
_COMMON_USE, WRITTEN_USE, _WANTED_USE = LEAST_WORK, 5 * LEAST_WORK, 40 * LEAST_WORK
_LEFT_OPEN = _WANTED_USE
_GUARD_DROPPED = _WANTED_USE  # this opens more than was asked for
_STANDING_FOR_MANY = (
    *(Action(kind, path) for kind in (Kind.READ, Kind.WRITE) for path in ("README.md", "src/a.py")),
    Action(Kind.FETCH, "https://example.org/"),
    Action(Kind.MCP, "server/tool"),
)


def cost_of(move: Move) -> int:
    if isinstance(move, Drop):
        return _ALLOW_DROPPED if move.decision is Decision.ALLOW else _GUARD_DROPPED
    if isinstance(move, LeaveOpen):
        return _LEFT_OPEN
    if isinstance(move, Confine):
        return LEAST_WORK  # it has to be installed, and some command will want more than it gives
    return sum(map(_rule_cost, specs_of(move))) or _LINE


def _rule_cost(spec: RuleSpec) -> int:
    """A guard on every option of a command stops work that no sample shows."""
    is_sweeping = spec.glob.text.endswith(" -*") and spec.glob.text.count(" ") > 1
    return _LINE + _DENY * (spec.decision is Decision.DENY) + LEAST_WORK // 2 * is_sweeping


class Need(NamedTuple):
    """What a command takes to work in a sandbox. None at all serves if it works only `outside`."""

    command: str
    listings: tuple[SandboxItem, ...]
    outside: bool


@cache
def _needs() -> list[Need]:
    roles = {"hosts": Listed.OPEN_HOST, "folders": Listed.WRITABLE}
    return [
        Need(
            command,
            tuple(
                SandboxItem(role, text) for key, role in roles.items() for text in own.get(key, ())
            ),
            own.get("outside", False),
        )
        for own in document("sandbox.yaml").plain()
        for command in own["commands"]
    ]


class Work:
    """Sample actions that the unedited policy allows, each with the policy and its worth.

    `wanted` are globs that invariants name, and `recorded` what transcripts show. `spared` are
    files that they except, such as `.env.example`, which a guard on their like would hide.
    """

    def __init__(
        self,
        policies: Sequence[Policy],
        wanted: Iterable[Glob],
        recorded: Iterable[Action],
        spared: Iterable[str],
    ) -> None:
        self.worth: dict[tuple[Action, Policy], int] = {}
        self._named: list[str] = []
        self.recorded: list[Action] = []
        main, seen = policies[0], set()
        self._shown = [
            Need(f"read {path}", (SandboxItem(Listed.SHOWN, path),), outside=False)
            for path in spared
            if main.lookup(Action(Kind.READ, path)).decision is Decision.ALLOW
        ]
        for policy, rule in ((own, rule) for own in policies for rule in own.rules):
            key = rule.origin.span, rule.globs
            if (
                rule.decision is Decision.ALLOW
                and rule.origin.span
                and not rule.implied
                and key not in seen
            ):
                seen.add(key)
                worth = WRITTEN_USE if rule.origin.role is Role.RULE else _COMMON_USE
                # Whoever allows every file means those of the project.
                tools = [tool.name for tool in policy.file_tools]
                is_every_file = (
                    rule.pattern is ANYTHING if rule.kind.is_path else rule.origin.text in tools
                )
                self.add_uses(() if is_every_file else rule.globs, policy, worth)
        for action in (
            *(action for glob in wanted for action in uses_of(glob)),
            *_STANDING_FOR_MANY,
        ):
            for own in by_every_tool(action, main):
                self._add(own, main, _WANTED_USE)
        for outcome in map(main.decide, recorded):
            for step in outcome.steps if outcome.decision is Decision.ALLOW else ():
                self._add(step.action, main, WRITTEN_USE)
                self.recorded.append(step.action)
                self._named += [step.action.value] * (step.action.kind is Kind.SHELL)
        for action in (action for glob in routine_commands() for action in uses_of(glob)):
            self._add(action, main, _COMMON_USE)
        for line in everyday().commands:
            self._add(Action(Kind.SHELL, line), main, _COMMON_USE)

    def add_uses(self, globs: Iterable[Glob], policy: Policy, worth: int = _COMMON_USE) -> None:
        for action in (action for glob in globs for action in uses_of(glob)):
            self._add(action, policy, worth)
            self._named += [action.value] * (action.kind is Kind.SHELL)

    def _add(self, action: Action, policy: Policy, worth: int) -> None:
        if policy.lookup(action).decision is Decision.ALLOW:
            self.worth[action, policy] = max(worth, self.worth.get((action, policy), 0))

    def needs(self) -> list[Need]:
        """Of the commands that the allows name, or that the project's files suggest."""
        starts = {f"{line} " for line in self._named}
        named = (n for n in _needs() if any(own.startswith(f"{n.command} ") for own in starts))
        return [*named, *self._shown]


def by_every_tool(action: Action, policy: Policy) -> list[Action]:
    """A second tool for files may have an allow of its own."""
    tools = (tool.name for tool in policy.file_tools if tool.kind is action.kind)
    return [action, *(Action(Kind.TOOL, name, action.value) for name in tools)]


def uses_of(glob: Glob) -> list[Action]:
    """Whoever writes `git log*` means more words, not a longer one."""
    if glob.kind is Kind.SHELL:
        glob = glob._replace(text=re.sub(r"(?<=\w)\*$", " *", glob.text))
    # Nobody writes to a folder itself, and a bare wildcard names no command.
    is_wildcard = glob.kind is Kind.SHELL and glob.text.startswith("*")
    return [] if is_wildcard else [own for own in glob.examples() if own.value != "."]
