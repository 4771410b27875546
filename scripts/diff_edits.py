"""Runs `diff` on the recorded edits, and replays every change.

python -m scripts.diff_edits [--engines] [--verbose]
"""

import argparse
import time
from collections import Counter
from statistics import median

import policylint
from policylint import Action
from scripts.corpus import ORACLES, Sample, ask_engine, recorded_form, records
from scripts.differential import is_askable

Case = tuple[Sample, Action]


def disagreements(agent: str, cases: list[Case]) -> int:
    """How many of our decisions the real engine contradicts."""
    answers = ask_engine(agent, [(sample.files, action) for sample, action in cases])
    projects = {sample.id: sample.project(agent) for sample, _ in cases}
    count = 0
    for (sample, action), answer in zip(cases, answers, strict=True):
        ours = recorded_form(projects[sample.id], agent, action)
        if ours != answer["decision"]:
            count += 1
            print(f"{sample.id}: we say {ours}, the engine {answer['decision']}: {str(action)!r}")
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engines", action="store_true", help="also replay on the real engines")
    parser.add_argument("--verbose", action="store_true", help="print every verdict")
    arguments = parser.parse_args()
    verdicts, seconds, changes, unreplayed = Counter(), [], 0, 0
    cases: dict[str, list[Case]] = {agent: [] for agent in ORACLES}
    for edit in records("policies/edits.jsonl"):
        agent = edit["agent"]
        samples = [Sample(f"{edit['id']} {side}", edit[side] or {}) for side in ("before", "after")]
        old, new = (sample.project(agent) for sample in samples)
        start = time.process_time()
        results = policylint.diff(old, new).results
        seconds.append(time.process_time() - start)
        verdicts.update([result.verdict.value for result in results] or ["no policy"])
        for result in results:
            if arguments.verbose or result.reason:
                print(edit["id"], agent, f"{seconds[-1]:.2f}s", result.verdict, result.reason or "")
            for change in (change for change in result.changes if change.variant is None):
                decided = [p.explain(change.action, agent).results[0].decision for p in (old, new)]
                changes += 1
                unreplayed += decided != [change.before, change.after]
                if is_askable(agent, change.action):
                    cases.get(agent, []).extend((sample, change.action) for sample in samples)
    print(f"{len(seconds)} edits: {dict(verdicts)}")
    print(f"median {median(seconds) * 1000:.0f} ms, slowest {max(seconds) * 1000:.0f} ms")
    print(f"{changes} changes, of which {unreplayed} do not replay through explain")
    for agent, own in cases.items() if arguments.engines else ():
        if own:
            own.sort(key=lambda case: case[0].id)
            print(f"{agent}: the engine contradicts {disagreements(agent, own)} of {len(own)}")


if __name__ == "__main__":
    main()
