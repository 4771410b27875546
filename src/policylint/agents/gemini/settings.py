"""Reads the `settings.json` files, and gives the values that win."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policylint.agents.gemini import PROJECT_SETTINGS, SYSTEM, USER_SETTINGS
from policylint.model.action import Decision
from policylint.model.errors import ParseError
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.limits import check_pattern, check_rule_count
from policylint.model.rule import Origin, Role, Scope
from policylint.model.source import Source
from policylint.syntax.document import Node, did_you_mean
from policylint.syntax.json import parse_json
from policylint.syntax.json_edit import edit_json
from policylint.syntax.nodes import items, members, require_object
from policylint.syntax.pasted import refuse_mark
from policylint.workspace import Workspace

_MODES = {"default": "default", "auto_edit": "autoEdit", "plan": "plan", "yolo": "default"}
_LISTS = [f"tools.{name}" for name in ("allowed", "core", "exclude", "confirmationRequired")]
_LISTS += ["mcp.allowed", "mcp.excluded"]


class Layer(NamedTuple):
    root: Node
    scope: Scope


class Value(NamedTuple):
    node: Node
    scope: Scope

    def origin(self, decision: Decision, text: str | None = None) -> Origin:
        """A setting that `text` names, or else a rule."""
        if text is None:
            return Origin(self.node.value, decision, Role.RULE, self.scope, self.node.span)
        span = self.node.member_span
        if isinstance(self.node.value, list | dict):
            span = self.node.key_span or span
        return Origin(text, decision, Role.SETTING, self.scope, span)

    def strings(self) -> list["Value"]:
        check_rule_count(len(items(self.node)), self.node.key_span)
        texts = [item for item in items(self.node) if isinstance(item.value, str)]
        for text in texts:
            check_pattern(text.value, text.span, "")
        return [Value(text, self.scope) for text in texts]


class Settings:
    """`layers` go from the weakest to the strongest. With any `fatal`, the CLI does not start."""

    def __init__(self, workspace: Workspace, given: Sequence[Layer] = ()) -> None:
        self.sources: list[Source] = []
        self.layers: list[Layer] = []
        self.fatal: list[Finding] = []
        for path, scope in _paths(workspace):
            if (source := workspace.read(path)) and source not in self.sources:
                self.sources.append(source)
                try:
                    self.layers.append(Layer(parse_settings(source), scope))
                except ParseError as error:
                    self.fatal.append(refusal(error))
        self.layers += given
        self.is_headless = False
        self.fatal += map(refusal, self._type_errors())
        self.mode_value = self._mode_value()
        self.mode = self._mode()
        self.mode_origin = self.mode_value and self.mode_value.origin(Decision.ALLOW, "auto_edit")

    def each(self, *keys: str) -> list[Value]:
        found = ((layer.root.get(*keys), layer.scope) for layer in self.layers)
        return [Value(node, scope) for node, scope in found if node]

    def last(self, *keys: str) -> Value | None:
        return next(reversed(self.each(*keys)), None)

    def is_set(self, *keys: str, default: bool = False) -> bool:
        value = self.last(*keys)
        return bool(value.node.value) if value else default

    def listed(self, *keys: str) -> list[Value]:
        """The items of the strongest layer's list."""
        value = self.last(*keys)
        return value.strings() if value else []

    def joined(self, *keys: str) -> list[Value]:
        """The items of a list to which every layer adds. A list of paths may be a lone string."""
        if keys[0] in ("tools", "mcp"):
            return [item for value in self.each(*keys) for item in value.strings()]
        found = (Value(n, scope) for node, scope in self.each(*keys) for n in node.one_or_many())
        return [item for item in found if isinstance(item.node.value, str)]

    @property
    def servers(self) -> dict[str, Value]:
        maps = self.each("mcpServers")
        return {name: Value(node, v.scope) for v in maps for name, node in members(v.node).items()}

    def _type_errors(self) -> Iterator[ParseError]:
        """The CLI only warns of a wrong type, but then stumbles over these."""
        for key in _LISTS:
            value = self.last(*key.split("."))
            if not value or value.node.value in (None, False, ""):
                continue
            node = value.node
            if isinstance(node.value, list):
                for item in node.value:
                    if not isinstance(item.value, str) or not item.value:
                        yield item.error(f"`{key}` holds {item.span.text}, which is no name")
            elif key == "tools.core" or not isinstance(node.value, str):
                yield node.error(f"`{key}` is {node.type_name}, not a list")
        for name, (server, _) in self.servers.items():
            if server.value is None:
                yield server.error(f"the MCP server `{name}` is null")

    def _mode_value(self) -> Value | None:
        for root, scope in reversed(self.layers):
            older = root.get("tools", "approvalMode")
            if node := root.get("general", "defaultApprovalMode") or older:
                return Value(node, scope)
        return None

    def _mode(self) -> str:
        node = self.mode_value and self.mode_value.node
        if not node or node.value in (None, False, "", 0):
            return "default"
        name = node.span.text.strip('"')
        if name == "plan" and not self.is_set("general", "plan", "enabled", default=True):
            return "default"
        if name not in _MODES:
            usable = [mode for mode in _MODES if mode != "yolo"]
            mode = "auto_edit" if "edit" in name.lower() else "default"
            edits = edit_json(node.span.source, self._root_of(node), replace={node: mode})
            error = node.error(f"unknown approval mode `{name}`", did_you_mean(name, usable))
            self.fatal.append(refusal(error, Remedy(f"Use the mode {mode}", edits=edits)))
        return _MODES.get(name, "default")

    def _root_of(self, node: Node) -> Node:
        return next(root for root, _ in self.layers if root.span.source is node.span.source)


def _paths(workspace: Workspace) -> list[tuple[str, Scope]]:
    paths = [
        *((f"{folder}/system-defaults.json", Scope.MANAGED) for folder in SYSTEM),
        (USER_SETTINGS, Scope.USER),
        (PROJECT_SETTINGS, Scope.PROJECT),
        *((f"{folder}/settings.json", Scope.MANAGED) for folder in SYSTEM),
    ]
    return [(path, scope) for path, scope in paths if workspace.reads(path)]


def parse_settings(source: Source) -> Node:
    root = parse_json(source, comments=True)
    refuse_mark(source)
    return require_object(root)


def refusal(error: ParseError, *remedies: Remedy) -> Finding:
    assert error.span
    return Finding(
        "invalid-file",
        Severity.ERROR,
        f"Gemini CLI refuses to start: {error.message}",
        error.span,
        help=error.help,
        remedies=remedies,
    )
