"""Asks the real engines whether `--fix` changed a decision, on the real policies that it edits.

python -m scripts.fix_agreement [--policies 30]
"""

import argparse
import sys
from random import Random

from scripts.corpus import ORACLES, ask_engine, real_policies
from scripts.differential import actions_for


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--policies", type=int, default=30)
    left, random = parser.parse_args().policies, Random(0)
    seen, compared, changed = set(), 0, 0
    for agent in ORACLES:
        cases = []
        for sample in real_policies(agent, edits=True):
            project = sample.project(agent)
            if len(seen) >= left or (key := frozenset(sample.files.items())) in seen:
                continue
            fixed = project.fix_all()
            if not fixed.sources:
                continue
            seen.add(key)
            after = sample.files | {new.path: new.to_bytes().decode() for _, new in fixed.sources}
            removed = {applied.finding.rule for applied in fixed.applied}
            written = project.policies[0].written.items()
            rules = (rule for origin, own in written if origin.text in removed for rule in own)
            named = [a for rule in rules for glob in rule.globs for a in glob.examples()]
            named = [action for action in named if action.kind != "tool"][:60]
            for action in dict.fromkeys([*named, *actions_for(project, agent, 20, random)]):
                cases += [(sample.files, action), (after, action)]
        answers = ask_engine(agent, cases) if cases else []
        for before, after in zip(answers[::2], answers[1::2], strict=True):
            compared += 1
            if before["decision"] != after["decision"]:
                changed += 1
                print(agent, before["action"], before["decision"], "→", after["decision"])
    print(f"{len(seen)} policies, {compared} actions, {changed} decided differently after --fix")
    return int(changed > 0)


if __name__ == "__main__":
    sys.exit(main())
