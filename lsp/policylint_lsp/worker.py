"""Runs analysis off the event loop, one job at a time: the solver is not thread-safe."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event
from typing import TypeVar

from policylint import Cancelled, cancellable

_T = TypeVar("_T")


class Worker:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "analysis")
        self._urgent = 0

    async def run(
        self,
        job: Callable[[], _T],
        *,
        is_slow: bool = False,
        is_stale: Callable[[], bool] = lambda: False,
    ) -> _T:
        """A slow job stops for any other, and starts again after it.

        A job also stops if its task is cancelled, or with `Cancelled` once it is stale.
        """
        self._urgent += not is_slow
        try:
            while not is_stale():
                with suppress(Cancelled):
                    return await self._try(
                        job, lambda: is_stale() or (is_slow and self._urgent > 0)
                    )
            raise Cancelled
        finally:
            self._urgent -= not is_slow

    async def _try(self, job: Callable[[], _T], should_stop: Callable[[], bool]) -> _T:
        abandoned = Event()

        def work() -> _T:
            with cancellable(lambda: abandoned.is_set() or should_stop()):
                return job()

        try:
            return await asyncio.wrap_future(self._thread.submit(work))
        finally:
            abandoned.set()
