"""Finds the values that Claude Code refuses in a settings file."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from policylint.agents.claude import known_keys
from policylint.agents.claude.known_keys import Among, Each, Fields, Number, OneOf, Shape
from policylint.model.source import Span
from policylint.model.suggest import closest
from policylint.syntax.document import Node

_NEEDED_BY_TYPE = {"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url"}
_TYPE_NAMES = {dict: "an object", list: "a list", str: "a string", bool: "true or false"}


class Fault(NamedTuple):
    """`node` is the refused value, if the file parses, and `meant` is what it likely stands for."""

    message: str
    span: Span
    help: str | None = None
    node: Node | None = None
    meant: Any = None


def faults_in(root: Node) -> Iterator[Fault]:
    yield from _faults(root, known_keys.SETTINGS, "")
    hooks = root.get("hooks")
    # Other hooks are forgiven, as losing them weakens no guard.
    if hooks and any(f'"{event}"' in hooks.span.text for event in known_keys.HOOKS.known):
        yield from _faults(hooks, known_keys.HOOKS, "hooks")
    for event in known_keys.HOOKS.known:
        if (stray := root.get(event)) and stray.children():
            help = 'move it into "hooks"'
            yield Fault(f'"{event}" stands outside "hooks"', stray.key_span or stray.span, help)


def _faults(node: Node, shape: Shape, name: str) -> Iterator[Fault]:
    if isinstance(shape, OneOf):
        fitting = next((s for s in shape.shapes if _fits(node.value, s)), shape.shapes[0])
        yield from _faults(node, fitting, name)
    elif not _fits(node.value, shape):
        yield _wrong_value(node, shape, name)
    elif isinstance(shape, Each):
        for child in node.children():
            if type(child.value) is not shape.item:
                yield from _faults(child, shape.item, f"{name}[…]")
    elif isinstance(shape, Fields):
        for key in _required(node, shape):
            if key not in node.value:
                yield Fault(f'{name} lacks "{key}"', node.span, f'add "{key}"', node)
        for key, member in node.value.items():
            if key in shape.known:
                yield from _faults(member, shape.known[key], f"{name}.{key}".lstrip("."))


def _required(node: Node, shape: Fields) -> list[str]:
    kind = node.get("type")
    by_type = _NEEDED_BY_TYPE.get(str(kind.value)) if kind and "type" in shape.known else None
    return list(dict.fromkeys(filter(None, [*shape.required, by_type])))


def _fits(value: Any, shape: Shape) -> bool:
    """Without looking inside a list or a mapping."""
    if isinstance(shape, Among):
        return value in shape.options
    if isinstance(shape, Number):
        is_number = type(value) in (int, float) and shape.least <= value <= shape.most
        return is_number and (not shape.whole or value % 1 == 0)
    return type(value) is _container(shape)


def _container(shape: Shape) -> type:
    return (
        shape if isinstance(shape, type) else shape.container if isinstance(shape, Each) else dict
    )


def _wrong_value(node: Node, shape: Shape, name: str) -> Fault:
    value = node.value
    meant: Any = None
    if isinstance(shape, Among):
        *others, last = shape.options
        wanted = f"one of {', '.join(others)} and {last}" if others else f'"{last}"'
        meant = closest(value, shape.options, 0.7) if isinstance(value, str) else None
        meant = "disable" if value is True and "disable" in shape.options else meant
    elif isinstance(shape, Number):
        wanted = _number_name(shape)
        meant = (
            int(value) if isinstance(value, str) and value.isdecimal() and len(value) < 9 else None
        )
    else:
        wanted = _TYPE_NAMES[_container(shape)]
        if _container(shape) is list and isinstance(value, str):
            meant = [value]
        elif shape is bool and value in ("true", "false"):
            meant = value == "true"
    is_scalar = not isinstance(value, dict | list)
    found = node.span.text if is_scalar else _TYPE_NAMES[type(value)]
    message = f"{name or 'the file'} must be {wanted}, not {found}"
    return Fault(message, node.span, None, node, meant)


def _number_name(shape: Number) -> str:
    if shape.whole:
        return f"a whole number from {shape.least}"
    if shape.most != float("inf"):
        return f"a number from {shape.least} to {shape.most}"
    return "a number above 0" if shape.least > 0 else "a number"
