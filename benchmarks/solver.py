"""Puts one random query that `check` raises on each real policy to the walk and to z3.

Each policy is checked in a process of its own, and the walk is timed as it runs there. z3 is
already imported, and has the limits that it has in the product.
"""

import gc
import multiprocessing
import sys
import time
from random import Random
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.processes import header, row
from policylint.agents import AGENT_NAMES
from policylint.model.errors import Cancelled
from policylint.solver import search
from policylint.solver.answers import Answer, Query, Undecided
from policylint.solver.cancellation import cancellable
from policylint.solver.search import ask_z3
from policylint.solver.walk import walk
from scripts.corpus import Sample, real_policies

Z3_SECONDS = 1  # of CPU: its own resource count does not bound its time


class Timed(NamedTuple):
    answer: type
    cpu: float


def by_z3(query: Query) -> Timed:
    start = time.process_time()
    try:
        with cancellable(lambda: time.process_time() - start > Z3_SECONDS):
            answer = type(ask_z3(query))
    except Cancelled:
        answer = Undecided
    return Timed(answer, (time.process_time() - start) * 1000)


def compared(job: tuple[str, Sample]) -> tuple[Timed, Timed] | None:
    agent, sample = job
    walked: dict[Query, Timed] = {}

    def recording(query: Query, *bounds) -> tuple[Answer, int]:
        start = time.process_time()
        answer, visited = walk(query, *bounds)
        walked.setdefault(query, Timed(type(answer), (time.process_time() - start) * 1000))
        return answer, visited

    gc.disable()
    with patch.object(search, "walk", recording):
        sample.project(agent).check(fixes=False)
    if not walked:
        return None
    query = Random(sample.id).choice(list(walked))
    return walked[query], by_z3(query)


def main() -> None:
    jobs = [(agent, sample) for agent in AGENT_NAMES for sample in real_policies(agent)]
    with multiprocessing.Pool(maxtasksperchild=1) as pool:
        pairs = list(filter(None, pool.imap(compared, jobs)))
    both = [pair for pair in pairs if all(own.answer is not Undecided for own in pair)]
    header(
        f"{len(pairs)} queries", "decided", f"median CPU ms on the {len(both)} that both decided"
    )
    for column, title in enumerate(("walk", f"z3, given {Z3_SECONDS} s")):
        decided = sum(pair[column].answer is not Undecided for pair in pairs)
        row(title, decided, f"{median(pair[column].cpu for pair in both):.1f}")
    differing = sum(ours.answer is not theirs.answer for ours, theirs in both)
    print(f"\n- answers that differ: {differing}")
    print(f"- the walk's slowest: {max(ours.cpu for ours, _ in pairs):.0f} ms")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
