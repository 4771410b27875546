"""Sets of characters as integers: bit n stands for code point n, and `~s` is the complement."""

from collections.abc import Iterable, Iterator, Mapping

CharSet = int

ALL: CharSet = -1
LAST_CODE_POINT = 0x10FFFF


def of(characters: str) -> CharSet:
    members = 0
    for character in characters:
        members |= 1 << ord(character)
    return members


def between(first: str, last: str) -> CharSet:
    """The inclusive range; empty when it runs backwards."""
    if last < first:
        return 0
    if ord(last) == LAST_CODE_POINT:
        return ALL << ord(first)
    return (2 << ord(last)) - (1 << ord(first))


def ranges(members: CharSet) -> Iterator[tuple[int, int]]:
    """The inclusive ranges of code points, in order."""
    while members:
        start = members & -members
        members += start  # the carry clears one run of ones, and sets the bit after it
        end = members & -members
        yield start.bit_length() - 1, end.bit_length() - 2 if end else LAST_CODE_POINT
        members ^= end


def lowest(members: CharSet) -> str:
    return chr((members & -members).bit_length() - 1)


def partition(members: CharSet, splits: Iterable[CharSet]) -> list[CharSet]:
    """The largest subsets that lie wholly inside or outside each split."""
    classes = [members] if members else []
    for split in splits:
        classes = [part for whole in classes for part in (whole & split, whole & ~split) if part]
    return classes


DIGITS = between("0", "9")
LETTERS = between("a", "z") | between("A", "Z")
CONTROLS = between("\x00", "\x1f") | between("\x7f", "\x9f")


class Translation:
    """Replaces some characters by others, or by nothing.

    It may change the case of an ASCII letter, but must neither add nor remove an ASCII letter or
    digit: `PatternIndex` relies on that.
    """

    __slots__ = ("_changed", "_preimages", "erased", "table")

    def __init__(self, replacements: Mapping[str, str]) -> None:
        self.table = {ord(old): new for old, new in replacements.items()}
        self.erased = of("".join(old for old, new in replacements.items() if not new))
        self._changed = of("".join(replacements))
        self._preimages: dict[CharSet, CharSet] = {}

    def preimage(self, members: CharSet) -> CharSet:
        """The characters that become one of `members`."""
        found = self._preimages.get(members)
        if found is None:
            found = members & ~self._changed
            for old, new in self.table.items():
                if new and members >> ord(new) & 1:
                    found |= 1 << old
            self._preimages[members] = found
        return found


LOWER_CASE = Translation({letter: letter.lower() for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"})
