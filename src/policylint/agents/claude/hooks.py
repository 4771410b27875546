"""The user's own commands that Claude Code runs: hooks, the status line, and helpers."""

import re
from collections.abc import Iterator

from policylint.agents.claude.settings import Settings
from policylint.agents.hook_scripts import scripts_in
from policylint.model.action import Kind, Places
from policylint.model.glob import wildcard
from policylint.model.hook import Hook
from policylint.model.rule import Scope
from policylint.syntax.document import Node

DECIDING_EVENTS = ("PreToolUse", "PermissionRequest")

_DISPLAYS = ("statusLine", "subagentStatusLine", "fileSuggestion")
_HELPERS = (
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "otelHeadersHelper",
)
_KINDS = {
    "Bash": Kind.SHELL,
    "Read": Kind.READ,
    "Write": Kind.WRITE,
    "Edit": Kind.WRITE,
    "WebFetch": Kind.FETCH,
}


def hooks_of(settings: Settings, places: Places) -> Iterator[Hook]:
    disabled = settings.first("disableAllHooks")
    is_disabled = disabled is not None and disabled.node.value is True
    managed_only = is_disabled or settings.managed_switch("allowManagedHooksOnly")
    for layer in settings.layers:
        for key in _HELPERS:
            if (helper := layer.get(key)) and isinstance(helper.value, str):
                yield Hook(helper.span, frozenset(), scripts_in(helper.value, places))
        is_off = (
            managed_only
            if layer.scope is not Scope.MANAGED
            else settings.managed_switch("disableAllHooks")
        )
        if not is_off:
            yield from event_hooks(layer.get("hooks"), places)
            for display in filter(None, map(layer.get, _DISPLAYS)):
                yield _hook(display, frozenset(), places)


def event_hooks(events: Node | None, places: Places) -> Iterator[Hook]:
    if events is None or not isinstance(events.value, dict):
        return
    for event, groups in events.value.items():
        for group in groups.children():
            handlers = group.get("hooks")
            kinds = (
                _matched_kinds(group.get("matcher")) if event in DECIDING_EVENTS else frozenset()
            )
            for handler in handlers.children() if handlers else ():
                yield _hook(handler, kinds, places)


def _hook(handler: Node, kinds: frozenset[Kind], places: Places) -> Hook:
    command, arguments = handler.get("command"), handler.get("args")
    parts = [command, *(arguments.children() if arguments else ())]
    text = " ".join(part.value for part in parts if part and isinstance(part.value, str))
    return Hook((command or handler).span, kinds, scripts_in(text, places))


def _matched_kinds(matcher: Node | None) -> frozenset[Kind]:
    """A matcher is a regular expression. One with more than names and `.*` may match any tool."""
    text = matcher.value if matcher and isinstance(matcher.value, str) else ""
    names = re.split(r" *[|,] *", re.sub(r"[()^$]", "", text).replace(".*", "*"))
    if not text or not all(re.fullmatch(r"[\w*-]*", name) for name in names):
        return frozenset(Kind)
    kinds = set()
    for name in names:
        own = {kind for tool, kind in _KINDS.items() if wildcard(name).matches(tool)}
        if name.startswith(("mcp", "*")):
            own.add(Kind.MCP)
        kinds |= own | ({Kind.TOOL} if "*" in name or not own else set())
    return frozenset(kinds)
