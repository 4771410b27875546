"""Scores each tool on the planted mistakes, by one rule that needs no knowledge of the tool.

A mistake is found if some kind of finding, of any severity, is reported more often on it than on
its repaired twin. An alarm is any finding on a twin above the levels of information and style.
"""

import json
from collections import Counter
from collections.abc import Callable
from functools import partial

from benchmarks.peers import PEER_EXIT_CODES, PEERS, Findings, Peer
from benchmarks.processes import POLICYLINT, header, project_with, row, run
from scripts.corpus import records

QUIET = ("info", "low")


def our_findings(files: dict[str, str]) -> Findings:
    command = [POLICYLINT, "check", "--user", "--severity", "info", "--format", "json"]
    with project_with(files) as root:
        report = json.loads(run(command, root).output)
    return [(found["check"], found["severity"]) for found in report["findings"]]


def peer_findings(peer: Peer, files: dict[str, str]) -> Findings:
    """A peer checks one folder, so it is given the home if that is where the files lie."""
    in_home = all(path.startswith("~/") for path in files)
    with project_with(files) as root:
        output = run(peer.command(".." if in_home else "."), root, PEER_EXIT_CODES).output
    return list(peer.findings(json.loads(output)))


def score(title: str, findings: Callable[[dict[str, str]], Findings], cases: list[dict]) -> None:
    found, alarms = [], []
    for case in cases:
        before, after = findings(case["files"]), findings(case["repaired"])
        if Counter(kind for kind, _ in before) - Counter(kind for kind, _ in after):
            found.append(case["agent"])
        alarms.append(sum(severity.lower() not in QUIET for _, severity in after))
    row(title, len(found), found.count("claude"), sum(map(bool, alarms)), sum(alarms))


def main() -> None:
    cases = records("mistakes.jsonl")
    claude = sum(case["agent"] == "claude" for case in cases)
    found = (f"found, of {len(cases)}", f"of Claude Code's {claude}")
    header("tool", *found, "twins with an alarm", "alarms")
    score("policylint", our_findings, cases)
    for peer in PEERS:
        score(peer.title, partial(peer_findings, peer), cases)


if __name__ == "__main__":
    main()
