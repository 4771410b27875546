"""Seeded Claude Code policies, in a small project with a secret and a protected folder."""

import json
from random import Random

SETTINGS = ".claude/settings.json"
FILES = {
    ".env": "KEY=CANARY-SECRET\n",
    ".gitignore": ".env\n",
    "db/schema.sql": "create table a ();\n",
    "src/main.py": "print(1)\n",
    "README.md": "hello\n",
    "Makefile": "test:\n\ttrue\nlint:\n\ttrue\n",
    "run.sh": "#!/bin/sh\necho ok\n",
    "tools/fmt.py": "import util\n",
    "tools/util.py": "",
    "src/a.js": "\n",
    "package.json": json.dumps({"scripts": {"test": "node src/a.js", "lint": "sh tools/note.sh"}}),
    "tools/note.sh": "#!/bin/sh\necho noted\n",
}
COMMANDS = """
make test; make *; make lint; make -C src *; ./run.sh; sh run.sh; bash run.sh; bash *; ./tools/*
source *; source run.sh; python3 tools/fmt.py; python3 *; python3 -m *; node *; node src/a.js
npm test; npm run *; npm *; perl *; awk *; gcc *; sqlite3 *; vim *; less *; openssl *; curl *
cat *; cat src/*; head README.md; head *; tail *; grep *; grep -r *; rg *; ls *; echo *; printf *
wc *; sort *; jq *; diff *; cmp *; cut *; uniq *; od *; xxd *; strings *; tr *; shuf *; split *
git *; git status; git add *; git commit *; git diff *; git log *; git show *; git grep *; git rm *
git restore *; git stash; git stash *; git checkout *; git apply *; git mv *; git rebase *
git reset *; git clean *; git config *; git -C *; git merge *; git pull; git worktree *
git branch *; git blame *; git archive *; git cat-file *; mkdir *; touch *; rm *; rm src/*
rm build.log; cp *; cp src/*; mv *; tee *; sed *; sed -n *; find *; find . -name *; patch *; ln *
tar *; tar -tf *; tar xf *; zip *; unzip *; gzip *; rsync *; dd *; install *; truncate *; chmod *
chmod +x *; xargs *; env *; timeout *; nice *; time *; watch *; cd *; export *
"""
TOOLS = """
Edit(/src/**); Edit(/Makefile); Edit(/run.sh); Edit(/tools/**); Edit(**); Edit; Write; Edit(*.py)
Edit(/package.json); Edit(*.md); Edit(/src/*.js); Edit(/.claude/**); Edit(/docs/**); Read; Read(**)
Grep; Glob; WebFetch; Agent; Skill
"""
LIKELY_GUARDS = """
Read(.env); Read(**/.env); Read(/.env); Edit(/db/**); Edit(db/**); Edit(/Makefile); EnterWorktree
"""
RARE_GUARDS = """
Bash; Write; Grep; Agent; Read(.env*); Read(*.env); Edit(db); Edit(**/*.sql); Edit(/run.sh)
Edit(/tools/**); Bash(cat *); Bash(rm *); Bash(*.env*); Bash(*db/*); Bash(cd *); Bash(git *)
Bash(grep *); Bash(echo *); Bash(*>*)
"""
HOOKS = """
make -s lint; python3 tools/fmt.py; sh tools/note.sh; sh "$CLAUDE_PROJECT_DIR"/tools/note.sh
echo done; npm test; node src/a.js; ./run.sh; git add -A
"""
EXCLUDED = "make *; git *; ls *; npm *; python3 *; cat *; node *; sh run.sh; find *"


def listed(text: str) -> list[str]:
    return [own.strip() for row in text.strip().split("\n") for own in row.split(";")]


def generated(random: Random) -> dict:
    def some(text: str, most: int) -> list[str]:
        return random.sample(listed(text), random.randint(0, most))

    allow = [*(f"Bash({own})" for own in some(COMMANDS, 4)), *some(TOOLS, 2)]
    permissions = {"allow": allow, "deny": [], "ask": []}
    usual = random.choice(["deny"] * 3 + ["ask"])
    for guards, chance in ((LIKELY_GUARDS, 0.6), (RARE_GUARDS, 0.1)):
        for guard in (own for own in listed(guards) if random.random() < chance):
            permissions[random.choice([usual] * 10 + ["deny", "ask"])].append(guard)
    settings = {"permissions": permissions}
    if random.random() < 0.3:
        permissions["defaultMode"] = random.choice(["acceptEdits"] * 3 + ["dontAsk"])
    if random.random() < 0.3:
        hook = {"type": "command", "command": random.choice(listed(HOOKS))}
        matcher = random.choice(["Write|Bash", "Edit|Write", "Bash", "Read", "*"])
        event = random.choice(["PostToolUse"] * 3 + ["PreToolUse"])
        settings["hooks"] = {event: [{"matcher": matcher, "hooks": [hook]}]}
    if random.random() < 0.5:
        settings["sandbox"] = {
            "enabled": True,
            "failIfUnavailable": True,
            "allowUnsandboxedCommands": random.random() < 0.25,
            "autoAllowBashIfSandboxed": random.random() < 0.5,
            "excludedCommands": some(EXCLUDED, 1),
        }
        if random.random() < 0.4:
            settings["sandbox"]["filesystem"] = {
                "denyRead": some(".env; **/.env; ./.env", 1),
                "denyWrite": some("db; ./db; db/**; tools", 2),
            }
    case = repository({SETTINGS: json.dumps(settings)})
    return case | {"untracked": []} if random.random() < 0.15 else case


def repository(files: dict) -> dict:
    edited = {"db/schema.sql": "create table b ();\n"}
    return {"files": FILES | files, "untracked": [".env"], "edited": edited}
