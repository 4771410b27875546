"""Times a whole `check` beside the peers, on each real Claude Code policy of about 100 rules."""

import json
import statistics
import sys

from benchmarks.peers import AGENTSHIELD, AGNIX, PEER_EXIT_CODES, PEERS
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
                done = run(command, root, (0, 1) if title in OURS else PEER_EXIT_CODES)
                if "json" in command:
                    json.loads(done.output)
                runs[title].append(done)
    return {title: median_of(own[1:]).cpu for title, own in runs.items()}


def main() -> None:
    counted = [(rule_count(sample), sample) for sample in real_policies("claude")]
    chosen = sorted((count, sample) for count, sample in counted if count in RULES)
    commands = OURS | {peer.title: peer.command() for peer in PEERS}
    times = [cpu_times(sample, commands) for _, sample in chosen]
    medians = {title: statistics.median(own[title] for own in times) for title in commands}
    header("CPU ms", *(f"{count} rules" for count, _ in chosen), "median")
    for title, median in medians.items():
        row(title, *(f"{own[title]:.0f}" for own in times), f"{median:.0f}")
    with project_with({SETTINGS: ONE_RULE}) as root:
        python = repeated([sys.executable, "-c", "pass"], root, ROUNDS).cpu
        least = repeated([POLICYLINT, "check"], root, ROUNDS).cpu
    print(f"\n- Python alone takes {python:.0f} ms, and `check` on one rule {least:.0f} ms")
    for title in OURS:
        for peer, most in ((AGENTSHIELD, 0.5), (AGNIX, 10)):
            verdict(f"{title} / {peer.name}", medians[title] / medians[peer.title], most)


if __name__ == "__main__":
    main()
