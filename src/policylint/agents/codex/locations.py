"""Where Codex looks for its policy, and where people put it by mistake."""

import os
from typing import NamedTuple

from policylint.model.rule import Scope
from policylint.workspace import Workspace

MAIN_RULES = ".codex/rules/default.rules"
REQUIREMENTS = "/etc/codex/requirements.toml"
MANAGED_CONFIG = "/etc/codex/managed_config.toml"

UNREAD_REQUIREMENTS = "requirements.toml"
UNREAD_RULES = (
    "*.rules",
    "rules/*/**/*.rules",
    "policy/*.rules",
    "policy/*.codexpolicy",
    *(f"rules/*.{suffix}" for suffix in ("codexpolicy", "rule", "star", "starlark", "bzl")),
)
_READ = ("config.toml", "rules/*.rules", "hooks.json")


class Layer(NamedTuple):
    folder: str
    scope: Scope


_SYSTEM = Layer("/etc/codex", Scope.MANAGED)
_USER = Layer("~/.codex", Scope.USER)
_PROJECT = Layer(".codex", Scope.PROJECT)

PROJECT_FILES = tuple(f".codex/{name}" for name in (*_READ, *UNREAD_RULES, UNREAD_REQUIREMENTS))
USER_FILES = (
    *(f"~/.codex/{name}" for name in (*_READ, *UNREAD_RULES, UNREAD_REQUIREMENTS)),
    REQUIREMENTS,
    *(f"/etc/codex/{name}" for name in _READ),
    MANAGED_CONFIG,
)


def rule_paths(workspace: Workspace, layer: Layer, *, links: bool = False) -> list[str]:
    """The files that Codex loads; or, with `links`, those that it skips for being links."""
    found = workspace.find(f"{layer.folder}/rules/?*.rules")
    files = (path for path in found if not os.path.isdir(workspace.on_disk(path)))
    return [path for path in files if os.path.islink(workspace.on_disk(path)) == links]


def layers(workspace: Workspace) -> tuple[Layer, ...]:
    """The weakest first. In the home folder itself, `.codex` is the user's."""
    at_home = workspace.places.root == workspace.places.home
    personal = tuple(layer for layer in (_SYSTEM, _USER) if workspace.reads(layer.folder))
    return tuple(dict.fromkeys((*personal, _USER if at_home else _PROJECT)))
