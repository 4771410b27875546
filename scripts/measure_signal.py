"""How much `check` says about real policies, and whether the real engines bear its witnesses out.

python -m scripts.measure_signal                  errors and warnings per project
python -m scripts.measure_signal --sample 100     that many of them, drawn at random, to be judged
python -m scripts.measure_signal --engine claude  every witness, of any severity, put to that engine
"""

import argparse
import json
import math
import random
import statistics
import sys

from policylint import Finding, Severity
from policylint.agents import AGENT_NAMES
from scripts.corpus import ORACLES, Sample, ask_engine, is_decision, recorded_form, records

# No oracle takes a tool by its name alone, and Codex's takes only commands.
_ASKABLE = {"codex": ("shell",)}


def projects(edits: bool) -> list[Sample]:
    """A repository's files for all agents are one project. Of edits, each distinct side is one."""
    found: dict[str, Sample] = {}
    if edits:
        for edit in records("policies/edits.jsonl"):
            for side in filter(edit.get, ("before", "after")):
                found.setdefault(json.dumps(edit[side]), Sample(f"{edit['id']} {side}", edit[side]))
    else:
        for agent in AGENT_NAMES:
            for line in records(f"policies/{agent}.jsonl"):
                found.setdefault(line["source"], Sample(line["id"], {})).files.update(line["files"])
    return list(found.values())


def replay(agent: str, found: list[tuple[Sample, Finding]]) -> int:
    """The number of witnesses on which the engine decides otherwise."""
    cases = {
        (sample.id, action): (sample, action)
        for sample, finding in found
        if finding.agent == agent and finding.witness
        for action in (finding.witness.action, *finding.also)
        if action.kind in _ASKABLE.get(agent, ("shell", "read", "write", "fetch", "mcp"))
    }
    asked = list(cases.values())
    answers = ask_engine(agent, [(sample.files, action) for sample, action in asked])
    loaded = {sample.id: sample.project(agent) for sample, _ in asked}
    wrong = unanswered = 0
    for (sample, action), answer in zip(asked, answers, strict=True):
        ours = recorded_form(loaded[sample.id], agent, action)
        if ours != answer["decision"] and not is_decision(answer):
            unanswered += 1
            print(f"{sample.id}: {action}: the oracle cannot decide it")
        elif ours != answer["decision"]:
            wrong += 1
            print(f"{sample.id}: {action}: {ours} here, {answer['decision']} in the engine")
    agreed = len(asked) - wrong - unanswered
    print(f"{agreed} of {len(asked)} witnesses get the stated decision; {unanswered} get none")
    return wrong


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--edits", action="store_true", help="use both sides of the recorded edits")
    parser.add_argument("--sample", type=int, default=0, metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--engine", choices=ORACLES)
    arguments = parser.parse_args()
    reports = [
        (sample, sample.project().check(fixes=False)) for sample in projects(arguments.edits)
    ]
    found = [(sample, finding) for sample, report in reports for finding in report.findings]
    if arguments.engine:
        return int(replay(arguments.engine, found) > 0)
    shown = [pair for pair in found if pair[1].severity is not Severity.INFO]
    drawn = random.Random(arguments.seed).sample(shown, min(arguments.sample, len(shown)))
    for sample, finding in sorted(drawn, key=lambda pair: (pair[1].check, pair[0].id)):
        action = finding.witness.action if finding.witness else ""
        line = f"{sample.id} {finding.check}: {finding.rule}: {finding.message}: {action}"
        print(sample.project().secrets.mask(line))
    counts = sorted(sum(f.severity is not Severity.INFO for f in r.findings) for _, r in reports)
    ninetieth = counts[math.ceil(0.9 * len(counts)) - 1]
    print(
        f"{len(counts)} projects, {len(shown)} errors and warnings:",
        f"median {statistics.median(counts):g}, 90th percentile {ninetieth},",
        f"most {counts[-1]}; {sum(len(r.undecided) for _, r in reports)} undecided,",
        f"{sum(len(r.failures) for _, r in reports)} failed checks",
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
