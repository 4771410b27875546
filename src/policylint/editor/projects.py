"""Which project a file belongs to, and that project with the editor's unsaved text."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from policylint.agents import all_agents
from policylint.config import CONFIG_FILE, config_path
from policylint.model.errors import PolicylintError
from policylint.model.source import Source
from policylint.project import Project
from policylint.targets import (
    Reading,
    Selection,
    is_personal_file,
    is_project,
    project_around,
    project_globs,
    project_root_of,
)
from policylint.workspace import Workspace

BOM = "\ufeff"


def is_config(path: str) -> bool:
    return os.path.basename(path) == CONFIG_FILE


def has_config(project: Project) -> bool:
    """Its own, a given one, or one above it with invariants. One that is wrong counts too."""
    try:
        return project.config.source is not None or project.config.states_invariants
    except PolicylintError:
        return True


@lru_cache(maxsize=1024)  # asked of every open file at every keystroke
def root_of(path: str) -> str | None:
    """The project that an absolute path is a policy file of. A user's file is of no one project."""
    if is_config(path):
        return os.path.dirname(path)
    return None if is_personal_file(path) else project_root_of(path)


def root_around(path: str, folders: Sequence[str]) -> str | None:
    """The project to answer a question from any file or folder: the nearest with a policy."""
    if root := root_of(path):
        return root
    while any(is_within(path, folder) for folder in folders):
        if path in folders:  # which may itself lie inside a project
            return project_around(path).root
        if is_project(Workspace.at(path, None)):
            return path
        path = os.path.dirname(path)
    return None


def is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def project_file_globs() -> list[str]:
    return [*dict.fromkeys(project_globs()), CONFIG_FILE]


def personal_file_globs() -> list[str]:
    """Those of the user's and the managed files. Each starts with `~/` or `/`."""
    return [*dict.fromkeys(glob for agent in all_agents() for glob in agent.user_files)]


def is_outer_layer(reading: Reading, path: str) -> bool:
    """Whether an absolute path is a user's or a managed file, and is read."""
    for place, given in reading.managed:
        if given and is_within(path, given) and is_personal_file(place + path[len(given) :]):
            return True
    return reading.home is not None and is_personal_file(path)


def open_project(root: str, reading: Reading, buffers: Mapping[str, str]) -> Project:
    """`buffers` hold the text of open files, by absolute path."""
    workspace = reading.project(Selection(root)).workspace
    files = {path: _as_saved(workspace, path, text) for path, text in buffers.items()}
    return Project(workspace.with_files(files), reading.agents)


def _as_saved(workspace: Workspace, path: str, text: str) -> bytes:
    """Editors hide the encoding and the byte-order mark, but keep them, and agents mind them."""
    try:
        stored = workspace.read(path) or Source(path, "")
    except PolicylintError:
        stored = Source(path, "")
    # Half of a surrogate pair, which a client can send, has no encoding.
    whole = text.removeprefix(BOM).encode("utf-8", "replace").decode()
    return replace(stored, text=whole, bom=stored.bom or text.startswith(BOM)).to_bytes()


def with_usable_config(project: Project) -> Project:
    """While `policylint.yaml` is half-typed, the policies are checked without it."""
    try:
        if project.config.programs or project.config.effects:
            _ = project.catalog
    except PolicylintError:
        own = replace(project.workspace, config_file=project.workspace.on_disk(CONFIG_FILE))
        return Project(own.with_files({CONFIG_FILE: ""}))
    return project


def named_files(project: Project) -> set[str]:
    """The absolute paths that are read only because a policy or `policylint.yaml` names them."""
    paths = {config_path(project.workspace)}
    with suppress(Exception):  # The analysis meets the same failure, and reports it.
        paths.update(source.path for policy in project.policies for source in policy.sources)
        config = project.config
        paths.update(node.span.source.path for node in (config.extends, config.invariants) if node)
        if config.extends:
            folder = os.path.dirname(config.extends.span.source.path)
            packs = (pack for pack in config.extends.strings() if pack.endswith((".yaml", ".yml")))
            paths.update(
                pack if pack.startswith("~/") else os.path.join(folder, pack) for pack in packs
            )
    found, root = map(project.workspace.on_disk, paths), project.workspace.stored.root
    return {path for path in found if root_of(path) != root and not is_personal_file(path)}
