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


def test_it_needs_a_policy(policylint):
    assert "no policy file found" in policylint("init").err
