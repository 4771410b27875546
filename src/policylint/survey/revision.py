"""The old side of a `diff`: a git revision, read without touching the work tree, or a folder."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import NamedTuple

from policylint.git import git, git_lines
from policylint.model.errors import LimitError, PolicylintError
from policylint.model.limits import MAX_FILE_BYTES
from policylint.survey.discovery import paths_below
from policylint.workspace import StandIns, Workspace

_FOLDER, _LINK, _SUBMODULE = "040000", "120000", "160000"
_MOST_LINKS = 40
_DEEPEN = (
    "run `git fetch --unshallow`; in CI, set `fetch-depth: 0` (GitHub) or `GIT_DEPTH: 0` (GitLab)"
)


class _Entry(NamedTuple):
    mode: str
    name: str
    size: int


class Revision(NamedTuple):
    """A commit of the repository in `top`, as the old side of a `diff`."""

    top: str
    commit: str

    @classmethod
    def named(cls, folder: str, name: str) -> Revision:
        found = git(folder, "rev-parse", "--show-toplevel", failure=f"{folder}: no git repository")
        top, unknown = os.fsdecode(found.removesuffix(b"\n")), f"no such git revision: {name!r}"
        if name.startswith("-"):
            raise PolicylintError(unknown)
        try:
            commit = git(top, "rev-parse", "--verify", "-q", f"{name}^{{commit}}", failure=unknown)
        except PolicylintError:
            if git(top, "rev-parse", "--is-shallow-repository").strip() == b"true":
                message = f"this clone is shallow, and does not hold the revision {name!r}"
                raise PolicylintError(message, help=_DEEPEN) from None
            raise
        return cls(top, commit.decode().strip())

    def workspace(self, now: Workspace) -> Workspace:
        stored = now.stored._replace(root=os.path.realpath(now.stored.root))

        def real(path: str) -> str:
            """Links inside the repository are the revision's to follow."""
            folders = (
                folder
                for folder in map(str, (path, *PurePath(path).parents))
                if os.path.isdir(folder)
            )
            top = next((own for own in folders if os.path.realpath(own) == self.top), None)
            return self.top + path[len(top) :] if top else path

        return RevisionWorkspace(
            now.places, stored, now.user_layers, {}, *_given(now, real), tree=_tree_of(self)
        )

    def paths(self, root: str) -> Iterable[str]:
        return _tree_of(self).below(os.path.realpath(root))


@lru_cache(maxsize=1)  # for all the projects of a run
def _tree_of(revision: Revision) -> _Tree:
    return _Tree(*revision)


class _Tree:
    """Paths are absolute. Ignored files and submodules are left to the disk."""

    def __init__(self, top: str, commit: str) -> None:
        self._top = top
        self._entries = {top: _Entry(_FOLDER, "", 0)}
        self._children: dict[str, list[str]] = {}
        for line in git_lines(top, "ls-tree", "-zrtl", commit):
            details, _, relative = line.partition("\t")
            mode, _, blob, size = details.split()
            path = posixpath.join(top, relative)
            self._entries[path] = _Entry(mode, blob, int(size) if size.isdigit() else 0)
            self._children.setdefault(posixpath.dirname(path), []).append(posixpath.basename(path))

    def below(self, folder: str) -> Iterator[str]:
        start = folder.rstrip("/") + "/"
        files = (path for path, entry in self._entries.items() if entry.mode != _FOLDER)
        return (path[len(start) :] for path in files if path.startswith(start))

    @cached_property
    def _ignored(self) -> set[str]:
        found = git_lines(self._top, "ls-files", "-zoi", "--exclude-standard", "--directory")
        return {posixpath.join(self._top, line.rstrip("/")) for line in found}

    def resolve(self, path: str) -> tuple[str, bool]:
        """The path after the revision's links, and whether the revision has the say over it."""
        done, links = "/", 0
        pending = path.split("/")[::-1]
        while pending:
            done = posixpath.normpath(posixpath.join(done, pending.pop()))
            entry = self._entries.get(done)
            if (entry is None and done in self._ignored) or (entry and entry.mode == _SUBMODULE):
                return posixpath.join(done, *pending[::-1]), False
            if entry and entry.mode == _LINK:
                if (links := links + 1) > _MOST_LINKS:
                    raise PolicylintError(f"{path}: too many levels of symbolic links")
                target = os.fsdecode(git(self._top, "cat-file", "blob", entry.name))
                pending += target.split("/")[::-1]
                done = "/" if target.startswith("/") else posixpath.dirname(done)
        return done, (done + "/").startswith(self._top.rstrip("/") + "/")

    def has(self, path: str) -> bool:
        return path in self._entries or any(own.startswith(f"{path}/") for own in self._ignored)

    def is_plain_file(self, path: str) -> bool:
        return path in self._entries and self._entries[path].mode == "100644"

    def names_in(self, folder: str) -> list[str]:
        return self._children.get(folder, [])

    def content(self, path: str) -> bytes | None:
        entry = self._entries.get(path)
        if entry is None or entry.mode == _FOLDER:
            return None
        if entry.size > MAX_FILE_BYTES:
            raise LimitError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
        return git(self._top, "cat-file", "blob", entry.name)


@dataclass(frozen=True, eq=False, kw_only=True)
class RevisionWorkspace(Workspace):
    tree: _Tree

    def identity(self, path: str) -> Hashable:
        return self.tree.resolve(self.on_disk(path))[0]

    def lacks_execute_bit(self, path: str) -> bool:
        resolved, is_kept = self.tree.resolve(self.on_disk(path))
        return self.tree.is_plain_file(resolved) if is_kept else super().lacks_execute_bit(path)

    def _is_stored(self, path: str) -> bool:
        resolved, is_kept = self.tree.resolve(self.on_disk(path))
        return self.tree.has(resolved) if is_kept else os.path.lexists(resolved)

    def _bytes(self, path: str) -> bytes | None:
        resolved, is_kept = self.tree.resolve(self.on_disk(path))
        if is_kept:
            return self.tree.content(resolved)
        return Workspace(self.stored, self.stored)._bytes(resolved)

    def entries(self, folder: str) -> list[str]:
        resolved, _ = self.tree.resolve(self.on_disk(folder))
        kept = (name for name in self.tree.names_in(resolved) if self.exists(f"{folder}/{name}"))
        return sorted({*kept, *super().entries(folder)})


class OldFolder(NamedTuple):
    """A folder or a file that is the old side of `new`."""

    old: str
    new: str

    def workspace(self, now: Workspace) -> Workspace:
        stored = now.stored._replace(root=self._old_of(now.stored.root))
        config, stand_ins = _given(now, self._old_of)
        return Workspace(now.places, stored, now.user_layers, {}, config, stand_ins)

    def paths(self, root: str) -> Iterable[str]:
        return paths_below(self._old_of(root))

    def _old_of(self, path: str) -> str:
        if os.path.commonpath([path, self.new]) != self.new:
            return path
        return os.path.normpath(os.path.join(self.old, os.path.relpath(path, self.new)))


def _given(now: Workspace, old_of: Callable[[str], str]) -> tuple[str | None, StandIns]:
    """The files of `--config` and `--managed` have a past too."""
    stand_ins = tuple((place, given and old_of(given)) for place, given in now.stand_ins)
    return now.config_file and old_of(now.config_file), stand_ins
