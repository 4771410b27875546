"""The rules that the lists in `settings.json` stand for, and the tools that they withhold."""

import re
from collections.abc import Iterator

from policylint.agents.gemini import tools
from policylint.agents.gemini.rules import USER_TIER, EngineRule
from policylint.agents.gemini.settings import Settings
from policylint.model.action import Decision
from policylint.model.rule import Origin

WITH_ARGUMENT = r"([\w-]+)\((.*)\)"
_NOT_PLANNING = ("default", "autoEdit", "yolo")
_JUST_BELOW = 0.01


def settings_rules(settings: Settings) -> Iterator[EngineRule]:
    """In the order in which the engine adds them, at the ranks that it gives them."""
    for name in settings.listed("mcp", "excluded"):
        yield EngineRule("*", name.origin(Decision.DENY), USER_TIER + 0.9, server=name.node.value)
    for name in settings.joined("tools", "exclude"):
        yield EngineRule(name.node.value, name.origin(Decision.DENY), USER_TIER + 0.4)
    allowed = list(_allows(settings, "allowed", USER_TIER + 0.3))
    yield from allowed
    narrowed = (re.fullmatch(WITH_ARGUMENT, r.origin.text) for r in allowed if r.names(tools.SHELL))
    if any(narrowed) and (value := settings.last("tools", "allowed")):
        origin = value.origin(Decision.DENY, "tools.allowed denies the commands that it leaves out")
        yield EngineRule(tools.SHELL, origin, USER_TIER + 0.3 - _JUST_BELOW)
    for name in settings.listed("tools", "confirmationRequired"):
        yield EngineRule(_tool(name.node.value), name.origin(Decision.ASK), USER_TIER + 0.35)
    if origin_of_core := _core(settings):
        for rule in _allows(settings, "core", USER_TIER + 0.25):
            yield rule._replace(modes=_NOT_PLANNING)
        yield EngineRule("*", origin_of_core, USER_TIER + 0.25 - _JUST_BELOW, modes=_NOT_PLANNING)
    for server, origin in trusted_servers(settings).items():
        yield EngineRule("*", origin, USER_TIER + 0.2, server=server, modes=_NOT_PLANNING)
    for name in settings.listed("mcp", "allowed"):
        origin = name.origin(Decision.ALLOW)
        yield EngineRule("*", origin, USER_TIER + 0.1, server=name.node.value, modes=_NOT_PLANNING)


def _tool(name: str) -> str:
    return tools.SHELL if name == tools.TOOLS[tools.SHELL].class_name else name


def _allows(settings: Settings, key: str, rank: float) -> Iterator[EngineRule]:
    """What stands in parentheses is a prefix for the shell, and is ignored for other tools."""
    for item in settings.listed("tools", key):
        parts = re.fullmatch(WITH_ARGUMENT, item.node.value)
        tool = _tool(parts[1] if parts else item.node.value)
        prefix = parts[2] if parts and tool == tools.SHELL else None
        yield EngineRule(tool, item.origin(Decision.ALLOW), rank, prefix)


def _core(settings: Settings) -> Origin | None:
    core = settings.last("tools", "core")
    if not core or not isinstance(core.node.value, list):
        return None
    return core.origin(Decision.DENY, "tools.core denies the tools that it leaves out")


def trusted_servers(settings: Settings) -> dict[str, Origin]:
    found = {}
    for name, server in settings.servers.items():
        if (trust := server.node.get("trust")) and trust.value not in (None, False, "", 0):
            found[name] = server._replace(node=trust).origin(Decision.ALLOW, f"{name}: trust")
    return found


def withheld_tools(settings: Settings, rules: list[EngineRule]) -> dict[str, Origin]:
    """Built-in tools that the model is not offered, whatever the rules say."""
    found: dict[str, Origin] = {}
    by_class = {tool.class_name: name for name, tool in tools.TOOLS.items()} | tools.ALIASES
    for origin in exclusions(settings, rules):
        name = by_class.get(origin.text, origin.text) if origin.text else ""
        if name in tools.TOOLS:
            found.setdefault(name, origin)
    if core := _core(settings):
        kept = {item.node.value.partition("(")[0] for item in settings.listed("tools", "core")}
        for name, tool in tools.TOOLS.items():
            if not kept & {name, tool.class_name or name}:
                found.setdefault(name, core)
    return found


def exclusions(settings: Settings, rules: list[EngineRule]) -> list[Origin]:
    """The origins that `rules` have for the items of `tools.exclude`."""
    spans = {item.node.span for item in settings.joined("tools", "exclude")}
    return [rule.origin for rule in rules if rule.origin.span in spans]
