"""Finds the projects that paths name, and those nested in folders."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Protocol

from policylint.config import CONFIG_FILE, own_config
from policylint.model.action import Places
from policylint.model.errors import PolicylintError
from policylint.model.glob import path_glob
from policylint.targets import (
    Reading,
    Selection,
    is_project,
    project_around,
    project_globs,
    project_root_of,
    resolve_target,
)
from policylint.workspace import Workspace, folders_above, is_repository

_NEVER_PROJECTS = frozenset([".git", "node_modules", ".venv", "venv", "__pycache__"])


class Past(Protocol):
    """The other side of a `diff`. It may have projects that are gone."""

    def workspace(self, now: Workspace) -> Workspace: ...

    def paths(self, root: str) -> Iterable[str]:
        """Its files below what is now this folder, from there. Only the policies' are needed."""


def find_targets(
    paths: Sequence[str],
    reading: Reading = Reading(),  # noqa: B008 (an immutable tuple)
    past: Past | None = None,
    *,
    upward: bool = True,
) -> list[Selection]:
    """One per project. With `upward`, a folder that holds none stands for the project above it."""
    if reading.config:  # or every project would report the same fault
        own_config(Workspace.at(".", None, reading.config))
    merged: dict[str, Selection] = {}
    for path in paths:
        for target in _targets_of(path, reading, past, upward):
            earlier = merged.get(target.path, target)
            merged[target.path] = earlier._replace(
                files=earlier.files and target.files and earlier.files | target.files,
                is_personal=earlier.is_personal or target.is_personal,
            )
    return list(merged.values())


def _targets_of(path: str, reading: Reading, past: Past | None, upward: bool) -> list[Selection]:
    config = reading.config

    def holds(folder: str) -> bool:
        now = Workspace.at(folder, None)
        return is_project(now) or (past is not None and is_project(past.workspace(now)))

    def nested(root: str) -> list[str]:
        is_excluded = exclusion(root, config)
        checkouts = [own for own in _checkouts_in(root) if not is_excluded(own)]
        found = _nested(root, paths_below(root), is_excluded).union(checkouts)
        for own in checkouts:
            found |= _nested(own, paths_below(own), _either(is_excluded, exclusion(own, config)))
        if past:
            found |= _nested(root, past.paths(root), exclusion(root, config, past.workspace))
        return sorted(found)

    target = resolve_target(path, reading.agents)
    if target.files is not None:
        return [] if exclusion(os.getcwd(), config)(target.root) else [target]
    if os.path.abspath(path) not in (target.root, os.path.join(target.root, CONFIG_FILE)):
        return [target]
    below = nested(target.root)
    if upward and not below and (target := project_around(target.root, holds)).found_from:
        below = nested(target.root)
    is_container = below and not is_repository(target.root) and not holds(target.root)
    return [target._replace(is_container=bool(is_container)), *map(Selection, below)]


def _either(*tests: Callable[[str], bool]) -> Callable[[str], bool]:
    return lambda folder: any(test(folder) for test in tests)


def _checkouts_in(root: str) -> list[str]:
    """The repositories in a folder that is none itself, whether or not they have a policy."""
    if is_repository(root):
        return []
    # Inside another repository, whose folders may be huge, only `name` and `owner/name`.
    deepest = 2 if repository_of(root) else None
    found: list[str] = []
    for folder, folders, _ in os.walk(root):
        folders[:] = [name for name in folders if name not in _NEVER_PROJECTS]
        own = [name for name in folders if is_repository(os.path.join(folder, name))]
        found += (os.path.join(folder, name) for name in own)
        is_last = folder[len(root) :].count("/") + 1 == deepest
        folders[:] = () if is_last else {*folders}.difference(own)
    return found


def exclusion(
    root: str, config: str | None, side: Callable[[Workspace], Workspace] = lambda now: now
) -> Callable[[str], bool]:
    """By `exclude`, here and above. An entry above that names `root` itself does not count."""
    above = () if config else folders_above(root, os.path.expanduser("~"))
    patterns = []
    for folder in (root, *above):
        texts: Sequence[str] = ()
        with suppress(PolicylintError):  # its own project reports that, and the others go on
            texts = own_config(side(Workspace.at(folder, None, config))).exclude
        for text in texts:
            globs = (text, f"{text.rstrip('/')}/**")
            own = [path_glob(glob, Places(folder, folder)) for glob in globs]
            if folder == root or not any(pattern.matches(root) for pattern in own):
                patterns += own
    return lambda folder: any(pattern.matches(folder) for pattern in patterns)


def base_of(targets: Sequence[Selection]) -> str:
    """The folder that reported paths start from: the one that holds all the projects."""
    here, roots = os.getcwd(), [target.root for target in targets]
    # Files named from above, as pre-commit names them, keep the paths that they were given.
    if all(target.files for target in targets) and os.path.commonpath([here, *roots]) == here:
        return here
    return os.path.commonpath(roots)


def paths_below(root: str) -> Iterable[str]:
    """From `root`, the files that may be a nested policy's, and that git does not ignore."""
    paths = _known_to_git(root, _top_names())
    return _walked(root, _top_names()) if paths is None else paths


def _top_names() -> set[str]:
    return {glob.partition("/")[0] for glob in project_globs()}


def _nested(root: str, paths: Iterable[str], is_excluded: Callable[[str], bool]) -> set[str]:
    absolute = [os.path.join(root, path) for path in paths]
    roots = {*map(project_root_of, absolute)}
    # `.claude` may be a link to a folder, which is listed without its files.
    links = tuple(f"/{name}" for name in _top_names())
    roots.update(os.path.dirname(path) for path in absolute if path.endswith(links))
    below = (found for found in roots if found and found.startswith(root.rstrip("/") + "/"))
    skipped = _NEVER_PROJECTS | _top_names()
    nested = (p for p in below if skipped.isdisjoint(os.path.relpath(p, root).split("/")))
    return {path for path in nested if path != root and not is_excluded(path)}


def _known_to_git(root: str, names: Iterable[str]) -> Iterable[str] | None:
    """Tracked and untracked files with one of the names in their path; None outside git."""
    if repository_of(root) is None:
        return None
    import subprocess

    # A repository's own configuration could name a program for `core.fsmonitor`.
    listing = ["git", "-c", "core.fsmonitor=false", "ls-files", "-zco", "--exclude-standard"]
    try:
        output = subprocess.run(listing, cwd=root, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    return [path for name in names for path in _containing(output, os.fsencode(f"/{name}"))]


def repository_of(folder: str) -> str | None:
    while not is_repository(folder):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def _containing(listing: bytes, needle: bytes) -> Iterator[str]:
    """Searching the bytes spares making a string of each of a monorepo's paths."""
    end = 0
    while (found := listing.find(needle, end)) >= 0:
        end = listing.index(b"\0", found)
        yield os.fsdecode(listing[listing.rfind(b"\0", 0, found) + 1 : end])


def _walked(root: str, names: set[str]) -> Iterator[str]:
    for folder, folders, files in os.walk(root):
        folders[:] = [
            name
            for name in folders
            if name not in _NEVER_PROJECTS and not is_repository(os.path.join(folder, name))
        ]
        if folder == root:  # its own policy is no nested one
            folders[:] = [name for name in folders if name not in names]
            continue
        inside = not names.isdisjoint(folder[len(root) :].split("/"))
        links = (name for name in folders if name in names and os.path.islink(f"{folder}/{name}"))
        own = (os.path.join(folder, name) for name in (*files, *links) if inside or name in names)
        yield from (os.path.relpath(path, root) for path in own)
