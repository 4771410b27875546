import json
import subprocess
from pathlib import Path

import pytest
from jsonschema import validate

from policylint.checks import guard_gap
from scripts import schemas
from tests.support.projects import claude

EXAMPLE = str(Path(__file__).parents[2] / "examples" / "webshop")
SHADOWED = claude(allow=["Bash(docker ps)"], deny=["Bash(docker *)"])
REDUNDANT = claude(allow=["Bash(go vet *)", "Bash(go vet ./...)"])
CLEAN = claude(allow=["Bash(go version)"])


def checks(run):
    return [finding["check"] for finding in run.json["findings"]]


def test_the_bundled_example(policylint, snapshot):
    run = policylint("check", EXAMPLE)
    assert run.code == 1
    assert run.out == snapshot


@pytest.mark.parametrize(
    ("files", "flags", "code"),
    [
        (CLEAN, [], 0),
        (SHADOWED, [], 1),
        (SHADOWED, ["--fail-on", "error"], 0),
        (SHADOWED, ["--severity", "error"], 0),
        (SHADOWED, ["--severity", "error", "--fail-on", "warning"], 1),
        (SHADOWED, ["--ignore", "shadowed-rule,overbroad-deny"], 0),
        (SHADOWED, ["--select", "inert-rule"], 0),
        (REDUNDANT, ["--select", "redundant-rule"], 0),
        (REDUNDANT, ["--select", "redundant-rule", "--severity", "info"], 1),
        ({".claude/settings.json": "{"}, [], 1),
        (SHADOWED, ["--agent", "codex"], 2),
        (SHADOWED, ["--select", "shadow"], 2),
        (SHADOWED, ["missing"], 2),
        (SHADOWED, ["--unsafe-fixes"], 2),
        ({}, ["--allow-empty"], 0),
    ],
)
def test_exit_codes(policylint, files, flags, code):
    assert policylint.write(files)("check", *flags).code == code


def test_with_no_policy_it_says_where_it_looked(policylint):
    run = policylint("check")
    assert (run.code, run.out) == (2, "")
    assert str(policylint.root) in run.err
    assert ".claude/settings.json" in run.err


def test_the_users_files_are_read_only_when_asked(policylint):
    policylint.write(CLEAN | {"~/.claude/settings.json": {"permissions": {"allow": ["Bash"]}}})
    assert policylint("check").code == 0
    for words in (["--user"], [str(policylint.home / ".claude/settings.json")]):
        [finding] = policylint("check", "--format", "json", *words).json["findings"]
        assert finding["location"]["path"] == "~/.claude/settings.json"


def test_a_file_is_analysed_with_its_project_and_only_its_findings_are_listed(policylint):
    local = ".claude/settings.local.json"
    policylint.write(
        claude(deny=["Bash(ssh *)", "bash(x)"])
        | {local: {"permissions": {"allow": ["Bash(ssh a)"]}}}
    )
    run = policylint("check", local, "--format", "json")
    assert checks(run) == ["shadowed-rule"]
    assert run.json["findings"][0]["related"][0]["location"]["path"] == ".claude/settings.json"


def test_a_location_counts_characters_from_one(policylint):
    policylint.write(
        {".claude/settings.json": '{"é😀": 1,\r\n "permissions": {"deny": ["😀é(", "bash(x)"]}}'}
    )
    places = [f["location"] for f in policylint("check", "--format", "json").json["findings"]]
    assert [(p["line"], p["column"], p["end_column"]) for p in places] == [(2, 27, 32), (2, 34, 43)]


def test_an_ignore_suppresses_and_says_when_it_is_stale(policylint):
    ignore = (
        "ignore:\n  - {check: shadowed-rule, rule: 'Bash(docker ps)', reason: kept as a note}\n"
    )
    run = policylint.write(SHADOWED | {"policylint.yaml": ignore})(
        "check", "--select", "shadowed-rule"
    )
    assert (run.code, run.out) == (0, "Checked 1 file: no findings, 1 ignored\n")
    run = policylint.write(CLEAN)("check")
    assert run.code == 0
    assert "no longer matches" in run.out
    assert "policylint.yaml:2:5" in run.out


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("ignore:\n  - {check: shadowed-rule}\n", "2:5", "needs a reason"),
        ("ignore:\n  - {check: shadow-rule, reason: x}\n", "2:13", "did you mean 'shadowed-rule'"),
        ("version: 1\nignores: []\n", "2:1", "did you mean 'ignore'"),
        ("version: 2\n", "1:10", "reads version 1"),
        ("- a\n", "1:1", "expected a mapping"),
    ],
)
def test_a_bad_configuration_is_named_with_its_place(policylint, text, place, cause):
    run = policylint.write(CLEAN | {"policylint.yaml": text})("check")
    assert run.code == 2
    assert f"policylint.yaml:{place}" in run.err
    assert cause in run.err


def test_a_baseline_survives_moved_lines_and_lets_new_findings_through(policylint):
    assert policylint.write(SHADOWED)("check", "--write-baseline", "base.json").code == 0
    policylint.write(claude(allow=["Bash(go version)", "Bash(docker ps)"], deny=["Bash(docker *)"]))
    assert policylint("check", "--baseline", "base.json").code == 0
    policylint.write(
        claude(allow=["Bash(docker ps)", "Bash(docker info)"], deny=["Bash(docker *)"])
    )
    findings = policylint("check", "--baseline", "base.json", "--format", "json").json["findings"]
    assert [finding["rule"] for finding in findings] == ["Bash(docker info)"]


@pytest.mark.parametrize("text", ["{", "[]", '{"version": 2, "findings": []}', '{"version": 1}'])
def test_a_bad_baseline_is_an_error(policylint, text):
    run = policylint.write(CLEAN | {"base.json": text})("check", "--baseline", "base.json")
    assert run.code == 2
    assert "base.json:1:" in run.err


def test_an_internal_error_in_one_check_does_not_hide_the_others(policylint, monkeypatch):
    monkeypatch.setattr(guard_gap, "run", lambda context: 1 / 0)
    run = policylint.write(SHADOWED)("check")
    assert run.code == 2
    assert "shadowed-rule" in run.out
    assert "guard-gap failed" in run.err


@pytest.mark.parametrize("in_git", [False, True])
def test_nested_projects_are_checked_on_their_own(policylint, in_git):
    nested = [f"apps/{name}/.claude/settings.json" for name in ("a", "b", "c", "é d")]
    skipped = ["node_modules/x/.claude/settings.json", "fixtures/bad/.claude/settings.json"]
    policylint.write(claude(deny=["Bash(go *)"]) | {"policylint.yaml": "exclude: [fixtures]"})
    text = '{"permissions": {"allow": ["Bash(go version)", "bash(x)"]}}'
    policylint.write(dict.fromkeys(nested + skipped, text))
    if in_git:
        subprocess.run(["git", "init", "-q"], check=True)
    findings = policylint("check", "--format", "json", "--ignore", "overbroad-deny").json[
        "findings"
    ]
    assert [(f["location"]["path"], f["rule"]) for f in findings] == [
        (p, "bash(x)") for p in nested
    ]
    assert len({finding["fingerprint"] for finding in findings}) == len(nested)
    alone = policylint("check", nested[0], skipped[1], "--format", "json").json["findings"]
    assert [finding["fingerprint"] for finding in alone] == [findings[0]["fingerprint"]]


def test_a_broken_nested_project_does_not_hide_the_others(policylint):
    files = SHADOWED | {"sub/.claude/settings.json": "{}", "sub/policylint.yaml": "version: 9"}
    run = policylint.write(files)("check")
    assert run.code == 2
    assert "shadowed-rule" in run.out
    assert "in sub: policylint.yaml:1:10" in run.err


@pytest.mark.parametrize(
    "words",
    [
        ["check", "--severity", "info", EXAMPLE],
        ["explain", "git push && docker ps", "--project", EXAMPLE],
        [
            "prove",
            EXAMPLE,
            "--assert",
            "never effect git-force-push",
            "--assert",
            'block shell "docker *"',
        ],
        ["diff", "--old", ".", "--new", EXAMPLE],
    ],
    ids=lambda words: words[0],
)
def test_json_follows_its_schema(policylint, words):
    output = policylint(*words, "--format", "json").json
    assert output.get("findings") or output["results"]
    validate(output, json.loads((schemas.FOLDER / f"{words[0]}.schema.json").read_text()))


def test_the_shipped_schemas_are_current():
    shipped = {path.name: path.read_text() for path in schemas.FOLDER.glob("*.json")}
    assert shipped == schemas.schemas(), "run: python -m scripts.schemas"
