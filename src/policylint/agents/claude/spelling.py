"""Writes an agent-neutral rule in Claude Code's syntax."""

import re
from functools import lru_cache

from policylint.agents.claude.rule_text import format_rule
from policylint.agents.claude.tools import TOOLS
from policylint.model.action import Decision, Kind
from policylint.model.glob import RuleSpec, pieces
from policylint.syntax import gitignore

_URL = re.compile(r"(?:https?|http\*|\*)://((?:\*\.)?[\w.-]+|\*)(?::(?:\d+|\*))?(/.*|\*|)")


@lru_cache(maxsize=1024)
def spell(spec: RuleSpec) -> str | None:
    """None where the nearest rule would allow more, or guard less, than the glob."""
    kind, text = spec.glob
    is_guard = spec.decision is not Decision.ALLOW
    if kind is Kind.SHELL:
        return _shell(text)
    if kind.is_path:
        return _path("Read" if kind is Kind.READ else "Edit", text, is_guard)
    if kind is Kind.FETCH:
        return _fetch(text, is_guard)
    if kind is Kind.MCP:
        return _mcp(text, is_guard)
    is_known = text.partition("(")[0] in TOOLS
    return text if is_known or (is_guard and "*" in text) else None


def _shell(text: str) -> str | None:
    if text == "*":
        return "Bash"
    parts = pieces(text)
    if len(parts) == 1:
        return format_rule("Bash", parts[0]) if parts[0] and "*" not in parts[0] else None
    # A final `:*` would be taken for the old way to write ` *`.
    specifier = text + "*" if text.endswith(":*") else text
    return format_rule("Bash", specifier)


def _path(tool: str, text: str, is_guard: bool) -> str | None:
    segments = text.removeprefix("./").split("/")
    if ".." in segments or text in ("", "."):
        return None
    if not is_guard and segments[-1] == "*":
        return None  # it would take sub-folders too
    if any("**" in segment and segment != "**" for segment in segments[:-1]) and is_guard:
        return None
    if "**" in segments[-1] and segments[-1] != "**":
        head, _, tail = segments[-1].partition("**")
        if head and tail and is_guard:
            return None
        segments[-1:] = [f"{head}*{tail}"] if head else ["**", f"*{tail}"]
    path = "/".join(
        s if s == "**" else "*".join(map(gitignore.escape, pieces(s))) for s in segments
    )
    return format_rule(tool, path if path.startswith(("~/", "**/")) else f"/{path}")


def _fetch(text: str, is_guard: bool) -> str | None:
    if text in ("*", "http*", "*://*"):
        return "WebFetch"
    url = _URL.fullmatch(text)
    if url is None or (url[2] == "*" and is_guard and url[1] != "*"):
        return None
    if url[1] == "*":
        return "WebFetch" if is_guard or url[2] in ("", "/*") else None
    return f"WebFetch(domain:{url[1]})" if is_guard or url[2] in ("/*", "*") else None


def _mcp(text: str, is_guard: bool) -> str | None:
    server, slash, tool = re.sub(r"[^\w*/-]", "_", text).partition("/")
    if "*" in server and not is_guard:
        return None
    if not slash:
        return f"mcp__{server}" if server.endswith("*") else None
    return "mcp__*" if server == tool == "*" else f"mcp__{server}__{tool}"
