"""Counts the most frequent of any number of keys, in bounded memory."""

from collections.abc import Hashable
from typing import Generic, TypeVar

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")


class Frequent(Generic[_Key, _Value]):
    """When it is full it forgets the rarer half, so a count can be too low but never too high."""

    def __init__(self, capacity: int = 2_000) -> None:
        self._capacity = capacity
        self._counts: dict[_Key, int] = {}
        self._values: dict[_Key, _Value] = {}
        self.is_exact = True

    def add(self, key: _Key, first: _Value) -> _Value:
        """Counts the key, and gives the value that it was first added with."""
        if key not in self._counts and len(self._counts) >= self._capacity:
            kept = self._ranked()[: self._capacity // 2]
            self._counts = {own: self._counts[own] for own in kept}
            self._values = {own: self._values[own] for own in kept}
            self.is_exact = False
        self._counts[key] = self._counts.get(key, 0) + 1
        return self._values.setdefault(key, first)

    def most(self, count: int) -> list[tuple[_Value, int]]:
        return [(self._values[key], self._counts[key]) for key in self._ranked()[:count]]

    def _ranked(self) -> list[_Key]:
        return sorted(self._counts, key=lambda key: -self._counts[key])
