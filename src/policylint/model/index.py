"""Finds the few Patterns, among thousands, that can match a string."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from policylint.model.pattern import Concat, Intersection, Literal, Pattern, Union, View

_GRAM = 4
_NOT_ALPHANUMERIC = re.compile(r"[^A-Za-z0-9]+")


def skeleton_of(text: str) -> str:
    """What no view changes of a string: its letters and digits, whatever their case."""
    return _NOT_ALPHANUMERIC.sub("", text).lower()


@lru_cache(maxsize=4096)
def _needles(pattern: Pattern) -> frozenset[str]:
    """Strings that occur in the skeleton of every member."""
    found: set[str] = set()
    while isinstance(pattern, Concat):
        found |= _needles(pattern.head)
        pattern = pattern.tail
    if isinstance(pattern, Literal):
        found.add(skeleton_of(pattern.text))
    elif isinstance(pattern, View):
        found |= _needles(pattern.inner)
    elif isinstance(pattern, Intersection):
        found.update(*map(_needles, pattern.parts))
    elif isinstance(pattern, Union):
        found |= _common_needles(pattern.options)
    return frozenset(found - {""})


def needle_of(pattern: Pattern) -> str:
    """The longest string that is known to occur in the skeleton of every member."""
    return max(_needles(pattern), key=len, default="")


def _common_needles(options: frozenset[Pattern]) -> frozenset[str]:
    common: frozenset[str] | None = None
    for option in options:
        common = _needles(option) if common is None else common & _needles(option)
        if not common:
            break
    return common or frozenset()


def _grams(text: str) -> set[str]:
    return {text[start : start + _GRAM] for start in range(len(text) - _GRAM + 1)}


@lru_cache(maxsize=4096)
def _grams_of(needles: frozenset[str]) -> frozenset[str]:
    return frozenset().union(*map(_grams, needles))


class PatternIndex:
    """Files each Pattern under the rarest piece of text that all its members contain.

    Unlike a prefix trie, this also serves Patterns that begin with a wildcard or a wrapper.
    """

    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self._needles = [_needles(pattern) for pattern in patterns]
        grams = [_grams_of(needles) for needles in self._needles]
        counts = Counter(chain.from_iterable(grams))
        self._filed: dict[str, list[int]] = {}
        self._short: dict[str, list[int]] = {}  # under a needle that is shorter than a gram
        for position, own in enumerate(grams):
            if own:
                self._filed.setdefault(min(own, key=counts.__getitem__), []).append(position)
            else:
                self._short.setdefault(needle_of(patterns[position]), []).append(position)

    def candidates(self, subject: str) -> list[int]:
        """In order, the positions of at least every Pattern that matches."""
        skeleton = skeleton_of(subject)
        groups = [self._filed[gram] for gram in self._filed.keys() & _grams(skeleton)]
        groups += [group for needle, group in self._short.items() if needle in skeleton]
        holds = skeleton.__contains__
        return sorted(p for group in groups for p in group if all(map(holds, self._needles[p])))
