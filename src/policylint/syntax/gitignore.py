"""Gitignore patterns, as Patterns over paths relative to the folder that they apply in.

Some things differ from git, as in the library that Claude Code and Gemini CLI use: a class cannot
be negated, so `[!a]` holds `!` and `a`, and a letter after a backslash is a regex's escape.
Comments are the caller's to pass over.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from policylint.model import charset
from policylint.model.limits import MAX_RULES
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    chars,
    concat,
    either,
    none_of,
    one_of,
    optional,
    repeat,
    without,
)

_TOKEN = re.compile(r"\\.?|\*+|\?|\[(?:\\.|[^\]\\])+\]|[^\\*?[]+|\[", re.DOTALL)
_RANGE = re.compile(r"\\?(.)(?:-\\?(.))?", re.DOTALL)
_TRAILING_BLANKS = re.compile(r"(?<![\\ \t])[ \t]+\Z")
_NAME_CHAR = none_of("/")
_ANY_FOLDERS = optional(ANYTHING, "/")
_BELOW = concat("/", ANYTHING)
_ESCAPES = {
    r"\s": one_of(" "),
    r"\d": chars(charset.DIGITS),
    r"\w": chars(charset.LETTERS | charset.DIGITS | charset.of("_")),
    # Control characters, and a word boundary, which is taken to guard nothing.
    **{f"\\{letter}": NOTHING for letter in "fnrtvb"},
}


class IgnoreLine(NamedTuple):
    """One line. `segments` are those of a path from the folder, so a bare name follows `**`."""

    segments: tuple[str, ...]
    negated: bool
    folders_only: bool

    @classmethod
    def parse(cls, line: str) -> "IgnoreLine | None":
        """None for a line that names nothing."""
        text = _TRAILING_BLANKS.sub("", line.removeprefix("!"))
        if not text.strip("/ \t"):
            return None
        segments = text.removesuffix("/").removeprefix("/").split("/")
        if "/" not in text.removesuffix("/") and text != "**":
            segments.insert(0, "**")
        return cls(tuple(segments), line.startswith("!"), text.endswith("/"))

    @property
    def named(self) -> Pattern:
        """The files and folders that the line names, without what lies in those folders."""
        return _named(self.segments)

    def ignored(self, exceptions: Sequence["IgnoreLine"] = ()) -> Pattern:
        """The files that the line ignores, given the negated lines that follow it.

        As in git, nothing inside an ignored folder can be excepted.
        """
        if not exceptions:
            return concat(self.named, _BELOW if self.folders_only else optional(_BELOW))
        inside = concat(without(self.named, *(line.named for line in exceptions)), _BELOW)
        files = without(self.named, *(line.named for line in exceptions if not line.folders_only))
        return inside if self.folders_only else either(files, inside)


def escape(text: str) -> str:
    return re.sub(r"[\\*?[\]]", r"\\\g<0>", text)


@lru_cache(maxsize=MAX_RULES)  # a negated line is needed once for each line before it
def _named(segments: tuple[str, ...]) -> Pattern:
    *folders, last = segments
    parts = [_ANY_FOLDERS if name == "**" else concat(_name(name), "/") for name in folders]
    return concat(*parts, concat(_NAME_CHAR, ANYTHING) if last == "**" else _name(last))


def _name(segment: str) -> Pattern:
    if segment.strip("*") == "" and segment:
        return repeat(_NAME_CHAR, 1)
    return concat(*map(_token, _TOKEN.findall(segment)))


def _token(token: str) -> Pattern | str:
    if token[0] == "*":
        return repeat(_NAME_CHAR)
    if token == "?":
        return _NAME_CHAR
    if token in ("[", "\\"):
        return NOTHING
    if token[0] == "[":
        return _character_class(token[1:-1])
    return _ESCAPES.get(token, token.removeprefix("\\"))


def _character_class(body: str) -> Pattern:
    members = 0
    for first, last in _RANGE.findall(body):
        members |= charset.between(first, last or first)
    return chars(members & ~charset.of("/"))
