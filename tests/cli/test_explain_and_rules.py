import pytest

import policylint as api
from tests.support.projects import claude

POLICY = claude(allow=["Bash(git *)"], deny=["Bash(git push *)", "Read(.env)", "mcp__db__drop"])


def test_a_line_is_explained_part_by_part(policylint, snapshot):
    run = policylint.write(POLICY)("explain", "git fetch && make && git push")
    assert run.code == 0
    assert run.out == snapshot


@pytest.mark.parametrize(
    ("words", "decision", "source"),
    [
        (["git fetch"], "allow", "rule"),
        (["ls"], "allow", "builtin"),
        (["make"], "ask", "default"),
        (["--read", ".env"], "deny", "rule"),
        (["--write", "a.txt"], "ask", "default"),
        (["--fetch", "https://example.com"], "ask", "default"),
        (["--mcp", "db/drop"], "deny", "rule"),
    ],
)
def test_each_kind_of_action(policylint, words, decision, source):
    [result] = policylint.write(POLICY)("explain", *words, "--format", "json").json["results"]
    assert (result["agent"], result["decision"], result["source"]) == ("claude", decision, source)


def test_the_users_files_are_read_unless_declined(policylint):
    policylint.write(POLICY | {"~/.claude/settings.json": {"permissions": {"deny": ["Bash(ls)"]}}})
    assert "deny" in policylint("explain", "ls").out
    assert "deny" not in policylint("explain", "ls", "--no-user").out


def test_it_runs_nothing(policylint):
    assert policylint.write(POLICY)("explain", "touch marker; $(touch marker)").code == 0
    assert not (policylint.root / "marker").exists()


@pytest.mark.parametrize(
    "words", [[], [" "], ["--mcp", "db"], ["--fetch", "example.com"], ["ls", "--read", "a"]]
)
def test_a_slip_is_a_usage_error(policylint, words):
    assert policylint.write(POLICY)("explain", *words).code == 2


def test_the_python_api_gives_what_the_commands_print(policylint):
    project = api.load(policylint.write(POLICY).root)
    explained = project.explain({"kind": "shell", "command": "git push -f"}, agent="claude")
    assert explained.to_json() == policylint("explain", "git push -f", "--format", "json").json
    assert (
        project.check().to_json()
        == policylint("check", "--severity", "info", "--format", "json").json
    )
    assert api.diff(project, project).to_json()["results"][0]["verdict"] == "equal"
    with pytest.raises(api.PolicylintError, match="needs a string 'path'"):
        project.explain({"kind": "read"})


def test_rules_lists_checks_and_effects_and_shows_a_page(policylint):
    listed = policylint("rules", "--format", "json").json
    assert "guard-gap" in {check["id"] for check in listed["checks"]}
    assert "git-force-push" in {effect["id"] for effect in listed["effects"]}
    assert "Bash(docker ps)" in policylint("rules", "shadowed-rule").out
    assert "git push" in policylint("rules", "git-force-push").out
    assert "did you mean 'guard-gap'" in policylint("rules", "guard-gaps").err
