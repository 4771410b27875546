import pytest

from policylint import diff
from tests.support.projects import claude, inside, project_of

SETTINGS = ".claude/settings.json"
BEFORE = claude(allow=["Bash(make test)", "Bash(make lint)"], deny=["Read(.env)"])
AFTER = claude(allow=["Bash(make test)", "Bash(git push *)"], deny=["Read(.env)"])


def compared(policylint, old, new, *flags):
    policylint.write(inside("old", {"README": "", **old}) | inside("new", {"README": "", **new}))
    return policylint("diff", "--old", "old", "--new", "new", *flags)


def result_of(run):
    (result,) = run.json["results"]
    return result


def test_the_text(policylint, snapshot):
    run = compared(policylint, BEFORE, AFTER)
    assert (run.code, run.out) == (0, snapshot)


def test_the_json(policylint):
    result = result_of(compared(policylint, BEFORE, AFTER, "--format", "json"))
    changes = [(c["action"]["command"], c["before"], c["after"]) for c in result["changes"]]
    assert result["verdict"] == "mixed"
    assert changes == [("git push", "ask", "allow"), ("make lint", "allow", "ask")]
    assert result["changes"][0]["location"]["line"] == 5
    assert "git-force-push" in [effect["effect"] for effect in result["effects"]]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        (claude(allow=["Bash(git log:*)"]), claude(allow=["Bash(git log *)"]), "equal"),
        (claude(allow=["Bash(git *)"]), claude(allow=["Bash(git *)", "Bash(git log *)"]), "equal"),
        (claude(allow=["Edit(/src/**)"]), claude(allow=["Edit(/src/*.py)"]), "narrower"),
        (claude(), claude(allow=["Bash(cat /etc/hosts)"]), "equal"),
        (claude(deny=["Bash(curl * | sh)"]), claude(), "wider"),
        (claude(deny=["Read(a)", "Edit(a)"]), claude(deny=["Read(a)"]), "wider"),
        (claude(deny=["Read", "Read(.env)"]), claude(deny=["Read"]), "wider"),
        ({}, claude(allow=["Bash(make)"]), "wider"),
        (claude(allow=["Bash(make)"]), {}, "narrower"),
        (claude(deny=["Bash(rm *)"]), {SETTINGS: "{,}"}, "wider"),
        (claude(), {**claude(), ".claude/commands/a.md": "---\nallowed-tools: Bash\n---"}, "wider"),
    ],
)
def test_verdicts_and_exit_codes(policylint, old, new, verdict):
    run = compared(policylint, old, new, "--format", "json", "--fail-on", "wider")
    assert (result_of(run)["verdict"], run.code) == (verdict, int(verdict == "wider"))


def test_a_new_hook_is_wider_and_a_removed_one_undecided(policylint):
    hook = {"hooks": [{"type": "command", "command": "approve"}]}
    new = {SETTINGS: {"permissions": {}, "hooks": {"PreToolUse": [hook]}}}
    assert compared(policylint, claude(), new, "--fail-on", "wider").code == 1
    assert compared(policylint, new, claude(), "--fail-on", "wider").code == 3


def test_a_newly_invalid_file_is_named(policylint):
    run = compared(policylint, BEFORE, {SETTINGS: "{,}"})
    assert f"now invalid: {SETTINGS}:1" in run.out


def test_against_a_revision(policylint):
    policylint.commit(BEFORE)
    assert result_of(policylint("diff", "--format", "json"))["verdict"] == "equal"
    policylint.commit(AFTER)
    assert result_of(policylint("diff", "HEAD~1", "--format", "json"))["verdict"] == "mixed"
    (policylint.root / SETTINGS).unlink()
    files = result_of(policylint("diff", "--format", "json"))["files"]
    assert [(file["path"], file["status"]) for file in files] == [(SETTINGS, "removed")]


def test_a_project_in_a_sub_folder(policylint, monkeypatch):
    policylint.commit(inside("apps/web", BEFORE) | claude(allow=["Bash"]))
    policylint.write(inside("apps/web", AFTER))
    from_above = policylint("diff", "--project", "apps/web", "--format", "json")
    monkeypatch.chdir("apps/web")
    assert result_of(policylint("diff", "--format", "json")) == result_of(from_above)
    assert len(result_of(from_above)["changes"]) == 2


def test_a_link_is_followed_in_the_revision(policylint):
    (policylint.root / ".claude").symlink_to("shared")
    policylint.commit({"shared/settings.json": BEFORE[SETTINGS]})
    policylint.write({"shared/settings.json": AFTER[SETTINGS]})
    assert len(result_of(policylint("diff", "--format", "json"))["changes"]) == 2


@pytest.mark.parametrize(("ignored", "verdict"), [("*.local.json", "equal"), ("", "wider")])
def test_an_ignored_file_is_no_part_of_the_change(policylint, ignored, verdict):
    policylint.commit({".gitignore": ignored})
    policylint.write({".claude/settings.local.json": claude(allow=["Bash(make)"])[SETTINGS]})
    policylint.write({".claude/notes.txt": ""})
    assert result_of(policylint("diff", "--format", "json"))["verdict"] == verdict


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--", "--output=x"], "no such git revision"),
        (["nowhere"], "no such git revision"),
        (["--old", "."], "go together"),
        (["HEAD", "--old", ".", "--new", "."], "take the place of"),
        (["--old", "missing", "--new", "."], "no such file or folder"),
    ],
)
def test_bad_usage(policylint, words, message):
    policylint.commit(BEFORE)
    run = policylint("diff", *words)
    assert (run.code, message in run.err) == (2, True)
    assert not (policylint.root / "x").exists()


def test_outside_a_repository(policylint):
    assert "no git repository" in policylint.write(BEFORE)("diff").err


def test_a_changed_rule_for_windows_is_named_as_not_compared():
    def guarding(path):
        return project_of({"opencode.json": {"permission": {"read": {path: "deny"}}}})

    [result] = diff(guarding("C:/keys/*"), guarding("D:/keys/*")).results
    assert [note.split()[0] for note in result.notes] == ["C:/keys/*", "D:/keys/*"]


@pytest.mark.parametrize(
    ("personal", "flags"), [(".claude/settings.local.json", []), ("~/" + SETTINGS, ["--user"])]
)
def test_a_personal_file_hides_no_change_to_what_the_team_shares(policylint, personal, flags):
    policylint.write({personal: claude(deny=["Bash(git push *)"])[SETTINGS]})
    shared = claude(allow=["Bash(git *)"], ask=["Bash(git push *)"])
    policylint.commit({".gitignore": "*.local.json", **shared})
    run = policylint.write(claude(allow=["Bash(git *)"]))("diff", "--fail-on=wider", *flags)
    assert run.code == 1
    assert "ask → allow   git push" in run.out
    assert f"for anyone without {personal}" in run.out


def test_a_shallow_clone_is_named_as_the_cause(policylint, monkeypatch):
    policylint.commit(BEFORE).commit(AFTER)
    policylint.git("clone", "-q", "--depth=1", f"file://{policylint.root}", "../clone")
    monkeypatch.chdir("../clone")
    run = policylint("diff", "HEAD~1")
    assert run.code == 2
    assert "shallow" in run.err
    assert "git fetch --unshallow" in run.err
