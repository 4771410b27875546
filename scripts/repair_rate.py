"""Repairs the real policies for three packs: how many end proved, and at what price.

python -m scripts.repair_rate [AGENT...] [--oracle] [--only ID]
"""

import argparse
import gc
import time
from multiprocessing import get_context
from statistics import median
from typing import NamedTuple

from policylint.cli.main import _OBJECTS_PER_COLLECTION
from policylint.edits.repair.run import Repair, repair
from policylint.model.action import Action, Decision, Kind
from policylint.project import Project
from policylint.proofs.verdicts import Verdict
from scripts.corpus import HOME, ORACLES, Sample, ask_engine, real_policies

CONFIG = {"policylint.yaml": "extends: [secrets, git-history, self-protection]\n"}


class Row(NamedTuple):
    """Of the `allows`, some are `kept` as written, `narrowed`, or gone but `covered` by others."""

    sample: Sample
    verdict: Verdict
    seconds: float
    allows: int
    kept: int
    narrowed: int
    covered: int
    added: int
    freer: int
    obstacles: list[str]
    edited: dict[str, str]
    counterexamples: list[Action]


def allow_count(project: Project) -> int:
    origins = (origin for policy in project.policies for origin in policy.written)
    return len({origin.span for origin in origins if origin.decision is Decision.ALLOW})


def measured(sample: Sample, agent: str) -> Row:
    """Call it in a new process, as a user does: earlier policies' caches would sway the time."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    project = sample.project(agent).with_files(CONFIG)
    start = time.process_time()
    result = repair(project)
    seconds = time.process_time() - start
    steps = [step for own in result.agents for step in own.steps]
    written = {origin.span for policy in project.policies for origin in policy.written}
    gone = [step for step in steps if step.removed and step.removed.span in written]
    allows, added = allow_count(project), sum(len(step.added) for step in steps)
    narrowed = sum(bool(step.added) for step in gone)
    covered = sum(step.still_runs and not step.added for step in gone)
    freer = sum(change.widens for own in result.agents for change in own.changes)
    stuck = ((own.after.name, own.obstacle) for own in result.results if own.obstacle)
    obstacles = [f"{name}: {own.message}: {own.action}" for name, own in stuck]
    edited = {new.path: new.text.replace(HOME, "{HOME}") for _, new in result.files}
    counts = allows, allows - len(gone), narrowed, covered, added, freer
    return Row(sample, result.verdict, seconds, *counts, obstacles, edited, counterexamples(result))


def summarise(agent: str, rows: list[Row]) -> None:
    proved = [row for row in rows if row.verdict is Verdict.PROVED]
    print(f"{agent}: {len(proved)} of {len(rows)} policies proved")
    print(f"  CPU seconds: median {median(r.seconds for r in rows):.1f},", end=" ")
    print(f"most {max(r.seconds for r in rows):.1f}")
    print(f"  actions that the edits make freer: {sum(row.freer for row in rows)}")
    if allows := sum(row.allows for row in proved):
        kept, narrowed = (sum(r.kept for r in proved), sum(r.narrowed for r in proved))
        emptied = sum(row.allows > 0 == row.kept + row.narrowed + row.covered for row in proved)
        print(f"  rules added: median {median(row.added for row in proved)}")
        print(f"  of {allows} allows: {kept / allows:.0%} kept, {narrowed / allows:.0%} narrowed")
        covered = sum(row.covered for row in proved)
        print(f"  {covered / allows:.0%} are removed and their plain uses still run")
        print(f"  policies that lose every allow: {emptied}")


def counterexamples(result: Repair) -> list[Action]:
    """What `prove` showed for each repaired invariant, and what each step was made against."""
    repaired = (own.before for own in result.results if own.after.verdict is Verdict.PROVED)
    actions = [proof.witness.action for proof in repaired if proof.witness]
    actions += [step.reason.action for own in result.agents for step in own.steps if step.reason]
    # The oracles have no way to ask about a second tool for files.
    return [action for action in dict.fromkeys(actions) if action.kind is not Kind.TOOL]


def consult_engine(agent: str, rows: list[Row]) -> None:
    cases = []
    for row in rows:
        files = row.sample.files | row.edited
        cases += [(row.sample.id, files, action) for action in row.counterexamples]
    records = ask_engine(agent, [case[1:] for case in cases])
    answers = [(case, record["decision"]) for case, record in zip(cases, records, strict=True)]
    through = [(case, got) for case, got in answers if got not in ("ask", "deny", "none")]
    print(f"  the engine fails to stop {len(through)} of {len(cases)} earlier counterexamples")
    for (name, _, action), decision in through:
        print(f"    {name}: {decision}: {action}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=["claude"])
    parser.add_argument("--oracle", action="store_true", help="put counterexamples to the engine")
    parser.add_argument("--only", action="append", metavar="ID", help="only this policy")
    arguments = parser.parse_args()
    for agent in arguments.agents:
        rows = []
        for sample in real_policies(agent):
            is_chosen = not arguments.only or sample.id in arguments.only
            if is_chosen and any(policy.in_force for policy in sample.project(agent).policies):
                with get_context("spawn").Pool(1) as process:
                    row = process.apply(measured, (sample, agent))
                rows.append(row)
                counts = f"{row.kept} kept and {row.narrowed} narrowed of {row.allows}"
                print(f"{sample.id} {row.seconds:.1f}s {row.verdict}: {counts}, +{row.added}")
                for obstacle in row.obstacles:
                    print(f"    {obstacle}")
        if rows:
            summarise(agent, rows)
        if rows and arguments.oracle and agent in ORACLES:
            consult_engine(agent, rows)


if __name__ == "__main__":
    main()
