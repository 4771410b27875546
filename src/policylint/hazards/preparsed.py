"""The bundled YAML as it was parsed when the package was built, which spares a run PyYAML.

Each line holds the digest of a piece of YAML, a checksum, and its tree. A piece that has no sound
line is parsed as usual, so a stale, damaged or missing file changes no result.
"""

import hashlib
import json
import os
from functools import cache
from typing import Any

from policylint.data import RULES_FOLDER
from policylint.model.source import Source, Span
from policylint.syntax.document import Node

PREPARSED_FILE = os.path.join(RULES_FOLDER, "preparsed.txt")
_DIGITS = 16


def parse_piece(span: Span) -> Node:
    key = _digest(span.text.encode())
    line = _lines().get(key, b"")
    tree = line.split(b" ", 2)[-1]
    if line != _line(key, tree):
        return _parse(span)
    return _node(json.loads(tree), span.source, span.start)


def preparsed(pieces: list[Span]) -> bytes:
    """The content of the file."""
    lines = []
    for span in pieces:
        tree = json.dumps(_tree(_parse(span), span.start), separators=(",", ":"))
        lines.append(_line(_digest(span.text.encode()), tree.encode()))
    return b"\n".join(lines)


def _parse(span: Span) -> Node:
    from policylint.syntax.yaml import parse_yaml

    return parse_yaml(*span)


@cache
def _lines() -> dict[bytes, bytes]:
    try:
        with open(PREPARSED_FILE, "rb") as file:
            return {line[:_DIGITS]: line for line in file.read().split(b"\n")}
    except OSError:
        return {}


def _line(key: bytes, tree: bytes) -> bytes:
    return b" ".join([key, _digest(key + tree), tree])


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest()[:_DIGITS].encode()


def _tree(node: Node, offset: int) -> list[Any]:
    """The value, then where it starts and ends, and likewise its key if it has one."""
    value = node.value
    if isinstance(value, dict):
        value = {key: _tree(member, offset) for key, member in node.mapping().items()}
    elif isinstance(value, list):
        value = [_tree(item, offset) for item in value]
    spans = filter(None, (node.span, node.key_span))
    return [value, *(end - offset for span in spans for end in span[1:])]


def _node(tree: list[Any], source: Source, offset: int) -> Node:
    value = tree[0]
    if type(value) is dict:
        value = {key: _node(member, source, offset) for key, member in value.items()}
    elif type(value) is list:
        value = [_node(item, source, offset) for item in value]
    key_span = Span(source, offset + tree[3], offset + tree[4]) if len(tree) > 3 else None
    return Node(value, Span(source, offset + tree[1], offset + tree[2]), key_span)
