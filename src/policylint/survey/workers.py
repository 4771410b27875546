"""Spreads jobs over the cores, in processes that are replaced before they grow large."""

import gc
import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import cache
from typing import TypeVar

_Task = TypeVar("_Task")
_T = TypeVar("_T")
_Killed = TypeVar("_Killed")

_FEWEST_FOR_WORKERS = 4
_MOST_GROWTH = 110_000_000  # bytes. Caches grow with each project, and z3 gives nothing back


def each(
    job: Callable[[_Task], _T], tasks: Sequence[_Task], killed: _Killed
) -> Iterator[tuple[int, _T | _Killed]]:
    """Each task's index and result, in any order; `killed` for one whose process dies."""
    workers = min(_cores(), len(tasks) // 2)
    if len(tasks) < _FEWEST_FOR_WORKERS or workers < 2:
        yield from enumerate(map(job, tasks))
        return
    yield 0, job(tasks[0])  # workers that fork from here start with its imports and caches
    pending = deque(range(1, len(tasks)))
    while pending:
        lost = yield from _in_one_pool(job, tasks, pending, workers)
        for index in lost:  # a process that dies takes the others' work with it
            if (yield from _in_one_pool(job, tasks, deque([index]), 1)):
                yield index, killed


def _cores() -> int:
    """A container may have fewer than its machine."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _in_one_pool(
    job: Callable[[_Task], _T], tasks: Sequence[_Task], pending: deque[int], workers: int
) -> Generator[tuple[int, _T], None, list[int]]:
    """Takes from `pending` until a worker has grown or died. Returns the tasks that were lost."""
    from concurrent import futures
    from multiprocessing import active_children

    running: dict[futures.Future[tuple[_T, int]], int] = {}
    lost, is_fit = [], True
    with futures.ProcessPoolExecutor(workers, initializer=_start_worker) as pool:
        try:
            while running or (is_fit and pending):
                try:
                    while is_fit and pending and len(running) <= workers:
                        future = pool.submit(_with_growth, job, tasks[pending[0]])
                        running[future] = pending.popleft()
                except futures.BrokenExecutor:
                    is_fit = False
                for future in futures.wait(running, return_when=futures.FIRST_COMPLETED).done:
                    index = running.pop(future)
                    if isinstance(future.exception(), futures.BrokenExecutor):
                        lost.append(index)
                        continue
                    result, growth = future.result()
                    is_fit &= growth < _MOST_GROWTH
                    yield index, result
        except BaseException:  # or the pool would first finish its work
            for worker in active_children():
                worker.terminate()
            raise
    return lost


def _start_worker() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()  # a collection would copy every page that it shares with its parent


def _with_growth(job: Callable[[_Task], _T], task: _Task) -> tuple[_T, int]:
    start = _first_peak()
    return job(task), _peak() - start


@cache
def _first_peak() -> int:
    return _peak()


def _peak() -> int:
    """This process's memory, in bytes."""
    if sys.platform == "win32":
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
