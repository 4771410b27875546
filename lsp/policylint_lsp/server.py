"""Connects the protocol's methods to the session."""

import asyncio
import gc
import logging
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from policylint import Edit, Kind, PolicylintError, __version__, editor
from policylint.editor import Row
from policylint_lsp import features
from policylint_lsp.actions import FIX_ALL, QUICK_FIX, Actions
from policylint_lsp.session import Session, path_of
from policylint_lsp.snapshot import Snapshot

_T = TypeVar("_T")
_Rows = list[dict[str, Any]]


class Server(LanguageServer):
    session: Session
    ignore_command: str | None = None
    was_shut_down = False


# Whole texts: pygls applies partial changes by Python's line ends, which are not the protocol's.
server = Server("policylint", __version__, types.TextDocumentSyncKind.Full)


def serve(home: str | None) -> int:
    """Serve on stdio, and return the exit code. `home` is as for `policylint.load`."""
    logging.getLogger("pygls").setLevel(logging.ERROR)
    server.session = Session(server, home)
    gc.freeze()  # or each full collection would walk the protocol's thousands of types
    # pygls closes the stream that it is given.
    server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    return 0 if server.was_shut_down else 1


@server.feature(types.INITIALIZE)
def initialize(params: types.InitializeParams) -> None:
    given = params.initialization_options
    options = given if isinstance(given, dict) else {}
    server.ignore_command = options.get("ignoreCommand")
    debounce = options.get("debounceMs", server.session.debounce * 1000)
    if not isinstance(debounce, int | float) or debounce < 0:
        raise JsonRpcInvalidParams(f"debounceMs must be a number from 0 up, not {debounce!r}")
    server.session.debounce = debounce / 1000


@server.feature(types.INITIALIZED)
def initialized(_: types.InitializedParams) -> None:
    server.session.watcher.watch_policies()


@server.feature(types.SHUTDOWN)
def shut_down(_: None) -> None:
    server.was_shut_down = True
    server.session.close()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(params: types.DidOpenTextDocumentParams) -> None:
    server.session.changed([params.text_document.uri], at_once=True)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def edited(params: types.DidChangeTextDocumentParams) -> None:
    server.session.changed([params.text_document.uri])


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def saved(params: types.DidSaveTextDocumentParams) -> None:
    server.session.changed([params.text_document.uri])


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: types.DidCloseTextDocumentParams) -> None:
    server.session.changed([params.text_document.uri])


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
    server.session.changed(change.uri for change in params.changes)


@server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def folders_changed(_: types.DidChangeWorkspaceFoldersParams) -> None:
    server.session.changed([])


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def hover(params: types.HoverParams) -> types.Hover | None:
    return await _answer(params.text_document, features.hover, params.position)


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(['"', " ", "["]))
async def complete(params: types.CompletionParams) -> list[types.CompletionItem] | None:
    # It needs no solver, so it need not wait for an analysis.
    run = asyncio.to_thread
    return await _answer(params.text_document, features.completions, params.position, run)


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([QUICK_FIX, FIX_ALL]))
async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction] | None:
    def actions(snapshot: Snapshot, path: str, _: None) -> list[types.CodeAction]:
        return Actions(snapshot, server.client_capabilities, server.ignore_command).at(path, params)

    return await _answer(params.text_document, actions, None)


@server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
async def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint] | None:
    if not editor.is_config(path_of(params.text_document.uri) or ""):
        return None
    run = server.session.worker.run_when_idle
    return await _answer(params.text_document, features.hints, params.range, run)


@server.command("policylint.explainAction")
async def explain_action(uri: str, kind: Kind, value: str) -> _Rows:
    snapshot = server.session.around(uri)
    return await _rows(snapshot, lambda: editor.explanation_rows(snapshot.project, kind, value))


@server.command("policylint.proveInvariants")
async def prove_invariants(uri: str) -> _Rows:
    snapshot = server.session.around(uri)
    return await _rows(snapshot, lambda: editor.verdict_rows(snapshot.project))


@server.command("policylint.ignoreFinding")
async def ignore_finding(uri: str, fingerprint: str, reason: str) -> _Rows:
    snapshot = server.session.around(uri)
    edits: list[Edit] = []

    def prepare() -> list[Row]:
        finding = editor.finding_with(snapshot.project, fingerprint)
        edits.append(editor.ignore_edit(snapshot.project, finding, reason))
        return []

    failures = await _rows(snapshot, prepare)
    if edits:
        edit = snapshot.edit_of(edits, server.client_capabilities)
        await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, "Ignore"))
    return failures


async def _answer(
    document: types.TextDocumentIdentifier,
    feature: Callable[[Snapshot, str, Any], _T],
    argument: object,
    run: Callable[[Callable[[], _T]], Any] | None = None,
) -> _T | None:
    path = path_of(document.uri)
    snapshot = server.session.holding(path) if path else None
    if path and snapshot:
        with suppress(PolicylintError):  # It is among the diagnostics.
            run = run or server.session.worker.run
            answer: _T = await run(lambda: feature(snapshot, path, argument))
            return answer
    return None


async def _rows(snapshot: Snapshot, job: Callable[[], Iterable[Row]]) -> _Rows:
    try:
        rows = await server.session.worker.run(lambda: list(job()))
    except PolicylintError as error:
        rows = [editor.error_row(snapshot.project, error)]
    return [
        {
            "status": status,
            "label": label,
            "detail": detail,
            "location": snapshot.location_of(span) if span else None,
        }
        for status, label, detail, span in rows
    ]
