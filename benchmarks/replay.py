"""Measures the peak memory and the CPU time of `replay` as a transcript grows.

    python -m benchmarks.replay [--actions 10000 50000 100000]

Each line is one that Claude Code wrote, with another action in it. No two actions are the same, so
nothing can be cached, and one in ten runs a program of its own. The policy has 40 rules, and the
invariants are the `secrets` and `git-history` packs.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

RECORDED = Path(__file__).parents[1] / "tests/replay/transcripts/claude.jsonl"
COMMANDS = (
    "git status --short src/{}",
    "git commit -m 'fix {}'",
    "git log --oneline {} | head -n 5",
    "pytest tests/test_{}.py -q",
    "cat docs/{}.md",
    "rm -rf build/{}",
    "tool-{} --verbose",
)
PERMISSIONS = {
    "allow": ["Bash(git commit *)", *(f"Bash(make task{n})" for n in range(36))],
    "deny": ["Bash(rm -rf *)", "Bash(git push *)", "Read(.env)"],
}


def call(random: Random) -> tuple[str, dict[str, str]]:
    word = f"{random.getrandbits(48):x}"
    calls = [("Bash", {"command": command.format(word)}) for command in COMMANDS]
    calls += [
        (tool, {"file_path": f"/home/user/project/src/{word}.py"}) for tool in ("Read", "Edit")
    ]
    return random.choice([*calls, ("WebFetch", {"url": f"https://example.com/{word}"})])


def write_transcript(path: Path, actions: int) -> None:
    records = map(json.loads, RECORDED.read_text().splitlines())
    record, random = next(each for each in records if each["type"] == "assistant"), Random(0)
    with path.open("w") as file:
        for _ in range(actions):
            name, arguments = call(random)
            record["message"]["content"][0] |= {"name": name, "input": arguments}
            print(json.dumps(record), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--actions", type=int, nargs="+", default=[10_000, 50_000, 100_000])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root, transcript = Path(folder), Path(folder, "session.jsonl")
        (root / ".claude").mkdir()
        (root / ".claude/settings.json").write_text(json.dumps({"permissions": PERMISSIONS}))
        (root / "policylint.yaml").write_text("version: 1\nextends: [secrets, git-history]\n")
        print("actions  transcript  peak memory     CPU")
        for actions in arguments.actions:
            write_transcript(transcript, actions)
            command = [sys.executable, "-m", "policylint", "replay", "--no-user", "--format=json"]
            with subprocess.Popen([*command, transcript], cwd=root, stdout=subprocess.PIPE) as run:
                (result,) = json.load(run.stdout)["results"]
                usage = os.wait4(run.pid, 0)[2]
            size, cpu = transcript.stat().st_size / 1e6, usage.ru_utime + usage.ru_stime
            memory = usage.ru_maxrss / 1e3  # Linux counts kilobytes
            print(
                f"{result['actions']:7,}  {size:7.0f} MB  {memory:8.0f} MB  {cpu:4.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
