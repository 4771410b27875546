"""Writes edited files to disk: whole or not at all."""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Sequence
from typing import NamedTuple

from policylint.model.errors import PolicylintError
from policylint.model.source import Source
from policylint.workspace import Workspace


class FileChange(NamedTuple):
    """`old` has no text where the file is new."""

    old: Source
    new: Source


def changes_between(old: Workspace, new: Workspace) -> tuple[FileChange, ...]:
    """The files that `new`, made from `old` by edits, holds differently."""
    changes = []
    for path in sorted(new.overlay):
        after = new.read(path)
        if after is not None and (before := old.read(path)) != after:
            changes.append(FileChange(before or Source(after.path, ""), after))
    return tuple(changes)


def write_changes(workspace: Workspace, changes: Sequence[FileChange]) -> None:
    """Nothing is written if any file is read-only, or no longer holds what was analysed."""
    on_disk = Workspace(workspace.places, workspace.stored)
    for old, _ in changes:
        if (on_disk.read(old.path) or Source(old.path, "")) != old:
            raise PolicylintError(f"{old.path}: changed meanwhile, so nothing was written")
        target = on_disk.on_disk(old.path)
        if os.path.exists(target) and not os.stat(target).st_mode & stat.S_IWUSR:
            raise PolicylintError(f"{old.path}: read-only, so nothing was written")
    for _, new in changes:
        write_atomically(on_disk.on_disk(new.path), new.to_bytes())


def write_atomically(path: str, data: bytes) -> None:
    """Keeps the file's mode, owner and links."""
    try:
        _replace(os.path.realpath(path), data)
    except OSError as error:  # which would name the temporary file, or none
        raise PolicylintError(f"{path}: cannot be written: {error.strerror}") from error


def _replace(path: str, data: bytes) -> None:
    before = os.stat(path) if os.path.exists(path) else None
    if before and (before.st_nlink > 1 or not stat.S_ISREG(before.st_mode)):
        _overwrite(path, data)  # a new file would leave the other hard links behind
        return
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if before:
                with contextlib.suppress(PermissionError):
                    os.chown(temporary, before.st_uid, before.st_gid)
                os.chmod(temporary, stat.S_IMODE(before.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(temporary)


def _overwrite(path: str, data: bytes) -> None:
    with open(os.open(path, os.O_WRONLY), "wb", buffering=0) as file:
        try:
            file.write(data)
        finally:  # also on Ctrl-C, or the old text's end would follow the new text
            if os.path.isfile(path):
                file.truncate(len(data))
