"""The table for the tools of MCP servers."""

from collections.abc import Iterator, Sequence

from policylint.agents.entries import fixed
from policylint.agents.gemini.arguments import matched_names
from policylint.agents.gemini.entries import entry, overruled
from policylint.agents.gemini.rules import DEFAULT, EngineRule
from policylint.agents.gemini.settings import Settings, Value
from policylint.agents.gemini.settings_rules import trusted_servers
from policylint.agents.gemini.tools import mcp_call_name
from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob, escape, wildcard
from policylint.model.pattern import ANYTHING, complement, concat, either, union, without
from policylint.model.rule import Origin, Rule


def named_tools(rule: EngineRule) -> list[Glob]:
    """`mcp_a_b_c` is the tool `b_c` of the server `a`, and also `c` of `a_b`."""
    name, server = rule.tool, rule.server
    if server is not None:
        name = "mcp_*" if server == name == "*" else f"mcp_{server}_{name}"
    if name in ("*", "mcp_*"):
        return [Glob(Kind.MCP, "*")]
    if not name.startswith("mcp_") or "*" in name.removesuffix("_*"):
        return []
    if name.endswith("_*"):
        whole = server in (None, name[4:-2]) and mcp_call_name(name[4:-2], "x").startswith(
            name[:-1]
        )
        return [Glob(Kind.MCP, f"{name[4:-2]}/*")] if whole else []
    texts = (name[4:], name)
    splits = [(t[:at], t[at + 1 :]) for t in texts for at in range(len(t)) if t[at] == "_"]
    if server is not None:
        splits = [(server, rule.tool)]
    found = [(own, tool) for own, tool in splits if mcp_call_name(own, tool) == name]
    # The engine also takes a name that repeats its server: `mcpName` with the tool's full name.
    found += [
        (own, short)
        for own, tool in splits
        if (short := tool.removeprefix(f"mcp_{own}_")) != tool and mcp_call_name(own, short) == tool
    ]
    return [Glob(Kind.MCP, escape(f"{own}/{tool}")) for own, tool in found if own and tool]


def mcp_entries(
    rules: Sequence[EngineRule], settings: Settings, excluded: Sequence[Origin]
) -> list[Rule]:
    entries = [own for rule in rules for own in _entry(rule)]
    entries.append(fixed(Kind.MCP, ANYTHING, DEFAULT))
    # A trusted server's tools show no prompt, even where a rule asks for one.
    for server, origin in trusted_servers(settings).items():
        entries = list(overruled(entries, Decision.ASK, concat(f"{server}/", ANYTHING), origin))
    return [*_withheld(settings, rules, excluded), *entries]


def _entry(rule: EngineRule) -> list[Rule]:
    globs = named_tools(rule)
    if not globs:
        return []
    bounds = matched_names(rule, union(wildcard(glob.text) for glob in globs))
    return entry(Kind.MCP, bounds, rule, *(() if bounds.doubt else globs[:1]))


def _withheld(
    settings: Settings, rules: Sequence[EngineRule], excluded: Sequence[Origin]
) -> Iterator[Rule]:
    origins = {rule.origin.span: rule.origin for rule in rules}

    def denial(item: Value, text: str) -> Rule:
        origin = origins.get(item.node.span) or item.origin(Decision.DENY)
        return Rule(Kind.MCP, wildcard(text), Decision.DENY, origin, (Glob(Kind.MCP, text),))

    for item in settings.joined("mcp", "excluded"):
        yield denial(item, f"{escape(item.node.value)}/*")
    lists = [value for value in settings.each("mcp", "allowed") if type(value.node.value) is list]
    names = [{item.node.value for item in value.strings()} for value in lists]
    if names and (kept := set.intersection(*names)):
        origin = lists[-1].origin(
            Decision.DENY, "mcp.allowed denies the servers that it leaves out"
        )
        yield fixed(Kind.MCP, complement(concat(either(*sorted(kept)), "/", ANYTHING)), origin)
    for origin in excluded:
        if "*" not in origin.text and "(" not in origin.text:
            tools = [wildcard(g.text) for g in named_tools(EngineRule(origin.text, origin, 0))]
            pattern = either(concat(ANYTHING, f"/{origin.text}"), *tools)
            yield Rule(Kind.MCP, pattern, Decision.DENY, origin, implied=True)
    for name, server in settings.servers.items():
        if node := server.node.get("excludeTools"):
            for item in server._replace(node=node).strings():
                yield denial(item, escape(f"{name}/{item.node.value}"))
        if (node := server.node.get("includeTools")) and isinstance(node.value, list):
            included = server._replace(node=node)
            own = [f"{name}/{item.node.value.partition('(')[0]}" for item in included.strings()]
            origin = included.origin(Decision.DENY, "includeTools denies what it leaves out")
            yield fixed(Kind.MCP, without(concat(f"{name}/", ANYTHING), either(*own)), origin)
