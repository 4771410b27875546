"""Reads the settings files that hold approvals, and merges them as VS Code does."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from policylint.agents.vscode import PROJECT_SETTINGS, USER_SETTINGS, WORKSPACE_FILES, keys
from policylint.model.action import Decision
from policylint.model.errors import ParseError
from policylint.model.limits import check_pattern, check_rule_count
from policylint.model.rule import Origin, Role, Scope
from policylint.model.source import Source
from policylint.model.suggest import closest
from policylint.syntax.document import Node
from policylint.syntax.json import COMMENT, parse_json
from policylint.syntax.nodes import members, require_object
from policylint.workspace import Workspace

_HINT = r'(?i)auto.?approv|(?:allow|deny)list|"chat\.permissions|blockDetectedFileWrites'
_OUR_PREFIXES = ("chat.", "github.copilot.chat.")


class Layer(NamedTuple):
    """`settings` is the object in `root` that holds them. With an `error` there is neither."""

    source: Source
    scope: Scope
    root: Node | None = None
    settings: Node | None = None
    error: ParseError | None = None

    def get(self, key: str) -> Node | None:
        return next(reversed(list(_found(self.settings, key))), None) if self.settings else None

    def misspelt(self) -> Iterator[tuple[str, Node, str]]:
        """Each key that VS Code does not read, with the one that it most likely stands for."""
        for name, node in members(self.settings).items():
            if name in keys.RETIRED:
                yield name, node, keys.RETIRED[name]
            elif name.startswith(_OUR_PREFIXES) and re.search(_HINT, name):
                bare = name.removeprefix("github.copilot.")
                if name not in keys.READ and (meant := closest(bare, keys.READ, 0.93)):
                    yield name, node, meant


def _found(node: Node, key: str) -> Iterator[Node]:
    """A dotted key may be split over nested objects at any of its dots."""
    for name, member in members(node).items():
        if name == key:
            yield member
        elif key.startswith(f"{name}."):
            yield from _found(member, key[len(name) + 1 :])


def parse_layer(source: Source, scope: Scope) -> Layer:
    try:
        root = require_object(parse_json(source, comments=True, trailing_commas=True))
    except ParseError as error:
        return Layer(source, scope, error=error)
    settings = root.get("settings") if source.path.endswith(".code-workspace") else root
    return Layer(
        source, scope, root, settings if settings and type(settings.value) is dict else None
    )


def read_layers(workspace: Workspace) -> tuple[list[Layer], list[Layer]]:
    """A folder's layers, the weakest first, and the workspace files that may replace its own."""

    def read(paths: Sequence[str], scope: Scope) -> list[Layer]:
        sources = filter(None, map(workspace.read, paths))
        hinting = (own for own in sources if re.search(_HINT, own.text.replace("\0", "")))
        return [layer for own in hinting if _is_policy(layer := parse_layer(own, scope))]

    user = read(USER_SETTINGS if workspace.user_layers else (), Scope.USER)
    project = read([PROJECT_SETTINGS], Scope.PROJECT)
    return user + project, read(workspace.find(WORKSPACE_FILES), Scope.PROJECT)


def _is_policy(layer: Layer) -> bool:
    if layer.error is None:
        return any(map(layer.get, keys.READ)) or any(layer.misspelt())
    text = layer.source.text.replace("\0", "")
    text = re.sub(rf'(?s)("(?:[^"\\\n]|\\.)*+"?)|{COMMENT}|(/\*.*)', r"\1\2", text)
    return any(key in text for key in keys.READ)


class AutoApproval(NamedTuple):
    """One member of a map of approvals. A default has no `node`.

    `approves` is None where the value decides nothing.
    """

    key: str
    approves: bool | None
    node: Node | None = None
    scope: Scope = Scope.BUILTIN

    @property
    def decision(self) -> Decision:
        return Decision.ALLOW if self.approves else Decision.ASK

    def origin(self) -> Origin:
        if self.node:
            return Origin(self.key, self.decision, Role.RULE, self.scope, self.node.key_span)
        lifting = "" if self.approves else ", which only a setting of that very key lifts"
        return Origin(f'the default rule "{self.key}"{lifting}', self.decision)


class Settings:
    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = layers

    def _each(self, key: str) -> list[tuple[Node, Scope]]:
        own = (layer for layer in self.layers if key != keys.GLOBAL or layer.scope is Scope.USER)
        return [(node, layer.scope) for layer in own if (node := layer.get(key))]

    def value(self, key: str, default: object = None) -> object:
        found = self._each(key)
        return found[-1][0].value if found else default

    def origin(self, key: str, decision: Decision) -> Origin:
        node, scope = self._each(key)[-1]
        return Origin(key, decision, Role.SETTING, scope, node.member_span)

    def entries(
        self, key: str, defaults: Mapping[str, bool], field: str = ""
    ) -> list[AutoApproval]:
        """A later layer's member takes an earlier one's place. Anything but a map wipes them out.

        A member that is an object decides by its `field`.
        """
        merged = {name: AutoApproval(name, approves) for name, approves in defaults.items()}
        for node, scope in self._each(key):
            if not isinstance(node.value, dict):
                merged = {}
                continue
            check_rule_count(len(node.value), node.key_span)
            for name, member in node.value.items():
                check_pattern(name, member.key_span, "")
                merged[name] = AutoApproval(name, verdict(member, field), member, scope)
        return list(merged.values())


def verdict(member: Node, field: str) -> bool | None:
    value = (member.get(field) or member).value
    return value if isinstance(value, bool) else None
