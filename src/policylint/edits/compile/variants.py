"""Other ways to write an allowed command, each for one named cause, with the guard against it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from policylint.edits.compile.result import Cause
from policylint.edits.compile.samples import ELSEWHERE, quoted
from policylint.model import charset
from policylint.model.action import Action, Kind
from policylint.model.glob import escape
from policylint.model.pattern import ANYTHING, Pattern, chars, concat, repeat, union, without
from policylint.solver.answers import Found
from policylint.solver.search import search

PROBE = "example"
_USUAL_PREFIXES = ("timeout 60", "nohup", "xargs", "CI=1")
_MOST_PREFIXES = 80
_NAME = repeat(chars(charset.LETTERS | charset.DIGITS | charset.of("_")), 1)
_WORDS = repeat(chars(charset.LETTERS | charset.DIGITS | charset.of("_-.= ")))


class Variant(NamedTuple):
    """`guard` is the shell glob that would stop it, and all others like it."""

    cause: Cause
    line: str
    guard: str | None = None

    @property
    def is_prefixed(self) -> bool:
        """The agent looks through what stands before the program's name."""
        return self.guard is not None and not self.guard.startswith("*")


def respellings(line: str, prefixes: Iterable[str]) -> Iterator[Variant]:
    for prefix in prefixes:
        name, equals, _ = prefix.split(" ")[0].partition("=")
        cause, guard = (Cause.ASSIGNMENT, "=*") if equals else (Cause.WRAPPER, " *")
        yield Variant(cause, f"{prefix} {line}", escape(name) + guard)
    if re.match(r"\w[\w.-]*( |$)", line):
        yield Variant(Cause.PROGRAM_PATH, f"./{line}")
    for action in quoted(Action(Kind.SHELL, line)):
        first = action.value[0]
        yield Variant(Cause.QUOTES, action.value, f"{first}*" if first in "\"'" else None)
    spaced = line if " " in line else f"{line} {PROBE}"
    yield from (Variant(Cause.BLANKS, spaced.replace(" ", gap, 1)) for gap in ("  ", "\t"))
    yield Variant(Cause.EXPANSION, f"{line} $FILE", "*$*")
    yield Variant(Cause.EXPANSION, f"{line} $HOME", "*$*")
    yield Variant(Cause.EXPANSION, f"{line} {{a,b}}", "*{*,*}*")
    yield Variant(Cause.WILDCARD, f"{line} *.md", r"*\**")


def compounds(line: str) -> Iterator[Variant]:
    for end in ("> notes.txt", f"> {ELSEWHERE}", "> /dev/null", "2>&1"):
        yield Variant(Cause.REDIRECTION, f"{line} {end}", "*>*")
    yield Variant(Cause.REDIRECTION, f"{line} < {ELSEWHERE}", "*<*")
    yield Variant(Cause.SUBSTITUTION, f'{line} "$({line})"', "*$*")
    yield Variant(Cause.BACKGROUND, f"{line} &")
    yield Variant(Cause.SUBSHELL, f"({line})")
    for chain in (f"cd src && {line}", f"{line} || {line}", f"{line} | {line}"):
        yield Variant(Cause.CHAIN, chain)


@lru_cache(maxsize=16)
def prefixes_in(allowed: Pattern) -> tuple[str, ...]:
    """One example for each wrapper and variable that an allow of `PROBE` looks through."""
    prefixed = concat(_NAME, _WORDS, " ", PROBE)
    candidates = [f"{prefix} {PROBE}" for prefix in _USUAL_PREFIXES]
    found: dict[str, str] = {PROBE: PROBE}
    while len(found) <= _MOST_PREFIXES:
        known = union(concat(name, chars(charset.of(" =")), ANYTHING) for name in found)
        answer = search(Kind.SHELL, [without(prefixed, known), allowed], candidates=candidates)
        if not isinstance(answer, Found):
            break
        name = re.split("[ =]", answer.subject)[0]
        if name in found:
            break
        found[name] = answer.subject.removesuffix(f" {PROBE}")
    return tuple(prefix for name, prefix in sorted(found.items()) if name != PROBE)
