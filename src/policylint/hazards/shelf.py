"""The bundled program files, of which only the entries that are asked for are parsed."""

import os
import re
from functools import cache
from typing import NamedTuple

from policylint.data import RULES_FOLDER
from policylint.hazards.preparsed import parse_piece
from policylint.model.source import Source, Span
from policylint.syntax.document import Node

_KEY = re.compile(r"""\n["']?([^\s#"'][^:\n"']*)""")


class ProgramText(NamedTuple):
    """One top-level key of a file, with its part of the text."""

    key: str
    source: Source
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.source, self.start, self.end)

    def mentions(self, text: str) -> bool:
        return self.source.text.find(text, self.start, self.end) >= 0

    def parse(self) -> Node:
        (node,) = parse_piece(self.span).mapping().values()
        return node


def bundled(name: str) -> Source:
    with open(os.path.join(RULES_FOLDER, name), "rb") as file:
        return Source(f"rules/{name}", file.read().decode())


def document(name: str) -> Node:
    return parse_piece(_whole(name))


def _whole(name: str) -> Span:
    source = bundled(name)
    return source.span(0, len(source.text))


def pieces() -> list[Span]:
    """All that `document` and `ProgramText.parse` may be asked for."""
    folders = ((folder, os.listdir(os.path.join(RULES_FOLDER, folder))) for folder in ("", "packs"))
    names = (os.path.join(folder, name) for folder, own in folders for name in sorted(own))
    whole = [_whole(name) for name in names if name.endswith(".yaml")]
    return whole + [entry.span for entry in entries()]


@cache
def entries() -> list[ProgramText]:
    found = []
    for name in sorted(os.listdir(os.path.join(RULES_FOLDER, "programs"))):
        if name.endswith(".yaml"):
            source = bundled(f"programs/{name}")
            keys = list(_KEY.finditer("\n" + source.text))
            ends = [key.start() for key in keys[1:]] + [len(source.text)]
            found += [
                ProgramText(k[1], source, k.start(), e) for k, e in zip(keys, ends, strict=False)
            ]
    return found
