"""YAML, with the scalars of version 1.2: `no`, `on` and `2024-01-01` are strings."""

from __future__ import annotations

import re
from typing import Any

from policylint.model.errors import LimitError, ParseError
from policylint.model.limits import MAX_NESTING
from policylint.model.source import Source, Span
from policylint.syntax.document import Node, require_utf8
from policylint.syntax.pasted import leftover_at, stray_after_key

MAX_ALIASED_NODES = 100_000

_CONSTANTS = {
    "": None,
    "~": None,
    **dict.fromkeys(("null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = r"[-+]?(?:([0-9]{1,100})|(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?)"
_UNPRINTABLE = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]"
_NEEDS_QUOTES = "put the text in quotes if it starts with one of * & ! % @ ` [ { or holds ': '"


def parse_yaml(source: Source, start: int = 0, end: int | None = None) -> Node:
    """The one document in the text, or in a part of it. An empty one is null.

    Keys are strings, whatever they look like. Aliases and `<<` merges are expanded.
    """
    import yaml

    text = source.text[start:end]
    try:
        parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(text)
        return _Composer(source, start, parser.get_event).document()
    except yaml.MarkedYAMLError as error:
        offset = start + min(error.problem_mark.index if error.problem_mark else 0, len(text))
        span = source.span(offset, min(offset + 1, start + len(text)))
        if "nesting depth" in (error.problem or ""):
            _check_depth(MAX_NESTING, span)
        if span.text == "\t":
            raise ParseError("YAML allows no tab here", span, "indent with spaces") from None
        if leftover := leftover_at(source, offset) or stray_after_key(source, offset):
            raise leftover from None
        cause = " ".join(filter(None, (error.problem, error.context)))
        quotable = "alias" in cause or "any token" in cause or "mapping values" in cause
        raise ParseError(cause, span, _NEEDS_QUOTES if quotable else None) from None
    except (yaml.YAMLError, UnicodeError):
        require_utf8(source)
        found = re.search(_UNPRINTABLE, text)
        offset = start + (found.start() if found else 0)
        message = "a control character, or a byte that is not UTF-8"
        raise ParseError(message, source.span(offset, offset + 1), "save as UTF-8") from None


class _Composer:
    """Builds Nodes from the parser's events, which come one at a time, so limits apply early."""

    def __init__(self, source: Source, offset: int, next_event: Any) -> None:
        self.source = source
        self.offset = offset
        self.next_event = next_event
        self.anchors: dict[str, Node] = {}
        self.aliased = 0

    def document(self) -> Node:
        self.next_event()
        if type(self.next_event()).__name__ == "StreamEndEvent":
            return Node(None, self.source.span(self.offset, self.offset))
        root = self.node(self.next_event(), 0)
        self.next_event()
        if type(following := self.next_event()).__name__ != "StreamEndEvent":
            raise ParseError("a second document starts here", self.span(following))
        return root

    def span(self, event: Any) -> Span:
        offset = self.offset
        return Span(self.source, offset + event.start_mark.index, offset + event.end_mark.index)

    def node(self, event: Any, depth: int) -> Node:
        kind = type(event).__name__
        span = self.span(event)
        if kind == "AliasEvent":
            if event.anchor not in self.anchors:
                raise ParseError(f"no anchor is named {event.anchor!r}", span, _NEEDS_QUOTES)
            return Node(self.expand(self.anchors[event.anchor], depth, span).value, span)
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            raise ParseError(f"the tag {event.tag!r} is not supported", span, _NEEDS_QUOTES)
        if kind == "ScalarEvent":
            node = Node(event.value if event.style or event.tag else _plain(event.value), span)
        else:
            _check_depth(depth, span)
            node = Node({} if kind == "MappingStartEvent" else [], span)
            self.fill(node, depth + 1, event.flow_style)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def fill(self, node: Node, depth: int, bracketed: bool) -> None:
        end = node.span.end
        merged: list[Node] = []
        while not type(event := self.next_event()).__name__.endswith("EndEvent"):
            child = self.node(event, depth)
            if isinstance(node.value, list):
                node.value.append(child)
            else:
                if type(event).__name__ != "ScalarEvent":
                    raise child.error("a key must be plain text", _NEEDS_QUOTES)
                key_span, child = child.span, self.node(self.next_event(), depth)
                child.key_span = key_span
                if key_span.text == "<<":
                    merged += child.one_or_many()
                else:
                    node.put(event.value, child)
            end = child.span.end
        for defaults in merged:
            node.value = {**defaults.mapping(), **node.value}
        node.span = Span(self.source, node.span.start, self.span(event).end if bracketed else end)

    def expand(self, node: Node, depth: int, alias: Span) -> Node:
        self.aliased += 1
        if self.aliased > MAX_ALIASED_NODES:
            raise LimitError(
                f"aliases expand past the limit of {MAX_ALIASED_NODES:,} values", alias
            )
        value = node.value
        if isinstance(value, dict):
            _check_depth(depth, alias)
            value = {key: self.expand(member, depth + 1, alias) for key, member in value.items()}
        elif isinstance(value, list):
            _check_depth(depth, alias)
            value = [self.expand(item, depth + 1, alias) for item in value]
        return Node(value, node.span, node.key_span)


def _check_depth(depth: int, span: Span) -> None:
    if depth >= MAX_NESTING:
        raise LimitError(f"nested deeper than the limit of {MAX_NESTING} levels", span)


def _plain(text: str) -> str | bool | int | float | None:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if text[0] in "0123456789+-." and (number := re.fullmatch(_NUMBER, text)):
        return int(text) if number[1] else float(text)
    return text
