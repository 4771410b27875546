"""Connects the protocol's methods to the session."""

import gc
import logging
import os
import sys
from collections.abc import Callable, Iterable
from functools import partial

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from policylint import Kind, PolicylintError, Project, __version__, editor
from policylint.editor import Row
from policylint_lsp import features
from policylint_lsp.actions import FIX_ALL, QUICK_FIX, Actions, is_automatic
from policylint_lsp.session import Session
from policylint_lsp.snapshot import Snapshot

_Rows = list[dict[str, object]]


class Server(LanguageServer):
    session: Session
    ignore_command: str | None = None
    was_shut_down = False


# Whole texts: pygls applies partial changes by Python's line ends, which are not the protocol's.
server = Server("policylint", __version__, types.TextDocumentSyncKind.Full)


def serve(reading: editor.Reading) -> int:
    """Serve on stdio, and return the exit code."""
    logging.getLogger("pygls").setLevel(logging.ERROR)
    server.session = Session(server, reading)
    # An analysis makes tens of thousands of objects, and the protocol's types never die.
    gc.freeze()
    gc.set_threshold(50_000)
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
    uri = params.text_document.uri
    feature = partial(features.hover, position=params.position)
    return await server.session.answer(uri, feature, is_slow=editor.is_config(uri))


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(['"', " ", "["]))
async def complete(params: types.CompletionParams) -> list[types.CompletionItem] | None:
    feature = partial(features.completions, position=params.position)
    return await server.session.answer(params.text_document.uri, feature)


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([QUICK_FIX, FIX_ALL]))
async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction] | None:
    def feature(snapshot: Snapshot, path: str) -> list[types.CodeAction]:
        return Actions(snapshot, server.client_capabilities, server.ignore_command).at(path, params)

    can_wait = is_automatic(params.context) and not params.context.only
    return await server.session.answer(params.text_document.uri, feature, is_slow=can_wait)


@server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
async def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint] | None:
    uri = params.text_document.uri
    feature = partial(features.hints, shown=params.range)
    return (
        await server.session.answer(uri, feature, is_slow=True) if editor.is_config(uri) else None
    )


@server.command("policylint.explainAction")
async def explain_action(uri: str, kind: Kind, value: str) -> _Rows:
    return await _listed(uri, partial(editor.explanation_rows, kind=kind, value=value))


@server.command("policylint.proveInvariants")
async def prove_invariants(uri: str) -> _Rows:
    return await _listed(uri, editor.verdict_rows, is_slow=True)


@server.command("policylint.ignoreFinding")
async def ignore_finding(uri: str, fingerprint: str, reason: str) -> _Rows:
    snapshot = server.session.around(uri)

    def prepare() -> types.WorkspaceEdit:
        finding = editor.finding_with(snapshot.project, fingerprint)
        edit = editor.ignore_edit(snapshot.project, finding, reason)
        return snapshot.edit_of([edit], server.client_capabilities)

    try:
        edit = await server.session.worker.run(prepare)
        result = await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))
        if not result.applied:
            raise PolicylintError("the editor refused the edit", help=result.failure_reason)
    except PolicylintError as error:
        return [features.row(snapshot, editor.error_row(snapshot.project, error))]
    return []


async def _listed(
    uri: str, question: Callable[[Project], Iterable[Row]], *, is_slow: bool = False
) -> _Rows:
    snapshot = server.session.around(uri)
    try:
        rows = await server.session.worker.run(
            lambda: list(question(snapshot.project)), is_slow=is_slow
        )
    except PolicylintError as error:
        rows = [editor.error_row(snapshot.project, error)]
    return [features.row(snapshot, row) for row in rows]
