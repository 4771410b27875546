"""Proposes a witness, by visiting the combinations of derivatives that a query can reach.

When none is left the query seems to have no member, which z3 must confirm before a user is told.
"""

from functools import lru_cache
from heapq import heappop, heappush
from itertools import count, product

from policylint.model import charset
from policylint.model.charset import CharSet
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Complement,
    Concat,
    Intersection,
    Pattern,
    Union,
    View,
    complement,
    concat,
    view,
)
from policylint.solver.alphabet import FEW_CHARACTERS, Letter, first_characters, letters
from policylint.solver.answers import Absent, Answer, Found, Query, Undecided
from policylint.solver.cancellation import checkpoint
from policylint.solver.order import in_order

# Alternatives kept together share their prefixes, which is quickest until their subsets multiply.
_STATES_BEFORE_SPLITTING = 1_000
_STATES_BEFORE_GRAMMAR = 200
_MOST_TO_COMPARE = 24
_FEW_SPLITS = 12

_Patterns = tuple[Pattern, ...]


@lru_cache(maxsize=8192)  # after an edit, nearly every query is one that was asked before
def walk(query: Query, most_states: int, grammar: Pattern = ANYTHING) -> tuple[Answer, int]:
    """The answer, with a short and plain member if there is one, and the states it visited.

    The caller wants only members of `grammar`. It would double most walks, so it is left out but
    for one short try, which ends those that would get lost outside it.
    """
    whole = _Walk(query, split=False)
    stages = [(whole, _STATES_BEFORE_GRAMMAR)]
    if grammar is not ANYTHING and (ill_formed := complement(grammar)) not in query.outside:
        narrowed = Query(query.inside, (*query.outside, ill_formed))
        stages.append((_Walk(narrowed, split=False), _STATES_BEFORE_GRAMMAR))
    stages += [(whole, _STATES_BEFORE_SPLITTING), (_Walk(query, split=True), most_states)]
    visited = 0
    for stage, states in stages:
        answer, more = stage.run(min(states, most_states - visited))
        visited += more
        if not isinstance(answer, Undecided) or visited >= most_states:
            break
    return answer, visited


class _Walk:
    """With `split`, a state holds one alternative of each Pattern inside, not all of them."""

    def __init__(self, query: Query, *, split: bool) -> None:
        self._query = query
        self._split = split
        self._queue: list[tuple[int, int, int, str, _Patterns, _Patterns]] = []
        self._order = count()
        self._cheapest: dict[tuple[_Patterns, _Patterns], int] = {}
        self._unsplit: dict[tuple[_Patterns, _Patterns], int] = {}
        self._visited: dict[_Patterns, list[frozenset[Pattern]]] = {}

    def run(self, most_states: int) -> tuple[Answer, int]:
        """Called again after it gave up, it goes on from there."""
        if not self._cheapest:
            self._push(0, "", *_flattened(self._query))
        visited = 0
        while self._queue:
            if visited >= most_states:
                return Undecided("the search grew too large"), visited
            _, _, cost, text, inside, outside = heappop(self._queue)
            if cost != self._cheapest[inside, outside] or not self._is_worth_a_visit(
                inside, outside
            ):
                continue
            if all(p.nullable for p in inside) and not any(p.nullable for p in outside):
                return Found(text), visited
            visited += 1
            if not visited % 64:
                checkpoint()
            for price, character in _letters_to_try(inside, outside):
                kept = _stepped(inside, character, dead=NOTHING, done=ANYTHING)
                if kept is not None:
                    left = _stepped(outside, character, dead=ANYTHING, done=NOTHING)
                    if left is not None:
                        self._push(cost + price, text + character, kept, left)
        return Absent((self._query,)), visited

    def _push(self, cost: int, text: str, whole: _Patterns, outside: _Patterns) -> None:
        if self._split:
            if cost >= self._unsplit.get((whole, outside), cost + 1):
                return
            self._unsplit[whole, outside] = cost
        for inside in product(*map(_alternatives, whole)) if self._split else (whole,):
            if cost < self._cheapest.get((inside, outside), cost + 1):
                self._cheapest[inside, outside] = cost
                # Counting what is left twice heads for a member, if not for the very shortest.
                estimate = cost + 2 * max([p.shortest for p in inside], default=0)
                heappush(self._queue, (estimate, next(self._order), cost, text, inside, outside))

    def _is_worth_a_visit(self, inside: _Patterns, outside: _Patterns) -> bool:
        """Not if it excludes its own members, or all that a visited state excluded and more."""
        self._cheapest[inside, outside] = -1
        excluded = frozenset().union(*map(_alternative_set, outside))
        if excluded and any(_alternative_set(pattern) <= excluded for pattern in inside):
            return False
        earlier = self._visited.setdefault(inside, [])
        if any(other <= excluded for other in earlier):
            return False
        if len(earlier) < _MOST_TO_COMPARE:
            earlier.append(excluded)
        return True


def _flattened(query: Query) -> tuple[_Patterns, _Patterns]:
    """Intersections taken apart, and complements moved to the other side."""
    inside: list[Pattern] = []
    outside: list[Pattern] = []
    pending = [(p, False) for p in reversed(query.outside)] + [
        (p, True) for p in query.inside[::-1]
    ]
    while pending:
        pattern, holds = pending.pop()
        if isinstance(pattern, Complement):
            pending.append((pattern.inner, not holds))
        elif holds and isinstance(pattern, Intersection):
            pending += [(part, True) for part in in_order(pattern.parts)]
        else:
            (inside if holds else outside).append(pattern)
    return tuple(inside), tuple(outside)


def _stepped(patterns: _Patterns, character: str, dead: Pattern, done: Pattern) -> _Patterns | None:
    following = []
    for pattern in patterns:
        rest = pattern.step(character)
        if rest is dead:
            return None
        if rest is not done:
            following.append(rest)
    return tuple(following)


def _letters_to_try(inside: _Patterns, outside: _Patterns) -> list[Letter]:
    possible = first_characters(_narrow_one(inside)) if inside else charset.ALL
    if possible >= 0 and possible.bit_count() <= FEW_CHARACTERS:
        return letters(possible, None)  # spares looking into the other Patterns
    return _letters_between(possible, *[pattern.splits() for pattern in inside + outside])


@lru_cache(maxsize=16_384)
def _letters_between(possible: CharSet, *splits: frozenset[CharSet]) -> list[Letter]:
    return letters(possible, frozenset().union(*splits))


def _narrow_one(inside: _Patterns) -> Pattern:
    """The first, unless it is a union of many rules, for which each step is dear."""
    if len(inside[0].splits()) <= _FEW_SPLITS:
        return inside[0]
    return min(inside, key=lambda pattern: len(pattern.splits()))


@lru_cache(maxsize=16_384)
def _alternatives(pattern: Pattern) -> _Patterns:
    """Patterns whose union is this one."""
    if isinstance(pattern, Union):
        return tuple(one for option in in_order(pattern.options) for one in _alternatives(option))
    if isinstance(pattern, View):
        return tuple(view(pattern.translation, one) for one in _alternatives(pattern.inner))
    if isinstance(pattern, Concat) and len(heads := _alternatives(pattern.head)) > 1:
        return tuple(concat(head, pattern.tail) for head in heads)
    return (pattern,)


@lru_cache(maxsize=16_384)
def _alternative_set(pattern: Pattern) -> frozenset[Pattern]:
    return frozenset(_alternatives(pattern))
