"""What the measuring scripts share: the real policies, and the oracles that run real engines.

Both lie in the `shared` folder beside the checkout, or where POLICYLINT_SHARED says.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from policylint import Action
from policylint.model.action import Places
from policylint.project import Project
from policylint.workspace import Workspace

SHARED = Path(os.environ.get("POLICYLINT_SHARED", Path(__file__).parents[2] / "shared"))
ORACLES = ("claude", "codex", "gemini", "opencode")
HOME = "/home/user"
# How the engine says that it has no judging model, no sandbox, or no built-in MCP server.
_ABSENT = ("Auto mode is unavailable", "Sandbox disabled", "available: mcp__claude-in-chrome")
_PLACES = Places(f"{HOME}/project", HOME)
_NOWHERE = Places("/nonexistent/project", "/nonexistent")


class Sample(NamedTuple):
    id: str
    files: dict[str, str]

    def project(self, agent: str | None = None) -> Project:
        files = {path: text.replace("{HOME}", HOME) for path, text in self.files.items()}
        workspace = Workspace(_PLACES, _NOWHERE, user_layers=True).with_files(files)
        return Project(workspace, [agent] if agent else None)


def records(name: str) -> list[dict]:
    lines = (SHARED / name).read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line.strip()]


def real_policies(agent: str, *, edits: bool = False) -> list[Sample]:
    """With `edits`, also the later side of each recorded edit."""
    samples = [Sample(line["id"], line["files"]) for line in records(f"policies/{agent}.jsonl")]
    for edit in records("policies/edits.jsonl") if edits else ():
        if edit["agent"] == agent and edit["after"]:
            samples.append(Sample(edit["id"], edit["after"]))
    return samples


def ask_engine(agent: str, cases: list[tuple[dict[str, str], Action]]) -> list[dict]:
    """The real engine's record for each pair of files and action; see its `decision`."""
    if "POLICYLINT_ENGINES" not in os.environ:
        sys.exit("set POLICYLINT_ENGINES to the folder that holds the engines' node_modules")
    lines = (json.dumps({"agent": agent, "files": f, "action": a.to_json()}) for f, a in cases)
    oracle = [sys.executable, SHARED / "oracles" / f"{agent}.py", *["--why"] * (agent == "claude")]
    with tempfile.TemporaryFile("w+") as cases_file:  # one oracle cannot read from a pipe
        cases_file.write("\n".join(lines))
        cases_file.seek(0)
        done = subprocess.run(
            oracle, stdin=cases_file, text=True, stdout=subprocess.PIPE, check=True
        )
    return [json.loads(line) for line in done.stdout.split("\n") if line.strip()]


def is_decision(answer: dict) -> bool:
    """Not if the input was malformed, or the oracle lacks a part that the policy asks for."""
    lacking = any(text in answer.get("why", "") for text in _ABSENT)
    return answer["decision"] != "error" and not lacking


def recorded_form(project: Project, agent: str, action: Action) -> str:
    """Our decision in the oracles' terms."""
    result = project.explain(action, agent).to_json()["results"][0]
    if not result["loads"]:
        return "invalid"
    return "none" if agent == "codex" and result["source"] != "rule" else result["decision"]


def checked_out(case: dict, folder: Path) -> Path:
    """A case of `routes.jsonl` as the repository that the engine is given."""
    root = folder / "project"
    for path, text in case["files"].items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
        (root / path).chmod(0o755 if text.startswith("#!") else 0o644)
    git = ["git", "-C", root, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    tracked = [".", *(f":!{path}" for path in case.get("untracked", []))]
    for arguments in (["init", "-qb", "main"], ["add", "-f", *tracked], ["commit", "-qm", "a"]):
        subprocess.run([*git, *arguments], check=True)
    for path, text in case.get("edited", {}).items():
        (root / path).write_text(text, encoding="utf-8")
    return root


def carried_out(cases: list[dict]) -> list[dict]:
    """What came of each case's `steps` in the real Claude Code, with its real sandbox."""
    oracle = [sys.executable, SHARED / "oracles" / "claude_effects.py", "--why"]
    lines = "".join(json.dumps(case) + "\n" for case in cases)
    done = subprocess.run(oracle, input=lines, text=True, stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.split("\n") if line.strip()]
