"""Cursor's hooks and MCP servers, which its CLI and its editor share."""

from collections.abc import Iterator

from policylint.agents.documents import read_json
from policylint.agents.hooks import HookFormat, regex_matcher
from policylint.model.action import Kind
from policylint.model.finding import Finding
from policylint.model.rule import Scope
from policylint.syntax.document import Node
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
)


def documents(
    workspace: Workspace, path: str, defects: list[Finding] | None = None
) -> Iterator[tuple[Node, Scope]]:
    """Of `HOOKS` or `MCP`, the project's and the user's."""
    has_user = workspace.user_layers and workspace.places.root != workspace.places.home
    for own, scope in [(path, Scope.PROJECT), (f"~/{path}", Scope.USER)][: 1 + has_user]:
        if document := read_json(workspace, own, defects, lenient=True):
            yield document, scope
