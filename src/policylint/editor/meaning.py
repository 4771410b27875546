"""What a rule names, in plain words."""

import re
from collections.abc import Callable, Iterable

from policylint.model.action import Kind
from policylint.model.glob import Glob, pieces

Code = Callable[[str], str]

EVERYTHING = {
    Kind.SHELL: "every command",
    Kind.READ: "reading any file",
    Kind.WRITE: "writing any file",
    Kind.FETCH: "fetching any page",
    Kind.MCP: "every MCP tool",
    Kind.TOOL: "every other tool",
}
SOMETHING = {
    Kind.SHELL: "some commands",
    Kind.READ: "reading some files",
    Kind.WRITE: "writing some files",
    Kind.FETCH: "fetching some pages",
    Kind.MCP: "some MCP tools",
    Kind.TOOL: "some tools",
}
_ANY_TEXT = "where `*` is any text"
_ANY_ARGUMENTS = ", with any arguments or none"
_MOST_LISTED = 4


def listed(descriptions: Iterable[str]) -> str:
    """Several descriptions as one, saying once what they share."""
    merged = dict.fromkeys(descriptions, "")
    for text in [*merged]:
        if (
            text.startswith("reading ")
            and (twin := text.replace("reading", "writing", 1)) in merged
        ):
            merged[text] = text.replace("reading", "reading and writing", 1)
            del merged[twin]
    texts = [own or text for text, own in merged.items()]
    shared = _ANY_ARGUMENTS * all(text.endswith(_ANY_ARGUMENTS) for text in texts)
    *others, last = [text.removesuffix(shared) for text in texts[:_MOST_LISTED]] + (
        [f"{len(texts) - _MOST_LISTED} more"] if len(texts) > _MOST_LISTED else []
    )
    if shared:
        return (f"{', '.join(others)} and " if others else "") + last + shared
    return "; and ".join([*others, last])


def describe(glob: Glob, code: Code) -> str:
    """Markdown that completes "This rule allows". `code` marks up a piece of the rule."""
    kind, text = glob
    if text in (("/**",) if kind.is_path else ("*", "*/*")):
        return EVERYTHING[kind]
    if kind.is_path:
        return f"{'reading' if kind is Kind.READ else 'writing'} {_files(text, code)}"
    return _DESCRIBERS[kind](text, code)


def _commands(text: str, code: Code) -> str:
    match pieces(text):
        case [whole]:
            return f"exactly {code(whole)}, with no further arguments"
        case [start, ""] if start.endswith(" "):
            return code(start[:-1]) + _ANY_ARGUMENTS
        case [start, ""]:
            return f"commands that start with {code(start)}, even inside a word"
        case ["", end]:
            return f"commands that end with {code(end)}"
        case ["", middle, ""]:
            return f"commands that contain {code(middle)}"
    return f"commands of the form {code(text)}, {_ANY_TEXT}, spaces included"


def _files(text: str, code: Code) -> str:
    if _is_literal(text):
        return f"the file {code(pieces(text)[0])}"
    if text == "**":
        return "any file in the project"
    if text.endswith("/**") and _is_literal(text[:-3]):
        return f"anything under {code(pieces(text[:-2])[0])}"
    if deep := re.fullmatch(r"([^*]*)\*\*/([^/]+)(/\*\*)?", text):
        top, name, inside = deep.groups()
        what = "anything in a folder named" if inside else "files named"
        where = {"": "in the project", "/": "on the disk"}.get(top) or f"under {code(top)}"
        return f"{what} {code(name)}, anywhere {where}"
    return f"paths of the form {code(text)}"


def _pages(text: str, code: Code) -> str:
    if site := re.fullmatch(r"(https?|http\*|\*)://(\*\.)?([^/*]+)/\*", text):
        scheme, subdomains, host = site.groups()
        over = "" if "*" in scheme else f" over {scheme.upper()}"
        return f"fetching any page of {'a subdomain of ' if subdomains else ''}{code(host)}{over}"
    if _is_literal(text):
        return f"fetching exactly {code(pieces(text)[0])}"
    return f"fetching URLs of the form {code(text)}, {_ANY_TEXT}"


def _mcp_tools(text: str, code: Code) -> str:
    server, _, tool = text.rpartition("/")
    if not _is_literal(server) or not server:
        return f"MCP tools of the form {code(text)}"
    if tool == "*":
        return f"every tool of the MCP server {code(server)}"
    return f"{_tools(tool, code)} of the MCP server {code(server)}"


def _tools(text: str, code: Code) -> str:
    return f"the tool {code(text)}" if _is_literal(text) else f"the tools named {code(text)}"


def _is_literal(text: str) -> bool:
    return len(pieces(text)) == 1


_DESCRIBERS = {Kind.SHELL: _commands, Kind.FETCH: _pages, Kind.MCP: _mcp_tools, Kind.TOOL: _tools}
