"""Reads a project's files, and the user's, from disk or from text that stands in for them."""

from __future__ import annotations

import codecs
import errno
import os
import stat
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property

from policylint.model.action import Places
from policylint.model.errors import LimitError, PolicylintError
from policylint.model.limits import MAX_FILE_BYTES, MAX_NESTING
from policylint.model.source import Edit, Source

Path = str | os.PathLike[str]
StandIns = tuple[tuple[str, str | None], ...]

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le"}
_MARKS[codecs.BOM_UTF16_BE] = "utf-16-be"


def decode(path: str, data: bytes) -> Source:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            errors = "surrogateescape" if encoding == "utf-8" else "replace"
            return Source(path, data[len(mark) :].decode(encoding, errors), encoding, bom=True)
    return Source(path, data.decode("utf-8", "surrogateescape"))


def is_repository(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def folders_above(folder: str, home: str) -> Iterator[str]:
    """The nearest first, up to the top of the repository. The home folder is no project's."""
    while folder != home and not is_repository(folder):
        folder = os.path.dirname(folder)
        if folder in (home, os.path.dirname(folder)):
            return
        yield folder


@dataclass(frozen=True, eq=False)
class Workspace:
    """Paths are spelt like an action's.

    `places` is what paths mean, and `stored` is where the files lie: they differ for an old
    revision. `overlay` maps absolute paths to content that replaces the disk's; None hides a name.
    Content holds under every name of its file. Agents read the user's layer only if `user_layers`
    is set. `stand_ins` maps a file or folder to the absolute path that is read and written in its
    place, or to None for nothing; the longest match counts.
    """

    places: Places
    stored: Places
    user_layers: bool = False
    overlay: Mapping[str, bytes | None] = field(default_factory=dict)
    config_file: str | None = None  # absolute; read in place of `policylint.yaml`
    stand_ins: StandIns = ()

    @classmethod
    def at(
        cls, root: Path, home: Path | None, config: Path | None = None, stand_ins: StandIns = ()
    ) -> Workspace:
        places = Places(os.path.abspath(root), os.path.abspath(home or os.path.expanduser("~")))
        config_file = None if config is None else os.path.abspath(config)
        return cls(places, places, home is not None, {}, config_file, stand_ins)

    @property
    def is_managed_given(self) -> bool:
        return any(place.startswith("/") for place, _ in self.stand_ins)

    def reads(self, path: str) -> bool:
        """Whether a file that is spelt so lies in a layer that this run covers."""
        is_personal = path.startswith(("/", "~"))
        return self.user_layers or not is_personal or self._given(path) is not None

    def name_of(self, stored: str) -> str:
        """For an absolute path on disk: from the root, unless the two have no folder in common."""
        root = self.stored.root
        is_apart = os.path.commonpath([stored, root]) == "/"
        return stored if is_apart else os.path.relpath(stored, root)

    def _given(self, path: str) -> str | None:
        """Where the stand-in for a path lies. Nothing can lie below the null device."""
        absolute = self.places.absolute(path)
        for place, given in self._stand_ins:
            if f"{absolute}/".startswith(f"{place}/"):
                return (given or f"{os.devnull}{place}") + absolute[len(place) :]
        return None

    @cached_property
    def _stand_ins(self) -> list[tuple[str, str | None]]:
        places = {self.places.absolute(place): given for place, given in self.stand_ins}
        return sorted(places.items(), key=lambda item: -len(item[0]))

    def with_files(self, files: Mapping[str, str | bytes | None]) -> Workspace:
        added = {
            self.places.absolute(path): (
                content.encode("utf-8", "replace") if isinstance(content, str) else content
            )
            for path, content in files.items()
        }
        same = self._by_identity(added)
        kept = {
            path: data if data is None else same.get(self.identity(path), data)
            for path, data in self.overlay.items()
        }
        return replace(self, overlay=kept | added)

    def identity(self, path: str) -> Hashable:
        """Equal for all the names of one file: its links, hard or symbolic."""
        absolute = self.places.absolute(path)
        try:
            status = os.stat(self.on_disk(path))
        except (OSError, ValueError):
            return absolute
        return status.st_dev, status.st_ino

    def is_linked(self, path: str) -> bool:
        """Whether the file is known to have another name, which anything might read."""
        stored, root = self.on_disk(path), self.stored.root
        unlinked = os.path.join(os.path.realpath(root), os.path.relpath(stored, root))
        is_symbolic = os.path.realpath(stored) != os.path.normpath(unlinked)
        return is_symbolic or (os.path.exists(stored) and os.stat(stored).st_nlink > 1)

    def _by_identity(self, files: Mapping[str, bytes | None]) -> dict[Hashable, bytes]:
        return {self.identity(path): data for path, data in files.items() if data is not None}

    @cached_property
    def _overlaid_files(self) -> dict[Hashable, bytes]:
        return self._by_identity(self.overlay)

    def with_edits(self, edits: Iterable[Edit]) -> Workspace:
        """Edits to several names of one file add up, and one made under each counts once."""
        by_source: dict[Source, list[Edit]] = {}
        for edit in edits:
            by_source.setdefault(edit.span.source, []).append(edit)
        by_file: dict[Hashable, tuple[Source, list[Edit]]] = {}
        for source, own in by_source.items():
            first, earlier = by_file.setdefault(self.identity(source.path), (source, []))
            renamed = (Edit(span._replace(source=first), text) for span, text in own)
            earlier += [edit for edit in renamed if edit not in earlier]
        try:
            return self.with_files(
                {s.path: s.edited(own).to_bytes() for s, own in by_file.values()}
            )
        except ValueError as error:
            if len(by_file) == len(by_source):
                raise
            raise PolicylintError(f"a file with two names would get {error}") from error

    def seen_from(self, places: Places) -> Workspace:
        """The same files, as if they lay at `places`."""
        moved = {places.absolute(self.places.spell(p)): data for p, data in self.overlay.items()}
        return replace(self, places=places, overlay=moved)

    def on_disk(self, path: str) -> str:
        if self.stand_ins and (given := self._given(path)):
            return given
        absolute = self.places.absolute(path)
        is_moved = self.stored != self.places
        return self.stored.absolute(self.places.spell(absolute)) if is_moved else absolute

    def exists(self, path: str) -> bool:
        absolute = self.places.absolute(path)
        if absolute in self.overlay:
            return self.overlay[absolute] is not None
        return absolute in self._overlaid_folders or self._is_stored(path)

    def lacks_execute_bit(self, path: str) -> bool:
        stored = self.on_disk(path)
        return os.path.isfile(stored) and not os.access(stored, os.X_OK)

    def _is_stored(self, path: str) -> bool:
        return os.path.lexists(self.on_disk(path))

    @cached_property
    def _overlaid_folders(self) -> set[str]:
        return {path[:end] or "/" for path in self._added for end, c in enumerate(path) if c == "/"}

    @cached_property
    def _added(self) -> list[str]:
        return [path for path, own in (*self.overlay.items(), *self._stand_ins) if own is not None]

    def read(self, path: str) -> Source | None:
        """None if there is no such file. One that cannot be read is a `PolicylintError`."""
        absolute = self.places.absolute(path)
        path = self.places.spell(absolute)
        if absolute in self.overlay:
            data = self.overlay[absolute]
        elif self._overlaid_files and (same := self.identity(path)) in self._overlaid_files:
            data = self._overlaid_files[same]
        else:
            data = self._bytes(path)
        if data is not None and len(data) > MAX_FILE_BYTES:
            raise LimitError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
        if data is None:
            return None
        given = self._given(path) if self.stand_ins else None
        if given is None or given.startswith(f"{os.devnull}/"):
            return decode(path, data)
        return replace(decode(path, data), given=self.name_of(given))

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
        for path in self._added:
            if path.startswith(prefix):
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
