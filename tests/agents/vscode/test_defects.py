import pytest

from policylint.agents import agent_named
from policylint.agents.vscode import keys
from policylint.model.errors import LimitError
from tests.support.projects import policy_of, project_of, shell, workspace_of
from tests.support.shared import cases, needs_shared

PROJECT = ".vscode/settings.json"
WHOLE_LINE = {"approve": True, "matchCommandLine": True}


def defects(settings):
    return policy_of("vscode", {PROJECT: settings}).defects


def terminal(rules):
    return {keys.TERMINAL: rules}


# The settings, the one finding's check and severity, a piece of its message.
REPAIRABLE = [
    (terminal({"git push:*": False}), "inert-rule error", "stands for itself"),
    (terminal({"npm *": True, "go * ./...": True}), "inert-rule warning", "stands for itself"),
    (terminal({"Bash(make *)": True}), "inert-rule warning", "start alone"),
    (terminal({"^git (log|show)": True}), "inert-rule warning", "each side"),
    (terminal({"/^ssh\b/": False}), "inert-rule error", "backspace"),
    (terminal({"git add .": True}), "inert-rule warning", "ends in a sign"),
    ({keys.EDITS: {"./db/**": False}}, "inert-rule error", "root"),
    ({keys.EDITS: {"secrets/": False}}, "inert-rule error", "folder"),
    ({keys.URLS: {"domain:a.com": True}}, "inert-rule warning", "host"),
    ({"chat.tools.terminal.autoapprove": {"a": False}}, "misplaced-setting error", "ignores"),
    ({f"github.copilot.{keys.TERMINAL}": {"a": True}}, "misplaced-setting warning", "ignores"),
]
OTHERS = [
    (terminal({"*": True}), "inert-rule warning", "stands for itself"),
    (terminal({"export": True, "for": True}), "inert-rule warning", "keyword"),
    (terminal({"curl a | sh": False}), "inert-rule error", "each command"),
    (terminal({"/^.*$/": True}), "invalid-rule warning", "empty string"),
    (terminal({"/(ssh/": False}), "invalid-rule error", "not closed"),
    (terminal({"git clone https://a.com": False}), "invalid-rule error", "two slashes"),
    (terminal({"ssh": "false"}), "invalid-rule error", "neither"),
    (terminal({"make": {"matchCommandLine": True}}), "invalid-rule warning", "neither"),
    (terminal({"/^npm (test|ci)/": WHOLE_LINE}), "overbroad-allow warning", "whole line"),
    (terminal(["make"]), "misplaced-setting error", "wipes out"),
    ({keys.GLOBAL: True}, "misplaced-setting warning", "project's settings"),
    ({"chat.agent.terminal.denyList": {"ssh": True}}, "misplaced-setting error", "ignores"),
    ({keys.FILE_WRITES: "always"}, "misplaced-setting error", "as `never`"),
    (f'{{"{keys.TERMINAL}": {{"a": false, "a": true}}}}', "inert-rule error", "comes again"),
    (
        f'{{"{keys.EDITS}": {{"a": false}}, "{keys.EDITS}": {{}}}}',
        "misplaced-setting error",
        "later",
    ),
    (f'{{"{keys.TERMINAL}": {{\u201ca\u201d: false}}}}', "invalid-file error", "typographic"),
    (f'{{"{keys.TERMINAL}": {{}}}}'.encode("utf-16"), "invalid-file error", "UTF-16"),
]


@pytest.mark.parametrize(("settings", "kind", "message"), REPAIRABLE + OTHERS)
def test_one_cause_is_one_finding(settings, kind, message):
    (found,) = defects(settings)
    assert f"{found.check} {found.severity}" == kind
    assert message in found.message


@pytest.mark.parametrize("settings", [case[0] for case in REPAIRABLE])
def test_the_remedy_cures_it(settings):
    (found,) = defects(settings)
    repaired = workspace_of({PROJECT: settings}).with_edits(found.remedies[0].edits)
    assert agent_named("vscode").load(repaired)[0].defects == ()


def test_sound_keys_have_no_defect():
    keys_ = ["./scripts/", "npm run test:", r".\build.ps1", "git ", "/.*/s", "grep 'a|b' f", "ls"]
    rules = {**dict.fromkeys(keys_, True), "rm": None, "/^cd a && make$/": WHOLE_LINE}
    assert defects({**terminal(rules), keys.URLS: {"a.com": {"approveResponse": True}}}) == ()


def test_a_witness_shows_what_the_guard_misses():
    (found,) = defects(terminal({"git": True, "git push *": False}))
    assert (found.rule, found.witness) == ("git push *", (shell("git push"), "allow"))


@pytest.mark.parametrize(
    "settings", [terminal({"/a{5000}/": True}), {keys.EDITS: {"a*" * 200: True}}]
)
def test_an_oversized_key_is_refused_at_its_place(settings):
    with pytest.raises(LimitError, match=r"settings\.json:3:5"):
        defects(settings)


@needs_shared
@pytest.mark.parametrize("case", [c for c in cases("mistakes.jsonl") if c["agent"] == "vscode"])
def test_the_shared_mistakes(case):
    def reported(files):
        findings = project_of(files).check(checks=case["checks"], fixes=False).findings
        return [found for found in findings if found.severity != "info"]

    assert any((case["rule"] or "") in (found.rule or "") for found in reported(case["files"]))
    assert reported(case["repaired"]) == []
