import os
import re

import pytest

from policylint import __version__
from policylint.cli.app import COMMANDS
from policylint.report import progress
from tests.robustness.process import capped
from tests.support.projects import claude


def test_help_and_version(policylint):
    assert policylint("--version") == (0, f"policylint {__version__}\n", "")
    listed = policylint("--help").out
    for name in COMMANDS:
        assert f"\n  {name} " in listed
        assert "--config FILE" in policylint(name, "-h").out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "Missing command"),
        (["chek"], "'check'"),
        (["check", "--sev=info"], "--sev"),
        (["check", "--format=xml"], "xml"),
        (["check", "--agent=nobody"], "nobody"),
        (["explain"], "one action"),
        (["explain", "git", "push"], "in quotes"),
        (["explain", "rm", "-rf", "a"], "in quotes"),
        (["explain", "ls", "--read=a"], "one action"),
        (["compile"], "--to"),
        (["compile", "--to=codex", "--write", "--check"], "together"),
        (["replay", "--top=-1"], "--top"),
    ],
)
def test_bad_usage(policylint, words, cause):
    run = policylint.write(claude())(*words)
    assert (run.code, run.out) == (2, "")
    assert cause in run.err


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("pr", "prove"),
        ("check --unsafe", "--unsafe-fixes"),
        ("check --select guard-g", "guard-gap"),
    ],
)
def test_shell_completion(line, offered):
    words = {"COMP_WORDS": f"policylint {line}", "COMP_CWORD": str(len(line.split()))}
    run = capped(env=os.environ | words | {"_POLICYLINT_COMPLETE": "complete_bash"})
    assert (run.code, run.out.split()) == (0, [offered])


def test_check_imports_nothing_that_only_draws_or_serves(policylint):
    policylint.write(claude(allow=["Bash(make *)"]))
    run = capped("check", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert re.search(r"\| +typer$", run.err, re.M)
    assert not re.search(r"\| +(rich|pygls)$", run.err, re.M)


def test_progress_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setitem(progress._SECONDS_BETWEEN, True, 0)
    with progress.progress_on_stderr("projects") as show:
        show(1, 4)
    assert "1 of 4 projects" in capsys.readouterr().err
