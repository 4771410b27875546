"""Plays an editor: holds texts, counts in UTF-16, and applies the server's edits."""

import asyncio
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import get_args

import pytest_lsp
from lsprotocol import types
from pygls.protocol import default_converter
from pygls.uris import to_fs_path

SETTINGS = ".claude/settings.json"
LOCAL = ".claude/settings.local.json"
CONFIG = "policylint.yaml"
_PATIENCE = 60


def settings(**permissions):
    return json.dumps({"permissions": permissions}, indent=2, ensure_ascii=False) + "\n"


def codes(diagnostics):
    return [diagnostic.code for diagnostic in diagnostics]


def with_code(diagnostics, code):
    (found,) = (diagnostic for diagnostic in diagnostics if diagnostic.code == code)
    return found


def _converter():
    """lsprotocol would take a code action that has a command for a bare command."""
    converter = default_converter()
    converter.register_structure_hook_func(
        lambda kind: set(get_args(kind)) == {types.Command, types.CodeAction},
        lambda data, _: converter.structure(data, types.CodeAction),
    )
    return converter


def make_client():
    client = pytest_lsp.LanguageClient(converter_factory=_converter)
    client.published = defaultdict(asyncio.Queue)
    client.registrations = []
    client.edits = []

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def published(params):
        client.published[params.uri].put_nowait(params)

    @client.feature(types.CLIENT_REGISTER_CAPABILITY)
    def registered(params):
        client.registrations += params.registrations

    @client.feature(types.WORKSPACE_APPLY_EDIT)
    def asked_to_edit(params):
        client.edits.append(params.edit)
        return types.ApplyWorkspaceEditResult(applied=True)

    return client


class Editor:
    """One project's folder, seen through a running server."""

    def __init__(self, client, root):
        self.client = client
        self.root = root
        self.texts = {}
        self.versions = defaultdict(int)
        root.mkdir(parents=True, exist_ok=True)

    def uri(self, path):
        return (self.root / path).as_uri()

    def document(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    def save(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    async def open(self, path, text):
        self.texts[path] = text
        self.versions[path] += 1
        item = types.TextDocumentItem(self.uri(path), "plaintext", self.versions[path], text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.diagnostics(path)

    def type(self, path, text):
        self.texts[path] = text
        self.versions[path] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[path], self.uri(path))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def change(self, path, text):
        self.type(path, text)
        return await self.diagnostics(path)

    def close(self, *paths):
        for path in paths:
            del self.texts[path]
            params = types.DidCloseTextDocumentParams(self.document(path))
            self.client.text_document_did_close(params)

    async def published(self, path):
        return await asyncio.wait_for(self.client.published[self.uri(path)].get(), _PATIENCE)

    async def diagnostics(self, path, until=lambda _: True):
        """The next that are for the current text, and that `until` accepts."""
        while True:
            params = await self.published(path)
            is_current = path not in self.texts or params.version == self.versions[path]
            if is_current and until(params.diagnostics):
                return list(params.diagnostics)

    def after(self, path, text):
        """The position just after the first `text`."""
        whole = self.texts[path]
        *lines, last = re.split(r"\r\n|\n", whole[: whole.index(text) + len(text)])
        return types.Position(len(lines), len(last.encode("utf-16-le")) // 2)

    def text_in(self, path, place):
        text = self.texts.get(path) or (self.root / path).read_text()
        return text[_offset(text, place.start) : _offset(text, place.end)]

    async def hover(self, path, text):
        params = types.HoverParams(self.document(path), self.after(path, text))
        return await self.client.text_document_hover_async(params)

    async def complete(self, path, text):
        params = types.CompletionParams(self.document(path), self.after(path, text))
        items = await self.client.text_document_completion_async(params)
        return {item.label: item for item in items or ()}

    async def actions(self, path, text, **context):
        position = self.after(path, text)
        params = types.CodeActionParams(
            self.document(path),
            types.Range(position, position),
            types.CodeActionContext([], **context),
        )
        return list(await self.client.text_document_code_action_async(params))

    async def command(self, name, *arguments):
        params = types.ExecuteCommandParams(f"policylint.{name}", arguments)
        return await self.client.workspace_execute_command_async(params)

    async def apply(self, edit):
        for change in edit.document_changes:
            if isinstance(change, types.TextDocumentEdit):
                path = str(Path(to_fs_path(change.text_document.uri)).relative_to(self.root))
                if path in self.texts:
                    assert change.text_document.version == self.versions[path]
                    self.type(path, edited(self.texts[path], change.edits))
                else:
                    await self.open(path, edited("", change.edits))


def edited(text, edits):
    places = [(_offset(text, e.range.start), _offset(text, e.range.end), e.new_text) for e in edits]
    for start, end, new in sorted(places, key=lambda place: place[:2])[::-1]:
        text = text[:start] + new + text[end:]
    return text


def _offset(text, position):
    start = [0, *(end.end() for end in re.finditer(r"\r\n|\n", text))][position.line]
    units = text[start:].encode("utf-16-le")[: 2 * position.character]
    return start + len(units.decode("utf-16-le"))
