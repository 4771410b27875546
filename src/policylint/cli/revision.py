"""A project's files as they were at a git revision, read without touching the work tree."""

from __future__ import annotations

import os
import posixpath
import subprocess
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from policylint.model.errors import LimitError, PolicylintError
from policylint.model.limits import MAX_FILE_BYTES
from policylint.model.source import Source
from policylint.workspace import Workspace, decode

_FOLDER, _LINK, _SUBMODULE = "040000", "120000", "160000"
_MOST_LINKS = 40
_NO_GIT = "compare two folders with --old and --new"


class _Entry(NamedTuple):
    mode: str
    name: str
    size: int


class Revision:
    """Paths are absolute. Ignored files and submodules are left to the disk."""

    def __init__(self, folder: str, name: str) -> None:
        self._top = folder
        found = self._git("rev-parse", "--show-toplevel", failure=f"{folder}: no git repository")
        self._top = os.fsdecode(found.removesuffix(b"\n"))
        unknown = f"no such git revision: {name!r}"
        if name.startswith("-"):
            raise PolicylintError(unknown)
        commit = self._git("rev-parse", "--verify", "-q", f"{name}^{{commit}}", failure=unknown)
        self._entries = {self._top: _Entry(_FOLDER, "", 0)}
        self._children: dict[str, list[str]] = {}
        for line in self._lines("ls-tree", "-zrtl", commit.decode().strip()):
            details, _, relative = line.partition("\t")
            mode, _, blob, size = details.split()
            path = posixpath.join(self._top, relative)
            self._entries[path] = _Entry(mode, blob, int(size) if size.isdigit() else 0)
            self._children.setdefault(posixpath.dirname(path), []).append(posixpath.basename(path))

    def _git(self, *arguments: str, failure: str | None = None) -> bytes:
        # A repository's own configuration could name a monitor program for git to run.
        command = ["git", "-c", "core.fsmonitor=false", "-C", self._top, *arguments]
        try:
            done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
        except FileNotFoundError:
            raise PolicylintError("git is not installed", help=_NO_GIT) from None
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise PolicylintError(failure or f"git: {cause}", help=cause if failure else None)
        return done.stdout

    def _lines(self, *arguments: str) -> list[str]:
        return [os.fsdecode(line) for line in self._git(*arguments).split(b"\0") if line]

    @cached_property
    def _ignored(self) -> set[str]:
        found = self._lines("ls-files", "-zoi", "--exclude-standard", "--directory")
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
                target = os.fsdecode(self._git("cat-file", "blob", entry.name))
                pending += target.split("/")[::-1]
                done = "/" if target.startswith("/") else posixpath.dirname(done)
        return done, (done + "/").startswith(self._top.rstrip("/") + "/")

    def has(self, path: str) -> bool:
        return path in self._entries or any(own.startswith(f"{path}/") for own in self._ignored)

    def names_in(self, folder: str) -> list[str]:
        return self._children.get(folder, [])

    def content(self, path: str) -> bytes | None:
        entry = self._entries.get(path)
        if entry is None or entry.mode == _FOLDER:
            return None
        if entry.size > MAX_FILE_BYTES:
            raise LimitError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
        return self._git("cat-file", "blob", entry.name)


@dataclass(frozen=True, eq=False, kw_only=True)
class RevisionWorkspace(Workspace):
    revision: Revision

    @classmethod
    def of(cls, current: Workspace, name: str) -> RevisionWorkspace:
        stored = current.stored._replace(root=os.path.realpath(current.stored.root))
        return cls(
            current.places, stored, current.user_layers, revision=Revision(stored.root, name)
        )

    def exists(self, path: str) -> bool:
        resolved, is_kept = self.revision.resolve(self.on_disk(path))
        return self.revision.has(resolved) if is_kept else os.path.lexists(resolved)

    def read(self, path: str) -> Source | None:
        resolved, is_kept = self.revision.resolve(self.on_disk(path))
        spelt = self.places.spell(self.places.absolute(path))
        if is_kept:
            data = self.revision.content(resolved)
            return None if data is None else decode(spelt, data)
        source = Workspace(self.stored, self.stored).read(resolved)
        return source and decode(spelt, source.to_bytes())

    def entries(self, folder: str) -> list[str]:
        resolved, _ = self.revision.resolve(self.on_disk(folder))
        return sorted({*self.revision.names_in(resolved), *super().entries(folder)})
