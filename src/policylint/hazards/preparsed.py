"""The bundled YAML as JSON, written when the package is built, which spares a run PyYAML.

A file maps the text of each piece of YAML to its tree. So a piece that was edited since is not
found, and is parsed as usual.
"""

import json
import os
from functools import cache
from typing import Any

from policylint.data import RULES_FOLDER
from policylint.model.source import Source, Span
from policylint.syntax.document import Node

PREPARSED_FOLDER = os.path.join(RULES_FOLDER, "preparsed")


def parse_piece(span: Span) -> Node:
    tree = _trees(_file_of(span)).get(span.text)
    return _node(json.loads(tree), span.source, span.start) if tree else _parse(span)


def write_preparsed(pieces: list[Span]) -> None:
    """Each tree is a string of JSON, so that a run decodes only those that it needs."""
    files: dict[str, dict[str, str]] = {}
    for span in pieces:
        tree = json.dumps(_tree(_parse(span), span.start), separators=(",", ":"))
        files.setdefault(_file_of(span), {})[span.text] = tree
    for path, trees in files.items():
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "w", encoding="ascii") as file:
            json.dump(trees, file)


def _file_of(span: Span) -> str:
    name = span.source.path.removeprefix("rules/").removesuffix(".yaml")
    return os.path.join(PREPARSED_FOLDER, f"{name}.json")


def _parse(span: Span) -> Node:
    from policylint.syntax.yaml import parse_yaml

    return parse_yaml(*span)


@cache
def _trees(path: str) -> dict[str, str]:
    try:
        with open(path, "rb") as file:
            return dict(json.load(file))
    except (OSError, ValueError):
        return {}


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
