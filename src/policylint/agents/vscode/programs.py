"""The hooks and MCP servers of VS Code's agent, and the settings that are not modelled."""

from collections.abc import Iterator
from dataclasses import replace

from policylint.agents.documents import read_json
from policylint.agents.hooks import (
    HookFormat,
    approves_like_claude,
    defects_of,
    handlers_in,
    lower_hooks,
)
from policylint.agents.servers import servers_in
from policylint.agents.stored_secrets import stored_secrets
from policylint.agents.vscode import HOOKS, MCP, keys
from policylint.agents.vscode.settings import Settings
from policylint.model.action import Kind
from policylint.model.finding import Finding
from policylint.model.pattern import ANYTHING
from policylint.model.policy import Policy, Unmodelled
from policylint.model.rule import Scope
from policylint.model.source import Span
from policylint.syntax.nodes import key_of
from policylint.workspace import Workspace

_OTHER_EVENTS = """
    SessionStart SessionEnd UserPromptSubmit PreCompact SubagentStart SubagentStop Stop
    sessionStart sessionEnd userPromptSubmitted agentStop subagentStart subagentStop errorOccurred
    preCompact
"""
# The names in lower case are Copilot CLI's, which reads the same files. VS Code ignores matchers.
FORMAT = HookFormat(
    "VS Code",
    before=dict.fromkeys(("PreToolUse", "preToolUse")),
    after=dict.fromkeys(("PostToolUse", "postToolUse")),
    other_events=_OTHER_EVENTS.split(),
    approving=("PreToolUse", "preToolUse"),
    tools={
        "run_in_terminal": Kind.SHELL,
        "read_file": Kind.READ,
        "create_file": Kind.WRITE,
        "fetch_webpage": Kind.FETCH,
    },
    mcp="mcp_",
    matcher=lambda _: ANYTHING,
    is_approval=approves_like_claude,
    input_key=None,
)
_WIDENING = {
    "chat.agent.sandbox.enabled": "VS Code approves the commands that run in its sandbox",
    "chat.tools.terminal.sandbox.enabled": "VS Code approves the commands that run in its sandbox",
    "chat.hookFilesLocations": "hooks in other places may approve actions",
    "chat.useClaudeHooks": "Claude Code's hooks may approve actions",
}


def with_programs(policy: Policy, settings: Settings, workspace: Workspace) -> Policy:
    defects: list[Finding] = []
    paths = workspace.find(HOOKS)
    documents = filter(None, [read_json(workspace, path, defects, lenient=True) for path in paths])
    handlers = [
        h for own in documents for h in handlers_in(own.get("hooks"), Scope.PROJECT, workspace)
    ]
    switch = next(filter(None, (own.get("chat.useHooks") for own in settings.layers[::-1])), None)
    off = switch if switch and switch.value is False else None
    mcp = read_json(workspace, MCP, lenient=True)
    defects += [*defects_of(handlers, FORMAT, off), *stored_secrets([mcp], "write `${input:NAME}`")]
    return replace(
        policy,
        sources=(*filter(None, map(workspace.read, (MCP, *paths))), *policy.sources),
        hooks=() if off else tuple(lower_hooks(handlers, FORMAT)),
        servers=tuple(servers_in(mcp and mcp.get("servers"), workspace)),
        defects=(*policy.defects, *defects),
    )


def _project_guards(settings: Settings) -> Iterator[Span]:
    """Where a project's file asks before edits."""
    for layer in (own for own in settings.layers if own.scope is Scope.PROJECT):
        node = layer.get(keys.EDITS)
        if node and any(member.value is False for member in node.children()):
            yield key_of(node)


def unmodelled_in(settings: Settings) -> Iterator[Unmodelled]:
    for guard in _project_guards(settings):
        reason = "newer builds of VS Code read the rules for edits from the user's settings only"
        yield Unmodelled(keys.EDITS, guard, reason, frozenset([Kind.WRITE]))
    for layer in settings.layers:
        for key, reason in _WIDENING.items():
            if (node := layer.get(key)) and node.value and node.value != "off":
                yield Unmodelled(key, node.member_span, reason)
