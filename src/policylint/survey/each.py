"""Does one job for each project, in parallel where there are many."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from policylint.credentials import secrets_in_error
from policylint.model.errors import PolicylintError
from policylint.survey.discovery import base_of
from policylint.survey.workers import each
from policylint.targets import Selection
from policylint.workspace import is_repository

_T = TypeVar("_T")
Progress = Callable[[int, int], None]


class Done(NamedTuple, Generic[_T]):
    """`folder` is the project's, from the survey's `base`."""

    target: Selection
    folder: str
    result: _T


class Survey(NamedTuple, Generic[_T]):
    """`failed` are the projects that could not be answered, each with the masked cause."""

    base: str
    targets: Sequence[Selection]
    done: Sequence[Done[_T]]
    failed: Sequence[Done[str]]

    def name_of(self, target: Selection) -> str:
        return os.path.relpath(target.path, self.base)

    def repositories(self) -> dict[str, str]:
        """By each project's name, that of its repository; with none, of the outermost project."""
        answered = {own.target.path for own in self.done} | {own.target.path for own in self.failed}

        def home(path: str) -> str:
            folders = [path]
            while folders[-1].startswith(f"{self.base.rstrip('/')}/") and folders[-1] != "/":
                folders.append(os.path.dirname(folders[-1]))
            outermost = next(filter(answered.__contains__, reversed(folders)), path)
            return os.path.relpath(next(filter(is_repository, folders), outermost), self.base)

        return {
            self.name_of(target): self.name_of(target) if target.stand_ins else home(target.path)
            for target in self.targets
        }

    @property
    def failures(self) -> tuple[str, ...]:
        return tuple(f"in {self.name_of(target)}: {cause}" for target, _, cause in self.failed)


class _Failure(NamedTuple):
    cause: str


_KILLED = _Failure("its process was killed, perhaps for memory")


def survey(
    targets: Sequence[Selection], job: Callable[[Selection, str], _T | None], progress: Progress
) -> Survey[_T]:
    """`job` is given a target and its folder, and returns None where there is no policy.

    It and its result must pickle.
    """
    base, is_alone = base_of(targets), len(targets) == 1
    targets = [target for target in targets if not target.is_container]
    results: dict[int, _T | _Failure | None] = {}
    for index, result in each(partial(_contained, job, base, is_alone), targets, _KILLED):
        results[index] = result
        progress(len(results), len(targets))
    done, failed = [], []
    for index, target in enumerate(targets):
        folder, result = os.path.relpath(target.root, base), results[index]
        if isinstance(result, _Failure):
            failed.append(Done(target, folder, result.cause))
        elif result is not None:
            done.append(Done(target, folder, result))
    return Survey(base, targets, done, failed)


def _contained(
    job: Callable[[Selection, str], _T | None], base: str, is_alone: bool, target: Selection
) -> _T | _Failure | None:
    folder = os.path.relpath(target.root, base)
    try:
        return job(target, folder)
    except Exception as error:
        if (is_alone and folder == ".") or os.environ.get("POLICYLINT_TRACEBACK"):
            raise
        explained = as_policylint_error(error)
        return _Failure(secrets_in_error(explained).mask(str(explained)))


def as_policylint_error(error: Exception) -> PolicylintError:
    if isinstance(error, PolicylintError):
        return error
    if isinstance(error, FileNotFoundError) and not error.filename:  # from os.getcwd
        return PolicylintError("the working folder no longer exists")
    if isinstance(error, OSError):
        return PolicylintError(": ".join(map(str, filter(None, (error.filename, error.strerror)))))
    help = "this is a bug; POLICYLINT_TRACEBACK=1 shows where"
    return PolicylintError(f"internal error: {error!r}", help=help)
