"""Lets another thread stop the searches that this one runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from policylint.model.errors import Cancelled

_is_stale: ContextVar[Callable[[], bool] | None] = ContextVar("is_stale", default=None)


@contextmanager
def cancellable(is_stale: Callable[[], bool]) -> Iterator[None]:
    """Inside the block, analysis raises `Cancelled` soon after `is_stale()` turns true."""
    token = _is_stale.set(is_stale)
    try:
        yield
    finally:
        _is_stale.reset(token)


def checkpoint() -> None:
    is_stale = _is_stale.get()
    if is_stale and is_stale():
        raise Cancelled
