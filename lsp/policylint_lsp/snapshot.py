"""A project as the editor held it at one moment, and its places in the protocol's terms."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from policylint import Edit, Finding, Project, Span, editor
from policylint.editor import BOM, QuickFix, Source


class Buffer(NamedTuple):
    uri: str
    version: int
    text: str


class Snapshot:
    """Paths are absolute. Whatever touches `project` may read the disk and take long."""

    def __init__(
        self,
        root: str,
        reading: editor.Reading,
        buffers: Mapping[str, Buffer],
        codec: PositionCodec,
    ) -> None:
        self.root = root
        self.buffers = buffers
        self.is_stale = False
        self._reading = reading
        self._units = codec.client_num_units
        self._paths: dict[str, str] = {}
        self._repairs: dict[str, QuickFix | None] = {}

    @cached_property
    def project(self) -> Project:
        texts = {path: buffer.text for path, buffer in self.buffers.items()}
        return editor.open_project(self.root, self._reading, texts)

    @cached_property
    def usable_project(self) -> Project:
        return editor.with_usable_config(self.project)

    def repair_of(self, finding: Finding) -> QuickFix | None:
        """Verified once: an editor asks for the light bulb, the hover and the menu."""
        if finding.fingerprint not in self._repairs:
            self._repairs[finding.fingerprint] = editor.repair_of(self.usable_project, finding)
        return self._repairs[finding.fingerprint]

    def path_of(self, span: Span) -> str:
        """Of a file's several names, one that is open: that is where its latest text is."""
        name = span.source.path
        if name not in self._paths:
            workspace = self.project.workspace
            path, file = workspace.on_disk(name), workspace.identity(name)
            same = (other for other in self.buffers if workspace.identity(other) == file)
            self._paths[name] = path if path in self.buffers else next(same, path)
        return self._paths[name]

    def uri_of(self, path: str) -> str:
        return self.buffers[path].uri if path in self.buffers else from_fs_path(path) or path

    def span_of(self, path: str, place: types.Range) -> Span:
        spelt = self.project.workspace.stored.spell(path)
        source = Source(spelt, self.buffers[path].text.removeprefix(BOM))
        return source.span(self._offset(source, place.start), self._offset(source, place.end))

    def point_of(self, path: str, position: types.Position) -> Span:
        return self.span_of(path, types.Range(position, position))

    def range_of(self, span: Span) -> types.Range:
        return types.Range(
            self._position(span.source, span.start), self._position(span.source, span.end)
        )

    def location_of(self, span: Span) -> types.Location:
        return types.Location(self.uri_of(self.path_of(span)), self.range_of(span))

    def edit_of(
        self, edits: Iterable[Edit], capabilities: types.ClientCapabilities
    ) -> types.WorkspaceEdit:
        """With versions where the client takes them, so that it refuses an edit that came late."""
        by_path: dict[str, list[types.TextEdit]] = {}
        for span, text in edits:
            own = by_path.setdefault(self.path_of(span), [])
            own.append(types.TextEdit(self.range_of(span), text))
        support = capabilities.workspace and capabilities.workspace.workspace_edit
        if not support or not support.document_changes:
            return types.WorkspaceEdit({self.uri_of(path): own for path, own in by_path.items()})
        changes: list[types.TextDocumentEdit | types.CreateFile] = []
        can_create = types.ResourceOperationKind.Create in (support.resource_operations or ())
        for path, own in by_path.items():
            uri = self.uri_of(path)
            if can_create and not self.project.workspace.exists(path):
                options = types.CreateFileOptions(ignore_if_exists=True)
                changes.append(types.CreateFile(uri, options=options))
            version = self.buffers[path].version if path in self.buffers else None
            document = types.OptionalVersionedTextDocumentIdentifier(uri, version)
            changes.append(types.TextDocumentEdit(document, own))
        return types.WorkspaceEdit(document_changes=changes)

    def _position(self, source: Source, offset: int) -> types.Position:
        line, column = source.position(offset)
        before = self._mark(source, line) + source.text[offset - column + 1 : offset]
        return types.Position(line - 1, len(before) if before.isascii() else self._units(before))

    def _offset(self, source: Source, position: types.Position) -> int:
        line = position.line + 1
        if line > len(source.line_starts):
            return len(source.text)
        column, units = 1, self._units(self._mark(source, line))
        for character in source.line(line):
            units += self._units(character)
            if units > position.character:
                break
            column += 1
        return source.offset(line, column)

    def _mark(self, source: Source, line: int) -> str:
        """A Source has no byte-order mark, but some clients keep it in their text and count it."""
        buffer = self.buffers.get(self.path_of(source.span(0, 0))) if line == 1 else None
        return BOM if buffer and buffer.text.startswith(BOM) else ""
