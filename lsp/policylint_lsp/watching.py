"""Asks the client to tell of policy files that change on disk."""

import os
from collections.abc import Iterable
from uuid import uuid4

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path

from policylint import editor


class Watcher:
    def __init__(self, server: LanguageServer, home: str | None) -> None:
        self._server = server
        self._home = home
        self._watched: set[str] = set()

    def watch_policies(self) -> None:
        self._register([f"**/{glob}" for glob in editor.project_file_globs()])
        if self._home is not None:
            self.watch_files(map(os.path.expanduser, editor.personal_file_globs()))

    def watch_files(self, globs: Iterable[str]) -> None:
        """They are absolute, and may lie outside the workspace."""
        new = set(globs) - self._watched
        self._watched |= new
        support = self._support()
        if support and support.relative_pattern_support:
            self._register([pattern for pattern in map(_in_its_folder, sorted(new)) if pattern])
        else:
            self._register(sorted(new))

    def _support(self) -> types.DidChangeWatchedFilesClientCapabilities | None:
        workspace = self._server.client_capabilities.workspace
        return workspace.did_change_watched_files if workspace else None

    def _register(self, patterns: Iterable[types.GlobPattern]) -> None:
        watchers = [types.FileSystemWatcher(pattern) for pattern in patterns]
        support = self._support()
        if watchers and support and support.dynamic_registration:
            options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
            method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
            registration = types.Registration(str(uuid4()), method, options)
            self._server.client_register_capability(types.RegistrationParams([registration]))


def _in_its_folder(glob: str) -> types.RelativePattern | None:
    """None if the folder is missing: clients cannot watch it, and some complain."""
    folder = os.path.dirname(glob.partition("*")[0])
    uri = from_fs_path(folder) if os.path.isdir(folder) else None
    return types.RelativePattern(uri, glob[len(folder) :].lstrip("/")) if uri else None
