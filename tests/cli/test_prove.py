import pytest
import z3

from tests.support.projects import claude

POLICY = claude(allow=["Bash(make test)", "Bash(git push origin *)"], deny=["Read(.env)"])
CONFIG = """\
invariants:
  - name: tests need no prompt
    assert: always shell "make test"
  - name: no force-push
    assert: never effect git-force-push
  - name: secrets stay closed
    assert: block read ".env"
  - name: only for another agent
    assert: never read ".env"
    agents: [codex]
"""
FORCE = "never effect git-force-push"


def test_the_text(policylint, snapshot):
    run = policylint.write({**POLICY, "policylint.yaml": CONFIG})("prove")
    assert (run.code, run.out) == (1, snapshot)


def test_the_text_of_assumptions(policylint, snapshot):
    policylint.write(claude(allow=["Bash(make test)", "Bash(shipit *)"], deny=["Read(.env)"]))
    run = policylint("prove", "--no-strict", "--assert", FORCE, "--assert", 'never write "db/**"')
    assert (run.code, run.out) == (0, snapshot)


def test_the_json(policylint):
    policylint.write({**POLICY, "policylint.yaml": CONFIG})
    data = policylint("prove", "--format", "json").json
    assert [result["verdict"] for result in data["results"]] == ["proved", "refuted", "proved"]
    refuted = data["results"][1]
    assert (refuted["name"], refuted["agent"]) == ("no force-push", "claude")
    assert refuted["witness"]["decision"] == "allow"
    assert refuted["witness"]["action"]["command"].startswith("git push origin ")
    assert (refuted["location"]["path"], refuted["location"]["line"]) == (
        ".claude/settings.json",
        5,
    )


@pytest.mark.parametrize(
    ("config", "flags", "code"),
    [
        (None, [], 2),
        (None, ["--assert", "never"], 2),
        (None, ["--assert", FORCE, "--no-strict"], 0),
        (None, ["--assert", FORCE], 3),
        (None, ["--assert", FORCE, "--strict"], 3),
        (None, ["--assert", FORCE, "--assert", 'never read "a"', "--strict"], 1),
        ("trust: [make test]", ["--assert", FORCE, "--strict"], 0),
        (CONFIG, ["--assert", FORCE, "--agent", "codex"], 2),
    ],
)
def test_exit_codes(policylint, config, flags, code):
    policylint.write(claude(allow=["Bash(make test)"]))
    policylint.write({"policylint.yaml": config} if config else {})
    run = policylint("prove", *flags)
    assert run.code == code
    assert "internal error" not in run.err


def test_emitted_queries_get_the_answer_that_they_are_named_for(policylint):
    policylint.write(claude(allow=["Edit(/src/**)"], deny=["Bash(rm *)"]))
    policylint.write({"smt/009-stale-claude-1.unsat.smt2": "", "smt/mine.smt2": "(check-sat)"})
    flags = ["--assert", 'block shell "rm -r *"', "--assert", 'never write "src/a"']
    policylint("prove", *flags, "--emit-smt", "smt")
    files = sorted((policylint.root / "smt").glob("0*"))
    assert {(file.name[:3], file.suffixes[0]) for file in files} == {
        ("001", ".unsat"),
        ("002", ".sat"),
    }
    assert (policylint.root / "smt" / "mine.smt2").exists()
    for file in files:
        solver = z3.Solver()
        solver.from_string(file.read_text())
        assert f".{solver.check()}" == file.suffixes[0]


def test_no_secret_is_shown_or_emitted(policylint):
    token = "ghp_" + "a1B2c3D4e5" * 4
    policylint.write(claude(allow=[f"Bash(deploy --token {token})"]))
    for flags in ([], ["--format", "json"], ["--emit-smt", "smt"]):
        run = policylint("prove", "--assert", 'never shell "deploy*"', *flags)
        assert run.code == 1
        assert token not in run.out
    assert not any(token in file.read_text() for file in (policylint.root / "smt").iterdir())
