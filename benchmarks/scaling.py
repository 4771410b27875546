"""Times a whole `check` on generated Claude Code policies of growing size."""

import json
from itertools import pairwise
from random import Random

from benchmarks.processes import POLICYLINT, SETTINGS, header, project_with, repeated, row, verdict

SIZES = (50, 500, 5_000)
# Rules as they pile up in a real file: known and unknown programs, saved commands, paths, hosts.
LITERAL_LED = (
    "Bash(npm run {0} *)",
    "Bash(git {0} *)",
    "Bash(make {0})",
    "Bash({0} {1} *)",
    "Bash(./scripts/{0}.sh:*)",
    "Bash(pytest tests/test_{0}.py -k {1})",
    "Read(/{0}/**)",
    "Edit(/src/{0}/*.py)",
    "WebFetch(domain:{0}.com)",
    "mcp__{0}__{1}",
)
WILDCARD_LED = (
    "Bash(* {0} *)",
    "Bash(*{0}*)",
    "Bash(* --{0} {1})",
    "Read(**/{0}/**)",
    "Edit(**/*.{0})",
    "WebFetch(domain:*.{0}.com)",
)
SHAPES = {"literal first": LITERAL_LED, "wildcard first": WILDCARD_LED}
DECISIONS = ("allow",) * 7 + ("ask",) + ("deny",) * 2


def policy(shapes: tuple[str, ...], size: int) -> str:
    """One rule in twenty reuses an earlier rule's words, so that some rules are dead."""
    random = Random(0)
    permissions: dict[str, list[str]] = {decision: [] for decision in DECISIONS}
    used: list[list[str]] = []

    def word() -> str:
        return "".join(random.choice("bcdfgklmnprstv") + random.choice("aeiou") for _ in range(4))

    for number in range(size):
        used.append(random.choice(used) if number % 20 == 19 else [word(), word()])
        permissions[random.choice(DECISIONS)].append(random.choice(shapes).format(*used[-1]))
    return json.dumps({"permissions": permissions}, indent=2)


def main() -> None:
    runs = {}
    header("CPU ms, peak memory", *(f"{size:,} rules" for size in SIZES))
    for title, shapes in SHAPES.items():
        runs[title] = []
        for size in SIZES:
            with project_with({SETTINGS: policy(shapes, size)}) as root:
                runs[title].append(repeated([POLICYLINT, "check"], root, 3))
        row(title, *(f"{run.cpu:,.0f} ms, {run.memory:.0f} MB" for run in runs[title]))
    print()
    for title, own in runs.items():
        growth = max(larger.cpu / smaller.cpu for smaller, larger in pairwise(own))
        verdict(f"{title}, time for 10 times the rules", growth, 12)
        verdict(f"{title}, peak MB", max(run.memory for run in own), 300)


if __name__ == "__main__":
    main()
