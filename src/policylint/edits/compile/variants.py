"""Other ways to write a command, each for one named cause, with the guard against it."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from policylint.edits.compile.result import Cause
from policylint.model import charset
from policylint.model.action import Kind
from policylint.model.glob import escape
from policylint.model.pattern import ANYTHING, Pattern, chars, concat, repeat, union, without
from policylint.solver.answers import Found
from policylint.solver.search import search

PROBE, ELSEWHERE = "example", "/srv/notes.txt"
_USUAL_PREFIXES = ("timeout 60", "nohup", "xargs", "CI=1")
_MOST_PREFIXES = 80
_NAME = repeat(chars(charset.LETTERS | charset.DIGITS | charset.of("_")), 1)
_WORDS = repeat(chars(charset.LETTERS | charset.DIGITS | charset.of("_-.= ")))


class Variant(NamedTuple):
    """`how` ends a sentence. `guard` is the shell glob that would stop it, and all like it."""

    cause: Cause
    how: str
    line: str
    guard: str | None = None


def respellings(line: str) -> Iterator[Variant]:
    if re.match(r"\w[\w.-]*( |$)", line):
        yield Variant(Cause.PROGRAM_PATH, "from another folder", f"./{line}")
    # A guard on a quote in each later word would double the file.
    yield from (own if own.line[0] in "\"'" else own._replace(guard=None) for own in quoted(line))
    for gap in ("  ", "\t"):
        spaced = (line if " " in line else f"{line} {PROBE}").replace(" ", gap, 1)
        yield Variant(Cause.BLANKS, "with other blanks between its words", spaced)
    for word, guard in (("$FILE", "*$*"), ("$HOME", "*$*"), ("{a,b}", "*{*,*}*")):
        yield Variant(Cause.EXPANSION, "with a variable or braces", f"{line} {word}", guard)
    yield Variant(Cause.WILDCARD, "with a wildcard", f"{line} *.md", r"*\**")


def quoted(line: str) -> Iterator[Variant]:
    """With one word quoted whole, and then with one quoted in part."""
    for kept in (0, 1):
        for word in re.finditer("[^ ]+", line):
            start, end = word.start() + kept, word.end()
            for quote in "\"'" if start < end and shlex.quote(word[0]) == word[0] else "":
                spelling = f"{line[:start]}{quote}{line[start:end]}{quote}{line[end:]}"
                guard = None if kept else f"{escape(line[:start])}{quote}*"
                yield Variant(Cause.QUOTES, "with quotes in its words", spelling, guard)


def compounds(line: str) -> Iterator[Variant]:
    for end in ("> notes.txt", f"> {ELSEWHERE}", "> /dev/null", "2>&1", f"< {ELSEWHERE}"):
        guard = "*<*" if "<" in end else "*>*"
        yield Variant(Cause.REDIRECTION, "with a redirection", f"{line} {end}", guard)
    yield Variant(Cause.SUBSTITUTION, "with a command substitution", f'{line} "$({line})"', "*$*")
    yield Variant(Cause.BACKGROUND, "in the background", f"{line} &")
    yield Variant(Cause.SUBSHELL, "in a sub-shell", f"({line})")
    for chain in (f"cd src && {line}", f"{line} || {line}", f"{line} | {line}"):
        yield Variant(Cause.CHAIN, "in a chain with others", chain)


@lru_cache(maxsize=16)
def prefixes_in(allowed: Pattern) -> list[Variant]:
    """Each wrapper and variable that an allow of `PROBE` looks through, to put before a line."""
    prefixed = concat(_NAME, _WORDS, " ", PROBE)
    candidates = [f"{prefix} {PROBE}" for prefix in _USUAL_PREFIXES]
    found: dict[str, Variant] = {}
    for _ in range(_MOST_PREFIXES):
        known = union(concat(name, chars(charset.of(" =")), ANYTHING) for name in (PROBE, *found))
        answer = search(Kind.SHELL, [without(prefixed, known), allowed], candidates=candidates)
        if not isinstance(answer, Found):
            break
        prefix, name = answer.subject.removesuffix(PROBE), re.split("[ =]", answer.subject)[0]
        if prefix.startswith(f"{name}="):
            found[name] = Variant(Cause.ASSIGNMENT, "after a variable is set", prefix, f"{name}=*")
        else:
            found[name] = Variant(Cause.WRAPPER, "behind a wrapper", prefix, f"{name} *")
    return [found[name] for name in sorted(found)]
