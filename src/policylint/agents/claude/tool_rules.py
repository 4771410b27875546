"""Rules for whole tools, web domains, MCP servers, and tools that take a name."""

from collections.abc import Iterator

from policylint.agents.claude.rule_text import Written
from policylint.agents.claude.shell_rules import ShellSpecifier
from policylint.agents.claude.tools import TOOLS
from policylint.agents.claude.wrappers import NUMBER
from policylint.model.action import Kind
from policylint.model.charset import LOWER_CASE, Translation
from policylint.model.glob import Glob, wildcard
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    concat,
    either,
    none_of,
    optional,
    repeat,
    view,
)
from policylint.model.rule import Rule

KIND_OF_TOOL = {"Bash": Kind.SHELL, "Read": Kind.READ, "Write": Kind.WRITE, "WebFetch": Kind.FETCH}

SCHEME = either("https://", "http://")
PORT = optional(":", NUMBER)
_LABEL_CHAR = none_of("./:")
_AS_TOOL_NAME = Translation(dict.fromkeys(". :@", "_"))
_ARGUMENT = optional("(", ANYTHING)


def urls_at(host: str) -> Pattern:
    """`*.` in front takes any sub-domain, and another `*` stays inside one label."""
    host = host.lower().rstrip(".")
    if host == "*":
        return ANYTHING
    below = repeat(concat(repeat(_LABEL_CHAR, 1), "."), 1) if host.startswith("*.") else ""
    name = wildcard(host.removeprefix("*."), repeat(_LABEL_CHAR))
    return concat(SCHEME, below, name, optional("."), PORT, "/", ANYTHING)


def domain_entry(rule: Written, host: str) -> Rule:
    texts = ["*"] if host == "*" else [f"{s}://{host.lower()}/*" for s in ("https", "http")]
    return _entry(rule, Kind.FETCH, urls_at(host), *texts)


def whole_tool_entries(rule: Written) -> Iterator[Rule]:
    """A bare name, or a glob of names."""
    names = [rule.tool] if rule.tool in TOOLS else []
    if "*" in rule.tool:
        names = [*filter(wildcard(rule.tool).matches, TOOLS)]
    for name in names:
        if kind := KIND_OF_TOOL.get(name):
            yield _entry(rule, kind, ANYTHING, "/**" if kind.is_path else "*")
    if any(name not in KIND_OF_TOOL for name in names):
        yield _entry(rule, Kind.TOOL, concat(wildcard(rule.tool), _ARGUMENT), rule.tool)
    if rule.tool not in TOOLS and (tools := _mcp_tools(rule.tool)) is not NOTHING:
        yield _entry(rule, Kind.MCP, tools, *_mcp_globs(rule.tool))


def _mcp_tools(name: str) -> Pattern:
    """An action's `server/tool` has a slash where a rule has `__`."""
    server, _, tool = name.removeprefix("mcp__").partition("__")
    if name.startswith("mcp__") and "*" not in server:
        return view(_AS_TOOL_NAME, concat(server, "/", wildcard(tool or "*")))
    first, *others = map(wildcard, name.split("__"))
    whole = concat(first, *(part for other in others for part in (either("__", "/"), other)))
    return view(_AS_TOOL_NAME, whole.after("mcp/"))


def _mcp_globs(name: str) -> list[str]:
    if name in ("*", "mcp__*"):
        return ["*"]
    server, _, tool = name.removeprefix("mcp__").partition("__")
    is_plain = name.startswith("mcp__") and (bool(tool) or "*" not in server)
    return [f"{server}/{tool or '*'}"] if is_plain else []


def named_entry(rule: Written, specifier: str) -> Rule:
    """`Agent(Explore)`, `Skill(deploy *)`, `PowerShell(git *)`, or a guard on a parameter."""
    if rule.tool == "PowerShell":
        argument = view(LOWER_CASE, ShellSpecifier.parse(specifier.lower()).body(None, None))
    elif rule.tool == "Skill" and specifier.endswith((":*", " *")):
        argument = concat(specifier[:-2].removeprefix("/"), ANYTHING)
    else:
        argument = wildcard(specifier.removeprefix("/") if rule.tool == "Skill" else specifier)
    text = f"{rule.tool}({specifier})"
    return _entry(rule, Kind.TOOL, concat(rule.tool, "(", argument, ")"), text)


def _entry(rule: Written, kind: Kind, pattern: Pattern, *globs: str) -> Rule:
    named = tuple(Glob(kind, text) for text in globs)
    return Rule(kind, pattern, rule.origin.decision, rule.origin, named)
