"""The values that make Claude Code ignore a whole settings file."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from policylint.model.source import Span
from policylint.syntax.document import Node

MODES = ("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")


class Fault(NamedTuple):
    message: str
    span: Span
    help: str | None = None


_SHAPE: dict[str, Any] = {
    "permissions": {"allow": list, "ask": list, "deny": list, "defaultMode": MODES},
    "env": dict,
    "cleanupPeriodDays": int,
}


def faults_in(node: Node, shape: Any = _SHAPE) -> Iterator[Fault]:
    if isinstance(shape, dict) and isinstance(node.value, dict):
        for key, member in node.value.items():
            if key in shape:
                yield from faults_in(member, shape[key])
    elif node.value not in shape if isinstance(shape, tuple) else type(node.value) is not shape:
        yield Fault("this value is not valid", node.span)
