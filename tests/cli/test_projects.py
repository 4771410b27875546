"""Which projects a command covers, and with which configuration."""

import os
import shutil

import pytest

from tests.support.projects import claude, inside

PATH = ".claude/settings.json"
GUARDED = claude(deny=["Bash(rm *)", "Read(/src/key)"])
OPEN = claude(allow=["Bash(*)"])
BLOCKS = 'invariants: [{assert: block shell "rm -r *"}]\n'
GATES = [("check",), ("prove",), ("diff", "--fail-on=wider")]


@pytest.fixture
def monorepo(policylint):
    files = GUARDED | inside("pkg/a", GUARDED) | inside("fixtures/x", GUARDED) | {"src/deep/x": ""}
    config = BLOCKS + "exclude: [fixtures]\nignore: []"
    return policylint.commit(files | {"policylint.yaml": config})


@pytest.mark.parametrize("words", GATES, ids=lambda words: words[0])
def test_the_gates_cover_the_same_projects(monorepo, words):
    words = (*words, "--severity=error") if words == ("check",) else words
    assert monorepo.write(inside("fixtures/x", OPEN))(*words).code == 0
    monorepo.write(inside("pkg/a", OPEN))
    for format in ("text", "json", "sarif", "github", "markdown"):
        run = monorepo(*words, "--format", format)
        assert run.code == 1
        assert f"pkg/a/{PATH}" in run.out
        assert "fixtures" not in run.out


@pytest.mark.parametrize("words", GATES[1:], ids=lambda words: words[0])
def test_many_projects_in_parallel(monorepo, words):
    monorepo.write({f"pkg/{name}/{PATH}": OPEN[PATH] for name in "bcde"})
    results = monorepo(*words, "--format=json").json["results"]
    assert [own.get("project") for own in results] == [None, *(f"pkg/{name}" for name in "abcde")]
    assert [own["verdict"] in ("proved", "equal") for own in results] == [True] * 2 + [False] * 4


@pytest.mark.parametrize("in_git", [False, True])
def test_a_nested_project_whose_folder_is_a_link(policylint, in_git):
    (policylint.commit if in_git else policylint.write)(
        {"common/settings.json": OPEN[PATH], "a/x": ""}
    )
    os.symlink("../common", "a/.claude")
    assert f"a/{PATH}" in policylint("check").out


def test_diff_sees_a_project_that_is_gone(monorepo):
    shutil.copytree(".", "../before")
    shutil.rmtree("pkg")
    for flags in ([], ["--old=../before", "--new=."]):
        _, gone = monorepo("diff", "--format=json", *flags).json["results"]
        assert (gone["verdict"], gone["files"][0]["path"]) == ("wider", f"pkg/a/{PATH}")


def test_an_exclusion_does_not_hide_the_change_that_it_comes_with(monorepo):
    monorepo.write(inside("pkg/a", OPEN) | {"policylint.yaml": "exclude: [pkg]"})
    assert monorepo("diff", "--fail-on=wider").code == 1


@pytest.mark.parametrize(
    ("own", "code"),
    [("ignore: []", 1), ("", 1), ('invariants: [{assert: always shell "rm a"}]', 0)],
)
def test_a_nested_project_has_the_invariants_above_unless_it_states_some(monorepo, own, code):
    monorepo.write({"policylint.yaml": "extends: [ci/pack.yaml]", "ci/pack.yaml": BLOCKS})
    monorepo.write(inside("pkg/a", OPEN | {"policylint.yaml": own}))
    assert [monorepo("prove", path).code for path in (".", "pkg", "pkg/a")] == [code] * 3


def test_a_project_that_cannot_be_proved_is_named(policylint):
    policylint.write(inside("a", GUARDED | {"policylint.yaml": BLOCKS}) | inside("b", OPEN))
    run = policylint("prove")
    assert (run.code, "1 proved" in run.out) == (2, True)
    assert "in b: nothing to prove" in run.err


def test_a_project_of_another_agent_is_named_and_passes(monorepo):
    config = BLOCKS.replace("}]", ", agents: [claude]}]")
    run = monorepo.write({"policylint.yaml": config, "web/opencode.json": {"permission": "allow"}})(
        "prove"
    )
    assert run.code == 0
    assert "in web: nothing to prove" in run.err


COMMANDS = [
    *GATES,
    ("explain", "rm -r a"),
    ("init", "--stdout"),
    ("repair",),
    ("compile", "--to=opencode"),
]


@pytest.mark.parametrize("words", COMMANDS, ids=lambda words: words[0])
def test_from_a_sub_folder(monorepo, monkeypatch, words):
    monorepo.write({"~/" + PATH: OPEN[PATH], "src/.vscode/settings.json": "{}"})
    from_root = monorepo(*words)
    monkeypatch.chdir("src/deep")
    run = monorepo(*words)
    assert (run.code, run.out) == (from_root.code, from_root.out)
    assert f"using the project in {monorepo.root};" in run.err


def test_a_path_to_explain_starts_from_the_working_folder(monorepo, monkeypatch):
    monkeypatch.chdir("src")
    assert monorepo("explain", "--read=key").out.startswith("Claude Code: deny")


def test_no_project_is_sought_beyond_the_repository_or_in_the_home(policylint, monkeypatch):
    policylint.write({"~/" + PATH: OPEN[PATH], "inner/.git/HEAD": "", "src/x": ""})
    monkeypatch.chdir("src")
    assert policylint("check").code == 2
    assert "your own files decide alone" in policylint("explain", "ls").err
    monkeypatch.chdir("../inner")
    run = policylint.write(GUARDED)("check")
    assert run.code == 2
    assert len(run.err) < 300 + len(str(policylint.root))


def test_config_takes_the_place_of_each_projects_own(monorepo):
    ignores = "".join(f"  - {{check: {c}, reason: a}}\n" for c in ("prompts-off", "one-off-rule"))
    monorepo.write({"~/org/all.yaml": f"extends: [pack.yaml]\nignore:\n{ignores}"})
    monorepo.write({"~/org/pack.yaml": 'invariants: [{name: org, assert: never shell "zip *"}]'})
    monorepo.write(inside("pkg/a", OPEN | {"policylint.yaml": "version: 9"}))
    flags = ("--config=../org/all.yaml", "--format=json")
    results = monorepo("prove", *flags).json["results"]
    assert [(own["name"], own["verdict"]) for own in results[1:]] == [
        ("org", "proved"),
        ("org", "refuted"),
    ]
    report = monorepo("check", "--select=prompts-off,one-off-rule", *flags).json
    assert not report["findings"]
    assert [ignore["check"] for ignore in report["unused_ignores"]] == ["one-off-rule"]


@pytest.mark.parametrize(
    "words", [*(w for w in COMMANDS if w[0] != "init"), ("replay",), ("rules",), ("lsp",)], ids=str
)
def test_a_missing_config_is_an_error(monorepo, words):
    run = monorepo(*words, "--config=missing.yaml")
    assert (run.code, run.err) == (2, "error: missing.yaml: no such file\n")


def test_init_writes_the_given_config(policylint):
    assert policylint.write(GUARDED)("init", "--config=ci/own.yaml").code == 0
    assert policylint.read("ci/own.yaml") == policylint("init", "--stdout").out


@pytest.mark.parametrize("change", [["rm", "-q", PATH], ["mv", PATH, "old.json"]], ids=str)
def test_the_hooks_see_a_deletion(policylint, monkeypatch, change):
    local = {".claude/settings.local.json": OPEN[PATH]}
    policylint.commit(GUARDED | local | {"policylint.yaml": BLOCKS})

    def hooks():
        return [policylint(name, "--pre-commit").code for name in ("check", "prove")]

    assert hooks() == [0, 0]
    policylint.git(*change)
    assert hooks() == [1, 1]
    policylint.commit({})
    assert hooks() == [0, 0]
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "HEAD~1")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "HEAD")
    assert hooks() == [1, 1]
