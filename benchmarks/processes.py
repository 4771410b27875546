"""Runs a command on a temporary project, with a throw-away home and no network, and times it."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "policylint-benchmarks")
POLICYLINT = str(Path(sys.executable).with_name("policylint"))
SETTINGS = ".claude/settings.json"
_NO_NETWORK = ("unshare", "--map-root-user", "--net")
_STOPWATCH = (sys.executable, "-IS", str(Path(__file__).with_name("stopwatch.py")))
# An installed package has its bytecode, which a checkout may lack.
_BYTECODE = {"PYTHONPYCACHEPREFIX": str(CACHE / "bytecode")}


class Run(NamedTuple):
    """Milliseconds, with those of the processes that it started, and megabytes at the peak."""

    cpu: float
    wall: float
    memory: float
    output: str = ""


def python_environment() -> dict[str, str]:
    return {**os.environ, **_BYTECODE, "PYTHONDONTWRITEBYTECODE": ""}


@contextmanager
def project_with(files: Mapping[str, str]) -> Iterator[Path]:
    """The folder `project` in a new home. Paths that begin with `~/` lie in that home."""
    with tempfile.TemporaryDirectory() as home:
        root = Path(home, "project")
        root.mkdir()
        for path, text in files.items():
            file = Path(home, path[2:]) if path.startswith("~/") else root / path
            if not file.resolve().is_relative_to(Path(home).resolve()):
                raise ValueError(f"{path} lies outside the temporary home")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text.replace("{HOME}", home), encoding="utf-8")
        yield root


def run(command: Sequence[str], root: Path, codes: Sequence[int] = (0, 1)) -> Run:
    """Any exit code but `codes` ends the benchmark: a run that failed early would look fast."""
    environment = {"HOME": str(root.parent), "PATH": os.environ["PATH"], **_BYTECODE}
    with tempfile.NamedTemporaryFile("r") as used:
        done = subprocess.run(
            [*_NO_NETWORK, *_STOPWATCH, used.name, *command],
            cwd=root,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        crashed = done.stderr.startswith("unshare:") or "Traceback" in done.stderr
        if crashed or done.returncode not in codes:
            sys.exit(f"{' '.join(command)} failed: {done.stderr[-2000:]}")
        return Run(*map(float, used.read().split()), done.stdout)


def median_of(runs: Sequence[Run]) -> Run:
    return Run(*(statistics.median(run[column] for run in runs) for column in range(3)))


def repeated(command: Sequence[str], root: Path, times: int) -> Run:
    return median_of([run(command, root) for _ in range(times)])


def header(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |")


def verdict(measure: str, value: float, most: float) -> None:
    print(f"- {measure}: {value:.2f}, target {most:g}: {'met' if value <= most else 'NOT MET'}")
