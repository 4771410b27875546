"""JavaScript regular expressions as Patterns.

Anchors, word boundaries, look-aheads and one-character look-behinds are exact. A character beyond
U+FFFF counts as one, and `i` folds case as it does without the `u` flag.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from policylint.model import charset
from policylint.model.charset import CharSet
from policylint.model.pattern import (
    ANYTHING,
    EMPTY,
    NOTHING,
    Concat,
    Literal,
    Pattern,
    chars,
    complement,
    concat,
    intersection,
    literal,
    repeat,
    union,
)
from policylint.syntax.regex_machine import Machine, Thread, TooIntricate
from policylint.syntax.regex_parser import parse
from policylint.syntax.regex_tree import ANY_TEXT, Sequence

_DEEPEST = 100  # of nested choices; whatever walks a Pattern recurses once for each
_MOST_TANGLED = 12  # threads that one equation may refer to


class Frame(NamedTuple):
    """The regex is run on `before + text + after`, with characters of the text replaced."""

    before: str = ""
    after: str = ""
    escapes: tuple[tuple[str, str], ...] = ()


class RegexBounds(NamedTuple):
    """A regex matches all of `lower` and nothing outside `upper`. `doubt` says why they differ."""

    lower: Pattern
    upper: Pattern
    doubt: str | None = None


_UNFRAMED = Frame()


@lru_cache(maxsize=1024)
def js_regex(
    text: str, flags: str = "", frame: Frame = _UNFRAMED, *, modifiers: bool = False
) -> RegexBounds:
    """The strings for which `new RegExp(text, flags).test` is true.

    `modifiers` admits `(?i:…)`, which only newer engines know. An invalid regex is a `ParseError`
    and an oversized one a `LimitError`, both without a span.
    """
    tree = parse(text, flags, modifiers)
    if "y" not in flags:
        tree = Sequence((ANY_TEXT, tree))
    try:
        machine = Machine(tree, upper=False)
        lower = _Equations(machine, frame).language()
        if not machine.guessed:
            return RegexBounds(lower, lower)
        upper = _Equations(Machine(tree, upper=True), frame).language()
    except TooIntricate:
        return RegexBounds(NOTHING, ANYTHING, "a regex is too intricate to analyse")
    return RegexBounds(
        lower, upper, f"a regex uses {machine.guessed}" if lower is not upper else None
    )


def escape_regex(text: str) -> str:
    return re.sub(r"[\\^$.*+?()\[\]{}|]", r"\\\g<0>", text)


class _Equation(NamedTuple):
    """A thread accepts `rest`, or any of `leads` and then what that lead's thread accepts."""

    leads: dict[Thread, Pattern]
    rest: Pattern
    depth: int = 0


class _Equations:
    """Solves the machine's equations by substitution: X = aX | b has the solution a*b."""

    def __init__(self, machine: Machine, frame: Frame) -> None:
        self._machine = machine
        self._frame = frame
        self._plain = ~charset.of("".join(character for character, _ in frame.escapes))
        self._solved: dict[Thread, _Equation] = {}

    def language(self) -> Pattern:
        return self._any(self._machine.run([self._machine.start], self._frame.before), 0)

    def _any(self, threads: Iterable[Thread], depth: int) -> Pattern:
        return union([self._solve(thread, depth) for thread in threads])

    def _solve(self, start: Thread, depth: int) -> Pattern:
        if depth > _DEEPEST:
            raise TooIntricate
        reduced: dict[Thread, _Equation] = {}
        visited = {start}
        first = self._equation(start, depth)
        stack = [(start, first, list(first.leads))]
        while stack:
            thread, equation, unvisited = stack[-1]
            if not unvisited:
                stack.pop()
                reduced[thread] = self._reduce(thread, equation, reduced)
            elif (following := unvisited.pop()) not in visited:
                visited.add(following)
                equation = self._equation(following, depth)
                stack.append((following, equation, list(equation.leads)))
        self._solved.update((thread, own) for thread, own in reduced.items() if not own.leads)
        return reduced[start].rest

    def _equation(self, thread: Thread, depth: int) -> _Equation:
        machine = self._machine
        if thread in self._solved:
            return self._solved[thread]
        if thread.owed and not machine.may_owe_again(thread):
            parts = [self._solve(thread._replace(owed=frozenset()), depth + 1)]
            for negated, own in thread.owed:
                looked = self._any(own, depth + 1)
                parts.append(complement(looked) if negated else looked)
            return _Equation({}, intersection(parts))
        classes = [self._plain]
        for split in machine.splits(thread):
            classes = [
                part for whole in classes for part in (whole & split, whole & ~split) if part
            ]
        moves = [(members, _first(members)) for members in classes]
        moves += [(charset.of(character), text) for character, text in self._frame.escapes]
        leads: dict[Thread, CharSet] = {}
        for members, text in moves:
            for following in machine.run([thread], text):
                leads[following] = leads.get(following, 0) | members
        ends = any(map(machine.accepts, machine.run([thread], self._frame.after)))
        labels = {following: _label(members) for following, members in leads.items()}
        return _Equation(labels, EMPTY if ends else NOTHING)

    def _reduce(
        self, thread: Thread, equation: _Equation, reduced: dict[Thread, _Equation]
    ) -> _Equation:
        """The equation in terms of those threads alone that are still being solved."""
        leads, rests, depth = dict(equation.leads), [equation.rest], equation.depth
        while known := [other for other in leads if other in reduced]:
            for other in known:
                lead, own = leads.pop(other), reduced[other]
                self._machine.spend(1 + len(own.leads))
                rests.append(_then(lead, own.rest))
                depth = max(depth, own.depth)
                for further, label in own.leads.items():
                    leads[further] = union([leads.get(further, NOTHING), _then(lead, label)])
        depth += sum(rest is not NOTHING for rest in rests) + len(leads) > 1
        if depth > _DEEPEST or len(leads) > _MOST_TANGLED:
            raise TooIntricate
        loop = repeat(leads.pop(thread, NOTHING))
        leads = {other: _then(loop, lead) for other, lead in leads.items()}
        return _Equation(leads, _then(loop, union(rests)), depth)


def _first(members: CharSet) -> str:
    return chr((members & -members).bit_length() - 1)


def _label(members: CharSet) -> Pattern:
    return literal(_first(members)) if members > 0 and members.bit_count() == 1 else chars(members)


def _then(head: Pattern, tail: Pattern) -> Pattern:
    """Keeps neighbouring literals in one piece, which is what indexes look for."""
    if isinstance(head, Literal) and isinstance(tail, Concat) and isinstance(tail.head, Literal):
        return concat(head, tail.head, tail.tail)
    return concat(head, tail)
