"""Lenient views of a Node that may be missing, or of another type."""

from policylint.model.source import Span
from policylint.syntax.document import Node


def members(node: Node | None) -> dict[str, Node]:
    return node.value if node and isinstance(node.value, dict) else {}


def items(node: Node | None) -> list[Node]:
    return node.value if node and isinstance(node.value, list) else []


def key_of(node: Node) -> Span:
    """Where to point at a member: its key, if it has one."""
    return node.key_span or node.span


def require_object(root: Node) -> Node:
    if not isinstance(root.value, dict):
        raise root.error(f"the file holds {root.type_name}, not an object")
    return root


def text_of(node: Node | None) -> str:
    return node.value if node and isinstance(node.value, str) else ""
