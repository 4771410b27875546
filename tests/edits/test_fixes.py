import json
import os
from dataclasses import replace

import pytest

import policylint as api
from policylint.agents import AGENT_NAMES
from policylint.edits.files import write_changes
from policylint.edits.fixes import verified_fix
from policylint.model.finding import Remedy
from policylint.model.glob import Glob, RuleSpec
from tests.support.projects import claude, project_of
from tests.support.shared import cases, needs_shared

PATH = ".claude/settings.json"
MESSY = (
    '\ufeff{\r\n\t"model": "é",\r\n\t"permissions": {\r\n'
    '\t\t"allow": [\r\n\t\t\t"Bash(go vet ./...)",\r\n\t\t\t"Bash(go vet *)"\r\n\t\t],\r\n'
    '\t\t"deny": ["Write(/db/**)"]\r\n\t}\r\n}'
)
TIDY = MESSY.replace('\t\t\t"Bash(go vet ./...)",\r\n', "")


def test_fix_applies_safe_fixes_only_and_keeps_the_layout(policylint):
    run = policylint.write({PATH: MESSY})("check", "--fix", "--severity=info")
    assert policylint.read(PATH) == TIDY
    assert run.code == 1  # the deny that never matches is still there


def test_an_unsafe_fix_says_what_changes(policylint):
    run = policylint.write({PATH: TIDY})(
        "check", "--fix", "--unsafe-fixes", "--select", "inert-rule"
    )
    assert policylint.read(PATH) == TIDY.replace("Write(", "Edit(")
    assert run.code == 0
    assert "is now denied: write db/" in run.err


def test_a_new_guard_is_not_safe_even_where_the_default_already_prompts():
    project = project_of(claude(deny=["Bash(rm -rf *)"]))
    [finding] = project.check(checks=["guard-gap"]).findings
    assert not finding.fix.safe
    assert not project.fix_all().sources


def test_diff_shows_a_patch_and_writes_nothing(policylint):
    run = policylint.write({PATH: MESSY})("check", "--diff", "--severity=info")
    assert run.code == 1
    assert '-\t\t\t"Bash(go vet ./...)",\r\n' in run.out
    assert policylint.read(PATH) == MESSY


def test_a_write_keeps_the_mode_and_the_links(policylint):
    real, twin = policylint.home / "dotfiles.json", policylint.home / "twin.json"
    for hard_link in (False, True):
        policylint.write({"~/dotfiles.json": MESSY, ".claude/keep": ""})
        real.chmod(0o640)
        twin.hardlink_to(real) if hard_link else (policylint.root / PATH).symlink_to(real)
        policylint("check", "--fix", "--severity=info")
        assert (policylint.root / PATH).is_symlink()
        assert (real.read_bytes().decode(), real.stat().st_mode & 0o777) == (TIDY, 0o640)
    assert twin.read_bytes().decode() == TIDY
    assert sorted(os.listdir(policylint.home)) == ["dotfiles.json", "project", "twin.json"]


def test_a_file_that_changed_meanwhile_is_refused(policylint):
    project = api.load(policylint.write({PATH: MESSY}).root)
    fixed = project.fix_all()
    policylint.write({PATH: "{}"})
    with pytest.raises(api.PolicylintError, match="changed meanwhile"):
        write_changes(project.workspace, fixed.sources)
    assert policylint.read(PATH) == "{}"


def test_an_interrupted_write_leaves_the_file_whole(policylint, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    assert policylint.write({PATH: MESSY})("check", "--fix", "--severity=info").code == 130
    assert policylint.read(PATH) == MESSY
    assert os.listdir(policylint.root / ".claude") == ["settings.json"]


@pytest.mark.parametrize("glob", ["*", "ssh other"], ids=["adds an error", "leaves the finding"])
def test_a_remedy_that_does_not_hold_up_is_not_offered(glob):
    project = project_of(claude(allow=["Bash(ssh host)"], deny=["Bash(ssh *)"]))
    [finding] = project.check(checks=["shadowed-rule"], fixes=False).findings
    add = (RuleSpec(api.Decision.ALLOW, Glob(api.Kind.SHELL, glob)),)
    remove = finding.remedies[0].remove if glob == "*" else ()
    assert verified_fix(project, finding)
    assert not verified_fix(project, replace(finding, remedies=(Remedy("Try", remove, add),)))


@needs_shared
@pytest.mark.parametrize(
    "case",
    [case for agent in AGENT_NAMES for case in cases(f"policies/{agent}.jsonl")],
    ids=lambda case: case["id"],
)
def test_on_real_policies_safe_fixes_change_no_decision_and_settle(case):
    project = project_of(case["files"])
    fixed = project.fix_all()
    assert {result.verdict for result in api.diff(project, fixed.project).results} <= {"equal"}
    assert not fixed.project.fix_all().sources
    for old, new in fixed.sources:
        # A line that is left is as it was, but for the comma of a list's new last item.
        before = {line.rstrip(",\r") for line in old.text.split("\n")}
        rules = [applied.finding.span.text.split("\n")[0] for applied in fixed.applied]
        touched = [line for line in old.text.split("\n") if any(rule in line for rule in rules)]
        changed = [line for line in new.text.split("\n") if line.rstrip(",\r") not in before]
        assert len(changed) <= len(touched)


def test_unsafe_fixes_reach_every_rule_of_a_group(policylint):
    policylint.write(claude(allow=["Bash(git branch *)", "Bash(git checkout *)"]))
    assert len(policylint("check", "--format=json").json["findings"]) == 1
    assert policylint("check", "--fix", "--unsafe-fixes").code == 0
    allowed = json.loads(policylint.read(PATH))["permissions"]["allow"]
    assert "Bash(git branch --show-current)" in allowed
    assert not {"Bash(git branch *)", "Bash(git checkout *)"} & {*allowed}


def test_a_finding_that_stays_is_told_why(policylint):
    rules = 'prefix_rule(pattern=["docker", "run:*"], decision="allow")\n'
    run = policylint.write({".codex/rules/a.rules": rules})("check", "--fix", "--unsafe-fixes")
    assert policylint.read(".codex/rules/a.rules") == rules
    assert "cannot fix inert-rule" in run.err
    assert "would add a finding of overbroad-allow" in run.err


def hooked(matcher):
    hook = {"matcher": matcher, "hooks": [{"type": "command", "command": "exit 2"}]}
    return {"hooks": {"PreToolUse": [hook]}}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (hooked("Edit|mcp__db"), hooked("Edit|mcp__db__.*")),
        (hooked("bash|Edit"), hooked("Bash|Edit")),
        ({"enableAllProjectMcpServers": True}, {"enabledMcpjsonServers": ["db"]}),
        (
            {"sandbox": {"allowUnsandboxedCommands": False}},
            {"sandbox": {"allowUnsandboxedCommands": False, "enabled": True}},
        ),
    ],
)
def test_a_setting_becomes_what_the_help_names(policylint, before, after):
    policylint.write({PATH: before, ".mcp.json": {"mcpServers": {"db": {"command": "db"}}}})
    run = policylint("check", "--fix", "--unsafe-fixes")
    assert json.loads(policylint.read(PATH)) == after, run.err


def test_a_guard_is_mended_although_it_then_has_a_gap():
    project = project_of({"opencode.json": {"permission": {"bash": {"git push:*": "deny"}}}})
    [finding] = project.check(checks=["inert-rule"]).findings
    assert [edit.text for edit in finding.fix.edits] == ['"git push *"']


def test_the_help_names_a_deny_where_the_mode_passes_over_an_ask():
    settings = {"general": {"defaultApprovalMode": "auto_edit"}}
    project = project_of({".gemini/settings.json": settings})
    [finding] = project.check(checks=["self-escalation"]).findings
    assert finding.help.startswith("add the deny rule")
    assert "is now denied: write .gemini/settings.json" in finding.fix.changes
