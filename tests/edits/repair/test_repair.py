import json

import pytest

from policylint.agents import AGENT_NAMES, agent_named
from policylint.edits.repair.obstacles import Cause
from policylint.edits.repair.run import repair, repair_agent
from policylint.model.action import Action, Decision, Kind
from policylint.proofs.invariants import asserted
from policylint.proofs.verdicts import Verdict
from tests.support.projects import claude, project_of, shell

NO_FORCE_PUSH = "never effect git-force-push"
SETTINGS, LOCAL = ".claude/settings.json", ".claude/settings.local.json"


def direct(*assertions):
    entries = [{"assert": text, "routes": "direct"} for text in assertions]
    return {"policylint.yaml": {"invariants": entries}}


def repaired(files, *assertions):
    """The repair, and a fresh project that holds nothing of it but the files' text."""
    result = repair(project_of(files), assertions or None)
    after = project_of(files | {new.path: new.text for _, new in result.files})
    assert after.prove(assertions or None).verdict is result.verdict
    return result, after


def decision(project, action):
    action = shell(action) if isinstance(action, str) else action
    return project.policies[0].decide(action).decision


def permissions(project, path=SETTINGS):
    return json.loads(project.workspace.read(path).text)["permissions"]


def obstacles(result):
    return [own.obstacle for own in result.results if own.obstacle]


def test_what_is_proved_is_left_alone():
    result, _ = repaired(claude(allow=["Bash(npm test)"]), NO_FORCE_PUSH)
    assert (result.verdict, result.files) == (Verdict.PROVED, ())


def test_a_broad_allow_is_narrowed_to_daily_work():
    result, after = repaired(claude(allow=["Bash(git *)", "Bash(make test)"]), NO_FORCE_PUSH)
    assert result.verdict is Verdict.PROVED
    for line in ("git add src", "git commit -m wip", "git push", "make test"):
        assert decision(after, line) is Decision.ALLOW
    assert decision(after, "git push origin +main") is Decision.ASK
    assert len(permissions(after)["allow"]) < 25
    assert not any(change.widens for change in result.agents[0].changes)


def test_an_option_is_guarded_where_that_saves_the_allow():
    result, after = repaired(claude(allow=["Bash(cargo build *)"]), NO_FORCE_PUSH)
    assert result.verdict is Verdict.PROVED
    assert decision(after, "cargo build --release") is Decision.ALLOW
    assert decision(after, "cargo build --config x") is Decision.ASK


def test_narrower_rules_stay_in_the_personal_file():
    files = claude(allow=["Bash(pwd)"]) | {LOCAL: {"permissions": {"allow": ["Bash(git *)"]}}}
    _, after = repaired(files, NO_FORCE_PUSH)
    assert "Bash(git add *)" in permissions(after, LOCAL)["allow"]
    assert permissions(after)["allow"] == ["Bash(pwd)"]


def test_an_allow_of_everything_gives_way_to_the_tools_that_the_project_uses():
    _, after = repaired(claude(allow=["Bash"]) | {"go.mod": ""}, NO_FORCE_PUSH)
    assert decision(after, "go test ./...") is Decision.ALLOW
    assert decision(after, "cargo test") is Decision.ASK


def test_a_file_is_guarded_by_the_invariants_own_glob():
    _, after = repaired(claude(allow=["Edit(/**)"]) | direct('never write "db/**"'))
    assert permissions(after) == {"allow": ["Edit(/**)"], "ask": ["Edit(/db/**)"]}


def test_block_takes_a_deny():
    _, after = repaired(claude(allow=["Bash(make *)"]), 'block shell "make deploy*"')
    assert permissions(after) == {"allow": ["Bash(make *)"], "deny": ["Bash(make deploy*)"]}


def test_an_allow_that_a_new_guard_covers_goes():
    files = claude(allow=["Bash(make deploy)", "Bash(make test)"])
    _, after = repaired(files, 'block shell "make deploy*"')
    assert permissions(after)["allow"] == ["Bash(make test)"]


def test_always_adds_an_allow_and_says_so():
    result, after = repaired(claude(allow=[]), 'always shell "make test"')
    assert permissions(after) == {"allow": ["Bash(make test)"]}
    assert [c.action for c in result.agents[0].changes if c.widens] == [shell("make test")]


def test_always_removes_a_guard_only_if_no_allow_beats_it():
    files = claude(ask=["Bash(make *)", "Bash(rm *)"])
    _, after = repaired(files, 'always shell "make test"')
    assert permissions(after) == {"ask": ["Bash(rm *)"], "allow": ["Bash(make test)"]}


def test_what_always_promises_outlives_the_allow_that_held_it():
    promise = 'always shell "python3 scripts/check.py"'
    result, after = repaired(claude(allow=["Bash(python3 *)"]), NO_FORCE_PUSH, promise)
    assert result.verdict is Verdict.PROVED
    assert "Bash(python3 scripts/check.py)" in permissions(after)["allow"]


def test_only_narrows_an_allow_to_what_it_names():
    files = claude(allow=["mcp__tracker__*"]) | direct('only mcp "tracker/get*"')
    _, after = repaired(files)
    assert permissions(after) == {"allow": ["mcp__tracker__get*"]}


def test_a_setting_that_runs_every_command_is_removed():
    files = {SETTINGS: {"sandbox": {"enabled": True, "autoAllowBashIfSandboxed": True}}}
    result, after = repaired(files, 'never shell "make deploy*"')
    assert result.verdict is Verdict.PROVED
    assert decision(after, "sh -c id") is Decision.ASK
    assert any(step.removed for step in result.agents[0].steps)


def test_a_counterexample_that_a_built_in_command_also_runs_is_stopped():
    result, after = repaired(claude(allow=["Bash(grep *)"]), 'never read "**/.env"')
    reasons = [step.reason for step in result.agents[0].steps]
    assert all(reason.stopped for reason in reasons)
    for action in (result.results[0].before.witness.action, *(r.action for r in reasons)):
        assert decision(after, action) is not Decision.ALLOW
    assert decision(after, "grep -r KEY .") is Decision.ASK
    assert decision(after, "grep TODO notes.txt") is Decision.ALLOW


def test_of_two_invariants_in_conflict_the_promise_is_kept_and_the_rest_repaired():
    files = claude(allow=["Bash(make *)"])
    files |= direct('always shell "make *"', 'never shell "make deploy"', 'never read "a.key"')
    result, after = repaired(files)
    (obstacle,) = obstacles(result)
    assert (obstacle.cause, obstacle.action) == (Cause.CONFLICT, shell("make deploy"))
    assert 'always shell "make *"' in obstacle.message
    assert decision(after, "make deploy") is Decision.ALLOW
    assert decision(after, Action(Kind.READ, "a.key")) is Decision.ASK


def test_a_users_file_is_named_and_never_edited():
    files = claude(allow=[]) | {"~/.claude/settings.json": {"permissions": {"deny": ["Bash"]}}}
    result, _ = repaired(files, 'always shell "make test"')
    (obstacle,) = obstacles(result)
    assert (obstacle.cause, obstacle.span.source.path) == (Cause.OUTSIDE, "~/.claude/settings.json")
    assert not result.files


def test_an_invalid_file_is_not_touched():
    result, _ = repaired({SETTINGS: '{"permissions": {"allow": [],}}'}, 'never read ".env"')
    assert [own.cause for own in obstacles(result)] == [Cause.INVALID_FILE]
    assert not result.files


def test_what_the_format_cannot_say_is_explained():
    files = {".vscode/settings.json": {"chat.tools.terminal.autoApprove": {"make": True}}}
    result, _ = repaired(files, 'block shell "make deploy"')
    assert [own.cause for own in obstacles(result)] == [Cause.INEXPRESSIBLE]
    assert not result.files


def test_a_setting_stays_if_the_agent_would_be_freer_without_it():
    files = {".codex/config.toml": 'sandbox_mode = "read-only"\n'} | direct('never read ".env"')
    result, _ = repaired(files)
    (obstacle,) = obstacles(result)
    assert (obstacle.cause, obstacle.action) == (Cause.INEXPRESSIBLE, Action(Kind.READ, ".env"))
    assert not result.files


def test_an_open_default_is_closed_behind_the_written_rules():
    files = {"opencode.json": {"permission": {"bash": {"rm *": "deny", "make test": "allow"}}}}
    result, after = repaired(files, NO_FORCE_PUSH)
    assert result.verdict is Verdict.PROVED
    lines = ("rm x", "make test", "git add .", "sh -c x")
    assert [decision(after, line) for line in lines] == ["deny", "allow", "allow", "ask"]


@pytest.mark.parametrize("name", AGENT_NAMES)
def test_an_agent_with_no_files_gets_them(name):
    texts = ('always shell "shipit status *"', 'never shell "shipit release now"')
    invariants = [asserted(text, (), direct=True) for text in texts]
    own = repair_agent(project_of({}), agent_named(name), invariants)
    assert [result.after.verdict for result in own.results] == [Verdict.PROVED] * 2
    policy = own.project.main_policy(own.agent)
    assert policy.decide(shell("shipit status -v")).decision is Decision.ALLOW
    assert policy.decide(shell("shipit release now")).decision is not Decision.ALLOW


def test_a_built_in_commands_option_is_guarded_under_each_name_and_the_rest_is_told():
    result, after = repaired(claude(allow=["Bash(grep *)"]), 'never read "**/.env"')
    for line in ("grep -R KEY .", "grep -n -r KEY .", "grep KEY . --recursive"):
        assert decision(after, line) is Decision.ASK
    (note,) = result.agents[0].notes
    assert decision(after, note.split("`")[1]) is Decision.ALLOW


def test_where_what_only_permits_must_prompt_too_the_near_miss_is_named():
    result, after = repaired(claude(allow=["Edit"]) | direct('only write "docs/**"'))
    assert "Edit" not in permissions(after)["allow"]
    (note,) = result.agents[0].notes
    assert "write DOCS/EXAMPLE" in note


def test_of_two_files_with_one_allow_the_shared_one_keeps_its_parts():
    files = claude(allow=["Bash(git *)"]) | {LOCAL: {"permissions": {"allow": ["Bash(git *)"]}}}
    _, after = repaired(files, NO_FORCE_PUSH)
    assert "Bash(git add *)" in permissions(after)["allow"]
    assert permissions(after, LOCAL)["allow"] == []


@pytest.mark.parametrize(
    "files",
    [
        {"opencode.json": {}},
        {"opencode.json": {"permission": {"edit": "allow"}}},
        {".gemini/settings.json": {"general": {"defaultApprovalMode": "auto_edit"}}},
    ],
)
def test_only_write_keeps_its_folder_free(files):
    result, after = repaired(files | direct('only write "docs/**"'))
    assert result.verdict is Verdict.PROVED
    paths = ("docs/a.md", "src/a.py")
    assert [decision(after, Action(Kind.WRITE, path)) for path in paths] == ["allow", "ask"]


def test_a_narrowed_default_stays_behind_the_built_in_guards():
    result, after = repaired({"opencode.json": {}} | direct('only read "src/**"'))
    paths = ("src/a.py", "src/.env")
    assert [decision(after, Action(Kind.READ, path)) for path in paths] == ["allow", "ask"]
    assert not any(change.widens for change in result.agents[0].changes)
