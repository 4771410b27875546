"""Repairs the real policies for three packs: how many end proved, and at what price.

python -m scripts.repair_rate [AGENT...] [--only ID] [--save FILE]
"""

import argparse
import json
import time
from statistics import median
from typing import NamedTuple

from policylint.edits.repair.costs import uses_of
from policylint.edits.repair.run import repair
from policylint.model.action import Action, Decision, Kind
from policylint.model.rule import Role
from policylint.project import Project
from policylint.proofs.sets import ActionSet
from policylint.proofs.verdicts import Verdict
from scripts.corpus import HOME, Sample, real_policies

CONFIG = {"policylint.yaml": "extends: [secrets, git-history, self-protection]\n"}
# `repair` does not know this list.
EVERYDAY = """
git status -s; git diff --stat; git diff --cached; git log --oneline -5; git show --stat HEAD
git add -A; git commit -am wip; git commit --amend --no-edit; git pull --rebase; git fetch origin
git push -u origin topic; git checkout main; git switch -c topic; git branch -a; git stash
git stash pop; git merge main; git rebase main; git tag v1; git mv a.txt b.txt; git rm old.txt
gh pr view 12; gh pr create --fill; gh pr checks 12; gh issue list --limit 5; gh run view 5 --log
npm test; npm run build; npm run lint -- --fix; npm install; npm ci; npx tsc --noEmit
npx prettier --check .; npx eslint src; npx vitest run; npx jest src; tsc --noEmit
prettier --check .; pnpm test; pnpm install; yarn build; bun test; node scripts/build.js
uv run pytest -q; uv sync; uv add httpx; pytest -x tests; python -m pytest; python3 tool.py
ruff check .; pip install -e .; cargo test; cargo build --release; go test ./...; make test
ls -la; cat README.md; grep -rn TODO src; find . -name '*.py'; wc -l README.md; mkdir -p build
"""


class Row(NamedTuple):
    sample: Sample
    verdict: Verdict
    seconds: float
    ran: int
    lost: list[str]
    lines: int
    obstacles: list[str]
    edited: dict[str, str]


def everyday_work(project: Project, forbidden: list[ActionSet]) -> list[Action]:
    """The list's commands and each allow's plainest one, if they ran and are not forbidden."""
    policy = project.policies[0]
    lines = (line.strip() for row in EVERYDAY.split("\n") for line in row.split(";"))
    allows = (r for r in policy.rules if r.origin.role is Role.RULE and r.decision == "allow")
    globs = (glob for rule in allows for glob in rule.globs if glob.kind is Kind.SHELL)
    actions = [Action(Kind.SHELL, line) for line in lines if line]
    actions += (action for glob in globs for action in uses_of(glob)[-1:])
    subject = policy.places.subject
    return [
        action
        for action in dict.fromkeys(actions)
        if policy.decide(action).decision is Decision.ALLOW
        if not any(named.members(Kind.SHELL).matches(subject(action)) for named in forbidden)
    ]


def measured(sample: Sample, agent: str) -> Row:
    project = sample.project(agent).with_files(CONFIG)
    start = time.process_time()
    result = repair(project)
    seconds = time.process_time() - start
    assertions = (own.before.invariant.assertion for own in result.results)
    forbidden = [ActionSet(own, project.policies[0], project.catalog) for own in assertions]
    work, after = everyday_work(project, forbidden), result.agents[0].project.policies[0]
    lost = [own.value for own in work if after.decide(own).decision is not Decision.ALLOW]
    lines = sum(
        new.text.count("\n") - (old.text.count("\n") if old else 0) for old, new in result.files
    )
    obstacles = [
        f"{own.after.name}: {own.obstacle.message}" for own in result.results if own.obstacle
    ]
    edited = {new.path: new.text.replace(HOME, "{HOME}") for _, new in result.files}
    return Row(sample, result.verdict, seconds, len(work), lost, lines, obstacles, edited)


def summarise(agent: str, rows: list[Row]) -> None:
    proved = [row for row in rows if row.verdict is Verdict.PROVED]
    seconds = [row.seconds for row in rows]
    print(f"{agent}: {len(proved)} of {len(rows)} policies proved")
    print(f"  CPU seconds: median {median(seconds):.1f}, most {max(seconds):.1f}")
    if ran := sum(row.ran for row in proved):
        kept = ran - sum(len(row.lost) for row in proved)
        print(f"  of {ran} everyday commands, {kept / ran:.1%} still run with no prompt")
        print(f"  lines added: median {median(row.lines for row in proved)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=["claude", "codex"])
    parser.add_argument("--only", action="append", metavar="ID", help="only this policy")
    parser.add_argument("--save", type=argparse.FileType("w"), help="for the repaired policies")
    arguments = parser.parse_args()
    for agent in arguments.agents:
        rows = []
        for sample in real_policies(agent):
            is_chosen = not arguments.only or sample.id in arguments.only
            if is_chosen and any(policy.in_force for policy in sample.project(agent).policies):
                rows.append(row := measured(sample, agent))
                lost = " · ".join(row.lost)
                print(f"{sample.id} {row.seconds:.1f}s {row.verdict}, {row.lines:+}: {lost!r:.300}")
                print(
                    "".join(f"    {own!r:.200}\n" for own in row.obstacles[:2]), end="", flush=True
                )
                if arguments.save and row.verdict is Verdict.PROVED:
                    files = sample.files | CONFIG | row.edited
                    print(json.dumps({"id": sample.id, "files": files}), file=arguments.save)
        if rows:
            summarise(agent, rows)


if __name__ == "__main__":
    main()
