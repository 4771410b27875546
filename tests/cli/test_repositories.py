"""A folder of checkouts: the overview, and one broken repository among the rest."""

import os
import sys

import pytest
from jsonschema import validate

from policylint.survey.each import survey
from policylint.targets import Selection
from tests.support.schemas import schema_of

SETTINGS = ".claude/settings.json"
OPEN = {"permissions": {"allow": ["Bash(*)"]}}
SHUT = {"permissions": {"deny": ["Bash(deploy *)"]}}
PROVE = ("prove", "repos", "--config", "org.yaml")


@pytest.fixture
def checkouts(policylint):
    policylint.write(
        {
            "org.yaml": 'invariants: [{name: no deploys, assert: block shell "deploy now"}]',
            f"repos/api/{SETTINGS}": OPEN,
            f"repos/api/web/{SETTINGS}": OPEN,
            f"repos/api/build/{SETTINGS}": OPEN,
            "repos/api/.gitignore": "build",
            f"repos/team/shop/{SETTINGS}": OPEN,
            f"repos/tidy/{SETTINGS}": SHUT,
            "repos/bare/README.md": "",
        }
    )
    for name in ("api", "team/shop", "tidy", "bare"):
        policylint.git("init", "-q", f"repos/{name}")
    return policylint


def counts(run, column):
    return {own["path"]: own["counts"][column] for own in run.json["repositories"]}


@pytest.mark.parametrize("words", [("check", "repos"), PROVE], ids=lambda words: words[0])
def test_the_text_opens_with_the_table_and_the_causes(checkouts, snapshot, words):
    assert "\n\n".join(checkouts(*words).out.split("\n\n")[:2]) == snapshot


@pytest.mark.parametrize("is_in_repository", [False, True])
def test_a_row_for_each_repository(checkouts, is_in_repository):
    if is_in_repository:
        checkouts.write({".gitignore": "repos"}).git("init", "-q")
    run = checkouts(*PROVE, "--format", "json")
    validate(run.json, schema_of("prove"))
    assert counts(run, "refuted") == {"api": 2, "team/shop": 1, "tidy": 0, "bare": 0}
    assert run.json["causes"] == [
        {"kind": "refuted", "cause": "no deploys: Bash(*)", "repositories": 2}
    ]
    assert run.code == 1


@pytest.mark.parametrize("paths", [["repos"], ["repos/api", "repos/bare", "repos/tidy"]])
@pytest.mark.parametrize("broken", [{"policylint.yaml": "["}, {f"{SETTINGS}/x": ""}])
def test_a_broken_repository_does_not_stop_the_rest(checkouts, paths, broken):
    checkouts.write({"repos/bare/opencode.json": {"permission": "ask"}})
    checkouts.write({f"repos/bare/{path}": text for path, text in broken.items()})
    run = checkouts("check", *paths, "--format", "json")
    validate(run.json, schema_of("check"))
    assert (run.code, counts(run, "error")["api"]) == (2, 2)
    assert [own["path"] for own in run.json["repositories"] if own["failures"]] == ["bare"]
    assert "error: in bare: " in run.err


def test_a_bug_in_one_repository_does_not_either(checkouts, monkeypatch):
    def report(project, checks):
        raise RecursionError

    monkeypatch.setattr("policylint.loaded.LoadedProject.report", report)
    run = checkouts("check", "repos/api", "repos/tidy")
    assert run.out.count("no answer") == 2


def test_the_managed_layer_holds_in_each_and_is_listed_once(checkouts):
    managed = {"permissions": {"deny": ["Bash(deploy *)", "bash(x)"]}}
    checkouts.write({"org/managed-settings.json": managed})
    words = ("--managed", "org", "--format", "json")
    proved = counts(checkouts(*PROVE, *words), "proved")
    assert proved == {"api": 2, "team/shop": 1, "tidy": 1, "bare": 1}
    run = checkouts("check", "repos", "--select", "inert-rule", *words)
    assert len(run.json["findings"]) == 1
    assert counts(run, "error")["../org/managed-settings.json"] == 1


def test_each_repository_that_undoes_a_managed_guard_is_named(checkouts):
    pushing = {"permissions": {"allow": ["Bash(git push *)"]}}
    checkouts.write({f"repos/{name}/{SETTINGS}": pushing for name in ("bare", "tidy")})
    checkouts.write({"managed-settings.json": {"permissions": {"deny": ["Bash(git push -f *)"]}}})
    words = ("--managed", "managed-settings.json", "--select", "guard-gap", "--format", "json")
    run = checkouts("check", "repos/bare", "repos/tidy", *words)
    assert counts(run, "warning") == {"bare": 1, "tidy": 1}


def test_markdown_still_fits_a_comment(policylint):
    policylint.write({f"{n:03}|{'x' * 200}/{SETTINGS}": OPEN for n in range(120)})
    comment = policylint("prove", "--assert", 'block shell "a"', "--format", "markdown").out
    assert len(comment) < 65_536
    assert {line.count("|") for line in comment.splitlines() if line.startswith("|")} == {6}
    assert "| **120 repositories** | 120 | 0 | 0 | 90 not listed |" in comment


def _dying(target, folder):
    return os._exit(9) if folder == "5" else os.getpid()


@pytest.mark.skipif(sys.platform != "linux", reason="counts cores as Linux does")
def test_a_killed_worker_costs_one_project(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    targets = [Selection(str(tmp_path / str(number))) for number in range(9)]
    counted = []
    result = survey(targets, _dying, lambda done, total: counted.append((done, total)))
    assert result.failures == ("in 5: its process was killed, perhaps for memory",)
    assert [done.folder for done in result.done] == [*"01234678"]
    assert counted == [(done, 9) for done in range(1, 10)]


@pytest.mark.parametrize("text", ["[", "invariants: [{assert: nevr}]"])
def test_a_fault_in_the_given_config_is_told_once(checkouts, text):
    run = checkouts.write({"org.yaml": text})(*PROVE)
    assert (run.code, run.out, run.err.count("error:")) == (2, "", 1)
    assert "org.yaml:" in run.err
