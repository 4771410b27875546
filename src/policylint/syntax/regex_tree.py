"""The tree of a regular expression, and JavaScript's named sets of characters."""

from __future__ import annotations

from typing import NamedTuple

from policylint.model import charset
from policylint.model.charset import CharSet


class Sequence(NamedTuple):
    items: tuple[Tree, ...]


class Alternation(NamedTuple):
    options: tuple[Tree, ...]


class Loop(NamedTuple):
    inner: Tree
    least: int
    most: int | None


class Ahead(NamedTuple):
    inner: Tree
    negated: bool


class Behind(NamedTuple):
    """Looks back at one character."""

    members: CharSet
    negated: bool


class Untranslated(NamedTuple):
    """A feature that is not translated. It matches no more than `within`."""

    within: Tree
    feature: str


Tree = CharSet | Sequence | Alternation | Loop | Ahead | Behind | Untranslated

ANY_TEXT = Loop(charset.ALL, 0, None)
WORD = charset.LETTERS | charset.DIGITS | charset.of("_")
LINE_ENDS = charset.of("\n\r\u2028\u2029")
SPACE = (
    LINE_ENDS
    | charset.of(" \t\v\f\xa0\u1680\u202f\u205f\u3000\ufeff")
    | charset.between("\u2000", "\u200a")
)
