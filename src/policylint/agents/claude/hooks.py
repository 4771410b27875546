"""The user's own commands that Claude Code runs: hooks, the status line, and helpers."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from policylint.agents.claude.entries import Entries
from policylint.agents.claude.rule_text import parse_rule
from policylint.agents.claude.settings import Setting, Settings
from policylint.agents.claude.tools import ALIASES, TOOLS
from policylint.agents.hooks import (
    AT_PROMPT,
    Condition,
    Handler,
    HookFormat,
    approval_of,
    approves_like_claude,
    handlers_in,
    helper,
    lower_hook,
    subjects_of,
)
from policylint.model.action import Decision, Kind, Places
from policylint.model.hook import Hook
from policylint.model.pattern import ANYTHING, NOTHING, union
from policylint.model.rule import Opaque, Rule, Scope
from policylint.syntax.nodes import text_of
from policylint.workspace import Workspace

_OTHER_EVENTS = """
    SessionStart Setup InstructionsLoaded UserPromptSubmit UserPromptExpansion MessageDisplay
    PostToolBatch PermissionDenied Notification SubagentStart SubagentStop TaskCreated TaskCompleted
    Stop StopFailure TeammateIdle ConfigChange CwdChanged DirectoryAdded FileChanged WorktreeCreate
    WorktreeRemove PreCompact PostCompact SessionEnd Elicitation ElicitationResult
"""
_KINDS = {"Bash": Kind.SHELL, "Read": Kind.READ, "Write": Kind.WRITE, "WebFetch": Kind.FETCH}
_KINDS |= {"Edit": Kind.WRITE, "NotebookEdit": Kind.WRITE}
FORMAT = HookFormat(
    "Claude Code",
    before=dict.fromkeys(("PreToolUse", "PermissionRequest")),
    after=dict.fromkeys(("PostToolUse", "PostToolUseFailure")),
    other_events=_OTHER_EVENTS.split(),
    approving=("PreToolUse", "PermissionRequest"),
    tools=_KINDS | {name: Kind.TOOL for name in (*TOOLS, *ALIASES) if name not in _KINDS},
    is_approval=approves_like_claude,
    closed_by=("onFailure", "block"),
    follows_cd=True,
    project="$CLAUDE_PROJECT_DIR",
    lists_tools=True,
)

_DISPLAYS = ("statusLine", "subagentStatusLine", "fileSuggestion")
HELPERS = (
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "otelHeadersHelper",
)


class Hooks(NamedTuple):
    """Of the hooks that always approve, `approvals` do so before a call, `answers` at a prompt."""

    hooks: tuple[Hook, ...] = ()
    approvals: tuple[Rule, ...] = ()
    answers: tuple[Rule, ...] = ()

    def with_handlers(self, handlers: Iterable[Handler], places: Places) -> "Hooks":
        hooks, approvals, answers = [*self.hooks], [*self.approvals], [*self.answers]
        for handler in (own for own in handlers if FORMAT.has(own.event)):
            condition = _condition(handler, places)
            hooks.append(lower_hook(handler, FORMAT, condition))
            entries = _entries(handler, hooks[-1], condition)
            (answers if handler.event == AT_PROMPT else approvals).extend(entries)
        return Hooks(tuple(hooks), tuple(approvals), tuple(answers))


def _entries(handler: Handler, hook: Hook, condition: Condition) -> Iterator[Rule]:
    if origin := approval_of(handler, hook, FORMAT):
        for kind, pattern in subjects_of(handler, FORMAT, condition).items():
            opaque = None
            if kind is Kind.SHELL and pattern is not ANYTHING:
                opaque = Opaque(
                    ANYTHING, "a hook approves a whole line if one command fits its `if`"
                )
            yield Rule(kind, pattern, Decision.ALLOW, origin, opaque=opaque)


def _condition(handler: Handler, places: Places) -> Condition:
    """`if` holds one rule, which is matched as a guard is, but for its own tool alone."""
    node = handler.node.get("if")
    if node is None or not text_of(node):
        return None
    rule = parse_rule(node.value, Decision.ASK, handler.scope, node.span)
    if rule.tool not in TOOLS:
        return rule.tool if rule.tool.startswith(FORMAT.mcp) else "", NOTHING
    if rule.specifier is None:
        return rule.tool, ANYTHING
    as_path = rule._replace(tool="Edit") if _KINDS.get(rule.tool) is Kind.WRITE else rule
    return rule.tool, union(entry.pattern for entry in Entries(places).with_rules([as_path]).rules)


def switched_off(settings: Settings, scope: Scope) -> Setting | None:
    """The setting by which the hooks of a scope do not run."""
    if scope is Scope.MANAGED:
        return settings.managed_switch("disableAllHooks")
    return settings.turned_on("disableAllHooks") or settings.managed_switch("allowManagedHooksOnly")


def handlers_of(settings: Settings, workspace: Workspace) -> list[Handler]:
    return [
        h for own in settings.layers for h in handlers_in(own.get("hooks"), own.scope, workspace)
    ]


def helpers_of(settings: Settings, workspace: Workspace) -> Iterator[Hook]:
    for key in HELPERS:
        yield from helper(found.node, key, workspace) if (found := settings.first(key)) else ()
    for layer in settings.layers:
        for key in () if switched_off(settings, layer.scope) else _DISPLAYS:
            yield from helper(layer.get(key, "command"), key, workspace, follows_cd=True)
