"""The hooks in `config.toml` and `hooks.json`."""

import re
from collections.abc import Iterator, Sequence

from policylint.agents.codex.config import Config, items, members
from policylint.agents.codex.locations import Layer
from policylint.model.action import Kind, Places
from policylint.model.errors import ParseError
from policylint.model.policy import Hook
from policylint.syntax.document import Node
from policylint.workspace import Workspace

_DECIDING = ("PreToolUse", "PermissionRequest")
_TOOLS = {Kind.SHELL: "Bash", Kind.WRITE: "apply_patch|Edit|Write", Kind.MCP: "mcp"}
_PROJECT_ROOT = re.compile(r"\$\(git rev-parse --show-toplevel\)|\$\{?PWD\}?")
_SCRIPT = re.compile(r"(?<![^\s\"'=])(?:[\w.~-]*/[\w./-]+|[\w-]+\.(?:sh|py|[cm]?js|ts))")


def load_hooks(workspace: Workspace, layers: Sequence[Layer], config: Config) -> Iterator[Hook]:
    for document in (*config.documents, *_hook_files(workspace, layers)):
        for event, groups in members(document.get("hooks")).items():
            for group in items(groups):
                kinds = _kinds(group.get("matcher")) if event in _DECIDING else frozenset()
                for handler in items(group.get("hooks")):
                    if (line := handler.get("command")) and isinstance(line.value, str):
                        yield Hook(line.span, kinds, _scripts(line.value, workspace.places))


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


def _scripts(line: str, places: Places) -> tuple[str, ...]:
    line = re.sub(r"\$\{?HOME\}?", "~", _PROJECT_ROOT.sub(".", line))
    return tuple(map(places.absolute, _SCRIPT.findall(line)))
