"""Shows on stderr how far a long run has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN = {True: 0.2, False: 5.0}  # on a terminal, and in a log


@contextmanager
def progress_on_stderr(unit: str) -> Iterator[Callable[[int, int | None], None]]:
    """Yields a function of the count done and the total, if known. A short run shows nothing."""
    on_terminal = sys.stderr.isatty()
    last, shown = time.monotonic(), False

    def show(done: int, total: int | None) -> None:
        nonlocal last, shown
        if done != total and time.monotonic() - last >= _SECONDS_BETWEEN[on_terminal]:
            text = f"{done:,} of {total:,} {unit}" if total else f"{done:,} {unit}"
            print(text, end="\r" if on_terminal else "\n", file=sys.stderr, flush=True)
            last, shown = time.monotonic(), True

    try:
        yield show
    finally:
        if shown and on_terminal:
            print("\x1b[K", end="", file=sys.stderr, flush=True)
