"""Finds the projects that paths name, and those nested in folders."""

import os
from collections.abc import Iterable, Iterator, Sequence

from policylint.config import load_config
from policylint.model.action import Places
from policylint.model.glob import path_glob
from policylint.targets import Target, project_globs, project_root_of, resolve_target
from policylint.workspace import Workspace

_NEVER_PROJECTS = frozenset([".git", "node_modules", ".venv", "venv", "__pycache__"])


def find_targets(paths: Sequence[str]) -> list[Target]:
    """One per project: those that the paths name, and those nested in the folders."""
    merged: dict[str, Target] = {}
    for target in (found for path in paths for found in _targets_of(path)):
        earlier = merged.get(target.root, target)
        files = earlier.files and target.files and earlier.files | target.files
        merged[target.root] = Target(target.root, files, earlier.is_personal or target.is_personal)
    return list(merged.values())


def _targets_of(path: str) -> list[Target]:
    target = resolve_target(path)
    if target.files is not None:
        here = os.getcwd()
        return [] if is_excluded(target.root, here, _exclusions(here)) else [target]
    if target.root != os.path.abspath(path):
        return [target]
    return [target, *map(Target, nested_projects(target.root, _exclusions(target.root)))]


def _exclusions(root: str) -> Sequence[str]:
    return load_config(Workspace.at(root, None)).exclude


def base_of(targets: Sequence[Target]) -> str:
    """The folder that reported paths start from: the one that holds all the projects."""
    here, roots = os.getcwd(), [target.root for target in targets]
    # Files named from above, as pre-commit names them, keep the paths that they were given.
    if all(target.files for target in targets) and os.path.commonpath([here, *roots]) == here:
        return here
    return os.path.commonpath(roots)


def nested_projects(root: str, exclude: Sequence[str] = ()) -> list[str]:
    """Absolute folders, other than `root`, with a policy of their own that git does not ignore."""
    names = {glob.partition("/")[0] for glob in project_globs()}
    paths = _known_to_git(root, names)
    if paths is None:
        paths = _walked(root, names)
    roots = {project_root_of(os.path.join(root, path)) for path in paths}
    below = (found for found in roots if found and found.startswith(root.rstrip("/") + "/"))
    skipped = _NEVER_PROJECTS | names
    nested = (p for p in below if skipped.isdisjoint(os.path.relpath(p, root).split("/")))
    return sorted(path for path in nested if not is_excluded(path, root, exclude))


def is_excluded(folder: str, root: str, exclude: Sequence[str]) -> bool:
    places = Places(root, root)
    globs = (glob for text in exclude for glob in (text, f"{text.rstrip('/')}/**"))
    return any(path_glob(glob, places).matches(folder) for glob in globs)


def _known_to_git(root: str, names: Iterable[str]) -> Iterable[str] | None:
    """Tracked and untracked files with one of the names in their path; None outside git."""
    if not _is_in_repository(root):
        return None
    import subprocess

    # A repository's own configuration could name a program for `core.fsmonitor`.
    listing = ["git", "-c", "core.fsmonitor=false", "ls-files", "-zco", "--exclude-standard"]
    try:
        output = subprocess.run(listing, cwd=root, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    return [path for name in names for path in _containing(output, os.fsencode(f"/{name}"))]


def _is_in_repository(folder: str) -> bool:
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return False
    return True


def _containing(listing: bytes, needle: bytes) -> Iterator[str]:
    """Searching the bytes spares making a string of each of a monorepo's paths."""
    end = 0
    while (found := listing.find(needle, end)) >= 0:
        end = listing.index(b"\0", found)
        yield os.fsdecode(listing[listing.rfind(b"\0", 0, found) + 1 : end])


def _walked(root: str, names: set[str]) -> Iterator[str]:
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name not in _NEVER_PROJECTS]
        if folder == root:  # its own policy is no nested one
            folders[:] = [name for name in folders if name not in names]
            continue
        inside = not names.isdisjoint(folder[len(root) :].split("/"))
        yield from (os.path.join(folder, name) for name in files if inside or name in names)
