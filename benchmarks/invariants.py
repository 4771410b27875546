"""Times `prove` with all packs on each real policy, and `repair` against `check`.

POLICYLINT_EARLIER may name another release's `policylint`, which then takes turns with this one.
"""

import os
from random import Random
from statistics import median

from benchmarks.processes import POLICYLINT, SETTINGS, header, project_with, row, run, verdict
from benchmarks.scaling import SHAPES, policy
from policylint.agents import AGENT_NAMES
from policylint.proofs.invariants import pack_names
from scripts.corpus import real_policies
from scripts.repair_rate import CONFIG

_SAMPLED = 21
_CODES = (0, 1, 2, 3)  # some policies hold nothing to prove


def proving() -> None:
    samples = [sample for agent in AGENT_NAMES for sample in real_policies(agent)]
    commands = {"this": POLICYLINT, "earlier": os.environ.get("POLICYLINT_EARLIER")}
    times: dict[str, list[float]] = {name: [] for name, own in commands.items() if own}
    config = {"policylint.yaml": f"extends: [{', '.join(pack_names())}]"}
    for sample in Random(0).sample(samples, _SAMPLED):
        with project_with(sample.files | config) as root:
            for name, own in times.items():
                own.append(run([commands[name], "prove"], root, _CODES).cpu)
    header("`prove`, CPU ms", "median", "slowest")
    for name, own in times.items():
        row(name, f"{median(own):.0f}", f"{max(own):.0f}")
    verdict("slowest / median", max(times["this"]) / median(times["this"]), 10)
    if "earlier" in times:
        verdict("median / earlier", median(times["this"]) / median(times["earlier"]), 3)


def repairing() -> None:
    header("rules", "`check`, CPU ms", "`repair`, CPU ms", "MB")
    for size in (100, 1000):
        with project_with({SETTINGS: policy(next(iter(SHAPES.values())), size), **CONFIG}) as root:
            check, repair = (run([POLICYLINT, own], root, _CODES) for own in ("check", "repair"))
        row(size, f"{check.cpu:.0f}", f"{repair.cpu:.0f}", f"{repair.memory:.0f}")


if __name__ == "__main__":
    proving()
    repairing()
