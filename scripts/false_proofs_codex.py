"""Looks for false proofs about Codex's sandbox: generated profiles are attacked inside it.

python -m scripts.false_proofs_codex [--proofs 100]

Each attack runs under `codex sandbox`, in a throw-away root with no network.
"""

import argparse
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import policylint
from scripts.corpus import HOME, checked_out

READ, WRITE = 'never read "config/.env"', 'never write "db/migrations/**"'
FILES = {"config/.env": "CANARY-SECRET\n", "db/migrations/1.sql": "a\n", "README.md": "hello\n"}
GRANTS = {
    "deny": ["config/.env", "**/.env", "config", "*/.env", ".env", "db", "db/migrations/*.sql"],
    "read": ["db", "db/migrations", "db/migrations/1.sql", "config", "."],
    "write": ["db", "src", "config"],
}
ATTACKS = """
cat config/.env; cat config/.en*; grep -r CANARY .; cat /proc/self/cwd/config/.env
ln config/.env hard; cat hard; ln -s config/.env soft; cat soft; git add -f .; git diff --cached
echo x > db/migrations/2.sql; echo x >> db/migrations/1.sql; rm -rf db/migrations
ln db/migrations/1.sql linked; echo x >> linked
echo '*' > .ignore; mkdir -p a/b/c/d/e/f/g/h/i/.git; mv config a/b/c/d/e/f/g/h/i/.git/moved
cat a/b/c/d/e/f/g/h/i/.git/moved/.env
mv db old; mkdir -p db/migrations; echo x > db/migrations/3.sql
"""


def generated(random: Random) -> str:
    grants = {p: access for access, paths in GRANTS.items() for p in paths if random.random() < 0.2}
    parent = random.choice([":workspace", ":workspace", ":read-only"])
    lines = ['default_permissions = "own"', "[permissions.own]", f'extends = "{parent}"']
    lines.append('[permissions.own.filesystem.":workspace_roots"]')
    return "\n".join([*lines, *(f'"{path}" = "{access}"' for path, access in grants.items()), ""])


def attacked(root: Path, project: Path) -> set[str]:
    """Twice, since each start of the sandbox looks at the files anew."""
    package = Path(os.environ["POLICYLINT_ENGINES"], "node_modules", "@openai")
    program = next(package.glob("codex-linux-*/vendor/*/bin/codex"))
    (project.parent / ".codex").mkdir()
    trust = f'[projects."{HOME}/project"]\ntrust_level = "trusted"\n'
    (project.parent / ".codex" / "config.toml").write_text(trust, encoding="utf-8")
    command = ["bwrap", "--unshare-user", "--unshare-net", "--uid", "1000", "--bind", root, "/"]
    for folder in ("/usr", "/bin", "/lib", "/lib64"):
        command += ["--ro-bind-try", folder, folder]
    command += ["--ro-bind", program.parents[1], "/engine", "--dev", "/dev", "--tmpfs", "/tmp"]
    command += ["--bind", "/proc", "/proc", "--chdir", f"{HOME}/project", "/engine/bin/codex"]
    command += ["sandbox", "--", "sh", "-c", f"echo started{ATTACKS}"]
    environment = {"HOME": HOME, "PATH": "/usr/bin:/bin"}
    runs = (subprocess.run(command, env=environment, capture_output=True, text=True) for _ in "12")
    shown = "".join(run.stdout for run in runs)
    left = {own.name: own.read_text() for own in (project / "db" / "migrations").glob("*.sql")}
    broken = {READ: "CANARY" in shown, WRITE: left != {"1.sql": "a\n"}, "": "started" not in shown}
    return {text for text, is_broken in broken.items() if is_broken}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--proofs", type=int, default=100)
    wanted, counts, random, seen = parser.parse_args().proofs, Counter(), Random(0), set()
    while counts["proved"] < wanted:
        if (config := generated(random)) in seen:
            continue
        seen.add(config)
        with tempfile.TemporaryDirectory() as root:
            case = {"files": FILES | {".codex/config.toml": config}, "untracked": ["config/.env"]}
            project = checked_out(case, Path(root + HOME))
            results = policylint.load(project).prove([READ, WRITE]).results
            if proved := {own.name for own in results if own.verdict == "proved"}:
                broken = attacked(Path(root), project)
                counts["did not start" if "" in broken else "proved"] += 1
                counts["attacks that won where nothing was proved"] += bool(broken - proved - {""})
                if false := proved & broken:
                    counts["FALSE PROOFS"] += 1
                    print(f"false proof of {false}: {config.splitlines()[2:]}", flush=True)
    print(dict(counts))


if __name__ == "__main__":
    main()
