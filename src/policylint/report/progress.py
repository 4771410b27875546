"""Shows on stderr how far a long run has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

_Show = Callable[[int, int | None], None]
_SECONDS_BETWEEN = {True: 0.2, False: 5.0}  # on a terminal, and in a log


@contextmanager
def progress_on_stderr(unit: str) -> Iterator[_Show]:
    """Yields a function of the count done and the total, if known. A short run shows nothing."""
    on_terminal, last = sys.stderr.isatty(), time.monotonic()

    def show(done: int, total: int | None) -> None:
        nonlocal last
        if done != total and time.monotonic() - last >= _SECONDS_BETWEEN[on_terminal]:
            text = f"{done:,} of {total:,} {unit}" if total else f"{done:,} {unit}"
            if on_terminal:
                bar()(text, done, total)
            else:
                print(text, file=sys.stderr, flush=True)
            last = time.monotonic()

    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(_bar()))
        yield show


@contextmanager
def _bar() -> Iterator[Callable[[str, int, int | None], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    # No thread draws it and no stream is replaced: worker processes may yet be forked.
    with Progress(
        BarColumn(),
        "{task.description}",
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as progress:
        task = progress.add_task("", total=None)
        yield lambda text, done, total: progress.update(
            task, description=text, completed=done, total=total, refresh=True
        )
