"""Changes a JSON document by small text edits that keep its comments and layout."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from policylint.model.source import Edit, Source
from policylint.syntax.document import Node
from policylint.syntax.json import COMMENT, skip_trivia

_REST_OF_LINE = rf"(?s)(?:[ \t]|{COMMENT})*+(?=[\r\n])"


class Addition(NamedTuple):
    """A plain value for the list at `path` or, with a `key`, for the mapping there.

    It goes `before` a child of that container, taking its place if the child is removed, or else
    last. A key that is there already, and is not removed, gets the value where it stands.
    """

    path: tuple[str, ...]
    value: Any
    key: str | None = None
    before: Node | None = None


def edit_json(
    source: Source,
    root: Node | None,
    *,
    remove: Iterable[Node] = (),
    add: Iterable[Addition] = (),
    replace: Mapping[Node, Any] | None = None,
) -> tuple[Edit, ...]:
    """Edits that do not overlap. `root` is None for a file that is new or blank.

    The Nodes are `root`'s own: `root.find(span)` gives the one for an Origin. Removing a member
    removes those that it overrode. Missing containers are created; a path through a value of
    another type is a `ParseError`.
    """
    if root is None:
        return _new_document(source, list(add))
    editor = _Editor(root, set(remove), dict(replace or {}))
    for addition in add:
        editor.place(addition)
    return tuple(sorted(editor.edits(root), key=lambda edit: (edit.span.start, edit.span.end)))


def _new_document(source: Source, additions: Sequence[Addition]) -> tuple[Edit, ...]:
    if not additions:
        return ()
    document: dict[str, Any] = {}
    for addition in additions:
        _add_to_plain(document, addition.path, addition)
    lead = "\n" if source.text and not source.text.endswith(("\n", "\r")) else ""
    text = f"{lead}{_dump(document, '  ')}\n".replace("\n", source.newline)
    return (Edit(source.span(len(source.text), len(source.text)), text),)


def _add_to_plain(container: Any, path: Sequence[str], addition: Addition) -> None:
    for depth, key in enumerate(path, 1):
        is_list = depth == len(path) and addition.key is None
        container = container.setdefault(key, [] if is_list else {})
    if addition.key is None:
        container.append(addition.value)
    else:
        container[addition.key] = addition.value


def _dump(value: Any, indent: str | None) -> str:
    text = json.dumps(value, indent=indent, ensure_ascii=False)
    return text.encode("utf-8", "backslashreplace").decode()


class _Editor:
    def __init__(self, root: Node, removed: set[Node], replaced: dict[Node, Any]) -> None:
        self.root = root
        self.source = root.span.source
        self.text = self.source.text
        self.removed = removed | {earlier for node in removed for earlier in node.overridden}
        self.replaced = replaced
        # By container, then by the child that they go before: a plain list or mapping of new ones.
        self.added: dict[Node, dict[Node | None, Any]] = {}
        indented = re.search(r"[\r\n]([ \t]+)\S", root.span.text)
        self.indent_unit = indented[1] if indented else "  "
        self.one_line = bool(root.value) and not re.search(r"[\r\n]", root.span.text)

    def place(self, addition: Addition) -> None:
        node, path = self.root, addition.path
        while path and (child := self.surviving(node, path[0])):
            node, path = child, path[1:]
        if not path and addition.key is None:
            node.sequence()
        elif not path and (existing := self.surviving(node, addition.key or "")):
            self.replaced[existing] = addition.value
            return
        before = None if path else addition.before
        new = self.added.setdefault(node, {}).setdefault(before, type(node.value)())
        _add_to_plain(new, path, addition)

    def surviving(self, mapping: Node, key: str) -> Node | None:
        if not isinstance(mapping.value, dict):
            mapping.mapping()
        member = mapping.get(key)
        return None if member in self.removed else member

    def edits(self, node: Node) -> Iterator[Edit]:
        if node in self.replaced:
            value = self.replaced[node]
            indent = None if self.one_line else self.indent_at(node.member_span.start)
            yield Edit(node.span, self.render(value, indent))
            return
        children = node.as_written()
        if node in self.added and not children:
            yield self.fill_empty(node)
        elif node in self.added or not self.removed.isdisjoint(children):
            yield from self.rearrange(node, children)
        for child in children:
            if child not in self.removed:
                yield from self.edits(child)

    def fill_empty(self, node: Node) -> Edit:
        outer = self.indent_at(node.span.start)
        indent = None if self.one_line else outer + self.indent_unit
        start = node.span.start + len(node.span.text[:-1].rstrip(" \t\r\n"))
        text = self.joined(self.added[node][None], indent)
        if indent is not None:
            text = self.source.newline + indent + text + self.source.newline + outer
        return self.edit(start, node.span.end - 1, text)

    def rearrange(self, node: Node, children: list[Node]) -> Iterator[Edit]:
        added = dict(self.added.get(node, {}))
        last = children[-1]
        if None in added and last in self.removed:
            appended, own = added.pop(None), added.get(last, type(node.value)())
            added[last] = own | appended if isinstance(own, dict) else own + appended
        gone = {child for child in children if child in self.removed and child not in added}
        if len(gone) == len(children) and not self.has_comments(node, children):
            yield self.edit(node.span.start + 1, node.span.end - 1, "")
            return
        final = next((child for child in reversed(children) if child not in gone), None)
        for is_gone, run in groupby(children, gone.__contains__):
            if is_gone:
                yield from self.delete(list(run), final)
        for previous, child in zip([None, *children], children, strict=False):
            if child in added:
                yield self.insert(added[child], child, self.gap_start(node, previous))
        if None in added:
            yield from self.append(added[None], last)
        elif final and final is not last and self.comma_after(last) is None:
            comma = skip_trivia(self.text, final.span.end)
            yield self.edit(comma, comma + 1, "")

    def delete(self, run: list[Node], final: Node | None) -> Iterator[Edit]:
        """Neighbours go together, with their commas and their lines, but comments stay."""
        pieces: list[list[int]] = []
        for child in run:
            comma = self.comma_after(child)
            ranges = [child.member_span[1:], *([] if comma is None else [(comma, comma + 1)])]
            for start, end in ranges:
                if pieces and not self.text[pieces[-1][1] : start].strip():
                    pieces[-1][1] = end
                else:
                    pieces.append([start, end])
        done = 0
        for start, end in pieces:
            before = self.skip_back(start, " \t")
            after = end + len(_leading_blanks(self.text, end))
            starts_line = self.text[before - 1] in "\r\n"
            if starts_line and self.text[after] in "\r\n":
                start, end = before - (2 if self.text[before - 2 : before] == "\r\n" else 1), after
            elif starts_line or (self.text[after] not in "\r\n" and _precedes(end, final)):
                end = after
            else:
                start = before
            yield self.edit(max(start, done), end, "")
            done = end

    def insert(self, new: Any, child: Node, gap_start: int) -> Edit:
        start = child.member_span.start
        indent = self.own_line_indent(child)
        text = self.joined(new, indent)
        if child in self.removed:
            return Edit(child.member_span, text)
        # Comments on the lines above a child are about it, so new ones go above those.
        line_end = re.compile(_REST_OF_LINE).match(self.text, gap_start, start)
        if indent is not None and line_end:
            return self.edit(line_end.end(), line_end.end(), f"{self.separator(indent)}{text},")
        return self.edit(start, start, f"{text},{self.separator(indent)}")

    def append(self, new: Any, last: Node) -> Iterator[Edit]:
        indent = self.own_line_indent(last)
        text = self.separator(indent) + self.joined(new, indent)
        comma = self.comma_after(last)
        offset = last.span.end if comma is None else comma + 1
        if comma is None:
            yield self.edit(offset, offset, ",")
        if indent is not None and (rest := re.compile(_REST_OF_LINE).match(self.text, offset)):
            offset = rest.end()
        yield self.edit(offset, offset, text if comma is None else f"{text},")

    def gap_start(self, node: Node, previous: Node | None) -> int:
        return (node.span.start if previous is None else self.comma_after(previous) or 0) + 1

    def has_comments(self, node: Node, children: list[Node]) -> bool:
        starts = [node.span.start, *(child.span.end for child in children)]
        ends = [*(child.member_span.start for child in children), node.span.end]
        return any("/" in self.text[start:end] for start, end in zip(starts, ends, strict=True))

    def comma_after(self, child: Node) -> int | None:
        offset = skip_trivia(self.text, child.span.end)
        return offset if self.text[offset] == "," else None

    def skip_back(self, offset: int, characters: str) -> int:
        while self.text[offset - 1] in characters:
            offset -= 1
        return offset

    def indent_at(self, offset: int) -> str:
        line, _ = self.source.position(offset)
        return _leading_blanks(self.text, self.source.line_starts[line - 1])

    def own_line_indent(self, child: Node) -> str | None:
        start = child.member_span.start
        before = self.skip_back(start, " \t")
        return self.text[before:start] if self.text[before - 1] in "\r\n" else None

    def separator(self, indent: str | None) -> str:
        return " " if indent is None else self.source.newline + indent

    def joined(self, new: Any, indent: str | None) -> str:
        if isinstance(new, dict):
            texts = [f"{_dump(k, None)}: {self.render(value, indent)}" for k, value in new.items()]
        else:
            texts = [self.render(value, indent) for value in new]
        return f",{self.separator(indent)}".join(texts)

    def render(self, value: Any, indent: str | None) -> str:
        text = _dump(value, None if indent is None else self.indent_unit)
        return text.replace("\n", self.separator(indent))

    def edit(self, start: int, end: int, text: str) -> Edit:
        return Edit(self.source.span(start, end), text)


def _precedes(offset: int, node: Node | None) -> bool:
    return node is not None and offset <= node.span.start


def _leading_blanks(text: str, offset: int) -> str:
    found = re.compile(r"[ \t]*").match(text, offset)
    return found[0] if found else ""
