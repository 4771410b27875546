"""Times a whole `check` on every real policy."""

from benchmarks.processes import POLICYLINT, header, project_with, repeated, row, verdict
from policylint.agents import AGENT_NAMES
from scripts.corpus import Sample, real_policies

CHECK = [POLICYLINT, "check", "--user", "--allow-empty"]
SLOWEST = 5


def cpu_time(sample: Sample, times: int) -> float:
    with project_with(sample.files) as root:
        return repeated(CHECK, root, times).cpu


def main() -> None:
    samples = [sample for agent in AGENT_NAMES for sample in real_policies(agent)]
    cpu_time(samples[0], 1)  # warms up
    times = sorted((cpu_time(sample, 1), sample) for sample in samples)
    median = times[len(times) // 2][0]
    # The slowest of many single runs is partly bad luck, so those are measured again.
    slowest = sorted(((cpu_time(s, 3), s.id) for _, s in times[-SLOWEST:]), reverse=True)
    header(f"{len(samples)} policies", "CPU ms")
    row("median", f"{median:.0f}")
    for cpu, name in slowest:
        row(name, f"{cpu:.0f}")
    print()
    verdict("slowest / median", slowest[0][0] / median, 5)


if __name__ == "__main__":
    main()
