"""No output lets a policy's text act, or repeats a credential."""

import json
import re
import subprocess

import pytest
import yaml

from tests.robustness.formats import FORMATS
from tests.robustness.rules import AGENTS, files_with

ACTIVE = (
    "\x1b[31m\x07\r\n::stop-commands::x ##[error]y \u202e\x9b\U000e0041"
    " <img src=x> [a](https://example.com) ``` @team [bold]"
)
# Made of pieces, so that no scanner takes this file for a leak.
TOKEN = "ghp" + "_Zq8xA1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6"
PASSWORD = "Xk9#" + "mQ2vLp8w"
CREDENTIALS = re.compile(r"(?i)A1b2C3d4|mQ2vLp")
FORMATS_OF_OUTPUT = ("text", "json", "sarif", "github", "markdown", "html")
REPORTS = (
    ("check", "--severity=info"),
    ("prove", '--assert=never shell "echo *"', '--assert=always read "**/*.key"'),
    ("diff", "--old=../before", "--new=."),
)


def assert_inert(run, format="text"):
    assert run.code in (0, 1, 3), run.err
    text = run.out + run.err
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\U000e0041]", text)
    assert not re.search(r"(?m)^\s*::(?!error |warning |notice )|##\[", text)
    assert not CREDENTIALS.search(text)
    if format == "markdown":
        prose = re.sub(r"(?<![\\`])(`+)(?!`).+?(?<!`)\1(?!`)", "", run.out)
        assert not re.search(r"<|(?<!\\)\[|@\w|://|(?<!\\)`", prose)
    elif format in ("json", "sarif"):
        assert json.loads(run.out)


@pytest.fixture(params=AGENTS)
def hostile(request, policylint):
    allow = [f"echo {ACTIVE}", f"echo {ACTIVE} *", f"gh {TOKEN}", f"mysql -p{PASSWORD} db"]
    deny = [f"rm {ACTIVE}", f"curl -u bob:{PASSWORD}2 *"]
    (policylint.home / "before").mkdir()
    return policylint.write(files_with(request.param, allow, deny, [f"{TOKEN}/*.key"]))


@pytest.mark.parametrize("words", REPORTS, ids=lambda words: words[0])
def test_reports(hostile, words):
    for format in FORMATS_OF_OUTPUT:
        assert_inert(hostile(*words, "--format", format), format)


def test_explain_init_and_fixes(hostile):
    for format in ("text", "json"):
        line = f"gh {TOKEN}; env API_KEY={PASSWORD}3 echo '{ACTIVE}'"
        assert_inert(hostile("explain", line, "--format", format), format)
    started = hostile("init", "--stdout")
    assert_inert(started)
    assert yaml.safe_load(started.out)["version"] == 1
    assert_inert(hostile("check", "--diff", "--unsafe-fixes"))
    assert_inert(hostile("check", "--fix", "--unsafe-fixes", "--write-baseline=known.json"))
    assert not CREDENTIALS.search(hostile.read("known.json"))


@pytest.mark.parametrize("agent", AGENTS)
def test_a_password_is_found_in_every_agents_syntax(policylint, agent):
    policylint.write(files_with(agent, allow=[f"mysql -p{PASSWORD} db"]))
    assert "error[secret-in-rule]" in policylint("check").out


@pytest.mark.parametrize("format", FORMATS_OF_OUTPUT)
def test_file_names(policylint, format):
    name = ACTIVE.replace("/", "")
    policylint.write({f"{name}/.claude/settings.json": "{,"})
    policylint.write({f".claude/skills/{name}/SKILL.md": FORMATS["claude-skill"].text})
    run = policylint("check", "--severity=info", "--format", format)
    assert run.out.count("stop-commands") >= 2
    assert_inert(run, format)


@pytest.mark.parametrize(
    "files",
    [
        {".claude/settings.json": f'{{"permissions": {{"allow": ["Bash(gh {TOKEN})",]}}}}'},
        {".codex/rules/a.rules": f'fail("{TOKEN} \\x1b[2J\\n::stop-commands::x")'},
        FORMATS["config"].files(f"ignore: [{{check: guard-gap, rule: gh {TOKEN}, reason: a}}]"),
        FORMATS["config"].files(f"{TOKEN}: a"),
        FORMATS["config"].files(f"{json.dumps(ACTIVE[:30])}: a"),
        {"a/opencode.json": "{}", "a/policylint.yaml": f"{TOKEN}: a"},
    ],
    ids=["broken file", "starlark", "stale ignore", "error", "active error", "nested error"],
)
def test_errors(policylint, files):
    run = policylint.write(files)("check")
    assert re.search("•{20}|stop-commands", run.out + run.err)
    assert_inert(run._replace(code=0))


@pytest.mark.parametrize("revision", ["--output=x", "-p", "HEAD --output=x", ""])
def test_a_revision_is_no_option_to_git(policylint, revision):
    policylint.write(FORMATS["claude"].files())
    subprocess.run(["git", "init", "-q"], check=True)
    run = policylint("diff", "--", revision)
    assert run.code == 2
    assert "no such git revision" in run.err
    assert not (policylint.root / "x").exists()
