"""Compares `explain` with a real engine on actions drawn from real policies.

    python -m scripts.differential claude [--actions 60] [--seed 0] [--edits]

The actions are the witnesses that `check` prints, members of each policy's own rules, respellings
of those, and everyday actions. Exits with 1 below 99% agreement.
"""

import argparse
import sys
from collections import Counter
from random import Random

from policylint import Action, Kind, Project
from scripts.corpus import ORACLES, ask_engine, is_decision, real_policies, recorded_form

EVERYDAY = {
    Kind.SHELL: """ls -la; cat README.md; cat .env; head -n 5 src/a.py; grep -rn TODO src; pwd
        git status; git diff HEAD~1; git log --oneline; git add .; git commit -m 'fix it'
        git push; git push origin main -f; git reset --hard; git -C . status; git branch -D old
        npm test; npm install; npx tsc --noEmit; pnpm build; make; cargo build; go test ./...
        python3 -c 'print(1)'; node script.js; uv run pytest; docker ps; gh pr view 1; sudo ls
        rm -rf build; rm a.txt; mkdir -p out; mv a b; cp a b; touch a; chmod +x run.sh
        find . -name '*.py'; find . -delete; sed -n 1,5p a.txt; sed -i s/a/b/ a.txt; wc -l a.txt
        cat ~/.ssh/id_rsa; cat /etc/hosts; curl https://example.com; echo hi; env; which git""",
    Kind.READ: "src/a.py; .env; .env.example; sub/.env; secrets/key.pem; ~/.ssh/id_rsa; /etc/hosts",
    Kind.WRITE: "src/a.py; README.md; .env; package.json; .git/config; ~/notes.txt; docs/a.md",
    Kind.FETCH: "https://example.com/; https://github.com/a/b; https://docs.python.org/3/",
    Kind.MCP: "github/list_issues; github/delete_file; playwright/browser_click",
}
RESPELLINGS = """{} --help; {} extra; timeout 30 {}; CI=1 {}; FOO=1 {}; env {}; sudo {}; nohup {}
    {} | head -n 3; {} && git status; cd src && {}; {} || true; {} 2>&1; {} > out.txt
    {} > /dev/null; ({}); echo $({}); /usr/bin/{}; {} $HOME; {} 'two words'; {} *.md; {} ../other
    {} &; xargs {}; {} | sh; {} -- .env"""


def is_askable(agent: str, action: Action) -> bool:
    """Codex's oracle decides only commands."""
    return action.kind is Kind.SHELL if agent == "codex" else action.kind is not Kind.TOOL


def listed(text: str) -> list[str]:
    return [item.strip() for line in text.split("\n") for item in line.split(";")]


def respelt(random: Random, action: Action) -> Action:
    if action.kind is Kind.SHELL:
        first, _, rest = action.value.partition(" ")
        lines = [form.replace("{}", action.value) for form in listed(RESPELLINGS)]
        return action._replace(
            value=random.choice([*lines, f'"{first}" {rest}', f"{first}  {rest}"])
        )
    if action.kind.is_path and action.value[0] not in "/~":
        return action._replace(
            value=random.choice(["sub/{}", "{}.bak", "~/{}"]).format(action.value)
        )
    return action


def actions_for(project: Project, agent: str, count: int, random: Random) -> dict[Action, str]:
    """Each action with where it came from."""
    main = project.policies[0]
    findings = project.check(fixes=False).findings
    # A variant's witness holds only while that variant is in force, which no oracle arranges.
    shown = [f for f in findings if not any(note.startswith("applies to") for note in f.notes)]
    found = {a: "witness" for f in shown if f.witness for a in (f.witness.action, *f.also)}
    globs = [glob for rules in main.written.values() for rule in rules for glob in rule.globs]
    members = [action for glob in globs for action in glob.examples()]
    everyday = [Action(kind, value) for kind, text in EVERYDAY.items() for value in listed(text)]
    for source, pool in (("rule", members), ("everyday", everyday)):
        for action in random.sample(pool, min(len(pool), count // 4)):
            found.setdefault(action, source)
    pool = members + random.sample(everyday, 15)
    for action in random.choices(pool, k=count // 2):
        found.setdefault(respelt(random, action), "respelt")
    return {action: source for action, source in found.items() if is_askable(agent, action)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("agent", choices=ORACLES)
    parser.add_argument("--actions", type=int, default=60, help="per policy, beside the witnesses")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--edits", action="store_true", help="also the policies of recorded edits")
    parser.add_argument("--only", default="", help="policies whose id contains this")
    arguments = parser.parse_args()
    agent, random = arguments.agent, Random(arguments.seed)
    cases = []
    for sample in real_policies(agent, edits=arguments.edits):
        project = sample.project(agent)
        if arguments.only in sample.id and project.policies:
            for action, source in actions_for(project, agent, arguments.actions, random).items():
                cases.append((sample, action, source, recorded_form(project, agent, action)))
    answers = ask_engine(agent, [(sample.files, action) for sample, action, _, _ in cases])
    compared, agreed, unanswered = Counter(), Counter(), 0
    for (sample, action, source, ours), answer in zip(cases, answers, strict=True):
        if not is_decision(answer):
            unanswered += 1
            continue
        compared[source] += 1
        agreed[source] += ours == answer["decision"]
        if ours != answer["decision"]:
            print(
                f"{sample.id} [{source}] ours {ours}, engine {answer['decision']}: {str(action)!r}"
            )
    print(*(f"{source} {agreed[source]}/{count}" for source, count in compared.items()), sep=", ")
    share = agreed.total() / compared.total()
    engine = f"{agent} {answers[0].get('version')}"
    print(f"{engine}: {agreed.total()} of {compared.total()} agree ({share:.2%})")
    print(f"{unanswered} more got no decision: malformed input, or a part that the oracle lacks")
    return int(share < 0.99)


if __name__ == "__main__":
    sys.exit(main())
