"""The text of a file, and places in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

Json = dict[str, Any]

_LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True)
class Source:
    """A file's text, with its line ends as stored and without its byte-order mark.

    `path` is spelt like an action's. `encoding` is `utf-8`, `utf-16-le` or `utf-16-be`. Bytes that
    are not valid UTF-8 are kept as lone surrogates, so `to_bytes` gives the file back. `given` is
    the file that the text came from, if that stands in for the one at `path`.
    """

    path: str
    text: str = field(repr=False)
    encoding: str = "utf-8"
    bom: bool = False
    given: str | None = None

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def name(self) -> str:
        """The path to show."""
        return self.given or self.path

    @cached_property
    def line_starts(self) -> tuple[int, ...]:
        return (0, *(end.end() for end in _LINE_END.finditer(self.text)))

    @property
    def newline(self) -> str:
        first = _LINE_END.search(self.text)
        return first[0] if first else "\n"

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def offset(self, line: int, column: int) -> int:
        start = self.line_starts[min(max(line, 1), len(self.line_starts)) - 1]
        return min(start + column - 1, len(self.text))

    def line(self, number: int) -> str:
        start, *following = self.line_starts[number - 1 : number + 1]
        return self.text[start : following[0] if following else None].rstrip("\r\n")

    def span(self, start: int, end: int) -> Span:
        return Span(self, start, end)

    @property
    def first_line(self) -> Span:
        """Where to point at the file as a whole."""
        return Span(self, 0, len(self.line(1)))

    def edited(self, edits: Iterable[Edit]) -> Source:
        """Insertions at one place keep their order. Edits that overlap are a `ValueError`."""
        pieces, done = [], 0
        for edit in sorted(edits, key=lambda edit: (edit.span.start, edit.span.end)):
            if edit.span.start < done:
                raise ValueError(f"overlapping edits at {edit.span.location}")
            pieces += [self.text[done : edit.span.start], _storable(edit.text)]
            done = edit.span.end
        return replace(self, text="".join(pieces) + self.text[done:])

    def to_bytes(self) -> bytes:
        errors = "surrogateescape" if self.encoding == "utf-8" else "surrogatepass"
        return ("\ufeff" * self.bom + self.text).encode(self.encoding, errors)


def _storable(text: str) -> str:
    r"""Half a surrogate pair can only have come from a `\u` escape, and goes back as one."""
    return re.sub("[\ud800-\udc7f\udd00-\udfff]", lambda found: ascii(found[0])[1:-1], text)


class Location(NamedTuple):
    """Counted from 1, in characters. The end is the first character after the place."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"

    def to_json(self) -> Json:
        return self._asdict()


class Span(NamedTuple):
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def location(self) -> Location:
        source = self.source
        return Location(source.name, *source.position(self.start), *source.position(self.end))


class Edit(NamedTuple):
    """Replace a span. A new file is an insertion into an empty Source."""

    span: Span
    text: str

    def to_json(self) -> Json:
        return {"location": self.span.location.to_json(), "text": self.text}
