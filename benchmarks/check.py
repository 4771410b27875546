"""Times a whole `check` beside agnix, on each real Claude Code policy of about 100 rules.

POLICYLINT_EARLIER may name the `policylint` program of another release, to time that too.
"""

import json
import os
import statistics
import sys
from pathlib import Path

from benchmarks.peers import AGNIX, PEER_EXIT_CODES
from benchmarks.processes import (
    POLICYLINT,
    SETTINGS,
    header,
    median_of,
    project_with,
    repeated,
    row,
    run,
    verdict,
)
from scripts.corpus import Sample, real_policies

RULES = range(75, 141)
ROUNDS = 5
ONE_RULE = json.dumps({"permissions": {"allow": ["Bash(make test *)"]}})
OURS = {
    "policylint check": [POLICYLINT, "check"],
    "policylint check --format json": [POLICYLINT, "check", "--format", "json"],
}


def rule_count(sample: Sample) -> int:
    return len({o.span for policy in sample.project("claude").policies for o in policy.written})


def cpu_times(sample: Sample, commands: dict[str, list[str]]) -> dict[str, float]:
    """The tools take turns, so that a busy moment slows them alike. The first round warms up."""
    runs = {title: [] for title in commands}
    with project_with(sample.files) as root:
        for _ in range(ROUNDS + 1):
            for title, command in commands.items():
                done = run(
                    command,
                    root,
                    (0, 1) if "policylint" in Path(command[0]).name else PEER_EXIT_CODES,
                )
                if "json" in command:
                    json.loads(done.output)
                runs[title].append(done)
    return {title: median_of(own[1:]).cpu for title, own in runs.items()}


def hundred_rules() -> list[tuple[int, Sample]]:
    counted = ((rule_count(sample), sample) for sample in real_policies("claude"))
    return sorted((count, sample) for count, sample in counted if count in RULES)


def table(commands: dict[str, list[str]]) -> dict[str, float]:
    """Prints each command's times, and returns their medians."""
    chosen = hundred_rules()
    times = [cpu_times(sample, commands) for _, sample in chosen]
    medians = {title: statistics.median(own[title] for own in times) for title in commands}
    header("CPU ms", *(f"{count} rules" for count, _ in chosen), "median")
    for title, median in medians.items():
        row(title, *(f"{own[title]:.0f}" for own in times), f"{median:.0f}")
    return medians


def main() -> None:
    earlier = os.environ.get("POLICYLINT_EARLIER")
    others = {"the earlier release": [earlier, "check"]} if earlier else {}
    others[AGNIX.title] = AGNIX.command()
    medians = table(OURS | others)
    with project_with({SETTINGS: ONE_RULE}) as root:
        python = repeated([sys.executable, "-c", "pass"], root, ROUNDS).cpu
        least = repeated([POLICYLINT, "check"], root, ROUNDS).cpu
    print(f"\n- Python alone takes {python:.0f} ms, and `check` on one rule {least:.0f} ms")
    for title in OURS:
        print(f"- {title} / agnix: {medians[title] / medians[AGNIX.title]:.0f}")
        if earlier:
            ratio = medians[title] / medians["the earlier release"]
            verdict(f"{title} / the earlier release in text", ratio, 1)


if __name__ == "__main__":
    main()
