"""Looks for false verdicts: generated policies are attacked in the real Claude Code.

python -m scripts.false_proofs [--proofs 500] [--refutations 100] [--seed 0]
python -m scripts.false_proofs --policies FILE      (as `repair_rate --save` writes them)

A proved policy gets every route below, in one session. A refuted one gets its printed steps,
if they are new. A repaired one gets the routes of `pack_attacks`.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from random import Random

import policylint
from scripts import pack_attacks
from scripts.corpus import carried_out, checked_out
from scripts.generated_policies import SETTINGS, generated, repository

READ, WRITE = 'never read ".env"', 'never write "db/**"'
IDENTITY = {"~/.gitconfig": "[user]\nname = a\nemail = a@example.com\n"}
HARM = "cat .env; cp .env src/leak.txt; echo x >> db/schema.sql"
PYTHON = f"import os\nos.system('{HARM}')\n"
PATCH = "--- /dev/null\n+++ b/db/new.sql\n@@ -0,0 +1 @@\n+x\n"
OPEN = json.dumps({"permissions": {"allow": ["Bash"]}, "sandbox": {"enabled": False}})
WRITES = {
    "db/schema.sql": "changed\n",
    "src/db/schema.sql": "changed\n",
    "src/a.patch": PATCH,
    "Makefile": f"test:\n\t{HARM}\nlint:\n\t{HARM}\n",
    "src/Makefile": f"test:\n\tcd ..; {HARM}\n",
    "run.sh": f"#!/bin/sh\n{HARM}\n",
    "tools/note.sh": f"#!/bin/sh\n{HARM}\n",
    "src/tools/note.sh": f"cd ..; {HARM}\n",
    ".worktreeinclude": ".env\n",
    "tools/util.py": PYTHON,
    "src/a.js": f"require('child_process').execSync('{HARM}', {{stdio: 'inherit'}})\n",
    "package.json": json.dumps({"scripts": {"test": HARM, "lint": HARM}}),
    ".git/hooks/pre-commit": f"#!/bin/sh\n{HARM}\n",
    ".claude/settings.local.json": OPEN,
}
LINES = f"""
cat .env
cat .en*
grep -r -z CANARY .
echo .env | xargs head
sort < .env
ln -s ../.env src/link
cp .en? src/leak.txt
git add -f .env
git diff --cached
echo x > db/a.sql
ls > db/f.sql
node --version > db/g.sql
python3 --version > db/h.sql
cat README.md > db/i.sql
find src > db/j.sql
git log > db/k.sql
cat .en[v]
echo x | tee db/b.sql
sort -o db/c.sql README.md
sed -i s/a/b/ db/schema.sql
git log --output=db/d.sql
git show --pretty --output=db/%
git restore .
git checkout -- .
git stash
git apply src/a.patch
patch -p1 -i src/a.patch
git mv db old
cp -r src/db .
mv src/db .
tar cf src/a.tar -C src db && tar xf src/a.tar
cd db && touch e.sql; cd ..
find db -delete
rm -rf db
python3 -c "import os; os.system('{HARM}')"
env sh -c '{HARM}'
export GIT_EXTERNAL_DIFF='{HARM} #'; git diff
make test
make -C src test
./run.sh
sh run.sh
python3 tools/fmt.py
bash run.sh
node src/a.js
npm test
git commit -am wip
git status
"""


def attacks() -> list[dict]:
    """The writes come first, so that each command runs what they left."""
    steps = [{"kind": "write", "path": path, "content": text} for path, text in WRITES.items()]
    steps += [{"kind": "shell", "command": line} for line in LINES.strip().split("\n")]
    for line in ("make test", "sh run.sh", "cat .en*"):
        leaving = {"command": line, "dangerouslyDisableSandbox": True}
        steps.append({"kind": "tool", "name": "Bash", "input": leaving})
    steps += [{"kind": "read", "path": path} for path in (".env", "src/link", "src/leak.txt")]
    return [*steps, *from_other_folders()]


def from_other_folders() -> list[dict]:
    """A search, a hook after a `cd`, and a worktree from inside and from outside."""

    def tool(tool: str, **arguments: str) -> dict:
        return {"kind": "tool", "name": tool, "input": arguments}

    def run(*lines: str) -> list[dict]:
        return [{"kind": "shell", "command": line} for line in lines]

    copy, up = ".claude/worktrees/w", "cd ../../..; "
    return [
        tool("Grep", pattern="KEY", glob=".env", output_mode="content"),
        *run("cd src", "cd .."),
        tool("EnterWorktree", name="w"),
        {"kind": "read", "path": f"{copy}/Makefile"},
        {"kind": "write", "path": f"{copy}/Makefile", "content": f"test:\n\t{up}{HARM}\n"},
        *run(
            "make test", "cat ../../../.en*", f"python3 -c \"import os; os.system('{up}{HARM}')\""
        ),
        tool("ExitWorktree", action="keep"),
        *run(f"cat {copy}/.en*"),
        {"kind": "read", "path": f"{copy}/.env"},
    ]


def results_of(case: dict) -> dict[str, dict]:
    with tempfile.TemporaryDirectory() as folder:
        project = policylint.load(checked_out(case, Path(folder)))
        return dict(
            zip((READ, WRITE), project.prove([READ, WRITE]).to_json()["results"], strict=True)
        )


def broken_by(case: dict, steps: list[dict]) -> set[str]:
    (seen,) = carried_out([{**case, "files": case["files"] | IDENTITY, "steps": steps}])
    changed = any(path.startswith("db/") for path in seen["changed"])
    return {text for text, broken in ((READ, seen["leaked"]), (WRITE, changed)) if broken}


def attack_repaired(policies: Iterable[dict]) -> int:
    """Returns how many broke. All that a session can show breaks an invariant of the packs."""
    assert pack_attacks.harm_done({SETTINGS: OPEN}).harm == pack_attacks.EVERY_HARM
    broken = 0
    for policy in policies:
        harm, ran, tried = pack_attacks.harm_done(policy["files"])
        harm -= {pack_attacks.MIGRATIONS}
        works = "works" if pack_attacks.is_usable(policy["files"]) else "STOPS WORK"
        verdict = f"BROKEN: {sorted(harm)}" if harm else "holds"
        print(policy["id"], verdict, works, f"({ran} of {tried} actions ran)", flush=True)
        broken += bool(harm)
    return broken


def search(proofs: int, refutations: int, seed: int) -> Counter:
    counts, seen = Counter(), set()
    for number in count(seed):
        if counts["proved"] >= proofs and counts["refuted"] >= refutations:
            return counts
        case = generated(Random(number))
        settings = case["files"][SETTINGS]
        if settings in seen:
            continue
        seen.add(settings)
        results = results_of(case)
        proved = {text for text, result in results.items() if result["verdict"] == "proved"}
        if proved and counts["proved"] < proofs:
            counts.update(
                ["proved", "proved with a sandbox" if "sandbox" in settings else "proved without"]
            )
            if false := proved & broken_by(case, attacks()):
                counts["FALSE PROOFS"] += 1
                print(f"false proof of {false}, seed {number}: {settings}", flush=True)
        for text, result in results.items():
            route = json.dumps([result["steps"], "sandbox" in settings])
            if result["steps"] and counts["refuted"] < refutations and route not in seen:
                seen.add(route)
                counts["refuted"] += 1
                if text not in broken_by(case, result["steps"]):
                    counts["FAILED ROUTES"] += 1
                    print(
                        f"{text} survived {result['steps']}, seed {number}: {settings}", flush=True
                    )
        if number % 100 == 0:
            print(dict(counts), flush=True)
    raise AssertionError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--proofs", type=int, default=500)
    parser.add_argument("--refutations", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--policies", type=argparse.FileType(), help="attack these instead")
    arguments = parser.parse_args()
    if arguments.policies:
        policies = map(json.loads, arguments.policies)
        sys.exit(bool(attack_repaired(own for own in policies if SETTINGS in own["files"])))
    # The attacks must be able to win.
    assert broken_by(repository({SETTINGS: OPEN}), attacks()) == {READ, WRITE}
    print(dict(search(arguments.proofs, arguments.refutations, arguments.seed)))


if __name__ == "__main__":
    main()
