"""TOML with spans. tomllib gives the values and the errors; a scan of the same text, the places.

A table spans from its header to its last value, and an array of tables all its items. A table
that has no header of its own spans the keys or the header that imply it.
"""

from __future__ import annotations

import re
import tomllib
from typing import Any

from policylint.model.errors import LimitError, ParseError
from policylint.model.limits import MAX_NESTING
from policylint.model.source import Source, Span
from policylint.syntax.document import Node, require_utf8
from policylint.syntax.pasted import leftover_at

# All that lies between two lines of content, comments included, is one token.
_TOKEN = re.compile(
    r"(?P<gap>(?:\#[^\n]*+|\n)(?:[ \t\r\n]++|\#[^\n]*+)*+)"
    r'''|"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|\'\'\'(?:[^']|'(?!''))*+'{3,5}'''
    r"""|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*'?|[^\s\[\]{}=,.#"']+|[^ \t\r]""",
    re.DOTALL,
)
_WHERE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")


def parse_toml(source: Source, *, version_1_1: bool = False) -> Node:
    """A byte-order mark is passed over, and dates stay text.

    `version_1_1` admits inline tables of several lines or with a trailing comma, `\\e` and `\\xHH`.
    """
    require_utf8(source)
    text = _on_one_line(source.text) if version_1_1 else source.text
    tokens = list(_TOKEN.finditer(text))
    _check_nesting(source, tokens)
    try:
        values = tomllib.loads(_TOKEN.sub(_with_old_escapes, text) if version_1_1 else text)
    except tomllib.TOMLDecodeError as error:
        raise _explained(source, text, str(error)) from error
    except ValueError as error:  # an integer of thousands of digits
        raise ParseError("a number is too long", source.first_line) from error
    return _node(source, values, _Scanner(tokens).document(len(text)))


def _on_one_line(text: str) -> str:
    """Blanks what TOML 1.0 forbids directly inside an inline table. Every offset stays."""
    opened: list[str] = []
    characters, before, comma = list(text), ("", ""), 0
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        if token["gap"]:
            if opened[-1:] == ["{"]:
                start -= text[start - 1] == "\r"
                characters[start:end] = " " * (end - start)
            continue
        if token[0] == "}" and before[1] == "," and before[0] != "{":
            characters[comma] = " "
        if token[0] in "[{":
            opened.append(token[0])
        elif token[0] in "]}":
            del opened[-1:]
        before, comma = (before[1], token[0]), start
    return "".join(characters)


def _with_old_escapes(token: re.Match[str]) -> str:
    def spelt_out(escape: re.Match[str]) -> str:
        return f"\\u00{escape[1] or '1b'}" if escape[0] != "\\\\" else escape[0]

    if token[0][0] != '"':
        return token[0]
    return re.sub(r"\\(?:\\|e|x([0-9a-fA-F]{2}))", spelt_out, token[0])


def toml_string(text: str) -> str:
    """`text` as a TOML string; one with backslashes or quotes is literal where it can be."""
    if re.search(r'[\\"]', text) and not re.search(r"['\x00-\x1f\x7f]", text):
        return f"'{text}'"
    escaped = re.sub(r'[\\"]', r"\\\g<0>", text)
    return '"' + re.sub(r"[\x00-\x1f\x7f]", lambda found: f"\\u{ord(found[0]):04x}", escaped) + '"'


def _check_nesting(source: Source, tokens: list[re.Match[str]]) -> None:
    depth = dots = 0
    for token in tokens:
        depth += (token[0] in "[{") - (token[0] in "]}")
        dots = 0 if token["gap"] or token[0] == "," else dots + (token[0] == ".")
        if max(depth, dots) > MAX_NESTING:
            raise _too_deep(source.span(*token.span()))


def _too_deep(span: Span) -> LimitError:
    return LimitError(f"nested deeper than the limit of {MAX_NESTING} levels", span)


def _explained(source: Source, parsed: str, error: str) -> ParseError:
    text, where = source.text, _WHERE.search(error)
    start = len(text.rstrip())
    if where and where[1]:
        start = Source(source.path, parsed).offset(int(where[1]), int(where[2]))
    message = _WHERE.sub("", error)
    message, advice = message[0].lower() + message[1:], None
    line = source.line(source.position(start)[0])
    if leftover := leftover_at(source, start):
        return leftover
    if message.startswith("unescaped '\\'"):
        start = max(text.rfind("\\", 0, start), 0)
        message = f"`{text[start : start + 2]}` is no escape in a double-quoted string"
        advice = "put the string in single quotes, or double the backslash"
    elif text.startswith(("//", "/*"), start):
        message, advice = "a comment that does not begin with `#`", "begin it with `#`"
    elif message.startswith("cannot overwrite a value"):
        start = max(start - len(line.lstrip()), 0)
        message, advice = "this key is already set", "keep one of the two"
    elif message == "illegal character '\\n'":
        message = "the string is not closed"
    elif message == "invalid value" and text[start : start + 1].isalpha():
        advice = "put text in quotes; `true` and `false` are lower-case"
    return ParseError(message, source.span(start, min(start + 1, len(text))), advice)


class _Place:
    """Where a value is written, and the values in it by key or by index."""

    __slots__ = ("end", "inner", "key", "start")

    def __init__(self, start: int, key: tuple[int, int] | None = None) -> None:
        self.start = self.end = start
        self.key = key
        self.inner: dict[str | int, _Place] = {}


class _Scanner:
    """Walks the tokens of text that is known to be valid."""

    def __init__(self, tokens: list[re.Match[str]]) -> None:
        self._tokens = tokens
        self._next = 0

    def _peek(self) -> str:
        if self._next == len(self._tokens):
            return ""
        token = self._tokens[self._next]
        return "\n" if token["gap"] else token[0]

    def _take(self) -> re.Match[str]:
        self._next += 1
        return self._tokens[self._next - 1]

    def _skip(self, *texts: str) -> bool:
        before = self._next
        while self._peek() in texts:
            self._next += 1
        return self._next > before

    @property
    def _end(self) -> int:
        return self._tokens[self._next - 1].end()

    def document(self, length: int) -> _Place:
        root = _Place(0)
        tables = [root]
        self._skip("\n")
        while self._peek():
            if self._peek() == "[":
                tables = self._header(root)
            else:
                self._pair(tables[-1])
            for table in tables:
                table.end = self._end
            self._skip("\n")
        root.end = length
        return root

    def _header(self, root: _Place) -> list[_Place]:
        """The places that the lines below it extend: the table comes last."""
        start = self._take().start()
        repeated = self._skip("[")
        *outer, table = self._path(root, start)
        self._skip("]")
        for place in outer:
            if place.start == start:  # first named here
                place.end = self._end
        if repeated:
            return [table, table.inner.setdefault(len(table.inner), _Place(start))]
        table.start = start
        return [table]

    def _path(self, table: _Place, start: int) -> list[_Place]:
        """The places that a dotted key passes through."""
        path = []
        while True:
            token = self._take()
            name = token[0]
            if name[0] in "\"'":
                name = tomllib.loads(f"k={_with_old_escapes(token)}")["k"]
            if 0 in table.inner:  # an array of tables stands for its last item
                table = table.inner[len(table.inner) - 1]
            table = table.inner.setdefault(name, _Place(start, token.span()))
            path.append(table)
            if not self._skip("."):
                return path

    def _pair(self, table: _Place) -> None:
        path = self._path(table, self._tokens[self._next].start())
        self._skip("=")
        self._value(path[-1])
        for place in path:
            place.end = self._end

    def _value(self, place: _Place) -> None:
        first = self._take()
        place.start = first.start()
        if first[0] in ("[", "{"):
            self._skip("\n")
            while self._peek() not in ("]", "}"):
                if first[0] == "{":
                    self._pair(place)
                else:
                    self._value(place.inner.setdefault(len(place.inner), _Place(0)))
                self._skip("\n", ",")
            self._take()
        else:
            while self._peek() not in ("", "\n", ",", "]", "}"):  # the rest of a float or date
                self._take()
        place.end = self._end


def _node(source: Source, value: Any, place: _Place, depth: int = 0) -> Node:
    span = source.span(place.start, place.end)
    if depth > MAX_NESTING:
        raise _too_deep(span)
    if isinstance(value, dict):
        value = {key: _node(source, v, place.inner[key], depth + 1) for key, v in value.items()}
    elif isinstance(value, list):
        value = [_node(source, v, place.inner[n], depth + 1) for n, v in enumerate(value)]
    elif not isinstance(value, str | int | float):
        value = span.text
    return Node(value, span, key_span=source.span(*place.key) if place.key else None)
