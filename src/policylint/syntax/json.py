"""JSON, with comments and trailing commas if the reader allows them."""

from __future__ import annotations

import re
from json import JSONDecodeError
from json.decoder import scanstring  # type: ignore[attr-defined]

from policylint.model.errors import LimitError, ParseError
from policylint.model.limits import MAX_NESTING
from policylint.model.source import Source, Span
from policylint.syntax.document import Node, require_utf8
from policylint.syntax.pasted import leftover_at

COMMENT = r"//[^\r\n]*+|/\*.*?\*/"

_BLANKS = re.compile(r"[ \t\r\n]*+")
_TO_NEXT_STRING = re.compile(r',[ \t\r\n]*+(?=")')
_TRIVIA = re.compile(rf"(?:[ \t\r\n]++|{COMMENT})*+", re.DOTALL)
_SCALAR = r"(?:true|false|null|-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?+(?:[eE][-+]?[0-9]++)?+)(?![\w.])"
_CONSTANTS = {"true": True, "false": False, "null": None}
_LONGEST_INTEGER = 100
_TYPOGRAPHIC_QUOTES = "\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"


def parse_json(source: Source, *, comments: bool = False, trailing_commas: bool = False) -> Node:
    """A UTF-8 byte-order mark is accepted: see `source.bom` if the agent's reader refuses it."""
    require_utf8(source)
    return _Parser(source, comments, trailing_commas).document()


def is_blank(source: Source) -> bool:
    """Whether the text holds nothing but white space and comments."""
    return skip_trivia(source.text, 0) == len(source.text)


def skip_trivia(text: str, offset: int) -> int:
    """The first offset from this one that is in neither white space nor a comment."""
    found = _TRIVIA.match(text, offset)
    return found.end() if found else offset


class _Parser:
    def __init__(self, source: Source, comments: bool, trailing_commas: bool) -> None:
        self.source = source
        self.text = source.text
        self.trivia = _TRIVIA if comments else _BLANKS
        self.trailing_commas = trailing_commas

    def document(self) -> Node:
        start = self.skip(0)
        if start == len(self.text):
            raise self.error("the file is empty", 0, 0, "write {} for no settings")
        root = self.value(start, 0)
        if (end := self.skip(root.span.end)) < len(self.text):
            raise self.unexpected(end, "the end of the file")
        return root

    def skip(self, offset: int) -> int:
        found = self.trivia.match(self.text, offset)
        return found.end() if found else offset

    def value(self, start: int, depth: int) -> Node:
        first = self.text[start : start + 1]
        if first == '"':
            return Node(*self.string(start))
        if first in ("{", "["):
            return self.container(start, depth + 1)
        if not (scalar := re.compile(_SCALAR).match(self.text, start)):
            raise self.unexpected(start, "a value")
        return Node(_scalar_value(scalar[0]), Span(self.source, start, scalar.end()))

    def string(self, start: int) -> tuple[str, Span]:
        try:
            value, end = scanstring(self.text, start + 1)
        except JSONDecodeError as failure:
            raise self.bad_string(start, failure) from None
        return value, Span(self.source, start, end)

    def container(self, start: int, depth: int) -> Node:
        text = self.text
        opening = Span(self.source, start, start + 1)
        if depth > MAX_NESTING:
            raise LimitError(f"nested deeper than the limit of {MAX_NESTING} levels", opening)
        is_mapping = text[start] == "{"
        closer = "}" if is_mapping else "]"
        node = Node({} if is_mapping else [], opening)
        offset = self.skip(start + 1)
        while not text.startswith(closer, offset):
            if offset == len(text):
                raise ParseError(f"this {text[start]} is never closed", opening, f"add {closer}")
            if is_mapping:
                child = self.member(node, offset, depth)
            else:
                child = self.value(offset, depth)
                node.value.append(child)
            offset = self.after(child, closer)
        node.span = Span(self.source, start, offset + 1)
        return node

    def member(self, mapping: Node, start: int, depth: int) -> Node:
        if self.text[start] != '"':
            raise self.unexpected(start, "a key in double quotes")
        key, key_span = self.string(start)
        colon = self.skip(key_span.end)
        if not self.text.startswith(":", colon):
            raise self.unexpected(colon, "':'")
        member = self.value(self.skip(colon + 1), depth)
        member.key_span = key_span
        mapping.put(key, member)
        return member

    def after(self, child: Node, closer: str) -> int:
        """Where the next child, or the closing bracket, starts."""
        if plain := _TO_NEXT_STRING.match(self.text, child.span.end):
            return plain.end()
        offset = self.skip(child.span.end)
        found = self.text[offset : offset + 1]
        if found == ",":
            following = self.skip(offset + 1)
            if not self.trailing_commas and self.text.startswith(closer, following):
                raise self.error("JSON allows no trailing comma", offset, offset + 1, "remove it")
            return following
        if found in (closer, ""):
            return offset
        if found in '"{[':
            end = child.span.end
            raise self.error("a comma is missing after this", end - 1, end, "add a comma")
        raise self.unexpected(offset, f"',' or '{closer}'")

    def error(self, message: str, start: int, end: int, help: str | None = None) -> ParseError:
        return ParseError(message, Span(self.source, start, min(end, len(self.text))), help)

    def unexpected(self, offset: int, wanted: str) -> ParseError:
        rest = re.split(r"[\r\n]", self.text[offset : offset + 200], maxsplit=1)[0]
        if not rest:
            return self.error(f"the file ends where {wanted} should be", offset, offset)
        if rest.startswith("/*") and self.trivia is _TRIVIA:
            return self.error("this comment is never closed", offset, offset + 2, "add */")
        if rest.startswith(("//", "/*", "#")):
            if self.trivia is _TRIVIA:
                return self.error("# starts no comment in JSON", offset, offset + 1, "use //")
            return self.error("JSON allows no comments", offset, offset + len(rest), "remove it")
        if rest[0] in _TYPOGRAPHIC_QUOTES + "'":
            kind = "single" if rest[0] == "'" else "typographic"
            return self.error(f"JSON allows no {kind} quotes", offset, offset + 1, 'use "')
        if leftover := leftover_at(self.source, offset):
            return leftover
        word = re.match(r"[\w.+-]+", rest)
        found = word[0] if word else rest[0]
        return self.error(f"expected {wanted}, found {found!r}", offset, offset + len(found))

    def bad_string(self, start: int, failure: JSONDecodeError) -> ParseError:
        offset = failure.pos
        if "escape" in failure.msg:
            offset = self.text.rindex("\\", start, offset + 1)
            message = f"{self.text[offset : offset + 2].strip()} is not a valid escape in JSON"
            return self.error(message, offset, offset + 2, "write a backslash as \\\\")
        if "control" in failure.msg and self.text[offset] not in "\r\n":
            help = f"write it as \\u{ord(self.text[offset]):04x}"
            return self.error("a string holds a tab or control character", offset, offset + 1, help)
        for index in range(start, offset):
            if self.text[index] in _TYPOGRAPHIC_QUOTES:
                return self.unexpected(index, "'\"'")
        return self.error("this string is never closed", start, max(offset, start + 1), 'add "')


def _scalar_value(text: str) -> bool | int | float | None:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    return (
        int(text) if len(text) <= _LONGEST_INTEGER and text.lstrip("-").isdigit() else float(text)
    )
