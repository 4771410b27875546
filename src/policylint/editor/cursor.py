"""Where the cursor is in a document's structure.

The parsers refuse a half-typed file, so this reads only the text before the cursor, loosely.
"""

import re
from typing import NamedTuple

from policylint.model.source import Source
from policylint.syntax.frontmatter import find_frontmatter

_STRING = r""""(?:[^"\\\r\n]|\\.)*"?"""
_JSON_TOKEN = re.compile(rf"{_STRING}|//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)|[\[\]{{}}:,]")
_CODE_TOKEN = re.compile(rf"{_STRING}|'[^'\r\n]*'?|#[^\r\n]*|[\w.-]+|[\[\](){{}}=,\n]")
_YAML_LINE = re.compile(r"""((?: *- +)* *)(?:["']?([\w./*-]+)["']?:(?: +|$))?(.*)""")


class Caret(NamedTuple):
    """`keys` lead from the top to the mapping that holds a key, or to a value; lists add none.

    `typed` is the key or value so far, without its opening quote.
    """

    keys: tuple[str, ...]
    is_key: bool
    typed: str
    is_quoted: bool


def cursor_at(source: Source, offset: int) -> Caret | None:
    """None in a comment, after a finished string, or in prose."""
    before = source.text[:offset]
    suffix = source.path.rpartition(".")[2]
    if suffix in ("json", "jsonc"):
        return _in_json(before)
    if suffix in ("toml", "rules"):
        return _in_assignments(before)
    if suffix == "md":
        matter = find_frontmatter(source)
        is_inside = matter and matter.start <= offset < matter.end
        found = _in_yaml(before[matter.start :]) if matter and is_inside else None
        return found if found and found.keys else None  # its top is not that of the main file
    return _in_yaml(before) if suffix == "yaml" else None


def _in_json(before: str) -> Caret | None:
    open_keys: list[str | None] = []  # per open bracket; "" where a key is due, None for a list
    string, last = "", None
    for last in _JSON_TOKEN.finditer(before):
        token = last[0]
        if token in "{[":
            open_keys.append("" if token == "{" else None)
        elif token in "}]":
            del open_keys[-1:]
        elif token in ":," and open_keys and open_keys[-1] is not None:
            open_keys[-1] = string if token == ":" else ""
        elif token[0] == '"':
            string = token.strip('"')
    keys = tuple(key for key in open_keys if key)
    return _cursor(before, last, keys, open_keys[-1:] == [""]) if open_keys else None


def _in_assignments(before: str) -> Caret | None:
    """TOML's tables and Starlark's calls: both are a name, then `key = value` pairs."""
    outer: tuple[str, ...] = ()
    key = word = brackets = ""
    last = None
    for last in _CODE_TOKEN.finditer(before):
        token = last[0]
        if token in "[({":
            if token == "(" and not brackets:
                outer, key = (word,), ""
            brackets += token
        elif token in "])}":
            if brackets == "[" and not key:
                outer = tuple(word.split("."))
            elif brackets == "(":
                outer = ()
            brackets = brackets[:-1]
        elif token == "=" and brackets in ("", "("):
            key = word
        elif (token, brackets) in (("\n", ""), (",", "(")):
            key = ""
        elif token[0].isalpha():
            word = token
    if not key and brackets not in ("", "("):  # a table's header, or an argument with no name
        return None
    return _cursor(before, last, (*outer, key) if key else outer, not key)


def _cursor(
    before: str, last: re.Match[str] | None, keys: tuple[str, ...], is_key: bool
) -> Caret | None:
    token = last[0] if last and last.end() == len(before) else ""
    if token.startswith(("#", "/")):
        return None
    if token.startswith(('"', "'")):
        is_closed = len(token) > 1 and token[-1] == token[0]
        return None if is_closed else Caret(keys, is_key, token[1:], is_quoted=True)
    return Caret(keys, is_key, _last_word(before), is_quoted=False)


def _last_word(text: str) -> str:
    return re.split(r"[^\w.-]", text[-200:])[-1]


def _in_yaml(before: str) -> Caret | None:
    """A list item with no colon yet may become a key or stay a value; it is called a key."""
    *earlier, (lead, key, rest) = map(_yaml_line, re.split(r"\r\n|\r|\n", before))
    if re.search(r"(^| )#", rest):
        return None
    keys, depth = [key] if key else [], len(lead)
    for other_lead, other_key, _ in reversed(earlier):
        if other_key and len(other_lead) < depth:
            keys.insert(0, other_key)
            depth = len(other_lead)
    if rest.startswith("["):
        rest = re.split(r"[\[,]", rest)[-1].lstrip()
    is_quoted = rest.startswith(('"', "'"))
    return Caret(tuple(keys), not key, rest[is_quoted:], is_quoted)


def _yaml_line(line: str) -> tuple[str, str, str]:
    parts = _YAML_LINE.match(line)
    return (parts[1], parts[2] or "", parts[3]) if parts else ("", "", line)
