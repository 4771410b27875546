"""A neutral rule in the terms of a policy file."""

import json
import re

from policylint.agents.gemini import tools
from policylint.agents.gemini.arguments import COMMAND_KEY, why_unsafe
from policylint.agents.gemini.rules import DECISIONS
from policylint.model.action import Decision, Kind, Places
from policylint.model.glob import RuleSpec, escape, pieces
from policylint.syntax.regex import escape_regex
from policylint.syntax.toml import toml_string

Fields = dict[str, str | list[str]]

_TOOLS: dict[Kind, str | list[str]] = {
    Kind.SHELL: tools.SHELL,
    Kind.READ: tools.READ,
    Kind.WRITE: [tools.WRITE, tools.EDIT],
    Kind.FETCH: tools.FETCH,
}
_IN_VALUE = r'[^"\\]*'  # stays inside one JSON string, and takes no half of an escape
_ANY_TEXT = "[^]*"  # `.*` would stop at U+2028


def fields_of(spec: RuleSpec, places: Places) -> Fields | None:
    """An allow comes out no wider than its glob, and a guard no narrower."""
    kind, text = spec.glob
    is_guard = spec.decision is not Decision.ALLOW
    if re.search(r"[\x00-\x1f]", text):
        return None
    if kind is Kind.MCP:
        fields = _mcp(text)
    elif kind is Kind.TOOL:
        fields = {"toolName": text} if text in tools.TOOLS else None
    else:
        test = _TESTS[kind](text, is_guard, places)
        if any(
            why_unsafe(COMMAND_KEY + value) for k, value in test.items() if k != "commandPrefix"
        ):
            return None
        fields = {"toolName": _TOOLS[kind], **test}
    name = next(name for name, decision in DECISIONS.items() if decision is spec.decision)
    return fields and {**fields, "decision": name}


def lines_of(fields: Fields) -> list[str]:
    def value(own: str | list[str]) -> str:
        return toml_string(own) if isinstance(own, str) else f"[{', '.join(map(value, own))}]"

    return [f"{key} = {value(own)}" for key, own in fields.items()]


def describe(spec: RuleSpec, places: Places) -> str | None:
    fields = fields_of(spec, places)
    if fields is None:
        return None
    del fields["decision"]
    if fields.keys() & {"commandPrefix", "commandRegex"}:
        del fields["toolName"]
    return ", ".join(lines_of(fields))


def listed_command(spec: RuleSpec) -> str | None:
    """An allow as an item of `tools.core` or `tools.allowed`, which is always a prefix."""
    kind, text = spec.glob
    head = pieces(text.removesuffix(" *"))
    is_prefix = kind is Kind.SHELL and text.endswith(" *") and len(head) == 1
    return f"{tools.SHELL}({head[0]})" if is_prefix and spec.decision is Decision.ALLOW else None


def _regex(text: str, star: str) -> str:
    in_json = (json.dumps(piece, ensure_ascii=False)[1:-1] for piece in pieces(text))
    return star.join(map(escape_regex, in_json))


def _command(text: str, is_guard: bool, _: Places) -> dict[str, str]:
    """An allow is no `commandPrefix`: `git diff` would also let `git diff"tool"` through."""
    if text == "*":
        return {}
    head, star = text.removesuffix(" *"), _ANY_TEXT if is_guard else _IN_VALUE
    if head != text and is_guard and len(pieces(head)) == 1:
        return {"commandPrefix": pieces(head)[0]}
    if head == text and pieces(text)[-1] == "":
        return {"commandRegex": _regex(text, star).removesuffix(star)}
    return {"commandRegex": _regex(head, star) + ('"' if head == text else '[ "]')}


def _path(text: str, is_guard: bool, places: Places) -> dict[str, str]:
    """A guard holds under any folder, as the model may spell the path in several ways."""
    if text == "/**" or (is_guard and text == "**"):
        return {}
    if is_guard:
        text = re.sub(r"^(?:(?:~|\.\.?|\*\*)?/)+", "", text)
        lead, anything, name = f"({_ANY_TEXT}/|)", _ANY_TEXT, "[^/]*"
    else:
        text = Places(escape(places.root), escape(places.home)).absolute(text)
        lead, anything, name = r"(?![^\x00]*/\.\./)", _IN_VALUE, r'[^"\\/]*'
    parts = re.split(r"((?<![^/])\*\*/|\*\*+)", text)
    regex = "".join(
        _regex(part, name) if n % 2 == 0 else f"({anything}/|)" if part[-1] == "/" else anything
        for n, part in enumerate(parts)
    )
    return {"argsPattern": f'"file_path":"{lead}{regex}"'}


def _url(text: str, is_guard: bool, _: Places) -> dict[str, str]:
    """The tool takes a prompt, which may hold any number of URLs."""
    if text == "*":
        return {}
    if is_guard:
        return {"argsPattern": _regex(text.removesuffix("/*"), _ANY_TEXT).removeprefix(_ANY_TEXT)}
    regex = _regex(text, r'[^"\\\s]*')
    return {"argsPattern": f'"prompt":"{regex}"'}


_TESTS = {Kind.SHELL: _command, Kind.READ: _path, Kind.WRITE: _path, Kind.FETCH: _url}


def _mcp(text: str) -> Fields | None:
    if text in ("*", "*/*"):
        return {"mcpName": "*", "toolName": "*"}
    parts = re.fullmatch(r"(?!mcp_)([\w.:-]+)/(\*|(?!mcp_)[\w.:-]+)", text, re.ASCII)
    return {"mcpName": parts[1], "toolName": parts[2]} if parts else None
