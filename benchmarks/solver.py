"""Puts a sample of the queries that `check` raises on real policies to the walk and to z3.

Each policy is checked in a process of its own, and the walk is timed as it runs there. z3 is
already imported, and has the limits that it has in the product.
"""

import gc
import multiprocessing
import sys
import time
from collections.abc import Callable
from random import Random
from statistics import median, quantiles
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.processes import header, row
from policylint.agents import AGENT_NAMES
from policylint.solver import search
from policylint.solver.answers import Answer, Query
from policylint.solver.smt import ask_z3
from policylint.solver.walk import walk
from scripts.corpus import Sample, real_policies

QUERIES_PER_POLICY = 2


class Timed(NamedTuple):
    answer: str
    cpu: float


def timed(solve: Callable[[], Answer]) -> Timed:
    start = time.process_time()
    return Timed(type(solve()).__name__, (time.process_time() - start) * 1000)


def compared(job: tuple[str, Sample]) -> list[tuple[Timed, Timed]]:
    agent, sample = job
    walked: dict[Query, Timed] = {}

    def recording(query: Query, most_states: int) -> tuple[Answer, int]:
        walked.setdefault(query, timed(lambda: walk(query, most_states)[0]))
        return walk(query, most_states)

    gc.disable()
    with patch.object(search, "walk", recording):
        sample.project(agent).check(fixes=False)
    chosen = Random(0).sample(list(walked), min(len(walked), QUERIES_PER_POLICY))
    return [(walked[query], timed(lambda query=query: ask_z3(query))) for query in chosen]


def main() -> None:
    jobs = [(agent, sample) for agent in AGENT_NAMES for sample in real_policies(agent)]
    with multiprocessing.Pool(maxtasksperchild=1) as pool:
        pairs = [pair for own in pool.imap(compared, jobs) for pair in own]
    both = [pair for pair in pairs if all(own.answer != "Undecided" for own in pair)]
    header(f"{len(pairs)} queries", "decided", "median CPU ms", "90% within", "total")
    for column, title in enumerate(("walk", "z3")):
        decided = sum(pair[column].answer != "Undecided" for pair in pairs)
        times = [pair[column].cpu for pair in both]
        figures = median(times), quantiles(times, n=10)[-1], sum(times)
        row(title, decided, *(f"{figure:,.1f}" for figure in figures))
    differing = sum(ours.answer != theirs.answer for ours, theirs in both)
    print(f"\nTimes are of the {len(both)} that both decided; they differ on {differing}.")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
