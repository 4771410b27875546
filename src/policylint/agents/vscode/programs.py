"""The hooks and MCP servers of VS Code's agent, and the settings that are not modelled."""

from collections.abc import Iterator

from policylint.agents.documents import read_json
from policylint.agents.hooks import Handler, HookFormat, approves_like_claude, handlers_in
from policylint.agents.vscode import HOOKS, MCP
from policylint.agents.vscode.settings import Settings
from policylint.model.action import Kind
from policylint.model.pattern import ANYTHING
from policylint.model.policy import Unmodelled
from policylint.model.rule import Scope
from policylint.syntax.document import Node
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
)
_WIDENING = {
    "chat.agent.sandbox.enabled": "VS Code approves the commands that run in its sandbox",
    "chat.tools.terminal.sandbox.enabled": "VS Code approves the commands that run in its sandbox",
    "chat.hookFilesLocations": "hooks in other places may approve actions",
    "chat.useClaudeHooks": "Claude Code's hooks may approve actions",
}


def handlers_of(workspace: Workspace) -> Iterator[Handler]:
    for path in workspace.find(HOOKS):
        if document := read_json(workspace, path, lenient=True):
            yield from handlers_in(document.get("hooks"), Scope.PROJECT, workspace)


def server_table(workspace: Workspace) -> Node | None:
    document = read_json(workspace, MCP, lenient=True)
    return document and document.get("servers")


def unmodelled_in(settings: Settings) -> Iterator[Unmodelled]:
    for layer in settings.layers:
        for key, reason in _WIDENING.items():
            if (node := layer.get(key)) and node.value and node.value != "off":
                yield Unmodelled(key, node.member_span, reason)
