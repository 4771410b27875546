"""Keeps the diagnostics of every project with an open file up to date."""

import asyncio
import os
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from policylint import Cancelled, PolicylintError, Project, editor
from policylint.editor import Problem
from policylint_lsp.diagnostics import Board, ByPath, by_path
from policylint_lsp.snapshot import Buffer, Snapshot
from policylint_lsp.watching import Watcher
from policylint_lsp.worker import Worker

_T = TypeVar("_T")

# The root for a user's file that is open outside any project. It must not exist.
_NO_PROJECT = os.path.abspath("/policylint-no-project")


class Session:
    """Its methods run on the event loop. Paths are absolute."""

    def __init__(self, server: LanguageServer, reading: editor.Reading) -> None:
        self.worker = Worker()
        self.watcher = Watcher(server, reading.home)
        self.debounce = 0.15
        self._server = server
        self._reading = reading
        self._board = Board()
        self._snapshots: dict[str, Snapshot] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._named_files: dict[str, set[str]] = {}

    def changed(self, uris: Iterable[str], *, at_once: bool = False) -> None:
        """These files were opened, edited or closed, or changed on disk."""
        paths = [path for path in map(_path_of, uris) if path]
        roots = self._roots()
        for root in self._snapshots.keys() - roots:
            self._forget(root)
        for root in roots:
            if root not in self._snapshots or any(self._bears_on(root, path) for path in paths):
                self._restart(root, 0 if at_once else self.debounce)

    def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()

    async def answer(
        self, uri: str, feature: Callable[[Snapshot, str], _T], *, is_slow: bool = False
    ) -> _T | None:
        """None for a file that is no policy, cannot be read, or was edited meanwhile."""
        path = _path_of(uri) or ""
        snapshot = self._holding(path)
        if snapshot is None:
            return None
        try:
            return await self.worker.run(
                lambda: feature(snapshot, path), is_slow=is_slow, is_stale=lambda: snapshot.is_stale
            )
        except PolicylintError:  # It is among the diagnostics.
            return None
        except Cancelled:
            is_unedited = self._buffers().get(path) == snapshot.buffers[path]
            return await self.answer(uri, feature, is_slow=is_slow) if is_unedited else None

    def around(self, uri: str) -> Snapshot:
        """The snapshot to answer a command that was given in any file or folder."""
        path = _path_of(uri) or ""
        root = editor.root_around(path, self._folders()) or self._default_root()
        return self._holding(path) or self._snapshots.get(root) or self._take(root)

    def _holding(self, path: str) -> Snapshot | None:
        """A `policylint.yaml` also bears on the projects below its own."""
        holders = (s for s in self._snapshots.values() if path in s.buffers)
        own = sorted(holders, key=lambda snapshot: snapshot.root != editor.root_of(path))
        return next((s for s in own if self._bears_on(s.root, path)), None)

    def _buffers(self) -> dict[str, Buffer]:
        return {
            path: Buffer(document.uri, document.version or 0, document.source)
            for document in self._server.workspace.text_documents.values()
            if (path := _path_of(document.uri))
        }

    def _folders(self) -> list[str]:
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        return [path for path in map(_path_of, uris) if path]

    def _default_root(self) -> str:
        return next((f for f in self._folders() if not self._is_personal_folder(f)), _NO_PROJECT)

    def _is_personal_folder(self, folder: str) -> bool:
        """Taken for a project, it would have the user's files as its own too."""
        return any(
            editor.is_within(os.path.expanduser(glob), folder)
            for glob in editor.personal_file_globs()
        )

    def _roots(self) -> set[str]:
        paths = self._buffers()
        roots = {root for root in map(editor.root_of, paths) if root}
        if not roots and any(map(self._is_personal, paths)):
            return {self._default_root()}
        return roots

    def _is_personal(self, path: str) -> bool:
        return not editor.root_of(path) and editor.is_outer_layer(self._reading, path)

    def _bears_on(self, root: str, path: str) -> bool:
        return path in self._named_files.get(root, ()) or self._is_read_by(root, path)

    def _is_read_by(self, root: str, path: str) -> bool:
        """Whether its name alone makes it a file of this project's policy."""
        return editor.root_of(path) == root or self._is_personal(path)

    def _take(self, root: str) -> Snapshot:
        buffers = {
            path: buffer
            for path, buffer in self._buffers().items()
            if editor.is_within(path, root) or self._bears_on(root, path)
        }
        return Snapshot(root, self._reading, buffers, self._server.workspace.position_codec)

    def _restart(self, root: str, delay: float) -> None:
        if root in self._tasks:
            self._tasks[root].cancel()
            self._snapshots[root].is_stale = True
        snapshot = self._snapshots[root] = self._take(root)
        self._tasks[root] = asyncio.create_task(self._analyse(snapshot, delay))

    def _forget(self, root: str) -> None:
        self._tasks.pop(root).cancel()
        snapshot = self._snapshots.pop(root)
        snapshot.is_stale = True
        self._named_files.pop(root, None)
        for analysis in (editor.policy_problems, editor.config_problems):
            self._publish(snapshot, analysis, {})

    async def _analyse(self, snapshot: Snapshot, delay: float) -> None:
        """Findings first: proofs take longer, and give way to every request."""
        await asyncio.sleep(delay)
        root, worker = snapshot.root, self.worker

        def analyse() -> tuple[set[str], ByPath, bool]:
            named = editor.named_files(snapshot.project)
            own = (p for p in snapshot.buffers if p in named or self._is_read_by(root, p))
            policies = [path for path in own if not editor.is_config(path)]
            found = _diagnose(snapshot, editor.policy_problems, policies)
            return named, found, editor.has_config(snapshot.project)

        named, found, has_config = await worker.run(analyse)
        self._named_files[root] = named
        self.watcher.watch_files(named)
        buffers = self._buffers() if named else {}
        if any(buffers.get(path) != snapshot.buffers.get(path) for path in named):
            self._restart(root, 0)  # One was edited before it was known to matter.
            return
        self._publish(snapshot, editor.policy_problems, found)
        config = [p for p in snapshot.buffers if editor.is_config(p) and self._bears_on(root, p)]
        found = {}
        if has_config:
            found = await worker.run(
                lambda: _diagnose(snapshot, editor.config_problems, config), is_slow=True
            )
        self._publish(snapshot, editor.config_problems, found)
        if config:
            self._refresh_hints()

    def _publish(self, snapshot: Snapshot, analysis: object, found: ByPath) -> None:
        for path, diagnostics in self._board.post((snapshot.root, analysis), found).items():
            is_current = path in snapshot.buffers and not snapshot.is_stale
            version = snapshot.buffers[path].version if is_current else None
            self._server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(snapshot.uri_of(path), diagnostics, version)
            )

    def _refresh_hints(self) -> None:
        support = self._server.client_capabilities.workspace
        if support and support.inlay_hint and support.inlay_hint.refresh_support:
            self._server.workspace_inlay_hint_refresh(None)


@lru_cache(maxsize=1024)
def _path_of(uri: str) -> str | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.normpath(path) if path else None


def _diagnose(
    snapshot: Snapshot, analysis: Callable[[Project], list[Problem]], open_paths: list[str]
) -> ByPath:
    try:
        problems = analysis(snapshot.project)
    except Cancelled:
        raise
    except Exception as error:  # Silence would look like a clean file.
        problems = [editor.error_problem(snapshot.project, error)]
    return by_path(snapshot, problems, open_paths)
