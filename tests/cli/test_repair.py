from tests.support.projects import claude

SETTINGS = ".claude/settings.json"
NO_DEPLOY = ("--assert", 'block shell "make deploy*"')


def test_it_shows_the_edit_and_writes_only_when_asked(policylint):
    before = policylint.write(claude(allow=["Bash(make *)"])).read(SETTINGS)
    shown = policylint("repair", *NO_DEPLOY)
    assert (shown.code, policylint.read(SETTINGS)) == (1, before)
    assert '+      "Bash(make deploy*)"' in shown.out
    assert "add --write" in shown.out

    assert policylint("repair", "--write", *NO_DEPLOY).code == 0
    assert policylint("prove", *NO_DEPLOY).code == 0
    assert policylint("repair", *NO_DEPLOY)[:2] == (0, "1 proved already\n")


def test_json_holds_the_verdicts_the_steps_and_the_new_text(policylint):
    policylint.write(claude(allow=["Bash(make *)"]))
    data = policylint("repair", "--write", "--format", "json", *NO_DEPLOY).json
    (result,), (step,) = data["results"], data["repairs"][0]["steps"]
    assert (data["version"], data["verdict"], data["written"]) == (1, "proved", True)
    assert (result["before"], result["verdict"], result["obstacle"]) == ("refuted", "proved", None)
    assert step["added"] == [{"decision": "deny", "rule": "Bash(make deploy*)"}]
    assert step["reason"]["action"] == {"kind": "shell", "command": "make deploy"}
    assert data["files"] == [{"path": SETTINGS, "text": policylint.read(SETTINGS)}]


def test_what_cannot_be_repaired_fails_with_the_reason(policylint):
    policylint.write(claude(allow=["Bash(make *)"]))
    run = policylint("repair", "--write", *NO_DEPLOY, "--assert", 'always shell "make *"')
    assert run.code == 1
    assert 'it conflicts with `always shell "make *"`' in run.out


def test_a_secret_is_masked_in_the_output_and_kept_in_the_file(policylint):
    token = "ghp_" + "aB3dE6gH9" * 4
    policylint.write(claude(allow=[f"Bash(make deploy T={token})", f"Bash(make test T={token})"]))
    for options in ((), ("--format", "json"), ("--write",)):
        out = policylint("repair", *options, *NO_DEPLOY).out
        assert "make deploy T=" in out
        assert token not in out
    assert policylint.read(SETTINGS).count(token) == 1


def test_with_no_invariants_it_cannot_run(policylint):
    run = policylint.write(claude(allow=[]))("repair")
    assert run.code == 2
    assert "nothing to prove" in run.err
