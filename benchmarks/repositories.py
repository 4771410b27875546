"""Times `check` and `prove` over 100 and 1,000 checkouts that are made from the real policies."""

import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from benchmarks.processes import POLICYLINT, header, project_with, python_environment, row
from policylint.agents import AGENT_NAMES
from scripts.corpus import real_policies

COUNTS = (100, 1000)
CONFIG = "extends: [secrets, git-history]\n"
COMMANDS = {"check": ["check"], "prove": ["prove", "--config", "policylint.yaml"]}


def checkouts(count: int) -> dict[str, str]:
    """The same hundred policies in each hundred, so that both sizes hold the same mix."""
    samples = [own for agent in AGENT_NAMES for own in real_policies(agent, edits=True)]
    projects = ({p: text for p, text in own.files.items() if p[0] not in "~/"} for own in samples)
    chosen = list(islice(cycle(filter(None, projects)), COUNTS[0]))
    return {
        f"repos/repo{number:04}/{path}": text
        for number, files in enumerate(islice(cycle(chosen), count))
        for path, text in files.items()
    }


def megabytes(pid: int) -> float:
    """Of a process and all below it. Pages that they share count once."""
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:  # it has just ended
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1000
    return own + sum(megabytes(int(child)) for child in children)


def measure(words: list[str], root: Path) -> tuple[float, float, float, int]:
    """Seconds of processor and wall time, the peak in megabytes, and the lines of progress."""
    command = [POLICYLINT, *words, "repos", "--format", "html"]
    with tempfile.TemporaryFile("w+") as page, tempfile.TemporaryFile("w+") as errors:
        start, peak = time.perf_counter(), 0.0
        streams = {"stdout": page, "stderr": errors}
        with subprocess.Popen(command, cwd=root, env=python_environment(), **streams) as process:
            while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
                peak = max(peak, megabytes(process.pid))
                time.sleep(0.25)
        wall = time.perf_counter() - start
        page.seek(0)
        errors.seek(0)
        said = errors.read()
        if page.read().count("<tbody>") != len(os.listdir(root / "repos")) or "error:" in said:
            sys.exit(f"not every repository was answered: {said[-2000:]}")
    return ended[2].ru_utime + ended[2].ru_stime, wall, peak, said.count(" projects\n")


def main() -> None:
    header("", "repositories", "CPU s", "wall s", "peak MB, all processes", "lines of progress")
    cpu = {}
    names = sys.argv[1:] or list(COMMANDS)
    for count in COUNTS:
        with project_with(checkouts(count) | {"policylint.yaml": CONFIG}) as root:
            for checkout in (root / "repos").iterdir():
                subprocess.run(["git", "init", "-q", "--template="], cwd=checkout, check=True)
            for name in names:
                cpu[name, count], wall, peak, lines = measure(COMMANDS[name], root)
                row(name, f"{count:,}", f"{cpu[name, count]:.1f}", f"{wall:.1f}", int(peak), lines)
    print()
    for name in names:
        print(f"- {name}, 1,000 against 100: {cpu[name, 1000] / cpu[name, 100]:.1f} times the CPU")


if __name__ == "__main__":
    main()
