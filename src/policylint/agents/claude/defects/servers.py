"""Findings for MCP servers and variables in Claude Code's files."""

from collections.abc import Iterator, Sequence

from policylint.agents.claude.settings import Settings
from policylint.agents.environment import redirections
from policylint.agents.stored_secrets import stored_secrets
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.rule import Scope
from policylint.model.suggest import closest
from policylint.syntax.document import Node
from policylint.syntax.json_edit import Addition, edit_json
from policylint.syntax.nodes import key_of, members

REFERENCE = "write `${NAME}`"


def server_findings(
    settings: Settings, mcp: Node | None, others: Sequence[Node]
) -> Iterator[Finding]:
    """`others` are the tables of servers in plugins and sub-agents."""
    names = members(mcp and (mcp.get("mcpServers") or mcp))
    yield from stored_secrets([mcp, *others], REFERENCE)
    yield from stored_secrets(
        (layer.get(key) for layer in settings.layers for key in ("env", "hooks", "apiKeyHelper")),
        "keep it in .claude/settings.local.json, or in your shell",
    )
    for layer in (own for own in settings.layers if own.scope is Scope.PROJECT):
        variables = members(layer.get("env")).items()
        yield from redirections((k, str(node.value), node.member_span) for k, node in variables)
        if (every := layer.get("enableAllProjectMcpServers")) and every.value is True:
            listed = ", ".join(f'"{name}"' for name in names)
            known = layer.get("enabledMcpjsonServers")
            new = [name for name in names if name not in (known.plain() if known else ())]
            added = (Addition(("enabledMcpjsonServers",), name) for name in new)
            edits = edit_json(layer.source, layer.root, remove=[every], add=added)
            yield Finding(
                "overbroad-allow",
                Severity.WARNING,
                "any server that a later change adds to .mcp.json starts with no prompt",
                every.member_span,
                label="approves every server",
                help=f'write "enabledMcpjsonServers": [{listed}]' if names else "remove it",
                remedies=(Remedy("Approve only today's servers", edits=edits),),
            )
        if (stray := layer.get("mcpServers")) and stray.value:
            yield Finding(
                "misplaced-setting",
                Severity.INFO,
                "Claude Code does not read MCP servers from its settings",
                key_of(stray),
                label="not read",
                help="move them to .mcp.json",
            )
            yield from stored_secrets([stray], REFERENCE)
    for item in settings.strings("disabledMcpjsonServers"):
        if item.node.value not in names and (meant := closest(item.node.value, names, 0.85)):
            message = f"this disables no server: .mcp.json has no `{item.node.value}`"
            yield Finding(
                "inert-rule", Severity.ERROR, message, item.node.span, help=f"write `{meant}`"
            )
