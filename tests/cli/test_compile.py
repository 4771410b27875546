import json

from tests.support.projects import claude

SOURCE = claude(allow=["Bash(npm run *)", "Bash(ls *)"], deny=["Bash(npm run deploy *)"])
TO_OPENCODE = ("compile", "--from", "claude", "--to", "opencode")
INVARIANTS = """
invariants:
  - assert: always shell "go vet *"
    routes: direct
  - assert: block shell "kubectl *"
  - assert: never write "db/**"
    routes: direct
"""


def test_it_shows_a_diff_and_writes_nothing(policylint):
    run = policylint.write(SOURCE)(*TO_OPENCODE, "--accept-wider")
    assert run.code == 0
    assert '+      "npm run *": "allow",' in run.out
    assert "runs with no prompt: export PATH=bin (Claude Code prompts)" in run.out
    assert "not proved" in run.out
    assert not (policylint.root / "opencode.json").exists()


def test_what_is_not_proved_is_not_written_unless_accepted(policylint):
    run = policylint.write(SOURCE)(*TO_OPENCODE, "--write")
    assert run.code == 1
    assert "nothing was written" in run.err
    assert not (policylint.root / "opencode.json").exists()


def test_check_fails_on_drift_from_either_side(policylint):
    def check():
        return policylint(*TO_OPENCODE, "--accept-wider", "--check").code

    policylint.write(SOURCE)
    assert check() == 1
    assert policylint(*TO_OPENCODE, "--accept-wider", "--write").code == 0
    assert check() == 0
    written = policylint.read("opencode.json")
    policylint.write({"opencode.json": written.replace('"ls"', '"curl *"')})
    assert check() == 1
    policylint.write({"opencode.json": written} | claude(allow=["Bash(ls *)"]))
    assert check() == 1


def test_json(policylint):
    data = policylint.write(SOURCE)(*TO_OPENCODE, "--format", "json").json
    assert (data["version"], data["proved"], data["written"]) == (1, False, False)
    assert [rule["carried"] for rule in data["rules"]] == ["exact", "partly", "exact"]
    assert json.loads(data["files"][0]["text"])["permission"]["bash"]["*"] == "ask"


def test_invariants_are_written_and_proved(policylint):
    policylint.write({"policylint.yaml": INVARIANTS})
    run = policylint("compile", "--to", "opencode", "--write")
    assert (run.code, policylint("prove").code) == (0, 0)
    assert "3 proved" in run.out
    assert policylint("compile", "--to", "opencode", "--check").code == 0


def test_an_existing_allow_that_breaks_an_invariant_is_named(policylint):
    invariant = 'invariants: [{assert: never shell "kubectl delete*", routes: direct}]'
    policylint.write({"policylint.yaml": invariant} | claude(allow=["Bash(kubectl delete *)"]))
    data = policylint("compile", "--to", "claude", "--format", "json").json
    assert (data["proved"], [own["rule"] for own in data["removed"]]) == (
        True,
        ["Bash(kubectl delete *)"],
    )


def test_an_invariant_that_the_target_cannot_keep_is_an_error(policylint):
    policylint.write({"policylint.yaml": 'invariants: [{assert: block shell "kubectl *"}]'})
    run = policylint("compile", "--to", "vscode", "--write")
    assert run.code == 1
    assert "refuted[vscode]" in run.out
    assert not (policylint.root / ".vscode").exists()


def test_with_nothing_to_compile_it_suggests_a_source(policylint):
    run = policylint.write(SOURCE)("compile", "--to", "codex")
    assert run.code == 2
    assert "--from claude" in run.err


def test_check_fails_on_a_guard_that_the_source_has_dropped(policylint):
    policylint.write(SOURCE)(*TO_OPENCODE, "--accept-wider", "--write")
    policylint.write(claude(allow=["Bash(npm run *)", "Bash(ls *)"]))
    run = policylint(*TO_OPENCODE, "--accept-wider", "--check")
    assert run.code == 1
    assert "deny npm run deploy *" in run.out.partition("gone from Claude Code")[2]


def test_an_option_of_a_source_needs_one(policylint):
    run = policylint.write(SOURCE)("compile", "--to", "codex", "--keep-builtins")
    assert (run.code, "--keep-builtins needs --from" in run.err) == (2, True)
