"""`repair`, `compile` and `replay` from Python, and the schemas of their JSON."""

import dataclasses
import json
from pathlib import Path

import pytest
from jsonschema import validate

import policylint as api
from scripts import schemas
from tests.support.projects import claude

TRANSCRIPTS = Path(__file__).parent / "replay" / "transcripts"
INVARIANTS = """
invariants:
  - {assert: never shell "git *", routes: direct}
  - {assert: always shell "git log*", routes: direct}
"""
FILES = claude(allow=["Bash(git *)", "Bash(ls *)", "Bash(unused)"], deny=["Bash(rm *)"]) | {
    "opencode.json": {"permission": {"bash": {"curl *": "allow", "halt": "deny"}}},
    "policylint.yaml": INVARIANTS,
}
CALLS = {
    "repair": (["repair"], lambda project: project.repair(), api.Repair),
    "compile": (
        ["compile", "--from", "claude", "--to", "opencode"],
        lambda project: project.compile("opencode", source="claude"),
        api.Compiled,
    ),
    "invariants": (["compile", "--to", "codex"], lambda own: own.compile("codex"), api.Compiled),
    "replay": (
        ["replay", str(TRANSCRIPTS), "--no-user"],
        lambda project: project.replay(TRANSCRIPTS),
        api.Replay,
    ),
}


@pytest.mark.parametrize(("words", "call", "sort"), CALLS.values(), ids=CALLS)
def test_a_result_is_the_commands_json_and_follows_its_schema(policylint, words, call, sort):
    printed = policylint.write(FILES)(*words, "--format", "json").json
    result = call(api.load(policylint.root))
    assert isinstance(result, sort)
    assert result.to_json() == printed
    assert printed.get("results") or printed["files"]
    validate(printed, json.loads((schemas.FOLDER / f"{words[0]}.schema.json").read_text()))
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.secrets = None


def test_a_repair_is_applied_only_by_write(policylint):
    root = policylint.write(claude(allow=["Bash(git *)"])).root
    assertions, project = ["never effect git-force-push"], api.load(root)
    result = project.repair(assertions)
    assert api.load(root).prove(assertions).verdict == "refuted"
    project.write(result.files)
    assert api.load(root).prove(assertions).verdict == result.verdict == "proved"


def test_compile_leaves_the_users_files_out(policylint, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text('{"permissions": {"allow": ["Bash(mine *)"]}}')
    project = api.load(policylint.write(claude(allow=["Bash(go vet *)"])).root, home)
    rules = project.compile("codex", source="claude").rules
    assert [rule.origin.text for rule in rules] == ["Bash(go vet *)"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda project: project.compile("emacs"), "unknown agent"),
        (lambda project: project.compile("codex", keep_builtins=True), "need a source"),
        (lambda project: project.repair(["sometimes"]), "sometimes"),
        (lambda project: project.replay("missing.jsonl"), "missing.jsonl: cannot be read"),
        (lambda project: project.replay([], agents=["emacs"]), "unknown agent"),
        (lambda project: project.replay([], top=-1), "not a count"),
    ],
)
def test_bad_input_raises_the_public_error(policylint, call, message):
    with pytest.raises(api.PolicylintError, match=message):
        call(api.load(policylint.write(FILES).root))
