"""Reads the settings files, and merges them as Claude Code does."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from policylint.agents.claude import files
from policylint.agents.claude.rule_text import Written, parse_rule
from policylint.agents.claude.schema import Fault, faults_in
from policylint.model.action import Decision
from policylint.model.errors import ParseError
from policylint.model.rule import Origin, Role, Scope
from policylint.model.source import Source
from policylint.syntax.document import Node
from policylint.syntax.json import parse_json
from policylint.syntax.nodes import items
from policylint.workspace import Workspace


class Layer(NamedTuple):
    """One settings file. A fault loses the whole of it, or in a managed file just that value."""

    scope: Scope
    source: Source
    root: Node | None
    faults: tuple[Fault, ...] = ()

    @property
    def is_lost(self) -> bool:
        is_object = self.root is not None and isinstance(self.root.value, dict)
        return bool(self.faults) and not (self.scope is Scope.MANAGED and is_object)

    @property
    def is_in_repository(self) -> bool:
        return self.scope.is_in_repository

    def get(self, *keys: str) -> Node | None:
        node = self.root.get(*keys) if self.root else None
        return None if any(fault.node is node for fault in self.faults) else node

    def items(self, *keys: str) -> list[Node]:
        return items(self.get(*keys))

    def rules(self, *keys: str) -> list[Written]:
        """Those in the lists `allow`, `ask` and `deny` under these keys."""
        return [
            parse_rule(node.value, decision, self.scope, node.span)
            for decision in Decision
            for node in self.items(*keys, decision.value)
            if isinstance(node.value, str)
        ]


class Setting(NamedTuple):
    """The value under `keys`, or one item of it."""

    layer: Layer
    node: Node
    keys: tuple[str, ...]

    def origin(self, decision: Decision = Decision.ALLOW) -> Origin:
        value = self.node.value
        name = ".".join(self.keys).removeprefix("permissions.")
        text = (
            f"{name}: {value if isinstance(value, str) else ' '.join(self.node.span.text.split())}"
        )
        return Origin(text, decision, Role.SETTING, self.layer.scope, self.node.member_span)


class Settings:
    """The layers that load, the one that takes precedence first.

    In a folder that is not `trusted`, the repository's files cannot allow anything.
    """

    def __init__(self, layers: list[Layer], *, trusted: bool = True) -> None:
        self.trusted = trusted
        self.layers = [layer for layer in layers if not layer.is_lost]

    def each(self, *keys: str) -> Iterator[Setting]:
        return (Setting(own, node, keys) for own in self.layers if (node := own.get(*keys)))

    def first(self, *keys: str) -> Setting | None:
        return next(self.each(*keys), None)

    def turned_on(self, *keys: str) -> Setting | None:
        found = self.first(*keys)
        return found if found and found.node.value is True else None

    def anywhere_on(self, *keys: str) -> Setting | None:
        """For a restriction that no other file can lift."""
        return next((found for found in self.each(*keys) if found.node.value is True), None)

    def managed_switch(self, *keys: str) -> Setting | None:
        """The setting, if an administrator has turned it on."""
        found = self.turned_on(*keys)
        return found if found and found.layer.scope is Scope.MANAGED else None

    def items(self, *keys: str) -> list[Setting]:
        """Lists add up."""
        return [Setting(own, node, keys) for own in self.layers for node in own.items(*keys)]

    def strings(self, *keys: str) -> list[Setting]:
        return [item for item in self.items(*keys) if isinstance(item.node.value, str)]

    def rules(self) -> list[Written]:
        managed_only = self.managed_switch("allowManagedPermissionRulesOnly")
        heeded = (one for one in self.layers if one.scope is Scope.MANAGED or not managed_only)
        sure = (layer for layer in heeded if self.trusted or layer.scope is not Scope.LOCAL)
        rules = (rule for layer in sure for rule in layer.rules("permissions"))
        return [rule for rule in rules if rule.is_guard or self.may_allow(rule.origin.scope)]

    def may_allow(self, scope: Scope) -> bool:
        return self.trusted or not scope.is_in_repository


def read_layers(workspace: Workspace) -> list[Layer]:
    paths = [(files.LOCAL, Scope.LOCAL), (files.PROJECT, Scope.PROJECT)]
    if workspace.reads(files.MANAGED):
        drop_ins = [p for p in workspace.find(files.MANAGED_DROP_INS) if ".d/." not in p]
        managed = [*reversed(drop_ins), files.MANAGED]
        paths = [*((path, Scope.MANAGED) for path in managed), *paths]
    if workspace.user_layers:
        paths.append((files.USER, Scope.USER))
    # In the home folder, the project's file is the user's.
    scopes = {workspace.places.absolute(path): scope for path, scope in paths}
    sources = ((workspace.read(path), scope) for path, scope in scopes.items())
    return [parse_layer(source, scope) for source, scope in sources if source]


def parse_layer(source: Source, scope: Scope) -> Layer:
    if not source.text.strip():
        return Layer(scope, source, None)
    try:
        root = parse_settings(source)
    except ParseError as error:
        span = error.span._replace(source=source) if error.span else source.first_line
        fault = Fault(error.message, span, error.help)
        return Layer(scope, source, None, (fault,))
    return Layer(scope, source, root, tuple(faults_in(root)))


def parse_settings(source: Source, *, lenient: bool = False) -> Node:
    """The engine reads UTF-16 as Windows saves it: little-endian, with a byte-order mark."""
    readable = replace(source, encoding="utf-8") if source.encoding == "utf-16-le" else source
    root = parse_json(readable, comments=lenient, trailing_commas=lenient)
    pending = [root] if readable is not source else []
    while pending:
        node = pending.pop()
        node.span = node.span._replace(source=source)
        node.key_span = node.key_span and node.key_span._replace(source=source)
        pending += node.as_written()
    return root
