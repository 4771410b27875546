"""Says an agent-neutral rule in Cursor's syntax: an allow no wider, a deny no narrower."""

import re

from policylint.model.action import Decision, Kind, Places
from policylint.model.glob import RuleSpec, pieces


def cli_rule(spec: RuleSpec, places: Places) -> str | None:
    """The CLI has no list for prompts."""
    kind, is_allow = spec.glob.kind, spec.decision is Decision.ALLOW
    text = _unescaped(spec)
    if text is None or spec.decision is Decision.ASK or kind is Kind.TOOL:
        return None
    if kind is Kind.SHELL:
        command = _command(text, is_allow)
        return command and f"Shell({command})"
    if kind is Kind.MCP:
        return f"Mcp({_mcp(text)})" if "/" in text or text == "*" else None
    if kind is Kind.FETCH:
        url = re.fullmatch(r"(http\*|https?|\*)://([^/:]+)(.*)", text)
        # A domain covers both schemes and every path.
        if text != "*" and (not url or (is_allow and (url[1][-1] != "*" or url[3] != "/*"))):
            return None
        return f"WebFetch({url[2] if url else '*'})"
    path = places.spell(places.absolute(text))
    return f"{kind.capitalize()}({path})"


def editor_rule(spec: RuleSpec) -> str | None:
    text = _unescaped(spec)
    if text is None or spec.decision is not Decision.ALLOW:
        return None
    if spec.glob.kind is Kind.MCP:
        return _mcp(text) if "/" in text or text == "*" else None
    if spec.glob.kind is not Kind.SHELL:
        return None
    is_prefix = re.fullmatch(r"[^*:]+ \*", text)
    return text[:-2] if is_prefix else _command(text, is_allow=True)


def _unescaped(spec: RuleSpec) -> str | None:
    """Nothing can be escaped, so `?` is the nearest to a literal wildcard."""
    text = spec.glob.text
    if not any("*" in piece or "?" in piece for piece in pieces(text)):
        return text
    return None if spec.decision is Decision.ALLOW else text.replace(r"\*", "?")


def _command(text: str, is_allow: bool) -> str | None:
    """Only the documented forms: a first word, or that and a glob for the arguments."""
    program, _, arguments = text.partition(" ")
    if text == "*":
        return text
    # A rule with no final wildcard may well be taken as a prefix.
    if ":" in program or (is_allow and not text.endswith("*")):
        return None
    if "*" in program and not is_allow and (arguments or program.index("*") < len(program) - 1):
        return None
    if not is_allow and arguments.endswith(" *"):
        arguments = arguments[:-2] + "*"  # so that it surely matches with no more arguments
    return program if arguments in ("", "*") else f"{program}:{arguments}"


def _mcp(text: str) -> str:
    return "*:*" if text == "*" else ":".join(text.rsplit("/", 1))
