"""Keeps what is known of each subject from one table to the next.

After an edit, or a tried fix, a table holds nearly the same Patterns and is asked about nearly the
same subjects. Whether a Pattern matches a subject never changes, so nothing here can go stale.
"""

from collections import deque
from collections.abc import Hashable, Sequence

from policylint.model.index import PatternIndex, needle_of, skeleton_of
from policylint.model.pattern import Pattern

_MOST_SUBJECTS = 4096
_MOST_INDEXES = 8  # of one sort
_MOST_DIFFERENCES = 12


class Sighting(dict[Pattern, bool]):
    """Whether each Pattern matches one subject; tested when it is first asked for.

    `candidates` are the indexed Patterns that are not known to miss it.
    """

    __slots__ = ("candidates", "skeleton", "subject")

    candidates: set[Pattern]
    skeleton: str
    subject: str

    def __missing__(self, pattern: Pattern) -> bool:
        matches = self[pattern] = pattern.matches(self.subject)
        if not matches:
            self.candidates.discard(pattern)
        return matches


class _Shared:
    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self.members = frozenset(patterns)
        self._patterns = patterns
        self._index = PatternIndex(patterns)
        self._sightings: dict[str, Sighting] = {}

    def sighting(self, subject: str) -> Sighting:
        found = self._sightings.get(subject)
        if found is None:
            if len(self._sightings) >= _MOST_SUBJECTS:
                self._sightings.clear()
            found = self._sightings[subject] = Sighting()
            found.subject, found.skeleton = subject, skeleton_of(subject)
            found.candidates = {self._patterns[p] for p in self._index.candidates(subject)}
        return found


_recent: dict[Hashable, deque[_Shared]] = {}


def forget() -> None:
    _recent.clear()


class Recall:
    """A list of Patterns, on the index of a recent list of its `sort` that is much like it."""

    def __init__(self, sort: Hashable, patterns: Sequence[Pattern]) -> None:
        self._positions: dict[Pattern, list[int]] = {}
        for position, pattern in enumerate(patterns):
            self._positions.setdefault(pattern, []).append(position)
        own = frozenset(self._positions)
        recent = _recent.setdefault(sort, deque(maxlen=_MOST_INDEXES))
        near = [
            other for other in recent if abs(len(other.members) - len(own)) <= _MOST_DIFFERENCES
        ]
        shared = min(near, key=lambda other: len(own ^ other.members), default=None)
        if shared is None or len(own ^ shared.members) > _MOST_DIFFERENCES:
            shared = _Shared(list(self._positions))
        else:
            recent.remove(shared)
        recent.appendleft(shared)
        self._shared = shared
        self._added = [(pattern, needle_of(pattern)) for pattern in own - shared.members]

    def look_up(self, subject: str) -> tuple[list[int], Sighting]:
        """In order, the positions of at least every Pattern that matches."""
        sighting, positions = self._shared.sighting(subject), self._positions
        found: list[int] = []
        for pattern in sighting.candidates:
            found += positions.get(pattern, ())
        for pattern, needle in self._added:
            if needle in sighting.skeleton:
                found += positions[pattern]
        found.sort()
        return found, sighting
