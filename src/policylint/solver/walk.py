"""Decides a small query by visiting every combination of derivatives that it can reach.

This is exact, as z3 is: when no combination is left, the query has no member. It goes first
because most queries end within a few steps, long before z3 would have been imported.
"""

from functools import lru_cache
from heapq import heappop, heappush
from itertools import count

from policylint.model import charset
from policylint.model.charset import CharSet
from policylint.model.pattern import ANYTHING, NOTHING, Pattern
from policylint.solver.answers import Absent, Answer, Found, Query, Undecided
from policylint.solver.cancellation import checkpoint

# Where any letter will do, the walk takes one of these, for `wording` to replace by a word.
FILLERS = "zq"
_PLAIN = FILLERS + "abcdefghijklmnoprstuvwxy1234567890 -./=_+:@,ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_PRINTABLE = charset.between("!", "~")
_VISITED = -1

_State = tuple[tuple[Pattern, ...], tuple[Pattern, ...]]


def walk(query: Query, most_states: int) -> tuple[Answer, int]:
    """The answer, with a short and plain member if there is one, and the states it visited."""
    start = _advance((query.inside, query.outside), None)
    if start is None:
        return Absent((query,)), 0
    cheapest = {start: 0}
    queue: list[tuple[int, int, int, str, _State]] = [(0, 0, 0, "", start)]
    order = count()
    visited = 0
    while queue:
        _, _, cost, text, state = heappop(queue)
        if cost != cheapest[state]:
            continue
        cheapest[state] = _VISITED
        inside, outside = state
        if all(p.nullable for p in inside) and not any(p.nullable for p in outside):
            return Found(text), visited
        visited += 1
        if visited > most_states:
            return Undecided("the search grew too large"), visited
        if not visited % 64:
            checkpoint()
        splits = frozenset().union(*[pattern.splits() for pattern in inside + outside])
        for price, character in _alphabet(splits):
            following, total = _advance(state, character), cost + price
            if following is not None and total < cheapest.get(following, total + 1):
                cheapest[following] = total
                # Counting what is left twice over heads for a member, at the price of the shortest.
                estimate = total + 2 * max([p.shortest for p in following[0]], default=0)
                heappush(queue, (estimate, next(order), total, text + character, following))
    return Absent((query,)), visited


def _advance(state: _State, character: str | None) -> _State | None:
    """The state after a character, or None where nothing can follow."""
    inside, outside = [], []
    for pattern in state[0]:
        rest = pattern.step(character) if character else pattern
        if rest is NOTHING:
            return None
        if rest is not ANYTHING:
            inside.append(rest)
    for pattern in state[1]:
        rest = pattern.step(character) if character else pattern
        if rest is ANYTHING or rest in inside:
            return None
        if rest is not NOTHING:
            outside.append(rest)
    return tuple(inside), tuple(outside)


@lru_cache(maxsize=8192)
def _alphabet(splits: frozenset[CharSet]) -> list[tuple[int, str]]:
    """A character for each class that the splits tell apart, with its price; the plainest first."""
    classes = [charset.ALL]
    for split in splits:
        classes = [part for whole in classes for part in (whole & split, whole & ~split) if part]
    return [(price, character) for price, _, character in sorted(map(_plainest, classes))]


@lru_cache(maxsize=8192)
def _plainest(members: CharSet) -> tuple[int, int, str]:
    for rank, character in enumerate(_PLAIN):
        if members >> ord(character) & 1:
            return 1, rank, character
    price, members = (4, members & _PRINTABLE) if members & _PRINTABLE else (8, members)
    return price, 0, chr((members & -members).bit_length() - 1)
