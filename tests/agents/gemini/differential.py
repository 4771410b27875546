"""Compares `explain` with the real engine on generated policies, which use every feature.

python -m tests.agents.gemini.differential [SEED]
"""

import sys
from random import Random

from scripts.corpus import Sample, ask_engine, recorded_form
from tests.agents.gemini.generate import random_action, random_files

POLICIES, ACTIONS = 80, 40


def main(seed: int) -> int:
    rng, cases = Random(seed), []
    for _ in range(POLICIES):
        files = random_files(rng)
        project = Sample("", files).project("gemini")
        findings = project.check(fixes=False).findings
        witnesses = {finding.witness.action for finding in findings if finding.witness}
        for action in sorted(witnesses | {random_action(rng) for _ in range(ACTIONS)}, key=str):
            if action.kind != "tool":  # the oracle calls no other tools
                value = action.value.replace("{HOME}", project.workspace.places.home)
                ours = recorded_form(project, "gemini", action._replace(value=value))
                cases.append((files, action, ours))
    answers = ask_engine("gemini", [(files, action) for files, action, _ in cases])
    wrong = [(c, a) for c, a in zip(cases, answers, strict=True) if c[2] != a["decision"]]
    for (files, action, ours), answer in wrong:
        print(f"ours {ours}, engine {answer['decision']}: {str(action)!r} under {files}")
    print(f"{len(cases) - len(wrong)} of {len(cases)} agree")
    return int(len(wrong) > len(cases) / 100)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 0))
