"""A target's allows, and the record of one that runs more than the source does."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from policylint.edits.compile.result import Cause, Example, Wider
from policylint.edits.compile.target import identity
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import Glob
from policylint.model.policy import Policy
from policylint.model.rule import Role, Rule, Table

# The one tool, besides those of the other kinds, that several agents have.
WEB_SEARCH = {
    "claude": "WebSearch",
    "codex": "web_search",
    "gemini": "google_web_search",
    "opencode": "websearch",
}


class TargetAllow(NamedTuple):
    """`tool` names the file tool whose table it is in."""

    policy: Policy
    table: Table
    rule: Rule
    tool: str | None = None

    @property
    def key(self) -> Hashable:
        """It outlasts a change to the files."""
        return self.policy.variant, identity(self.rule)

    @property
    def is_written(self) -> bool:
        return self.rule.origin.role is Role.RULE

    @property
    def is_builtin_command(self) -> bool:
        rule = self.rule
        is_named = bool(rule.globs) and Glob(Kind.SHELL, "*") not in rule.globs
        return rule.kind is Kind.SHELL and rule.origin.role is Role.BUILTIN and is_named


class ExtraAction(NamedTuple):
    """The target runs `action`, and the source decides it as `before`. None if the search gave up.

    doubt:        why it was neither shown nor ruled out
    stopper:      the source's entry for it
    is_exception: the source allows most of the kind
    guard:        a shell glob that would stop it, and all like it
    is_of_operands: only the source checks the files that it names
    """

    allow: TargetAllow
    cause: Cause
    reason: str
    action: Action | None = None
    before: Decision = Decision.ASK
    doubt: str | None = None
    stopper: Rule | None = None
    is_exception: bool = False
    guard: str | None = None
    is_of_operands: bool = False

    @property
    def is_plain(self) -> bool:
        """The allow itself is too wide, and not only some way to write what it allows."""
        return self.cause in (Cause.RULE, Cause.BUILT_IN, Cause.OPERANDS)

    @property
    def is_of_builtin(self) -> bool:
        """Stopping it takes a guard for each command, wrapper or variable that the target knows."""
        if self.is_plain:
            return self.allow.is_builtin_command
        return self.cause is not Cause.HIDDEN and not (self.guard or "*").startswith("*")

    def told(self) -> Wider:
        example = self.action and Example(self.action, self.before, Decision.ALLOW)
        return Wider(self.allow.rule.origin, self.reason, example, self.doubt, self.cause)


def allows_of(policies: Iterable[Policy]) -> Iterator[TargetAllow]:
    for policy in policies:
        tables: list[tuple[Table, str | None]] = [(own, None) for own in policy.tables.values()]
        for table, tool in tables + [(tool.table, tool.name) for tool in policy.file_tools]:
            rules = (rule for rule in table.rules if rule.decision is Decision.ALLOW)
            yield from (TargetAllow(policy, table, rule, tool) for rule in rules)


def runs_freely(policy: Policy, action: Action) -> bool:
    outcome = policy.decide(action)
    return outcome.decision is Decision.ALLOW and not outcome.doubt


def named_by(rule: Rule) -> list[Action]:
    return [action for glob in rule.globs if glob.kind is rule.kind for action in glob.examples()]
