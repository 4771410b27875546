"""A JSON, YAML or TOML document as a tree of values that know where they are written."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from policylint.model.errors import ParseError
from policylint.model.source import Source, Span
from policylint.model.suggest import closest

_T = TypeVar("_T")

_TYPE_NAMES: dict[type, str] = {
    dict: "a mapping",
    list: "a list",
    str: "a string",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    type(None): "null",
}


class Node:
    """`value` is a scalar, a `list[Node]` or a `dict[str, Node]`. Nodes compare by identity.

    A mapping's member has a `key_span`. Of members with one key the last is kept, in the position
    of the first, and holds the earlier ones in `overridden`. Spans include quotes and brackets.

    The accessors named after a type raise a `ParseError` at the node if it has another.
    """

    __slots__ = ("key_span", "overridden", "span", "value")

    def __init__(self, value: Any, span: Span, key_span: Span | None = None) -> None:
        self.value = value
        self.span = span
        self.key_span = key_span
        self.overridden: list[Node] = []

    def __repr__(self) -> str:
        return f"Node({self.plain()!r})"

    def put(self, key: str, member: Node) -> None:
        """For parsers: add a member to this mapping."""
        if (earlier := self.value.get(key)) is not None:
            member.overridden, earlier.overridden = earlier.overridden, []
            member.overridden.append(earlier)
        self.value[key] = member

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: member.plain() for key, member in self.value.items()}
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        return self.value

    @property
    def member_span(self) -> Span:
        """From the key, if there is one before the value, to the value's end."""
        if self.key_span is None or self.key_span.start > self.span.start:
            return self.span
        return self.span._replace(start=self.key_span.start)

    @property
    def type_name(self) -> str:
        """For messages: `a list`."""
        return _TYPE_NAMES.get(type(self.value)) or f"a {type(self.value).__name__}"

    def get(self, *keys: str) -> Node | None:
        """The node under a path of keys; None if one is missing, or is not in a mapping."""
        node = self
        for key in keys:
            if not isinstance(node.value, dict) or key not in node.value:
                return None
            node = node.value[key]
        return node

    def children(self) -> Collection[Node]:
        if isinstance(self.value, dict):
            return self.value.values()
        return self.value if isinstance(self.value, list) else ()

    def as_written(self) -> list[Node]:
        """The children, overridden ones too, in the order of the text."""
        found = [each for child in self.children() for each in (*child.overridden, child)]
        return sorted(found, key=lambda child: child.span.start)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, overridden ones excepted."""
        yield self
        for child in self.children():
            yield from child.walk()

    def find(self, span: Span) -> Node | None:
        """The innermost node of a JSON or YAML tree that holds a span, in its value or its key."""
        if not self.member_span.start <= span.start <= span.end <= self.span.end:
            return None
        return next((found for child in self.as_written() if (found := child.find(span))), self)

    def error(self, message: str, help: str | None = None) -> ParseError:
        return ParseError(message, self.span, help)

    def mapping(self, known: Collection[str] | None = None) -> dict[str, Node]:
        """A key given twice is an error, and so, with `known`, is any other key."""
        members: dict[str, Node] = self._expect(dict)
        for key, member in members.items():
            where = member.key_span or member.span
            if known is not None and key not in known:
                raise ParseError(f"unknown key {key!r}", where, did_you_mean(key, known))
            if member.overridden:
                raise ParseError(f"{key!r} is given twice", where, "merge the two")
        return members

    def required(self, key: str) -> Node:
        members: dict[str, Node] = self._expect(dict)
        if key not in members:
            raise self.error(f"missing key {key!r}")
        return members[key]

    def sequence(self) -> list[Node]:
        return self._expect(list)

    def one_or_many(self) -> list[Node]:
        """A list's items, or else this node alone."""
        return self.value if isinstance(self.value, list) else [self]

    def string(self) -> str:
        return self._expect(str)

    def strings(self) -> tuple[str, ...]:
        """A list of strings, or a single one."""
        return tuple(item.string() for item in self.one_or_many())

    def boolean(self) -> bool:
        return self._expect(bool)

    def integer(self) -> int:
        return self._expect(int)

    def choice(self, options: Collection[str], what: str = "value") -> str:
        text = self.string()
        if text not in options:
            raise self.error(f"unknown {what} {text!r}", did_you_mean(text, options))
        return text

    def _expect(self, wanted: type[_T]) -> _T:
        if type(self.value) is wanted:
            return self.value
        name = f"{self.key_span.text}: " if self.key_span else ""
        scalar = not isinstance(self.value, dict | list) and self.value is not None
        help = "put it in quotes" if wanted is str and scalar else None
        raise self.error(f"{name}expected {_TYPE_NAMES[wanted]}, found {self.type_name}", help)


def did_you_mean(name: str, known: Collection[str]) -> str | None:
    """Help for an unknown name: the likely one, or else all of them if they are few."""
    if likely := closest(name, known):
        return f"did you mean {likely!r}?"
    return f"choose from: {', '.join(known)}" if 0 < len(known) <= 20 else None


def require_utf8(source: Source) -> None:
    """UTF-16 with no byte-order mark shows as a NUL beside the first character."""
    if source.encoding != "utf-8" or "\0" in source.text[:2]:
        raise ParseError("the file is saved as UTF-16", source.span(0, 0), "save it as UTF-8")


def require_valid_utf8(source: Source) -> None:
    """For the readers that refuse a stray byte, where others put U+FFFD in its place."""
    require_utf8(source)
    if stray := re.search("[\ud800-\udfff]", source.text):
        span = source.span(*stray.span())
        raise ParseError("the file is not valid UTF-8", span, "save it as UTF-8")
