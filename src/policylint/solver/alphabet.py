"""Chooses the characters that a search tries: one for each class, and a plain one if it can."""

from collections.abc import Sequence
from functools import lru_cache

from policylint.model import charset
from policylint.model.charset import CharSet
from policylint.model.pattern import NOTHING, Pattern

# Where any letter will do, one of these is taken, for `wording` to replace by a word.
FILLERS = "zq"
_PLAIN = FILLERS + "abcdefghijklmnoprstuvwxy1234567890 -./=_+:@,ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_PRINTABLE = charset.between("!", "~")

FEW_CHARACTERS = 4

Letter = tuple[int, str]  # what it costs a witness, and the character


@lru_cache(maxsize=16_384)
def letters(possible: CharSet, splits: frozenset[CharSet] | None) -> list[Letter]:
    """One for each class that the splits tell apart, or with None for each character."""
    classes = _each_of(possible) if splits is None else charset.partition(possible, splits)
    return [(price, character) for price, _, character in sorted(map(plainest, classes))]


def _each_of(members: CharSet) -> list[CharSet]:
    return [1 << n for first, last in charset.ranges(members) for n in range(first, last + 1)]


@lru_cache(maxsize=8192)
def plainest(members: CharSet) -> tuple[int, int, str]:
    """The price, rank and character of the member that a witness would best hold."""
    for rank, character in enumerate(_PLAIN):
        if members >> ord(character) & 1:
            return 1, rank, character
    if members & _PRINTABLE:
        return 4, 0, charset.lowest(members & _PRINTABLE)
    return 8, 0, charset.lowest(members)


@lru_cache(maxsize=65_536)
def first_characters(pattern: Pattern) -> CharSet:
    classes = charset.partition(charset.ALL, pattern.splits())
    return sum(own for own in classes if pattern.step(plainest(own)[-1]) is not NOTHING)


def classes_to_try(patterns: Sequence[Pattern]) -> list[CharSet]:
    """They cover all characters. In each, all end the first Pattern, or all have the same steps."""
    possible = first_characters(patterns[0])
    if possible >= 0 and possible.bit_count() <= FEW_CHARACTERS:
        splits = _each_of(possible)
    else:
        splits = sorted(frozenset().union(*(pattern.splits() for pattern in patterns)))
    return [*charset.partition(~possible, ()), *charset.partition(possible, splits)]
