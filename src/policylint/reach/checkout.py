"""What lies in the project, and what git holds of it."""

import os
from collections import deque
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from pathlib import PurePosixPath

from policylint.git import git_lines
from policylint.hazards.everyday import everyday
from policylint.model.errors import PolicylintError
from policylint.workspace import Workspace, is_repository

_MOST_LISTED = 2_000  # they only make witnesses more telling
# A signature check would run the program that the repository names for it.
_HISTORY = ("log", "--all", "--reflog", "-m", "--no-renames", "--no-show-signature", "--relative")


class Checkout:
    """Paths are spelt like an action's. A `supplied` file may hold anything at all."""

    def __init__(self, workspace: Workspace, supplied: Collection[str] = ()) -> None:
        self.supplied = supplied
        self._workspace = workspace
        self._root = workspace.on_disk(".")
        self.is_modified = cache(self._is_modified)

    def exists(self, path: str) -> bool:
        """The user's own files are not looked at, so that every machine gives one answer."""
        return not path.startswith(("/", "~")) and self._workspace.exists(path)

    def lacks(self, path: str) -> bool:
        return not path.startswith(("/", "~")) and not self._workspace.exists(path)

    def could_exist(self, path: str) -> bool:
        """Not below a file."""
        above = map(str, PurePosixPath(path).parents[:-1])
        return all(self.text(folder) is None for folder in above)

    def first_of(self, globs: Sequence[str]) -> str | None:
        return next((path for glob in globs for path in self._workspace.find(glob)), None)

    def is_folder(self, path: str) -> bool:
        return self.exists(path) and bool(self._workspace.entries(path))

    def is_executable(self, path: str) -> bool:
        stored = self._workspace.on_disk(path)
        if os.path.exists(stored):
            return self.exists(path) and os.access(stored, os.X_OK)
        return (self.text(path) or "").startswith("#!")

    def text(self, path: str) -> str | None:
        try:
            source = (
                self._workspace.read(path)
                if self.exists(path) and path not in self.supplied
                else None
            )
        except PolicylintError:
            return None
        return source.text if source else None

    @cached_property
    def files(self) -> list[str]:
        """Some of the project's files, the shallow ones first."""
        found: list[str] = []
        pending = deque([""])
        while pending and len(found) + len(pending) < _MOST_LISTED:
            folder = pending.popleft()
            for name in self._workspace.entries(folder or "."):
                path = folder + name
                if name.strip(".") in everyday().bulky or self._is_link(path):
                    continue
                if self._workspace.entries(path):
                    pending.append(f"{path}/")
                elif not os.path.isdir(self._workspace.on_disk(path)):
                    found.append(path)
        return found

    def _is_link(self, path: str) -> bool:
        return os.path.islink(self._workspace.on_disk(path))

    @cached_property
    def is_repository(self) -> bool:
        folder = self._root
        while not is_repository(folder) and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        return is_repository(folder)

    def _listed(self, *arguments: str) -> frozenset[str] | None:
        try:
            lines = git_lines(self._root, *arguments) if self.is_repository else ()
        except PolicylintError:
            return None
        return frozenset(line.lstrip("\n") for line in lines)

    @cached_property
    def tracked(self) -> frozenset[str]:
        return self._listed("ls-files", "-z") or frozenset()

    @cached_property
    def committed(self) -> frozenset[str]:
        return self._listed("ls-tree", "-rz", "--name-only", "HEAD") or frozenset()

    def _is_modified(self, path: str) -> bool:
        """`git status` would run the filters that the repository names."""
        if path not in self.committed:
            return False
        now = self._listed("hash-object", "--no-filters", "--", path)
        return now != self._listed("rev-parse", f"HEAD:./{path}")

    @cached_property
    def unignored(self) -> frozenset[str]:
        """The untracked files that `git add .` would take."""
        return self._listed("ls-files", "-zo", "--exclude-standard") or frozenset()

    @cached_property
    def held(self) -> frozenset[str] | None:
        """Every file of which git holds a copy, in any commit. None if git would not tell."""
        past = self._listed(*_HISTORY, "-z", "--format=", "--name-only")
        return None if past is None else past | self.tracked
