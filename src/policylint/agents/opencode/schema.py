"""The faults for which OpenCode refuses a configuration."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from policylint.model.action import Decision
from policylint.model.source import Edit, Span
from policylint.model.suggest import closest
from policylint.syntax.document import Node
from policylint.syntax.nodes import key_of, members

DECISIONS = tuple(decision.value for decision in Decision)
WITHOUT_PATTERNS = ("todowrite", "question", "webfetch", "websearch", "doom_loop")
VARIABLE = r"\{(?:env|file):[^}]+\}"

_SYNONYMS = {
    **dict.fromkeys(("never", "block", "forbid", "forbidden", "reject", "false"), "deny"),
    **dict.fromkeys(("prompt", "confirm"), "ask"),
    **dict.fromkeys(("always", "auto", "true"), "allow"),
}
_COLORS = ("primary", "secondary", "accent", "success", "warning", "error", "info")

# A key's value is one of these types, or one of these strings.
_Shape = Mapping[str, tuple[type | str, ...]]
_CONFIG: _Shape = {
    **dict.fromkeys(("$schema", "default_agent", "small_model", "username", "shell"), (str,)),
    **dict.fromkeys(("agent", "mode", "tools", "mcp", "provider", "command"), (dict,)),
    **dict.fromkeys(("instructions", "plugin", "disabled_providers", "enabled_providers"), (list,)),
    **dict.fromkeys(("snapshot", "autoshare"), (bool,)),
    **dict.fromkeys(("formatter", "lsp"), (bool, dict)),
    "model": (str, dict),
    "share": ("manual", "auto", "disabled"),
    "autoupdate": (bool, "notify"),
}
_AGENT: _Shape = {
    **dict.fromkeys(("description", "prompt", "model", "variant", "color"), (str,)),
    **dict.fromkeys(("temperature", "top_p"), (int, float)),
    **dict.fromkeys(("steps", "maxSteps"), (int, float)),
    **dict.fromkeys(("disable", "hidden"), (bool,)),
    **dict.fromkeys(("tools", "options"), (dict,)),
    "mode": ("subagent", "primary", "all"),
}


class Fault(NamedTuple):
    span: Span
    cause: str
    help: str | None = None
    edit: Edit | None = None


def config_faults(root: Node) -> Iterator[Fault]:
    if not isinstance(root.value, dict):
        yield Fault(root.span, f"it holds {root.type_name}, not an object")
        return
    yield from _block_faults(root, _CONFIG)
    yield from _plural(root)
    for name, server in members(root.get("mcp")).items():
        if name not in ("servers", "timeout") and not _is_server(server):
            help = 'write "type": "local" with a "command" list, or "type": "remote" with a "url"'
            yield Fault(key_of(server), f"the MCP server `{name}` is malformed", help)
    for section in ("agent", "mode", "agents"):
        for name, agent in members(root.get(section)).items():
            yield from _plural(agent)
            if section != "agents" and isinstance(agent.value, dict):
                yield from agent_faults(agent)
            elif section != "agents":
                yield Fault(agent.span, f"the agent `{name}` is {agent.type_name}, not an object")


def agent_faults(agent: Node) -> Iterator[Fault]:
    yield from _block_faults(agent, _AGENT)
    for key in ("steps", "maxSteps"):
        steps = agent.get(key)
        if steps and type(steps.value) is int and steps.value < 1 and not _is_variable(steps):
            yield Fault(steps.member_span, f"`{key}` must be at least 1")
    color = agent.get("color")
    valid = "|".join((*_COLORS, "#[0-9a-fA-F]{6}", VARIABLE))
    if color and isinstance(color.value, str) and not re.fullmatch(valid, color.value):
        help = f'write "#RRGGBB" or one of {", ".join(_COLORS)}'
        yield Fault(color.span, f"`{color.value}` is not one of its colors", help)


def _is_server(node: Node) -> bool:
    """A lone `enabled` switches a server of another file."""
    values = {key: member.value for key, member in members(node).items()}
    is_local = values.get("type") == "local" and isinstance(values.get("command"), list)
    is_local &= all(isinstance(n.value, str) for n in members(node.get("environment")).values())
    is_remote = values.get("type") == "remote" and isinstance(values.get("url"), str)
    return is_local or is_remote or isinstance(values.get("enabled"), bool)


def _plural(block: Node) -> Iterator[Fault]:
    if (node := block.get("permissions")) and (key := node.key_span):
        renames = isinstance(node.value, dict | str) and not block.get("permission")
        edit = Edit(key, '"permission"') if renames and not any(_permission_faults(node)) else None
        help = 'write "permission", with a decision or patterns for each tool'
        yield Fault(key, "the key is `permission`, not `permissions`", help, edit)


def _block_faults(block: Node, shape: _Shape) -> Iterator[Fault]:
    for key, node in members(block).items():
        fits = type(node.value) in shape.get(key, ()) or node.value in shape.get(key, ())
        if key in shape and not fits and not _is_variable(node):
            wanted = dict.fromkeys(
                f'"{one}"' if isinstance(one, str) else Node(one(), node.span).type_name
                for one in shape[key]
            )
            help = "write one `tool: true` or `tool: false` each" if key == "tools" else None
            yield Fault(node.member_span, f"`{key}` must be {' or '.join(wanted)}", help)
    for key, node in members(block.get("tools")).items():
        if not isinstance(node.value, bool) and not _is_variable(node):
            help = "decisions and patterns belong under `permission`"
            yield Fault(node.member_span, f"`tools.{key}` must be true or false", help)
    if permission := block.get("permission"):
        yield from _permission_faults(permission)


def _permission_faults(permission: Node) -> Iterator[Fault]:
    if not isinstance(permission.value, dict):
        yield from _decision_faults(permission)
    for key, node in members(permission).items():
        if not isinstance(node.value, dict):
            yield from _decision_faults(node)
        elif key in WITHOUT_PATTERNS:
            help = f'write "{key}": "ask", or "allow" or "deny"'
            yield Fault(key_of(node), f"`{key}` takes no patterns", help)
        else:
            for leaf in node.value.values():
                yield from _decision_faults(leaf)


def _decision_faults(node: Node) -> Iterator[Fault]:
    if node.value in DECISIONS or _is_variable(node):
        return
    if not isinstance(node.value, str | bool):
        help = 'give each pattern its decision: "bash": {"*": "ask", "git status *": "allow"}'
        yield Fault(node.member_span, f"{node.type_name} stands where a decision should", help)
        return
    text = str(node.value)
    meant = _SYNONYMS.get(text.lower()) or closest(text, DECISIONS)
    help = f'did you mean "{meant}"?' if meant else 'write "allow", "ask" or "deny"'
    edit = Edit(node.span, f'"{meant}"') if meant else None
    yield Fault(node.span, f"{node.span.text} is not a decision", help, edit)


def _is_variable(node: Node) -> bool:
    if isinstance(node.value, str):
        return bool(re.search(VARIABLE, node.value))
    return node.value == 0 and node.span.text == "{"
