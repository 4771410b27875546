"""Flaws in a rule's form and its tool's name, and in web and MCP rules."""

import re
from collections.abc import Collection, Sequence

from policylint.agents.claude.defects.flaw import Flaw
from policylint.agents.claude.defects.paths import PathFlaws
from policylint.agents.claude.defects.shell import shell_flaw
from policylint.agents.claude.path_rules import PATH_TOOLS
from policylint.agents.claude.rule_text import Written, format_rule
from policylint.agents.claude.tool_rules import whole_tool_entries
from policylint.agents.claude.tools import TOOLS
from policylint.model.finding import Severity
from policylint.model.suggest import closest
from policylint.workspace import Workspace

_PATHS_BELONG_TO = dict.fromkeys(("Write", "MultiEdit", "NotebookEdit"), "Edit")
_PATHS_BELONG_TO |= dict.fromkeys(("Glob", "Grep", "LS", "NotebookRead"), "Read")
_RETIRED = ("LS", "MultiEdit", "NotebookRead", "TodoRead", "MCPSearch", "TeamCreate", "TeamDelete")
_TAKE_NAMES = ("Agent", "Skill", "PowerShell", "Cd")
# What other agents, older versions and the transcript call a tool.
_OTHER_NAMES = {
    "Bash": "shell sh zsh terminal command exec run runshellcommand shelltool",
    "Read": "readfile view",
    "Edit": "update editfile replace writefile delete create",
    "WebFetch": "fetch web url",
    "Grep": "search",
    "Skill": "slashcommand",
}
# `github_delete_repo` is far more likely a server and its tool than one server's name.
_VERBS = "add|create|delete|drop|execute|get|list|merge|push|read|remove|run|send|update|write"
_SERVER_AND_TOOL = rf"mcp__([a-zA-Z\d-]+)_((?:{_VERBS})_[\w*-]+)"
_SERVER = re.compile(r"mcp__([\w-]+?)__")
_NEXT_RULE = r"(?<=\))[,; ]+(?=(?:Bash|Read|Edit|Write|WebFetch)\()"
_HOST = re.compile(r"(?i)\A\s*(?:(?:domain|url|host)\s*[:=]\s*)?(?:[\w*]+://)?([\w*][\w.*-]*)")


def find_flaws(written: Sequence[Written], workspace: Workspace) -> list[Flaw]:
    paths = PathFlaws(written, workspace)
    servers = {names[1] for names in map(_SERVER.match, {r.tool for r in written}) if names}
    flaws = (_joined(rule) or _flaw(rule, paths) or _server_flaw(rule, servers) for rule in written)
    return [flaw for flaw in flaws if flaw]


def _joined(rule: Written) -> Flaw | None:
    text = rule.origin.text
    if ")" not in (rule.specifier or ""):
        return None
    parts = re.split(_NEXT_RULE, text)
    if len(parts) == 1 or not all(re.fullmatch(r"""\w+\([^()"']*\)""", part) for part in parts):
        return None
    return Flaw(rule, "several rules in one string are taken for one", tuple(parts))


def _server_flaw(rule: Written, servers: Collection[str]) -> Flaw | None:
    """`servers` are those whose tools the rules name."""
    name = rule.tool.removeprefix("mcp__")
    if name == rule.tool or "__" in name or name in servers or not rule.is_guard:
        return None
    for server in sorted(servers):
        if re.fullmatch(rf"{server}_(?:{_VERBS}|query)", name):
            return _one_underscore(rule, f"mcp__{server}__{name[len(server) + 1 :]}")
    return None


def _one_underscore(rule: Written, meant: str) -> Flaw:
    cause = "two underscores must part the server's name from the tool's"
    return Flaw(rule, cause, (meant,), matches_something=True, at_most=Severity.WARNING)


def _flaw(rule: Written, paths: PathFlaws) -> Flaw | None:
    tool, specifier = rule.tool, rule.specifier
    if tool == "Bash" and specifier:
        return shell_flaw(rule, specifier)
    if not re.fullmatch(r"[\w*-]+", tool) and not tool.startswith("mcp__"):
        return _malformed(rule)
    if tool.startswith("mcp__"):
        return _mcp_flaw(rule)
    if "*" in tool:
        return _tool_glob_flaw(rule)
    if specifier == "":
        cause = "empty parentheses match nothing"
        return Flaw(rule, cause, (tool,) * rule.is_guard, check="invalid-rule")
    if specifier and (owner := _PATHS_BELONG_TO.get(tool)):
        cause = f"paths count only in Read and Edit rules, not in {tool}"
        return Flaw(rule, cause, paths.corrected(rule._replace(tool=owner)))
    if tool not in TOOLS:
        return _unknown_tool(rule)
    if specifier is None or tool in _TAKE_NAMES:
        return None
    if tool in PATH_TOOLS:
        return paths.flaw(rule)
    if tool == "WebFetch":
        return _web_flaw(rule, specifier)
    if rule.is_guard and re.match(r"\w+ *:", specifier):
        return None  # it names a parameter
    return Flaw(rule, f"{tool} takes nothing in parentheses", (tool,))


def _malformed(rule: Written) -> Flaw:
    text = rule.origin.text.strip()
    if re.match(r"//|#|--|==|/\*|__|\Z", text):
        return Flaw(rule, "it is a comment", at_most=None)
    if mcp := re.fullmatch(r"(?i)mcp[:./ ]+([\w-]+)(?:[:./ ]+([\w*-]+))?", text):
        meant = "__".join(filter(None, ("mcp", *mcp.groups())))
        return Flaw(rule, "an MCP rule joins its names with __", (meant,), check="invalid-rule")
    head, _, rest = text.partition(" ")
    if head in TOOLS and re.match(r" *[^ (:]", rest):
        meant = format_rule(_PATHS_BELONG_TO.get(head, head), rest.strip())
        return Flaw(rule, "it lacks the parentheses", (meant,), check="invalid-rule")
    parts = re.fullmatch(r"(?s)(\w+) *([(:])(.*?)(?:\)([ :]*\*|[,;]?))?", text)
    tool = parts and _likely_tool(parts[1])
    if parts and tool:
        specifier = parts[3].strip() + " *" * ("*" in (parts[4] or "") and parts[3][-1:] != "*")
        meant = tool if specifier in ("", "*") else format_rule(tool, specifier)
        return Flaw(rule, "it is not of the form Tool(specifier)", (meant,), check="invalid-rule")
    if text in TOOLS:
        return Flaw(rule, "it has a blank around the name", (text,), check="invalid-rule")
    is_path = re.fullmatch(r"[.~/*]\S*|\S*/\S*", text) and not text.endswith(".sh")
    meant = format_rule("Read" if is_path else "Bash", text)
    return Flaw(rule, "it names no tool", (meant,), check="invalid-rule")


def _likely_tool(name: str) -> str | None:
    key = name.lower().replace("_", "").replace("-", "")
    known = next((tool for tool, others in _OTHER_NAMES.items() if key in others.split()), None)
    return name if name in TOOLS else known or closest(name, TOOLS)


def _unknown_tool(rule: Written) -> Flaw:
    tool, specifier = rule.tool, rule.specifier
    if tool in _RETIRED:
        return Flaw(
            rule, "it names a tool that no longer exists", help="remove it", at_most=Severity.INFO
        )
    cause = f"no tool is called {tool}"
    if tool.lower() == "mcp" or tool.lower().startswith(("mcp_", "mcp-")):
        names = re.split(r"__|[:/ ]", specifier or tool[3:].strip("_-"), maxsplit=1)
        meant = (
            ("mcp__" + "__".join(names),)
            if names[0] and (specifier or "_" not in "".join(names))
            else ()
        )
        return Flaw(rule, cause, meant, None if meant else "write mcp__server__tool")
    if specifier is None and re.fullmatch(r"[a-zA-Z\d][\w-]*?__[\w-]+", tool):
        return Flaw(rule, "an MCP rule starts with mcp__", (f"mcp__{tool}",))
    if likely := _likely_tool(tool):
        owner = _PATHS_BELONG_TO.get(likely, likely)
        return Flaw(rule, cause, (format_rule(owner, specifier) if specifier else likely,))
    if specifier is None and tool.islower() and "_" not in tool:
        return Flaw(rule, cause, (f"Bash({tool} *)",))
    help = "check the name against Claude Code's tools reference"
    return Flaw(rule, cause, help=help, at_most=Severity.WARNING)


def _tool_glob_flaw(rule: Written) -> Flaw | None:
    if not rule.is_guard:
        cause = "in an allow, a wildcard in the tool's name must follow mcp__server__"
        return Flaw(rule, cause, help="name each tool or server", check="invalid-rule")
    if rule.specifier is not None:
        return Flaw(
            rule, "a wildcard in the tool's name takes nothing in parentheses", help="name the tool"
        )
    return None if any(whole_tool_entries(rule)) else Flaw(rule, "no tool has such a name")


def _mcp_flaw(rule: Written) -> Flaw | None:
    name = rule.tool
    if rule.specifier is not None:
        is_name = name.count("__") == 1 and re.fullmatch(r"[\w*-]+", rule.specifier)
        meant = f"{name}__{rule.specifier}" if is_name else name
        return Flaw(rule, "an MCP rule takes nothing in parentheses", (meant,))
    if name.endswith((":*", "__")):
        stem = name.removesuffix(":*").rstrip("_")
        meant = f"{stem}__*" if stem.count("__") == 1 else stem
        return Flaw(rule, "an MCP rule ends with a name, or with __*", (meant,))
    if re.search(r"[^\w*-]", name):
        cause = "in an MCP name, anything but letters, digits and - is written _"
        return Flaw(rule, cause, (re.sub(r"[^\w*-]", "_", name.strip()),))
    if name.count("__") == 1 and (names := re.fullmatch(_SERVER_AND_TOOL, name)):
        return _one_underscore(rule, f"mcp__{names[1]}__{names[2]}")
    if "*" in name.split("__")[1] and not rule.is_guard:
        stem = name.rstrip("_*")
        flaw = _tool_glob_flaw(rule)
        return (
            flaw._replace(meant=(f"{stem}__*",), help=None)
            if flaw and "__" in stem and "*" not in stem
            else flaw
        )
    return None


def _web_flaw(rule: Written, specifier: str) -> Flaw | None:
    if dotted := re.fullmatch(r"domain:\.([\w.-]+)", specifier):
        meant = tuple(f"WebFetch(domain:{start}{dotted[1]})" for start in ("", "*."))
        return Flaw(rule, "a leading dot does not stand for the sub-domains", meant)
    if re.fullmatch(r"domain:(?:[\w.*-]+|\[[\da-fA-F:]+\])", specifier):
        return None
    if rule.is_guard and specifier.startswith("prompt:"):
        return None
    host = _HOST.match(specifier)
    meant = (f"WebFetch(domain:{host[1]})",) if host else ()
    if specifier.startswith("domain:"):
        return Flaw(
            rule, "only a host's name may follow domain:, with no scheme, port or path", meant
        )
    return Flaw(rule, "a web rule must have the form WebFetch(domain:host)", meant)
