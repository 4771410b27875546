"""`Bash(…)` rules as Patterns."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from policylint.agents.claude import wrappers
from policylint.agents.claude.operands import READERS
from policylint.agents.claude.rule_text import Written
from policylint.model import glob
from policylint.model.action import Kind
from policylint.model.command import encode, inside_word, spelt, words
from policylint.model.glob import Glob
from policylint.model.pattern import (
    ANY_CHAR,
    ANYTHING,
    EMPTY,
    Pattern,
    concat,
    literal,
    none_of,
    one_of,
    optional,
    repeat,
)
from policylint.model.rule import Rule

_STAR = re.compile(r"\\[*\\]|\*+|[^*\\]+|\\")
_PROGRAM = re.compile(r"[\w*./+~-]+")
_ASSIGNMENT = re.compile(r"\w+\+?=")
# What xargs adds to these could be an option that writes or runs something.
_NOT_UNDER_XARGS = re.compile(
    r"(?:awk|base64|cp|file|find|jq|mkdir|mv|rg|rm|rmdir|sed|sort|tee|touch|uniq|xargs"
    r"|git (?:diff|grep|-\S*))(?: |\Z)"
)
_GAP = one_of(encode("a b\tc")[1::2])  # an unquoted space or tab
_ANY_BLANKS = repeat(one_of(" \t" + inside_word(" ")), 1)


class ShellSpecifier(NamedTuple):
    """`pieces` are the literal text around the wildcards. `open_ended`: more words may follow."""

    pieces: tuple[str, ...]
    open_ended: bool = False
    exactly: str | None = None  # a whole line that it matches, whatever syntax the line holds

    @classmethod
    @lru_cache(maxsize=4096)
    def parse(cls, specifier: str) -> "ShellSpecifier":
        if len(specifier) > 2 and specifier.endswith(":*"):
            return cls((_squeezed(specifier[:-2]),), True, specifier[:-2])
        pieces = [""]
        for token in _STAR.findall(_squeezed(specifier.strip()).replace("/**/", "/*")):
            if token[0] == "*":
                pieces.append("")
            else:
                pieces[-1] += token[1] if token in (r"\*", r"\\") else token
        if len(pieces) == 1:
            return cls((specifier,), exactly=specifier)
        if len(pieces) == 2 and specifier.strip().endswith(" *"):
            return cls((pieces[0][:-1],), True)
        return cls(tuple(pieces))

    @property
    def is_exact(self) -> bool:
        return len(self.pieces) == 1 and not self.open_ended

    @property
    def glob(self) -> Glob:
        return Glob(Kind.SHELL, "*".join(map(glob.escape, self.pieces)) + " *" * self.open_ended)

    def body(self, gap: Pattern | None, later_gap: Pattern | None) -> Pattern:
        """With `gap` for each space before the first wildcard, and `later_gap` for the others."""
        parts = [_spaced(self.pieces[0], gap)]
        for earlier, piece in pairwise(self.pieces):
            # A run of blanks counts as one, so it cannot be the gap on both sides of a wildcard.
            is_a_word = gap is not None and earlier[-1:] in ("", " ") and piece.startswith(" ")
            parts += [none_of(" \t") if is_a_word else EMPTY, ANYTHING, _spaced(piece, later_gap)]
        more = optional(gap or " ", ANYTHING) if self.open_ended else EMPTY
        return concat(*parts, more)

    def as_spelt(self) -> Pattern:
        """Only the program's name may be quoted, and only a wildcard forgives extra blanks."""
        if self.pieces == ("", ""):
            return repeat(ANY_CHAR, 1)  # `**`: every command, but not the whole tool
        gap = None if self.is_exact else wrappers.BLANKS
        name, space, rest = self.pieces[0].partition(" ")
        if not _PROGRAM.fullmatch(name):
            return spelt(self.body(gap, gap))
        program = words(literal(name))
        if len(self.pieces) == 1 and not space:
            return concat(program, optional(_GAP, ANYTHING) if self.open_ended else EMPTY)
        arguments = self._replace(pieces=(rest, *self.pieces[1:])).body(gap, gap)
        if not space:
            return concat(program, spelt(arguments))
        if gap is None:
            return concat(program, " ", spelt(arguments))
        return concat(program, _GAP, spelt(concat(optional(gap), arguments)))


def _squeezed(text: str) -> str:
    return re.sub(r"[ \t]+", " ", text)


def _spaced(text: str, gap: Pattern | None) -> Pattern:
    if gap is None:
        return literal(text)
    first, *others = text.split(" ")
    return concat(first, *(part for other in others for part in (gap, other)))


def shell_entry(rule: Written, specifier: ShellSpecifier, *, guards_reads: bool) -> Rule:
    pattern, bare, named = _meaning(specifier, rule.is_guard, guards_reads)
    sees = rule.is_guard and _sees_past_wrappers(specifier)
    origin = rule.origin
    return Rule(Kind.SHELL, pattern, origin.decision, origin, (named,), bare, past_wrappers=sees)


def _sees_past_wrappers(specifier: ShellSpecifier) -> bool:
    first = specifier.pieces[0].partition(" ")[0]
    is_line = any("|" in piece for piece in specifier.pieces)
    return not specifier.pieces[0].startswith(" ") and not _ASSIGNMENT.match(first) and not is_line


@lru_cache(maxsize=4096)  # after an edit, nearly every rule is one that was lowered before
def _meaning(
    specifier: ShellSpecifier, is_guard: bool, guards_reads: bool
) -> tuple[Pattern, Pattern, Glob]:
    bare = specifier.as_spelt()
    pattern = _guarded(specifier, bare) if is_guard else _allowed(specifier, bare, guards_reads)
    return pattern, bare, specifier.glob


def _allowed(specifier: ShellSpecifier, bare: Pattern, guards_reads: bool) -> Pattern:
    """A command is matched as it stands or with all its wrappers gone, never with only some."""
    first = specifier.pieces[0].partition(" ")[0]
    if not first or wrappers.is_looked_through(first):
        return bare
    ends_open = specifier.open_ended or specifier.pieces[-1] == ""
    is_reader = guards_reads and first in READERS.split()
    is_refused = is_reader or _NOT_UNDER_XARGS.match(specifier.pieces[0])
    return concat(wrappers.before_allowed(xargs=ends_open and not is_refused), bare)


def _guarded(specifier: ShellSpecifier, bare: Pattern) -> Pattern:
    if any(re.search(r"""['"\\]|  """, piece) for piece in specifier.pieces):
        return concat(words(wrappers.before_guarded()), bare)
    body = specifier.body(None, _ANY_BLANKS)
    first = specifier.pieces[0].partition(" ")[0]
    if not first or _ASSIGNMENT.match(first):
        return bare if body is ANYTHING else words(body)
    if any("|" in piece for piece in specifier.pieces):  # matched against the whole line
        return words(concat(wrappers.before_guarded_line(), body))
    return words(
        concat(wrappers.before_guarded(), EMPTY if "/" in first else wrappers.FOLDER, body)
    )
