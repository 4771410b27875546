"""Does one job for each project, in parallel where there are many."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from policylint.credentials import secrets_in_error
from policylint.model.errors import PolicylintError
from policylint.survey.discovery import base_of
from policylint.targets import Target

_T = TypeVar("_T")
Progress = Callable[[int, int], None]

_FEWEST_FOR_WORKERS = 4


class Done(NamedTuple, Generic[_T]):
    """`folder` is the project's, from the survey's `base`."""

    target: Target
    folder: str
    result: _T


class Survey(NamedTuple, Generic[_T]):
    """`failures` say which projects could not be answered, and why. They are masked."""

    base: str
    done: Sequence[Done[_T]]
    failures: tuple[str, ...]


def survey(
    targets: Sequence[Target], job: Callable[[Target, str], _T | None], progress: Progress
) -> Survey[_T]:
    """`job` is given a target and its folder, and returns None where there is no policy.

    It and its result must pickle.
    """
    base = base_of(targets)
    done, failures = [], []
    for count, one in enumerate(_each(partial(_contained, job, base, len(targets)), targets), 1):
        if isinstance(one, str):
            failures.append(one)
        elif one:
            done.append(one)
        progress(count, len(targets))
    return Survey(base, done, tuple(failures))


def _contained(
    job: Callable[[Target, str], _T | None], base: str, count: int, target: Target
) -> Done[_T] | str | None:
    folder = os.path.relpath(target.root, base)
    try:
        result = job(target, folder)
    except PolicylintError as error:
        if count == 1 and folder == ".":
            raise
        return secrets_in_error(error).mask(f"in {folder}: {error}")
    return None if result is None else Done(target, folder, result)


def _each(job: Callable[[Target], _T], targets: Sequence[Target]) -> Iterator[_T]:
    workers = min(os.cpu_count() or 1, len(targets) // 2)
    if len(targets) < _FEWEST_FOR_WORKERS or workers < 2:
        yield from map(job, targets)
        return
    import signal
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import active_children

    yield job(targets[0])  # workers that fork from here start with its imports and caches
    with ProcessPoolExecutor(workers, None, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        try:
            yield from (done.result() for done in [pool.submit(job, t) for t in targets[1:]])
        except BrokenExecutor:
            raise PolicylintError("a worker process was killed, perhaps for memory") from None
        except BaseException:  # or the pool would first finish every project
            for worker in active_children():
                worker.terminate()
            raise
