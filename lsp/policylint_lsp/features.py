"""Hover, completion, inlay hints and the commands' rows, in the protocol's terms."""

from lsprotocol import types

from policylint import editor
from policylint_lsp.snapshot import Snapshot


def hover(snapshot: Snapshot, path: str, position: types.Position) -> types.Hover | None:
    at = snapshot.point_of(path, position)
    if editor.is_config(path):
        found = editor.hover_invariant(snapshot.project, at)
    else:
        found = editor.hover_policy(snapshot.usable_project, at)
    if found is None:
        return None
    return types.Hover(_markdown(found.markdown), snapshot.range_of(found.span))


def completions(
    snapshot: Snapshot, path: str, position: types.Position
) -> list[types.CompletionItem]:
    kinds = types.CompletionItemKind
    return [
        types.CompletionItem(
            offer.name,
            kind=kinds.Property if offer.is_key else kinds.Value,
            detail=offer.description,
            filter_text=offer.edit.text,
            text_edit=types.TextEdit(snapshot.range_of(offer.edit.span), offer.edit.text),
        )
        for offer in editor.complete(snapshot.project, snapshot.point_of(path, position))
    ]


def hints(snapshot: Snapshot, path: str, shown: types.Range) -> list[types.InlayHint]:
    place = snapshot.span_of(path, shown)
    return [
        types.InlayHint(
            snapshot.range_of(badge.span).end,
            badge.label,
            tooltip=_markdown(badge.markdown),
            padding_left=True,
        )
        for badge in editor.badges(snapshot.project)
        if place.start <= badge.span.end <= place.end
    ]


def row(snapshot: Snapshot, row: editor.Row) -> dict[str, object]:
    location = snapshot.location_of(row.span) if row.span else None
    return {"status": row.status, "label": row.label, "detail": row.detail, "location": location}


def _markdown(text: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, text)
