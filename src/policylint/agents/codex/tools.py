"""The tables for MCP tools and for web search."""

from collections.abc import Iterator

from policylint.agents.codex.config import Config
from policylint.agents.codex.settings import Settings
from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob, escape
from policylint.model.pattern import ANYTHING, NOTHING, concat, either, literal, without
from policylint.model.rule import Opaque, Origin, Role, Rule
from policylint.syntax.document import Node
from policylint.syntax.nodes import items, members

_READ_ONLY = "a tool that its server calls read-only needs no prompt"


def tool_entries(config: Config, settings: Settings) -> Iterator[Rule]:
    prompt = settings.approval.prompt
    default = Origin("an MCP tool that needs approval", prompt, Role.DEFAULT)
    if prompt is Decision.DENY and settings.profile.writes_everywhere:
        prompt, default = Decision.ALLOW, settings.profile.origin
    for name, server in members(config.merged.get("mcp_servers")).items():
        yield from _withheld(config, name, server)
        for tool, options in members(server.get("tools")).items():
            mode = options.get("approval_mode")
            yield from _approval(config, name, tool, mode, prompt, default) if mode else ()
        mode = server.get("default_tools_approval_mode")
        yield from _approval(config, name, None, mode, prompt, default)
    yield Rule(Kind.MCP, ANYTHING, prompt, default)
    search = config.merged.get("web_search")
    if search and search.value == "disabled":
        origin = config.origin(search, Decision.DENY)
        yield Rule(Kind.TOOL, literal("web_search"), Decision.DENY, origin)
    free = Origin("a built-in tool", Decision.ALLOW, Role.DEFAULT)
    yield Rule(Kind.TOOL, ANYTHING, Decision.ALLOW, free)


def _entry(server: str, tool: str | None, decision: Decision, origin: Origin) -> Rule:
    pattern = concat(server, "/", ANYTHING if tool is None else tool)
    glob = Glob(Kind.MCP, f"{escape(server)}/{'*' if tool is None else escape(tool)}")
    return Rule(Kind.MCP, pattern, decision, origin, (glob,))


def _withheld(config: Config, name: str, server: Node) -> Iterator[Rule]:
    listed, enabled = config.requirements.get("mcp_servers"), server.get("enabled")
    if listed and name not in listed.value:
        origin = Origin("a server that the requirements do not list", Decision.DENY)
        yield _entry(name, None, Decision.DENY, origin)
    if enabled and not enabled.value:
        yield _entry(name, None, Decision.DENY, config.origin(enabled, Decision.DENY))
    for tool in items(server.get("disabled_tools")):
        if "*" not in tool.value:
            origin = config.origin(tool, Decision.DENY, Role.RULE)
            yield _entry(name, tool.value, Decision.DENY, origin)
    if only := server.get("enabled_tools"):
        others = concat(name, "/", without(ANYTHING, either(*only.plain())))
        yield Rule(Kind.MCP, others, Decision.DENY, config.origin(only, Decision.DENY))


def _approval(
    config: Config,
    server: str,
    tool: str | None,
    mode: Node | None,
    prompt: Decision,
    default: Origin,
) -> Iterator[Rule]:
    if mode and mode.value == "approve":
        yield _entry(server, tool, Decision.ALLOW, config.origin(mode, Decision.ALLOW, Role.RULE))
    elif mode and mode.value == "prompt":
        yield _entry(server, tool, prompt, config.origin(mode, Decision.ASK, Role.RULE))
    else:
        entry = _entry(server, tool, prompt, default)
        doubt = Opaque(entry.pattern, _READ_ONLY)
        yield Rule(
            Kind.MCP, NOTHING, Decision.ALLOW, Origin(_READ_ONLY, Decision.ALLOW), opaque=doubt
        )
        yield entry
