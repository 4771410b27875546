"""A target's allows, and the record of one that runs more than the source does."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from policylint.edits.compile.result import Cause
from policylint.edits.compile.variants import Variant
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import Glob, are_exact
from policylint.model.policy import Policy
from policylint.model.rule import Role, Rule, Table

# The one tool, besides those of the other kinds, that several agents have.
WEB_SEARCH = {
    "claude": "WebSearch",
    "codex": "web_search",
    "gemini": "google_web_search",
    "opencode": "websearch",
}


class Extent(Enum):
    """Which of an entry's actions a search ranges over."""

    ORDINARY = auto()  # those that it names, plainly spelt
    OPERANDS = auto()  # the same, where the source also checks the files that they name
    SPELLINGS = auto()  # all
    RESPELT = auto()  # examples of allowed commands, written in another way
    QUOTED = auto()  # examples of guarded commands, with quotes
    COMPOUND = auto()  # examples of allowed commands, with a redirection or an operator
    ENCLOSED = auto()  # the same, of guarded commands


_CAUSES = {
    Extent.ORDINARY: Cause.RULE,
    Extent.OPERANDS: Cause.OPERANDS,
    Extent.SPELLINGS: Cause.SPELLING,
    Extent.QUOTED: Cause.HIDDEN,
    Extent.ENCLOSED: Cause.HIDDEN,
}


class WrittenAllow(NamedTuple):
    """An allow of the target's. `tool` names the file tool whose table it is in."""

    policy: Policy
    table: Table
    rule: Rule
    tool: str | None = None

    @property
    def is_written(self) -> bool:
        return self.rule.origin.role is Role.RULE

    @property
    def is_builtin_command(self) -> bool:
        rule = self.rule
        is_named = bool(rule.globs) and Glob(Kind.SHELL, "*") not in rule.globs
        return rule.kind is Kind.SHELL and rule.origin.role is Role.BUILTIN and is_named

    @property
    def is_exact(self) -> bool:
        return are_exact(self.rule.globs)

    def action(self, subject: str) -> Action:
        action = self.policy.places.action(self.rule.kind, subject)
        return Action(Kind.TOOL, self.tool, action.value) if self.tool else action


class Excess(NamedTuple):
    """`action` is the target's, and `original` the source's; None where the search gave up.

    `stopper` is the source's entry for it; `is_exception` says that the source allows most of the
    kind. With a `doubt`, the excess was neither shown nor ruled out. `stem` begins the commands
    whose files the source checks. `variant` is the example, for a reach of such.
    """

    entry: WrittenAllow
    reach: Extent
    action: Action | None
    original: Action | None = None
    stopper: Rule | None = None
    doubt: str | None = None
    is_exception: bool = False
    stem: str | None = None
    variant: Variant | None = None

    @property
    def cause(self) -> Cause:
        if self.variant and self.reach is not Extent.ENCLOSED:
            return self.variant.cause
        if self.reach in (Extent.ORDINARY, Extent.OPERANDS) and not self.entry.is_written:
            return Cause.BUILT_IN
        return _CAUSES[self.reach]

    @property
    def is_of_builtin_command(self) -> bool:
        """Stopping it takes a guard for each command, wrapper or variable that the target knows."""
        if self.variant:
            return self.variant.is_prefixed
        return self.entry.is_builtin_command and self.cause is Cause.BUILT_IN


def allows_of(policy: Policy) -> Iterator[WrittenAllow]:
    tables: list[tuple[Table, str | None]] = [(table, None) for table in policy.tables.values()]
    for table, tool in tables + [(tool.table, tool.name) for tool in policy.file_tools]:
        for rule in table.rules:
            if rule.decision is Decision.ALLOW:
                yield WrittenAllow(policy, table, rule, tool)


def runs_freely(policy: Policy, action: Action) -> bool:
    outcome = policy.decide(action)
    return outcome.decision is Decision.ALLOW and not outcome.doubt
