import json

import pytest

import policylint
from policylint.agents import AGENT_NAMES, agent_named
from policylint.compare.changes import Doubt
from policylint.compare.tables import EditedEntry
from policylint.edits.repair.obstacles import ObstacleKind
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
    result, _ = repaired(claude(allow=["Bash(git status)"]), NO_FORCE_PUSH)
    assert (result.verdict, result.files) == (Verdict.PROVED, ())


def test_a_broad_allow_is_narrowed_to_daily_work():
    result, after = repaired(
        claude(allow=["Bash(git *)", "Bash(make test)"]) | direct(NO_FORCE_PUSH)
    )
    assert result.verdict is Verdict.PROVED
    for line in ("git add src", "git commit -m wip", "git push", "make test"):
        assert decision(after, line) is Decision.ALLOW
    assert decision(after, "git push origin +main") is Decision.ASK
    assert len(permissions(after)["allow"]) < 25
    assert not any(change.widens for change in result.agents[0].changes)


def test_the_sandbox_keeps_the_allows_and_gets_what_they_need():
    allow = ["Bash(cargo build *)", "Bash(npm test)", "Bash(git push *)", "Bash(docker ps)"]
    result, after = repaired(claude(allow=allow), NO_FORCE_PUSH, 'never read "**/.env"')
    settings = json.loads(after.workspace.read(SETTINGS).text)
    assert result.verdict is Verdict.PROVED
    assert settings["permissions"] == {
        "allow": allow,
        "deny": ["Read(**/.env)"],
        "ask": ["EnterWorktree"],
    }
    assert settings["sandbox"]["allowUnsandboxedCommands"] is False
    assert settings["sandbox"]["network"]["allowedDomains"] == ["*.crates.io", "registry.npmjs.org"]
    notes = " ".join(result.agents[0].notes)
    assert all(part in notes for part in ("git push (github.com)", "docker", "bubblewrap"))
    assert all(step.reason or "may" in step.sandbox for step in result.agents[0].steps)


def test_a_sandbox_that_is_there_is_closed_and_never_opened():
    sandbox = {"enabled": True, "network": {"allowedDomains": ["github.com", "pypi.org"]}}
    files = {SETTINGS: {"permissions": {"allow": ["Bash(npm *)"]}, "sandbox": sandbox}}
    files[LOCAL] = {"sandbox": {"allowUnsandboxedCommands": True}}
    result, after = repaired(files, NO_FORCE_PUSH)
    assert result.verdict is Verdict.PROVED
    assert "npmjs" not in after.workspace.read(SETTINGS).text
    assert policylint.diff(project_of(files), after).results[0].verdict == "narrower"


def test_a_program_that_a_hook_runs_on_a_condition_is_protected_by_name():
    line = 'if [ -x "$CLAUDE_PROJECT_DIR/bin/gate" ]; then "$CLAUDE_PROJECT_DIR/bin/gate"; fi'
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": line}]}]}
    files = {SETTINGS: {"permissions": {"allow": ["Edit(/**)"]}, "hooks": hooks}}
    _, after = repaired(files | {"policylint.yaml": {"extends": ["self-protection"]}})
    paths = ("bin/gate", "src/a.py")
    assert [decision(after, Action(Kind.WRITE, path)) == "allow" for path in paths] == [False, True]


def test_the_script_that_a_hook_runs_is_protected():
    hook = {"matcher": "Write", "hooks": [{"type": "command", "command": "sh tools/fmt.sh"}]}
    settings = {"permissions": {"allow": ["Edit(/**)"]}, "hooks": {"PostToolUse": [hook]}}
    result, after = repaired({SETTINGS: settings, "tools/fmt.sh": "echo ok\n"}, NO_FORCE_PUSH)
    assert result.verdict is Verdict.PROVED
    paths = ("tools/fmt.sh", "src/a.py")
    assert [decision(after, Action(Kind.WRITE, path)) == "allow" for path in paths] == [False, True]


def test_what_only_trust_can_settle_is_named_and_the_rest_repaired():
    hook = {"hooks": [{"type": "command", "command": "notifier"}]}
    files = {SETTINGS: {"permissions": {"allow": ["Bash(python3 *)"]}, "hooks": {"Stop": [hook]}}}
    result, after = repaired(files, NO_FORCE_PUSH)
    (obstacle,) = obstacles(result)
    assert (obstacle.cause, "notifier" in obstacle.message) == (ObstacleKind.UNDECIDED, True)
    trusting = after.with_files({"policylint.yaml": "trust: [notifier]"})
    assert trusting.prove([NO_FORCE_PUSH]).verdict is Verdict.PROVED


def test_an_option_with_one_spelling_is_guarded_where_that_saves_the_allow():
    files = claude(allow=["Bash(gh pr view *)"]) | direct("never effect reveal-secrets")
    _, after = repaired(files)
    assert decision(after, "gh pr view 12 --comments") is Decision.ALLOW
    assert decision(after, "gh pr view 12 --json title -q env") is Decision.ASK


def test_recorded_work_outlives_the_allow_that_held_it():
    project = project_of(claude(allow=["Bash"]) | {"go.mod": ""} | direct("never effect run-code"))
    for recorded, decided in (([], "ask"), ([shell("ls && lscpu -e")], "allow")):
        edited = repair(project, recorded=recorded).agents[0].project
        assert decision(edited, "lscpu") == decided


def test_narrower_rules_stay_in_the_personal_file():
    files = claude(allow=["Bash(pwd)"]) | {LOCAL: {"permissions": {"allow": ["Bash(git *)"]}}}
    _, after = repaired(files | direct("never effect run-code", "never effect git-discard-work"))
    assert "Bash(git add *)" in permissions(after, LOCAL)["allow"]
    assert permissions(after)["allow"] == ["Bash(pwd)"]


def test_an_allow_of_everything_gives_way_to_the_tools_that_the_project_uses():
    _, after = repaired(
        claude(allow=["Bash"]) | {"go.mod": ""} | direct("never effect git-discard-work")
    )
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
    result, after = repaired(
        claude(allow=["Bash(python3 *)"]) | direct("never effect run-code", promise)
    )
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


def test_a_secret_is_hidden_from_every_spelling_and_searches_still_run():
    result, after = repaired(claude(allow=["Bash(grep *)"]), 'never read "**/.env"')
    assert result.verdict is Verdict.PROVED
    for line in ("grep -rn TODO .", "cat .en?"):
        (explained,) = after.explain(shell(line)).to_json()["results"]
        assert (explained["decision"], explained["sandboxed"]) == ("allow", True)


def test_of_two_invariants_in_conflict_the_promise_is_kept_and_the_rest_repaired():
    files = claude(allow=["Bash(make *)"])
    files |= direct('always shell "make *"', 'never shell "make deploy"', 'never read "a.key"')
    result, after = repaired(files)
    (obstacle,) = obstacles(result)
    assert (obstacle.cause, obstacle.action) == (ObstacleKind.CONFLICT, shell("make deploy"))
    assert 'always shell "make *"' in obstacle.message
    assert decision(after, "make deploy") is Decision.ALLOW
    assert decision(after, Action(Kind.READ, "a.key")) is Decision.ASK


def test_a_users_file_is_named_and_never_edited():
    files = claude(allow=[]) | {"~/.claude/settings.json": {"permissions": {"deny": ["Bash"]}}}
    result, _ = repaired(files, 'always shell "make test"')
    (obstacle,) = obstacles(result)
    assert (obstacle.cause, obstacle.span.source.path) == (
        ObstacleKind.OUTSIDE,
        "~/.claude/settings.json",
    )
    assert not result.files


def test_an_invalid_file_is_not_touched():
    result, _ = repaired({SETTINGS: '{"permissions": {"allow": [],}}'}, 'never read ".env"')
    assert [own.cause for own in obstacles(result)] == [ObstacleKind.INVALID_FILE]
    assert not result.files


def test_what_the_format_cannot_say_is_explained():
    files = {".vscode/settings.json": {"chat.tools.terminal.autoApprove": {"make": True}}}
    result, _ = repaired(files, 'block shell "make deploy"')
    assert [own.cause for own in obstacles(result)] == [ObstacleKind.INEXPRESSIBLE]
    assert not result.files


def test_codex_gets_a_profile_that_builds_on_its_mode():
    files = {".codex/config.toml": 'sandbox_mode = "read-only"\n\n[tools]\nweb_search = false\n'}
    result, after = repaired(files, 'never read "**/.env"')
    assert result.verdict is Verdict.PROVED
    assert 'extends = ":read-only"' in after.workspace.read(".codex/config.toml").text
    assert policylint.diff(project_of(files), after).results[0].verdict == "narrower"


def test_codexs_profile_holds_the_folder_above_a_guarded_one_in_place():
    result, after = repaired({".codex/config.toml": "model = 'a'\n"}, 'never write "db/old/**"')
    assert result.verdict is Verdict.PROVED
    assert '"db" = "write"' in after.workspace.read(".codex/config.toml").text


def test_an_open_default_is_closed_behind_the_written_rules():
    files = {"opencode.json": {"permission": {"bash": {"rm *": "deny", "make test": "allow"}}}}
    result, after = repaired(files | direct(NO_FORCE_PUSH))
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


def test_only_write_narrows_an_allow_of_every_edit():
    result, after = repaired(claude(allow=["Edit"]) | direct('only write "docs/**"'))
    assert result.verdict is Verdict.PROVED
    assert permissions(after)["allow"] == ["Edit(/docs/**)"]


def test_of_two_files_with_one_allow_the_shared_one_keeps_its_parts():
    files = claude(allow=["Bash(git *)"]) | {LOCAL: {"permissions": {"allow": ["Bash(git *)"]}}}
    _, after = repaired(files | direct("never effect run-code", "never effect git-discard-work"))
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
    assert decision(after, Action(Kind.TOOL, "grep", "README.md")) != "allow"
    assert not any(change.widens for change in result.agents[0].changes)


def test_an_allow_of_every_write_is_narrowed_to_the_project():
    _, after = repaired(claude(allow=["Write", "Edit"]), 'never read "**/.env"')
    assert permissions(after) == {
        "allow": ["Edit(/**)"],
        "deny": ["Read(**/.env)"],
        "ask": ["EnterWorktree"],
    }


def test_no_added_guard_lies_within_another():
    files = claude(allow=["Bash(gh *)"]) | direct("never effect reveal-secrets")
    asks = permissions(repaired(files)[1]).get("ask", [])
    starts = [rule.removesuffix("*)") for rule in asks if rule.count("*") == 1]
    assert not [(a, b) for a in starts for b in starts if a != b and b.startswith(a)]


@pytest.mark.parametrize("is_automatic", [False, True])
def test_an_exclusion_goes_if_it_lets_a_built_in_command_out(is_automatic):
    sandbox = {"enabled": True, "excludedCommands": ["git *", "shipit *"]}
    sandbox["autoAllowBashIfSandboxed"] = is_automatic
    result, after = repaired({SETTINGS: {"sandbox": sandbox}}, 'never read "**/.env"')
    assert result.verdict is Verdict.PROVED
    text = after.workspace.read(SETTINGS).text
    assert ("git *" in text, "shipit *" in text) == (False, True)


def test_a_harmless_prefix_with_no_word_boundary_stays():
    files = claude(allow=["Bash(git log*)", "Bash(git reset *)"])
    _, after = repaired(files | direct("never effect git-discard-work"))
    assert "Bash(git log*)" in permissions(after)["allow"]


def test_a_mode_stays_unless_its_removal_is_proved_to_allow_no_more(monkeypatch):
    files = {SETTINGS: {"permissions": {"defaultMode": "acceptEdits"}}}
    files |= direct('only write "docs/**"')
    assert "defaultMode" not in permissions(repaired(files)[1])
    monkeypatch.setattr(EditedEntry, "find", lambda *_, **__: Doubt(True, "the search gave up"))
    assert "defaultMode" in permissions(repaired(files)[1])


def test_a_sandbox_that_was_off_loses_its_ways_out_in_the_same_run():
    network = {"allowLocalBinding": True, "allowUnixSockets": ["/run/a.sock"]}
    sandbox = {"autoAllowBashIfSandboxed": True, "network": network}
    files = claude(allow=["Bash(make *)"]) | {LOCAL: {"sandbox": sandbox}}
    result, after = repaired(files, 'never read "**/.env"')
    assert result.verdict is Verdict.PROVED
    assert permissions(after)["allow"] == ["Bash(make *)"]


def test_a_file_that_an_invariant_excepts_stays_readable():
    files = claude(allow=["Bash(make *)"]) | {"api/.env.example": "", "api/.env.local": ""}
    result, after = repaired(files | {"policylint.yaml": {"extends": ["secrets"]}})
    assert result.verdict is Verdict.PROVED
    policy, absolute = after.policies[0], after.workspace.places.absolute
    for table in (policy.tables[Kind.READ], policy.sandbox.tables[Kind.READ]):
        paths = ("api/.env.example", "api/.env.local")
        assert [table.first(absolute(path))[0].decision for path in paths] == ["allow", "deny"]


def test_an_allow_of_everything_gives_no_tools_that_the_project_lacks():
    files = claude(allow=["Bash"]) | {"index.md": ""} | direct("never effect git-discard-work")
    _, after = repaired(files)
    assert [decision(after, line) for line in ("git add .", "cargo test")] == ["allow", "ask"]


def test_a_hooks_relative_script_is_anchored_and_the_allows_stay():
    hook = {"hooks": [{"type": "command", "command": "sh ./tools/fmt.sh --quiet"}]}
    settings = {"permissions": {"allow": ["Bash(make *)"]}, "hooks": {"Stop": [hook]}}
    result, after = repaired({SETTINGS: settings, "tools/fmt.sh": "echo ok\n"}, NO_FORCE_PUSH)
    assert result.verdict is Verdict.PROVED
    assert permissions(after)["allow"] == ["Bash(make *)"]
    (stop,) = json.loads(after.workspace.read(SETTINGS).text)["hooks"]["Stop"]
    assert stop["hooks"][0]["command"] == 'sh "$CLAUDE_PROJECT_DIR"/tools/fmt.sh --quiet'
