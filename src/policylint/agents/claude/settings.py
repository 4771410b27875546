"""Reads the settings files, and merges them as Claude Code does."""

from collections.abc import Iterator
from typing import NamedTuple

from policylint.agents.claude import files
from policylint.agents.claude.schema import Fault, faults_in
from policylint.model.errors import ParseError
from policylint.model.rule import Scope
from policylint.model.source import Source
from policylint.syntax.document import Node
from policylint.syntax.json import parse_json
from policylint.workspace import Workspace


class Layer(NamedTuple):
    """One settings file. Any of its `faults` makes Claude Code ignore the whole of it."""

    scope: Scope
    source: Source
    root: Node | None
    faults: tuple[Fault, ...] = ()

    def get(self, *keys: str) -> Node | None:
        return self.root.get(*keys) if self.root else None

    def items(self, *keys: str) -> list[Node]:
        node = self.get(*keys)
        return node.value if node and isinstance(node.value, list) else []


class Setting(NamedTuple):
    layer: Layer
    node: Node


class Settings:
    """The layers that load, the one that takes precedence first."""

    def __init__(self, layers: list[Layer]) -> None:
        self.layers = [layer for layer in layers if not layer.faults]

    def each(self, *keys: str) -> Iterator[Setting]:
        return (Setting(layer, node) for layer in self.layers if (node := layer.get(*keys)))

    def first(self, *keys: str) -> Setting | None:
        return next(self.each(*keys), None)

    def switch(self, *keys: str, default: bool = False) -> bool:
        found = self.first(*keys)
        return found.node.value is True if found else default

    def managed_switch(self, *keys: str) -> Setting | None:
        """The setting, if an administrator has turned it on."""
        found = self.first(*keys)
        is_on = found and found.layer.scope is Scope.MANAGED and found.node.value is True
        return found if is_on else None

    def strings(self, *keys: str) -> list[Setting]:
        """Lists add up."""
        listed = (Setting(layer, node) for layer in self.layers for node in layer.items(*keys))
        return [item for item in listed if isinstance(item.node.value, str)]


def read_layers(workspace: Workspace) -> list[Layer]:
    paths = [(files.LOCAL, Scope.LOCAL), (files.PROJECT, Scope.PROJECT)]
    if workspace.user_layers:
        managed = [*reversed(workspace.find(files.MANAGED_DROP_INS)), files.MANAGED]
        paths = [*((path, Scope.MANAGED) for path in managed), *paths, (files.USER, Scope.USER)]
    # In the home folder, the project's file is the user's.
    scopes = {workspace.places.absolute(path): scope for path, scope in paths}
    sources = ((workspace.read(path), scope) for path, scope in scopes.items())
    return [parse_layer(source, scope) for source, scope in sources if source]


def parse_layer(source: Source, scope: Scope) -> Layer:
    if not source.text.strip():
        return Layer(scope, source, None)
    try:
        root = parse_json(source)
    except ParseError as error:
        fault = Fault(error.message, error.span or source.first_line, error.help)
        return Layer(scope, source, None, (fault,))
    return Layer(scope, source, root, tuple(faults_in(root)))
