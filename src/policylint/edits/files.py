"""Writes edited files to disk: whole or not at all."""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from policylint.model.errors import PolicylintError
from policylint.model.source import Source
from policylint.workspace import Workspace


class FileChange(NamedTuple):
    """`old` has no text where the file is new."""

    old: Source
    new: Source


def changes_between(old: Workspace, new: Workspace) -> tuple[FileChange, ...]:
    """The files that `new`, made from `old` by edits, holds differently; each under one name."""
    changes: dict[Hashable, FileChange] = {}
    for path in sorted(new.overlay):
        after = new.read(path)
        if after is not None and (before := old.read(path)) != after:
            change = FileChange(before or Source(after.path, ""), after)
            changes.setdefault((new.identity(path), after.text), change)
    return tuple(changes.values())


def write_changes(workspace: Workspace, changes: Sequence[FileChange]) -> None:
    """Nothing is written if a file no longer holds what was analysed."""
    on_disk = Workspace(workspace.places, workspace.stored, stand_ins=workspace.stand_ins)
    by_file: dict[Hashable, Source] = {}
    for old, new in changes:
        if (on_disk.read(old.path) or Source(old.path, "")).to_bytes() != old.to_bytes():
            raise PolicylintError(f"{old.name}: changed meanwhile, so nothing was written")
        first = by_file.setdefault(on_disk.identity(new.path), new)
        if first.text != new.text:
            message = f"{first.name} and {new.name} are one file, with two different edits"
            raise PolicylintError(f"{message}, so nothing was written")
    write_files({on_disk.on_disk(new.path): new.to_bytes() for new in by_file.values()})


def write_files(contents: Mapping[str, bytes]) -> None:
    """Keeps each file's mode, owner and links.

    All are written beside their places first, so a full disk shows before any file is touched.
    """
    with contextlib.ExitStack() as cleanup:
        staged = {}
        for path, data in contents.items():
            with _naming(path):
                staged[path] = _stage(os.path.realpath(path), data, cleanup)
        for path, temporary in staged.items():
            with _naming(path):
                if os.path.exists(path) and os.stat(path).st_nlink > 1:
                    os.unlink(temporary)  # makes room
                    _overwrite(path, contents[path])
                else:
                    os.replace(temporary, os.path.realpath(path))


@contextlib.contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:  # which would name the temporary file, or none
        raise PolicylintError(f"{path}: cannot be written: {error.strerror}") from error


def _stage(path: str, data: bytes, cleanup: contextlib.ExitStack) -> str:
    before = os.stat(path) if os.path.exists(path) else None
    if before and not stat.S_ISREG(before.st_mode):
        raise PolicylintError(f"{path}: not a regular file, so nothing was written")
    if before and not before.st_mode & stat.S_IWUSR:
        raise PolicylintError(f"{path}: read-only, so nothing was written")
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp")
    cleanup.callback(_discard, temporary)
    with open(temporary, "xb") as file:
        if before:
            with contextlib.suppress(PermissionError):
                os.chown(temporary, before.st_uid, before.st_gid)
            os.chmod(temporary, stat.S_IMODE(before.st_mode))
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return temporary


def _discard(path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path)


def _overwrite(path: str, data: bytes) -> None:
    """In place, as a new file would leave the other hard links behind."""
    with open(path, "r+b", buffering=0) as file:
        descriptor, old = file.fileno(), file.readall()
        try:
            _write_from_start(descriptor, data)
            os.fsync(descriptor)
        except BaseException:  # Ctrl-C too. The old bytes still have their room.
            _write_from_start(descriptor, old[: len(data)])
            file.truncate(len(old))
            raise
        file.truncate(len(data))


def _write_from_start(descriptor: int, data: bytes) -> None:
    done = os.lseek(descriptor, 0, os.SEEK_SET)
    while done < len(data):
        done += os.write(descriptor, data[done:])
