"""Times each invariant of each pack on each real policy.

A policy's proofs run in a process of their own, as under `prove`: they share work with each other,
but not with another policy's.
"""

import gc
import multiprocessing
from statistics import median, quantiles

from benchmarks.processes import header, row, verdict
from policylint.agents import AGENT_NAMES
from scripts.corpus import Sample, real_policies
from scripts.proof_verdicts import pack_proofs

ZELKOVA_MS = 160  # for 99% of its queries: Backes et al., FMCAD 2018


def times_of(job: tuple[str, Sample]) -> list[float]:
    agent, sample = job
    gc.disable()  # the command, too, hardly ever collects
    return [seconds * 1000 for _, seconds in pack_proofs(sample.project(agent))]


def main() -> None:
    jobs = [(agent, sample) for agent in AGENT_NAMES for sample in real_policies(agent)]
    with multiprocessing.Pool(maxtasksperchild=1) as pool:
        times = [ms for own in pool.imap(times_of, jobs) for ms in own]
    middle, slow = median(times), quantiles(times, n=100)[-1]
    header("policies", "proofs", "median CPU ms", "99% within", "slowest")
    row(len(jobs), len(times), f"{middle:.1f}", f"{slow:.0f}", f"{max(times):.0f}")
    print()
    verdict("99th percentile / median", slow / middle, 10)
    share = sum(ms <= ZELKOVA_MS for ms in times) / len(times)
    print(f"- within Zelkova's {ZELKOVA_MS} ms: {share:.1%}")


if __name__ == "__main__":
    main()
