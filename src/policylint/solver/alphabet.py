"""Chooses the characters that a search tries: one for each class, and a plain one if it can."""

from functools import lru_cache

from policylint.model import charset
from policylint.model.charset import CharSet

# Where any letter will do, one of these is taken, for `wording` to replace by a word.
FILLERS = "zq"
_PLAIN = FILLERS + "abcdefghijklmnoprstuvwxy1234567890 -./=_+:@,ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_PRINTABLE = charset.between("!", "~")

Letter = tuple[int, str]  # what it costs a witness, and the character


@lru_cache(maxsize=16_384)
def letters(possible: CharSet, splits: frozenset[CharSet] | None) -> list[Letter]:
    """One for each class that the splits tell apart, or with None for each character."""
    if splits is None:
        classes = [
            1 << n for first, last in charset.ranges(possible) for n in range(first, last + 1)
        ]
    else:
        classes = charset.partition(possible, splits)
    return [(price, character) for price, _, character in sorted(map(plainest, classes))]


@lru_cache(maxsize=8192)
def plainest(members: CharSet) -> tuple[int, int, str]:
    """The price, rank and character of the member that a witness would best hold."""
    for rank, character in enumerate(_PLAIN):
        if members >> ord(character) & 1:
            return 1, rank, character
    if members & _PRINTABLE:
        return 4, 0, charset.lowest(members & _PRINTABLE)
    return 8, 0, charset.lowest(members)
