"""Finds transcripts, and reads them one line at a time."""

from __future__ import annotations

import json
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from policylint.model.errors import PolicylintError
from policylint.model.source import Json
from policylint.replay.calls import ToolCall, agent_of, calls_in, folder_of

MAX_LINE_BYTES = 32_000_000  # a line may hold an image


def usual_folders(home: str) -> tuple[str, str]:
    claude = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(home, ".claude")
    codex = os.environ.get("CODEX_HOME") or os.path.join(home, ".codex")
    return os.path.join(claude, "projects"), os.path.join(codex, "sessions")


def transcripts_of(root: str, home: str) -> list[str]:
    """Those of the sessions that began in the project, or in a folder of it."""
    claude, codex = usual_folders(home)
    # Claude Code names a folder after the session's path, which it cuts if it is long.
    slug = re.sub(r"[^A-Za-z0-9]", "-", root)[:200]
    names = sorted(os.listdir(claude)) if os.path.isdir(claude) else []
    folders = [*(os.path.join(claude, name) for name in names if name.startswith(slug)), codex]
    paths = (path for folder in folders for path in _files_in(folder))
    return [path for path in paths if _is_inside(_first_folder(path) or "", root)]


def expanded(paths: Iterable[str]) -> list[str]:
    """A folder stands for the transcripts in it."""
    found: list[str] = []
    for path in paths:
        own = list(_files_in(path)) if os.path.isdir(path) else [path]
        if not own:
            raise PolicylintError(f"{path}: holds no .jsonl file")
        found += own
    return list(dict.fromkeys(found))


def _files_in(folder: str) -> Iterator[str]:
    for parent, children, names in os.walk(folder):
        children.sort()
        paths = (os.path.join(parent, name) for name in sorted(names) if name.endswith(".jsonl"))
        yield from filter(os.path.isfile, paths)


def _is_inside(path: str, folder: str) -> bool:
    return f"{path}/".startswith(folder.rstrip("/") + "/")


def _opened(path: str) -> BinaryIO:
    try:
        return open(path, "rb")
    except OSError as error:
        raise PolicylintError(f"{path}: cannot be read: {error.strerror}") from error


def _first_folder(path: str) -> str | None:
    with _opened(path) as file:
        return next(filter(None, map(folder_of, filter(None, _records(file)))), None)


def _records(file: BinaryIO) -> Iterator[Json | None]:
    """None for a damaged line."""
    while line := file.readline(MAX_LINE_BYTES):
        if len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
            while (rest := file.readline(1 << 16)) and not rest.endswith(b"\n"):
                pass
            yield None
        elif not line.isspace():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            yield record if isinstance(record, dict) else None


class Reader:
    """Paths under the folder in which a session began elsewhere are taken as the project's."""

    def __init__(self, root: str) -> None:
        self._root = root
        self.damaged = 0
        self.strangers: list[str] = []

    def calls(self, path: str) -> Iterator[ToolCall]:
        """A file with lines, none of which an agent wrote, is added to `strangers`."""
        start = folder = None
        is_known, damaged, lines = False, 0, 0
        with _opened(path) as file:
            for record in _records(file):
                lines += 1
                try:
                    calls = None if record is None else calls_in(record)
                except (ValueError, RecursionError):
                    calls = None
                if record is None or calls is None:
                    damaged += 1
                    continue
                is_known = is_known or agent_of(record) is not None
                folder = folder_of(record) or folder
                start = start or folder
                yield from (self._placed(call, folder, start) for call in calls)
        if lines and not is_known:
            self.strangers.append(path)
        else:
            self.damaged += damaged

    def _placed(self, call: ToolCall, folder: str | None, start: str | None) -> ToolCall:
        kind, path, _ = call.action
        if not kind.is_path or not folder or not start or path.startswith("~"):
            return call
        path = posixpath.normpath(posixpath.join(folder, path))
        if start != "/" and _is_inside(path, start) and not _is_inside(start, self._root):
            path = self._root + path.removeprefix(start.rstrip("/"))
        return call._replace(action=call.action._replace(value=path))
