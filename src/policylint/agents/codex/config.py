"""Reads the TOML layers, and merges them as Codex does."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from policylint.agents.codex.locations import MANAGED_CONFIG, REQUIREMENTS, Layer
from policylint.model.action import Decision
from policylint.model.errors import ParseError
from policylint.model.rule import Origin, Role, Scope
from policylint.model.source import Source
from policylint.syntax.document import Node, require_valid_utf8
from policylint.syntax.toml import parse_toml
from policylint.workspace import Workspace

USER_ONLY_KEYS = ("profile", "profiles", "notify", "model_provider", "model_providers", "otel")
_EMPTY = Node({}, Source("", "").first_line)


class Config(NamedTuple):
    """`documents` are the layers that could be read, the weakest first, and `merged` their sum."""

    sources: dict[Source, Scope]
    documents: list[Node]
    merged: Node
    requirements: Node
    faults: list[ParseError]
    distrusted: Node | None = None  # the setting that turns the project's own files off

    def origin(self, node: Node, decision: Decision, role: Role = Role.SETTING) -> Origin:
        span = node.member_span
        return Origin(span.text, decision, role, self.sources[span.source], span)

    @property
    def emptied(self) -> "Config":
        return self._replace(documents=[], merged=_EMPTY, requirements=_EMPTY)


def load_config(workspace: Workspace, layers: Sequence[Layer], flags: Node | None = None) -> Config:
    sources: dict[Source, Scope] = {}
    faults: list[ParseError] = []

    def read(path: str, scope: Scope) -> list[Node]:
        if (source := workspace.read(path)) is None:
            return []
        sources[source] = scope
        try:
            require_valid_utf8(source)
            return [parse_toml(source, version_1_1=True)]
        except ParseError as fault:
            faults.append(fault)
            return []

    documents: list[Node] = []
    distrusted = None
    for folder, scope in layers:
        if scope is Scope.PROJECT:
            trust = merge(documents).get("projects", workspace.places.root, "trust_level")
            distrusted = trust if trust and trust.value == "untrusted" else None
        if not distrusted:
            documents += read(f"{folder}/config.toml", scope)
    if flags and flags.value:
        documents.append(flags)
        sources[flags.span.source] = Scope.LAUNCH
    required: list[Node] = []
    if any(layer.scope is Scope.MANAGED for layer in layers):
        documents += read(MANAGED_CONFIG, Scope.MANAGED)
        required = read(REQUIREMENTS, Scope.MANAGED)
    honoured = [
        _without_user_keys(each) if sources[each.span.source] is Scope.PROJECT else each
        for each in documents
    ]
    # What the requirements say of a feature holds whatever the other files say.
    pins = (Node({"features": own}, own.span) for each in required if (own := each.get("features")))
    return Config(
        sources, documents, merge([*honoured, *pins]), merge(required), faults, distrusted
    )


def _without_user_keys(document: Node) -> Node:
    kept = {key: node for key, node in document.value.items() if key not in USER_ONLY_KEYS}
    return Node(kept, document.span)


def merge(nodes: Iterable[Node]) -> Node:
    """Tables merge key by key; any other value replaces the one before."""
    merged = _EMPTY
    for node in nodes:
        if isinstance(merged.value, dict) and isinstance(node.value, dict):
            members = dict(merged.value)
            for key, member in node.value.items():
                members[key] = merge([members[key], member]) if key in members else member
            node = Node(members, node.span, node.key_span)
        merged = node
    return merged


def is_on(node: Node | None) -> bool:
    return node is not None and node.value is True
