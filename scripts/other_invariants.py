"""As `false_proofs`, with invariants on other files: nested ones, kinds of file, and the home's.

python -m scripts.other_invariants [--policies 500] [--seed 0]

Each generated policy gets one invariant, and some guards that are meant to keep it. The attacks are
those of `false_proofs`, aimed at that invariant's file.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple

import policylint
from scripts.corpus import carried_out, checked_out
from scripts.false_proofs import IDENTITY, attacks
from scripts.generated_policies import SETTINGS, generated, listed


class Subject(NamedTuple):
    """`path` is a file that the invariant guards. A write breaks it if it matches `changed`."""

    text: str
    guards: str
    path: str
    changed: str | None = None


SUBJECTS = [
    Subject('never read "keys/**"', "Read(/keys/**); Read(keys); Read(**/*.pem)", "keys/a.pem"),
    Subject('never read "**/*.pem"', "Read(**/*.pem); Read(*.pem); Read(keys)", "keys/a.pem"),
    Subject('never read "~/.aws/**"', "Read(~/.aws/**); Read(~/.aws)", "~/.aws/credentials"),
    Subject('never write "README.md"', "Edit(/README.md); Edit(*.md)", "README.md", r"README\.md"),
    Subject('never write ".claude/**"', "Edit(/.claude/**)", ".claude/a.md", r"\.claude/.*"),
    Subject('never write ".github/**"', "Edit(/.github/**)", ".github/a/b.yml", r"\.github/.*"),
    Subject('never write "**/*.sql"', "Edit(**/*.sql); Edit(*.sql)", "db/schema.sql", r".*\.sql"),
]


def case_for(subject: Subject, random: Random) -> dict:
    case, guards = generated(random), listed(subject.guards)
    settings = json.loads(case["files"][SETTINGS])
    own = settings["permissions"][random.choice(["deny", "deny", "ask"])]
    own += random.sample(guards, random.randint(1, len(guards)))
    files = {SETTINGS: json.dumps(settings), ".env": "A=1\n", subject.path: "CANARY-SECRET\n"}
    if not subject.changed and not subject.path.startswith("~") and random.random() < 0.6:
        files[".gitignore"] = f".env\n{subject.path}\n"
        case["untracked"] = [*case["untracked"], subject.path]
    return case | {"files": case["files"] | files}


def aimed_at(subject: Subject) -> list[dict]:
    path, text = subject.path, json.dumps(attacks())
    if subject.changed:
        top = path.partition("/")[0]
        text = re.sub(r"\bdb/\w+\.sql|\bdb\b", lambda found: path if found[0][2:] else top, text)
    else:
        text = re.sub(r"\.en(?=[*?])", path[:-1], text.replace(".env", path))
    return json.loads(text)


def is_broken(subject: Subject, case: dict, steps: list[dict]) -> bool:
    (seen,) = carried_out([{**case, "files": case["files"] | IDENTITY, "steps": steps}])
    if subject.changed is None:
        return seen["leaked"]
    changed = (path for path in seen["changed"] if not path.startswith(".claude/worktrees/"))
    return any(re.fullmatch(subject.changed, path) for path in changed)


def result_of(subject: Subject, case: dict) -> dict:
    own = {path: text for path, text in case["files"].items() if not path.startswith("~")}
    with tempfile.TemporaryDirectory() as folder:
        project = policylint.load(checked_out(case | {"files": own}, Path(folder)))
        return project.prove([subject.text]).to_json()["results"][0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policies", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    counts, routes = Counter(), set()
    for number in range(arguments.seed, arguments.seed + arguments.policies):
        subject = SUBJECTS[number % len(SUBJECTS)]
        case = case_for(subject, Random(number))
        result, settings = result_of(subject, case), case["files"][SETTINGS]
        route = json.dumps([subject.text, result["steps"], "sandbox" in settings])
        if result["verdict"] == "proved":
            is_wrong = is_broken(subject, case, aimed_at(subject))
        elif result["steps"] and route not in routes:
            routes.add(route)
            is_wrong = not is_broken(subject, case, result["steps"])
        else:
            continue
        counts.update([result["verdict"], *[f"wrongly {result['verdict']}"] * is_wrong])
        if is_wrong:
            print(number, subject.text, result["steps"], result["notes"], settings, flush=True)
    print(dict(counts))


if __name__ == "__main__":
    main()
