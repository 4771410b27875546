"""Times finding the projects in a large git repository, and then checking them all."""

import json
import sys
from pathlib import Path

from benchmarks.processes import (
    POLICYLINT,
    SETTINGS,
    header,
    median_of,
    project_with,
    row,
    run,
    verdict,
)
from benchmarks.scaling import LITERAL_LED, policy

PACKAGES, FOLDERS, FILES = 200, 25, 20  # 100,000 files
POLICIES = 50
ROUNDS = 7
_IMPORT = "import policylint.cli.check; from policylint.survey.discovery import find_targets"
COMMANDS = {
    "git ls-files": ["git", "ls-files"],
    "git ls-files --cached --others": ["git", "ls-files", "-co", "--exclude-standard"],
    "start-up": [sys.executable, "-c", _IMPORT],
    "start-up and finding": [sys.executable, "-c", f"{_IMPORT}; print(len(find_targets(['.'])))"],
}


def fill(root: Path) -> None:
    for package in range(PACKAGES):
        for number in range(FOLDERS):
            folder = root / f"packages/package{package}/src/module{number}"
            folder.mkdir(parents=True)
            for file in range(FILES):
                (folder / f"file{file}.py").touch()
    run(["git", "init"], root, [0])
    run(["git", "add", "."], root, [0])


def main() -> None:
    files = (f"packages/package{number}/{SETTINGS}" for number in range(POLICIES))
    policies = {file: policy(LITERAL_LED, size) for size, file in enumerate(files, 1)}
    with project_with(policies) as root:
        fill(root)
        rounds = [[run(command, root, [0]) for command in COMMANDS.values()] for _ in range(ROUNDS)]
        whole = run([POLICYLINT, "check", "--format", "json"], root)
    if len(json.loads(whole.output)["files"]) != POLICIES:
        sys.exit("not every policy was found")
    tracked, untracked, start, finding = medians = [*map(median_of, zip(*rounds, strict=True))]
    header("", "CPU ms", "wall ms")
    for title, own in zip([*COMMANDS, "check --format json"], [*medians, whole], strict=True):
        row(title, f"{own.cpu:,.0f}", f"{own.wall:,.0f}")
    print()
    verdict("finding / git ls-files", (finding.cpu - start.cpu) / tracked.cpu, 2)
    verdict("finding / with --others", (finding.cpu - start.cpu) / untracked.cpu, 2)


if __name__ == "__main__":
    main()
