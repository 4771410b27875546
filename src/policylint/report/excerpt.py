"""Draws lines of a file with labelled marks under them, as a compiler does."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from policylint.model.secrets import Secrets
from policylint.model.source import Source, Span
from policylint.report.style import Style, visible

_WIDEST = 110
_CONTEXT = 24
_BEFORE_A_KEY = re.compile(r""",(?=\s*+["']?[\w.-]++["']?\s*+[:=](?![*/]))""")


class Mark(NamedTuple):
    """A primary mark has a colour."""

    span: Span
    label: str = ""
    colour: str | None = None


def excerpt(marks: Sequence[Mark], notes: Sequence[tuple[str, str]], style: Style) -> list[str]:
    """The first mark's file comes first. Each note is a heading and a text."""
    margin = " " * max((len(str(mark.span.location.line)) for mark in marks), default=1)
    bar = style(f"{margin} │", "dim")
    lines = []
    for source in dict.fromkeys(mark.span.source for mark in marks):
        own = [mark for mark in marks if mark.span.source == source]
        lines += [f"{style(f'{margin} ┌─', 'dim')} {style(str(own[0].span.location))}", bar]
        lines += _marked_lines(sorted(own, key=lambda mark: mark.span.start), margin, style)
        lines.append(bar)
    for heading, text in notes:
        lead = style(f"{heading}: ", "bold") if heading else ""
        lines.append(f"{style(f'{margin} =', 'dim')} {lead}{style(text)}")
    return lines if notes else lines[:-1]


def _marked_lines(marks: Sequence[Mark], margin: str, style: Style) -> Iterator[str]:
    previous = None
    for number, on_line in groupby(marks, lambda mark: mark.span.location.line):
        if previous is not None and number > previous + 1:
            yield style(f"{margin} ·", "dim")
        previous, shown = number, None
        for mark in on_line:
            before, marked, after = _pieces(mark.span, style)
            if shown != before + marked + after:
                shown = before + marked + after
                yield f"{style(f'{number:>{len(margin)}} │', 'dim')} {style(shown)}".rstrip()
            underline = ("^" if mark.colour else "-") * max(_width(marked), 1)
            label = style(f"{underline} {mark.label}".rstrip(), mark.colour or "blue")
            yield f"{style(f'{margin} │', 'dim')} {' ' * _width(before)}{label}"


def _pieces(span: Span, style: Style) -> tuple[str, str, str]:
    """The span's first line, cut at the span's ends; a long one is shortened around it."""
    place = span.location
    line = _masked_line(span.source, place.line, style.secrets)
    start = place.column - 1
    end = place.end_column - 1 if place.end_line == place.line else len(line)
    before, marked, after = line[:start], line[start:end], line[end:]
    before, after = _own_member(line, before, after)
    if len(before + marked + after) > _WIDEST:
        before = before if len(before) <= _CONTEXT else "…" + before[-_CONTEXT:]
        after = after if len(after) <= _CONTEXT else after[:_CONTEXT] + "…"
        if len(marked) > _WIDEST:
            marked, after = marked[:_WIDEST] + "…", ""
    return _shown(before), _shown(marked), _shown(after)


def _own_member(line: str, before: str, after: str) -> tuple[str, str]:
    """Other settings on the same line are no part of the finding, and may be private."""
    commas = _commas(line)
    if (first := bisect_left(commas, len(before))) > 0:
        before = "…" + before[commas[first - 1] + 1 :]
    end = len(line) - len(after)
    if (last := bisect_left(commas, end)) < len(commas):
        after = line[end : commas[last] + 1] + " …"
    return before, after


@lru_cache(maxsize=8)
def _commas(line: str) -> list[int]:
    return [comma.start() for comma in _BEFORE_A_KEY.finditer(line)]


@lru_cache(maxsize=8)  # in a file of one line, every mark is on it
def _masked_line(source: Source, number: int, secrets: Secrets) -> str:
    return secrets.mask(source.line(number))


def _shown(text: str) -> str:
    return visible(text.replace("\t", "    "))


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))
