"""Lets a caller that can do without an answer bound what several searches cost together."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SPENT = "the question was too costly to settle here"


class Budget:
    """States of the walk: for one query, and `left` for all. z3 is not asked."""

    def __init__(self, states: int) -> None:
        self.per_query = states // 4
        self.left = states


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)
current_budget = _current.get


@contextmanager
def limited(states: int) -> Iterator[None]:
    """Inside the block, a search that would cost more is Undecided, with SPENT as its reason."""
    token = _current.set(Budget(states))
    try:
        yield
    finally:
        _current.reset(token)
