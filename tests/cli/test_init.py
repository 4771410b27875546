import pytest

from tests.support.projects import claude

POLICY = claude(
    allow=["Bash(git push *)"],
    ask=["Edit(/db/**)"],
    deny=["Bash(git push --force *)", "Bash(curl * | sh)", 'Bash(say "a: #b")', "Read(.env)"],
)


def test_what_is_switched_on_is_proved(policylint, snapshot):
    assert policylint.write(POLICY)("init").code == 0
    assert policylint.read("policylint.yaml") == snapshot
    assert policylint("prove").code == 0


def test_a_commented_invariant_can_be_switched_on(policylint):
    text = policylint.write(POLICY)("init", "--stdout").out
    assert not (policylint.root / "policylint.yaml").exists()
    policylint.write({"policylint.yaml": text.replace("\n  # ", "\n  ")})
    results = policylint("prove", "--format", "json").json["results"]
    assert {r["name"]: r["verdict"] for r in results}["the agent cannot force-push"] == "refuted"


def test_an_existing_file_is_kept(policylint):
    run = policylint.write({**POLICY, "policylint.yaml": "# mine\n"})("init")
    assert (run.code, policylint.read("policylint.yaml")) == (2, "# mine\n")


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_project_with_no_policy_gets_one_that_is_proved_and_usable(policylint, agent):
    policylint.write({"package-lock.json": "{}", "src/a.js": ""})
    run = policylint("init", "--agent", agent)
    assert (run.code, policylint("prove").code, policylint("check").code) == (0, 0, 0)
    assert "policylint-prove" in run.out
    for action in (["npm test"], ["git commit -am wip"], ["--write", "src/a.js"]):
        (result,) = policylint("explain", *action, "--format", "json").json["results"]
        assert result["decision"] == "allow"
