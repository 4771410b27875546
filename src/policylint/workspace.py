"""Reads a project's files, and the user's, from disk or from text that stands in for them."""

from __future__ import annotations

import codecs
import errno
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import groupby

from policylint.model.action import Places
from policylint.model.errors import LimitError, PolicylintError
from policylint.model.limits import MAX_FILE_BYTES, MAX_NESTING
from policylint.model.source import Edit, Source

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le"}
_MARKS[codecs.BOM_UTF16_BE] = "utf-16-be"


def decode(path: str, data: bytes) -> Source:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            errors = "surrogateescape" if encoding == "utf-8" else "replace"
            return Source(path, data[len(mark) :].decode(encoding, errors), encoding, bom=True)
    return Source(path, data.decode("utf-8", "surrogateescape"))


@dataclass(frozen=True, eq=False)
class Workspace:
    """Paths are spelt like an action's.

    `places` is what paths mean, and `stored` is where the files lie: they differ for an old
    revision. `overlay` maps absolute paths to content that replaces the disk's; None hides a file.
    Agents read user and managed layers only if `user_layers` is set.
    """

    places: Places
    stored: Places
    user_layers: bool = False
    overlay: Mapping[str, bytes | None] = field(default_factory=dict)

    @classmethod
    def at(cls, root: str | os.PathLike[str], home: str | os.PathLike[str] | None) -> Workspace:
        places = Places(os.path.abspath(root), os.path.abspath(home or os.path.expanduser("~")))
        return cls(places, places, user_layers=home is not None)

    def with_files(self, files: Mapping[str, str | bytes | None]) -> Workspace:
        added = {
            self.places.absolute(path): (
                content.encode("utf-8", "replace") if isinstance(content, str) else content
            )
            for path, content in files.items()
        }
        return replace(self, overlay={**self.overlay, **added})

    def with_edits(self, edits: Iterable[Edit]) -> Workspace:
        by_file = groupby(sorted(edits, key=lambda e: e.span.source.path), lambda e: e.span.source)
        return self.with_files({old.path: old.edited(own).to_bytes() for old, own in by_file})

    def seen_from(self, places: Places) -> Workspace:
        """The same files, as if they lay at `places`."""
        moved = {places.absolute(self.places.spell(p)): data for p, data in self.overlay.items()}
        return replace(self, places=places, overlay=moved)

    def on_disk(self, path: str) -> str:
        absolute = self.places.absolute(path)
        is_moved = self.stored != self.places
        return self.stored.absolute(self.places.spell(absolute)) if is_moved else absolute

    def exists(self, path: str) -> bool:
        absolute = self.places.absolute(path)
        if absolute in self.overlay:
            return self.overlay[absolute] is not None
        return absolute in self._overlaid_folders or os.path.lexists(self.on_disk(path))

    @cached_property
    def _overlaid_folders(self) -> set[str]:
        paths = (path for path, data in self.overlay.items() if data is not None)
        return {path[:end] or "/" for path in paths for end, c in enumerate(path) if c == "/"}

    def read(self, path: str) -> Source | None:
        """None if there is no such file. One that cannot be read is a `PolicylintError`."""
        absolute = self.places.absolute(path)
        path = self.places.spell(absolute)
        data = self.overlay[absolute] if absolute in self.overlay else self._bytes(path)
        if data is not None and len(data) > MAX_FILE_BYTES:
            raise LimitError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
        return None if data is None else decode(path, data)

    def _bytes(self, path: str) -> bytes | None:
        try:
            # Without O_NONBLOCK, opening a FIFO would wait for a writer.
            descriptor = os.open(self.on_disk(path), os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))
            try:
                if not stat.S_ISREG(os.fstat(descriptor).st_mode):
                    raise PolicylintError(f"{path}: not a regular file")
                with open(descriptor, "rb", closefd=False) as file:
                    return file.read(MAX_FILE_BYTES + 1)
            finally:
                os.close(descriptor)
        except OSError as error:
            if error.errno in (errno.ENOENT, errno.ENOTDIR):
                return None
            raise PolicylintError(f"{path}: cannot be read: {error.strerror}") from error
        except ValueError:  # a NUL or a lone surrogate: no file has such a name
            return None

    def entries(self, folder: str) -> list[str]:
        """The sorted names in a folder; none if it is missing."""
        try:
            names = set(os.listdir(self.on_disk(folder)))
        except (OSError, ValueError):
            names = set()
        names.update(self._overlaid_in(self.places.absolute(folder)))
        return sorted(name for name in names if self.exists(f"{folder}/{name}"))

    def _overlaid_in(self, folder: str) -> Iterator[str]:
        prefix = folder.rstrip("/") + "/"
        for path, data in self.overlay.items():
            if data is not None and path.startswith(prefix):
                yield path[len(prefix) :].partition("/")[0]

    def find(self, glob: str) -> list[str]:
        """The existing paths that match; `*` stays in a segment, and `**` is any folders."""
        if "*" not in glob:
            return [self.places.spell(self.places.absolute(glob))] if self.exists(glob) else []
        start = "/" if glob.startswith("/") else "~" if glob.startswith("~/") else "."
        segments = glob.removeprefix(start if start != "." else "./").strip("/").split("/")
        found = self._expand(start, segments)
        return sorted({self.places.spell(self.places.absolute(path)) for path in found})

    def _expand(self, folder: str, segments: list[str]) -> Iterator[str]:
        if not segments:
            yield folder
            return
        first, *rest = segments
        if first == "**":
            if folder.count("/") > MAX_NESTING:
                where = self.places.spell(self.places.absolute(folder))
                raise LimitError(f"{where}: nested deeper than the limit of {MAX_NESTING} levels")
            yield from self._expand(folder, rest)
            for name in self.entries(folder):
                if not os.path.islink(self.on_disk(f"{folder}/{name}")):
                    yield from self._expand(f"{folder}/{name}", segments)
        elif "*" in first:
            for name in self.entries(folder):
                if fnmatchcase(name, first):
                    yield from self._expand(f"{folder}/{name}", rest)
        elif self.exists(f"{folder}/{first}"):
            yield from self._expand(f"{folder}/{first}", rest)
