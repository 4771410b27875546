"""Runs analysis off the event loop, one job at a time: the solver is not thread-safe."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import TypeVar

from policylint import Cancelled, cancellable

_T = TypeVar("_T")


class Worker:
    """Cancelling the task that awaits a job also stops the job."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "analysis")
        self._waiting = 0

    async def run(self, job: Callable[[], _T]) -> _T:
        self._waiting += 1
        try:
            return await self._submit(job, gives_way=lambda: False)
        finally:
            self._waiting -= 1

    async def run_when_idle(self, job: Callable[[], _T]) -> _T:
        """For slow jobs: it stops for any other job, and starts again after that."""
        while True:
            try:
                return await self._submit(job, gives_way=lambda: self._waiting > 0)
            except Cancelled:
                continue

    async def _submit(self, job: Callable[[], _T], gives_way: Callable[[], bool]) -> _T:
        abandoned = Event()

        def work() -> _T:
            with cancellable(lambda: abandoned.is_set() or gives_way()):
                return job()

        try:
            return await asyncio.wrap_future(self._thread.submit(work))
        finally:
            abandoned.set()
