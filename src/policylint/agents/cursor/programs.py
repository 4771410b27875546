"""Cursor's hooks and MCP servers, which its CLI and its editor share."""

from collections.abc import Sequence
from dataclasses import replace

from policylint.agents.cursor import HOOKS, MCP
from policylint.agents.documents import read_json
from policylint.agents.hooks import (
    Handler,
    HookFormat,
    defects_of,
    handlers_in,
    lower_hooks,
    regex_matcher,
)
from policylint.agents.servers import servers_in
from policylint.agents.stored_secrets import stored_secrets
from policylint.model.action import Kind
from policylint.model.finding import Finding
from policylint.model.hook import Server
from policylint.model.policy import Policy
from policylint.model.rule import Scope
from policylint.model.source import Source
from policylint.workspace import Workspace

_OTHER_EVENTS = """
    sessionStart sessionEnd subagentStart subagentStop beforeSubmitPrompt preCompact stop
    afterAgentResponse afterAgentThought beforeTabFileRead afterTabFileEdit workspaceOpen
"""
FORMAT = HookFormat(
    "Cursor",
    before={
        "preToolUse": None,
        "beforeShellExecution": "Shell",
        "beforeReadFile": "Read",
        "beforeMCPExecution": "MCP:",
    },
    after={
        **dict.fromkeys(("postToolUse", "postToolUseFailure")),
        "afterShellExecution": "Shell",
        "afterFileEdit": "Write",
        "afterMCPExecution": "MCP:",
    },
    other_events=_OTHER_EVENTS.split(),
    approving=("preToolUse", "beforeShellExecution", "beforeMCPExecution"),
    tools={"Shell": Kind.SHELL, "Read": Kind.READ, "Write": Kind.WRITE, "WebFetch": Kind.FETCH}
    | dict.fromkeys(("Grep", "Delete", "Task"), Kind.TOOL),
    mcp="MCP:",
    matcher=regex_matcher,
    closed_by=("failClosed", True),
    input_key=None,
)


def with_programs(policies: Sequence[Policy], workspace: Workspace) -> list[Policy]:
    """The first of them gets the files and the findings."""
    has_user = workspace.reads(f"~/{HOOKS}") and workspace.places.root != workspace.places.home
    sources: list[Source] = []
    defects: list[Finding] = []
    handlers: list[Handler] = []
    servers: list[Server] = []
    for top, scope in [("", Scope.PROJECT), ("~/", Scope.USER)][: 1 + has_user]:
        sources += filter(None, (workspace.read(top + path) for path in (HOOKS, MCP)))
        if hooks := read_json(workspace, top + HOOKS, defects, lenient=True):
            handlers += handlers_in(hooks.get("hooks"), scope, workspace)
        if mcp := read_json(workspace, top + MCP, lenient=True):
            servers += servers_in(mcp.get("mcpServers"), workspace)
            defects += stored_secrets([mcp], "write `${env:NAME}`")
    defects += defects_of(handlers, FORMAT)
    lowered = tuple(lower_hooks(handlers, FORMAT))
    first, *others = (replace(own, hooks=lowered, servers=tuple(servers)) for own in policies)
    first = replace(first, sources=(*sources, *first.sources), defects=(*first.defects, *defects))
    return [first, *others] if first.sources else []
