"""The hooks in `config.toml` and `hooks.json`."""

import re
from collections.abc import Iterator, Sequence

from policylint.agents.codex.config import Config
from policylint.agents.codex.locations import Layer
from policylint.agents.hook_scripts import scripts_in
from policylint.model.action import Kind
from policylint.model.errors import ParseError
from policylint.model.hook import Hook
from policylint.syntax.document import Node
from policylint.syntax.nodes import items, members
from policylint.workspace import Workspace

_DECIDING = ("PreToolUse", "PermissionRequest")
_TOOLS = {Kind.SHELL: "Bash", Kind.WRITE: "apply_patch|Edit|Write", Kind.MCP: "mcp"}


def load_hooks(workspace: Workspace, layers: Sequence[Layer], config: Config) -> Iterator[Hook]:
    for document in (*config.documents, *_hook_files(workspace, layers)):
        for event, groups in members(document.get("hooks")).items():
            for group in items(groups):
                kinds = _kinds(group.get("matcher")) if event in _DECIDING else frozenset()
                for handler in items(group.get("hooks")):
                    if (line := handler.get("command")) and isinstance(line.value, str):
                        yield Hook(line.span, kinds, scripts_in(line.value, workspace.places))


def _hook_files(workspace: Workspace, layers: Sequence[Layer]) -> Iterator[Node]:
    for layer in layers:
        if source := workspace.read(f"{layer.folder}/hooks.json"):
            from policylint.syntax.json import parse_json

            try:
                yield parse_json(source)
            except ParseError:
                continue  # Codex starts without these hooks


def _kinds(matcher: Node | None) -> frozenset[Kind]:
    """A matcher is a regex, which is not run: any but a list of names may match every tool."""
    text = matcher.value if matcher and isinstance(matcher.value, str) else ""
    if not re.fullmatch(r"\^?\(?[\w|]+\)?\$?", text):
        return frozenset(_TOOLS)
    return frozenset(kind for kind, names in _TOOLS.items() if re.search(names, text))
