"""Gives Codex a permission profile that builds on the project's, and guards more files."""

import json
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from policylint.agents.base import Listed, SandboxItem, SandboxRewrite
from policylint.agents.codex.profiles import GLOB_SIGN
from policylint.model.source import Edit, Source
from policylint.syntax.document import Node
from policylint.syntax.nodes import key_of, members, text_of
from policylint.syntax.toml import parse_toml
from policylint.workspace import Workspace

_CONFIG = ".codex/config.toml"
_VARIABLES = "shell_environment_policy"
_ACCESS = {Listed.HIDDEN: "deny", Listed.READ_ONLY: "read"}


def confine(workspace: Workspace, listings: Sequence[SandboxItem]) -> SandboxRewrite:
    source = workspace.read(_CONFIG) or Source(_CONFIG, "")
    root = parse_toml(source)
    name = "guarded"
    while name in members(root.get("permissions")):
        name += "-more"
    entries = [*filter(_can_write, listings)]
    cleaning = [
        own for own in listings if own.role is Listed.NO_VARIABLES and not root.get(_VARIABLES)
    ]
    unwritten = tuple(own for own in listings if own not in (*entries, *cleaning))
    choice = f'default_permissions = "{name}"'
    lines = ["", f"[permissions.{name}]", f"extends = {json.dumps(_parent(root))}"]
    lines += _tables(name, entries, is_writable=_parent(root) == ":workspace")
    lines += ["", f"[{_VARIABLES}]", 'inherit = "core"'] * bool(cleaning)
    end, newline = source.span(len(source.text), len(source.text)), source.newline
    profile = newline * (source.text[-1:] not in ("", "\n")) + newline.join([*lines, ""])
    if selector := root.get("default_permissions") or root.get("sandbox_mode"):
        first = Edit(source.span(key_of(selector).start, selector.span.end), choice)
    elif source.text:
        first = Edit(source.span(0, 0), choice + newline)
    else:
        return SandboxRewrite((Edit(end, choice + newline + profile),), unwritten)
    return SandboxRewrite((first, Edit(end, profile)), unwritten)


def _can_write(listing: SandboxItem) -> bool:
    """Only `deny` takes a glob."""
    has_glob = GLOB_SIGN.search(listing.text.removesuffix("/**"))
    return listing.role is Listed.HIDDEN or (listing.role in _ACCESS and not has_glob)


def _parent(root: Node) -> str:
    chosen = text_of(root.get("default_permissions")) or text_of(root.get("sandbox_mode"))
    if chosen in members(root.get("permissions")):
        return chosen
    return ":read-only" if chosen.endswith("read-only") else ":workspace"


def _tables(name: str, listings: Sequence[SandboxItem], *, is_writable: bool) -> Iterator[str]:
    strictest = sorted(listings, key=lambda own: own.role is Listed.HIDDEN)
    access = {own.text.removesuffix("/**"): _ACCESS[own.role] for own in strictest}
    guarded = [*access]
    # A grant of its own keeps a folder from being renamed, with the guarded files in it.
    for path in guarded if is_writable else ():
        for folder in map(str, PurePosixPath(path).parents[:-1]):
            is_guarded = any(f"{folder}/".startswith(f"{own}/") for own in guarded)
            if not (path.startswith(("/", "~", ".")) or GLOB_SIGN.search(folder) or is_guarded):
                access[folder] = "write"
    for is_outside, table in ((True, ""), (False, '.":workspace_roots"')):
        paths = [path for path in access if path.startswith(("/", "~")) == is_outside]
        yield from ("", f"[permissions.{name}.filesystem{table}]") if paths else ()
        yield from (f'{json.dumps(path, ensure_ascii=False)} = "{access[path]}"' for path in paths)
