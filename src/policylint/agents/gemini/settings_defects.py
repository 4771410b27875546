"""What `settings.json` says about permissions that Gemini CLI does not act on."""

import re
from collections.abc import Iterator

from policylint.agents.defects import severity_of
from policylint.agents.gemini import tools
from policylint.agents.gemini.inert import inert, inert_prefix
from policylint.agents.gemini.names import Misreading, misread_tool
from policylint.agents.gemini.settings import Settings
from policylint.agents.gemini.settings_rules import WITH_ARGUMENT
from policylint.agents.habits import mcp_tool_habit
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.suggest import closest
from policylint.syntax.document import Node
from policylint.syntax.json_edit import Addition, edit_json
from policylint.syntax.nodes import items, key_of, members

_LISTS = {
    "tools.allowed": Decision.ALLOW,
    "tools.confirmationRequired": Decision.ASK,
    "tools.exclude": Decision.DENY,
    "tools.core": Decision.ALLOW,
    "mcp.allowed": Decision.ALLOW,
    "mcp.excluded": Decision.DENY,
}
_MODE = "general.defaultApprovalMode"
# Keys of older versions and of other agents, by the setting that does their job today.
_NOT_READ = {
    "tools.allowed": "allowedTools tools.allow tools.allowedTools permissions.allow",
    "tools.confirmationRequired": "tools.ask permissions.ask",
    "tools.exclude": "excludeTools disallowedTools tools.deny tools.excluded tools.excludeTools "
    "tools.blocked permissions.deny",
    "tools.core": "coreTools tools.coreTools",
    "mcp.allowed": "allowMCPServers mcp.allow",
    "mcp.excluded": "excludeMCPServers mcp.exclude",
    _MODE: "autoAccept tools.autoAccept approvalMode defaultApprovalMode general.approvalMode",
    "policyPaths": "general.policyPaths tools.policyPaths security.policyPaths",
}
_SERVER_KEYS = {"excludeTools": "disabledTools", "includeTools": "enabledTools"}


def settings_defects(settings: Settings) -> Iterator[Finding]:
    for root, _ in settings.layers:
        yield from _unread_keys(root)
        yield from _unread_server_keys(root)
        yield from _server_tools(root)
        for key, decision in _LISTS.items():
            if node := root.get(*key.split(".")):
                yield from _list_defects(key, node, decision)
        yield from _overridden(root)
    if (mode := settings.mode_value) and mode.node.value == "yolo":
        advice = "remove it; only the `--yolo` flag turns that mode on"
        yield _ignored(mode.node, "the mode `yolo` in a file", Severity.WARNING, advice)


def _ignored(node: Node, what: str, severity: Severity, help: str, *fixes: Remedy) -> Finding:
    return Finding(
        "misplaced-setting",
        severity,
        f"Gemini CLI ignores {what}",
        key_of(node),
        label="ignored",
        help=help,
        remedies=fixes,
    )


def _restricts(key: str) -> bool:
    return key not in ("tools.allowed", _MODE)


def _unread_keys(root: Node) -> Iterator[Finding]:
    meant = {old: key for key, names in _NOT_READ.items() for old in names.split()}
    for section in ("tools", "mcp"):
        node, known = root.get(section), [key for key in _LISTS if key.startswith(section)]
        for name in members(node):
            if (old := f"{section}.{name}") not in _LISTS and (key := closest(old, known, 0.9)):
                meant.setdefault(old, key)
    meant |= {key: key for key in _NOT_READ if "." in key and root.get(key)}
    for old, key in meant.items():
        node = root.get(old) if old == key else root.get(*old.split("."))
        if not node or not node.value:
            continue
        *parents, name = key.split(".")
        holder = root.get(*parents)
        moves = key != _MODE and not old.startswith("permissions.") and not root.get(*parents, name)
        fixes = []
        if moves and (holder is None or isinstance(holder.value, dict)):
            addition = Addition(tuple(parents), node.plain(), name)
            edits = edit_json(root.span.source, root, remove=[node], add=[addition])
            fixes.append(Remedy(f"Move it to {key}", edits=edits))
        severity = Severity.ERROR if _restricts(key) else Severity.WARNING
        place = f"`{name}` inside `{parents[0]}`" if parents else f"`{name}` at the top"
        yield _ignored(node, f"`{old}`", severity, f"it reads {place}", *fixes)


def _unread_server_keys(root: Node) -> Iterator[Finding]:
    for server in servers.children() if (servers := root.get("mcpServers")) else ():
        for name, node in members(server).items():
            for key, other in _SERVER_KEYS.items():
                if name != key and node.value and closest(name, (key, other), 0.9):
                    yield _ignored(node, f"`{name}`", Severity.ERROR, f"write `{key}`")


def _server_tools(root: Node) -> Iterator[Finding]:
    for name, server in members(root.get("mcpServers")).items():
        for key, decision in (("excludeTools", Decision.DENY), ("includeTools", Decision.ALLOW)):
            for item in items(server.get(key)):
                if isinstance(item.value, str) and (habit := mcp_tool_habit(name, item.value)):
                    yield inert(item, decision, Misreading(habit.cause, help=habit.help))


def _overridden(root: Node) -> Iterator[Finding]:
    for key in ("tools", "mcp", *_LISTS):
        for earlier in node.overridden if (node := root.get(*key.split("."))) else ():
            keys = [f"{key}.{name}" for name in members(earlier)]
            lost = [own for own in (key, *keys) if own in _LISTS]
            if lost and earlier.value:
                severity = Severity.ERROR if any(map(_restricts, lost)) else Severity.WARNING
                yield _ignored(
                    earlier, f"this `{key}`, as a later one replaces it", severity, "merge the two"
                )


def _list_defects(key: str, node: Node, decision: Decision) -> Iterator[Finding]:
    if isinstance(node.value, str) and node.value and key != "tools.core":
        message = f"Gemini CLI takes `{key}` letter by letter, as it is no list"
        advice = "put it in brackets"
        yield Finding(
            "invalid-rule", severity_of(decision), message, node.span, node.value, help=advice
        )
    for item in items(node):
        if not isinstance(item.value, str) or not item.value:
            continue
        if key.startswith("tools."):
            yield from _tool_defects(key, item, decision)
        elif item.value == "*" and decision is Decision.ALLOW:
            why = Misreading("it withholds every server not called `*`", help="list the servers")
            yield inert(item, decision, why)
        elif "*" in item.value and item.value != "*":
            why = Misreading("a server's name takes no wildcard", help="list the servers")
            yield inert(item, decision, why)


def _tool_defects(key: str, item: Node, decision: Decision) -> Iterator[Finding]:
    parts = re.fullmatch(WITH_ARGUMENT, item.value)
    name = parts[1] if parts else item.value
    is_shell = name in (tools.SHELL, tools.TOOLS[tools.SHELL].class_name)
    by_class = key == "tools.exclude" and name in (own.class_name for own in tools.TOOLS.values())
    why = None if is_shell or by_class else misread_tool(name)
    if parts and decision is not Decision.ALLOW:
        advice = "write a rule with `commandPrefix` or `argsPattern` in a policy file"
        tried = Action(Kind.SHELL, parts[2]) if is_shell and parts[2].strip() else None
        yield inert(
            item, decision, Misreading(f"`{key}` takes whole tools only", help=advice), tried
        )
    elif why and (why.certain or key != "tools.exclude"):  # there, an MCP tool's own name works
        plain = why.meant and not re.search(r'["\\]', item.value)
        yield inert(
            item,
            decision,
            why._replace(meant=item.value.replace(name, why.meant or "", 1) if plain else None),
        )
    elif parts and is_shell and not re.search(r'["\\]', item.value):
        yield from inert_prefix(item, decision, parts[2], f"{name}({{}})")
    elif parts and not is_shell:
        kind = Kind.WRITE if name == tools.WRITE else None
        yield Finding(
            "overbroad-allow",
            Severity.WARNING,
            f"Gemini CLI ignores what stands in the parentheses, and allows every call of `{name}`",
            item.span,
            item.value,
            label="allows the whole tool",
            witness=Witness(Action(kind, "any-other-file"), Decision.ASK) if kind else None,
            help="write a rule with `argsPattern` in a policy file",
        )
