import json
import random
from dataclasses import replace

import pytest

from policylint.agents import agent_named
from policylint.model.action import Action, Kind
from policylint.model.errors import LimitError
from tests.support.projects import policy_of, shell, workspace_of

AGENT_FILE = ".opencode/agents/review.md"


def defects(content, path="opencode.json"):
    return policy_of("opencode", {path: content}).defects


@pytest.mark.parametrize(
    ("permission", "rule", "help"),
    [
        ({"write": "deny"}, "write", '"edit"'),
        ({"Bash": {"rm *": "deny", "ls": "ask"}}, "Bash", '"bash"'),
        ({"web_fetch": "deny"}, "web_fetch", '"webfetch"'),
        ({"Bash(rm:*)": "deny"}, "Bash(rm:*)", '"rm *"'),
        ({"git push *": "deny"}, "git push *", "bash"),
        ({"mcp__jira__*": "deny"}, "mcp__jira__*", '"jira_*"'),
        ({"db": "deny"}, "db", '"db_*"'),
        ({"db_*": {"drop": "deny"}}, "db_*", "name in the key"),
        ({"bash": {"git push:*": "deny"}}, "git push:*", '"git push *"'),
        ({"bash": {"curl * | sh": "deny"}}, "curl * | sh", "each command"),
        ({"bash": {"cd *": "deny"}}, "cd *", "external_directory"),
        ({"read": {"./secrets/*": "deny"}}, "./secrets/*", '"secrets/*"'),
        ({"read": {"~/.ssh/*": "deny"}}, "~/.ssh/*", '"../*.ssh/*"'),
        ({"edit": {"secrets/": "deny"}}, "secrets/", '"secrets/*"'),
        ({"edit": {"*.{pem,key}": "deny"}}, "*.{pem,key}", "each alternative"),
        ({"external_directory": {"~/.ssh": "deny"}}, "~/.ssh", '"~/.ssh/*"'),
        ({"external_directory": {"../lib/*": "deny"}}, "../lib/*", "~/"),
    ],
)
def test_an_inert_guard_is_one_error_and_its_remedy_cures_it(permission, rule, help):
    files = {"opencode.json": {"permission": permission, "mcp": {"db": {"enabled": True}}}}
    (finding,) = policy_of("opencode", files).defects
    assert (finding.check, finding.severity, finding.rule) == ("inert-rule", "error", rule)
    assert help in finding.help
    for remedy in finding.remedies:
        (cured,) = agent_named("opencode").load(workspace_of(files).with_edits(remedy.edits))
        assert not cured.defects
        assert cured.decide(finding.witness.action).decision == "deny"


@pytest.mark.parametrize(
    ("permission", "severity"),
    [
        ({"edit": "deny", "write": "deny"}, "info"),
        ({"edit": "ask", "write": "allow"}, "warning"),
        ({"bash": {"*": "ask", "cd *": "allow"}}, "info"),
    ],
)
def test_severity_follows_what_is_lost(permission, severity):
    assert [finding.severity for finding in defects({"permission": permission})] == [severity]


def test_sound_rules_are_left_alone():
    permission = {
        "code-review": "allow",
        "github_*": "ask",
        "bash": {"npm run test:*": "allow", "curl localhost:*": "allow", "* > *": "ask"},
        "edit": {"app/[id]/*": "allow", "../shared/*": "ask"},
        "external_directory": {"~/lib/**": "allow"},
    }
    assert defects({"permission": permission, "unknown": 1}) == ()


@pytest.mark.parametrize(
    ("content", "at", "cause"),
    [
        ({"permissions": {"bash": "ask"}}, '"permissions"', "not `permissions`"),
        ({"permission": {"edit": "never"}}, '"never"', "not a decision"),
        ({"permission": {"webfetch": {"*": "ask"}}}, '"webfetch"', "no patterns"),
        ('{"permission": \u201cask\u201d}', "\u201c", "typographic"),
        ('{"permission": "ask"}'.encode("utf-16"), "", "UTF-16"),
        ("// nothing yet\n", "", "empty"),
    ],
)
def test_a_refused_file_names_its_cause(content, at, cause):
    policy = policy_of("opencode", {"opencode.json": content})
    (finding,) = policy.defects
    assert (policy.loads, finding.check, finding.span.text) == (False, "invalid-file", at)
    assert cause in finding.message


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("opencode.json", '\ufeff{\r\n\t"permission": {"bash": "ask",}, // é\r\n}'),
        ("opencode.json", '{"port": {env:PORT}, "permission": {"bash": "ask"}}'),
        (".opencode/agent/build.md", "\ufeff---\r\npermission:\r\n  bash: ask\r\n---\r\n"),
        (".opencode/agent/é b.md", "---\nname: build\ndescription: a: b\npermission: ask\n---"),
    ],
)
def test_files_as_people_save_them(path, text):
    policy = policy_of("opencode", {path: text})
    step = policy.decide(shell("make")).deciding
    assert (policy.defects, step.decision) == ((), "ask")
    assert step.origin.span.source.text == text.removeprefix("\ufeff")


@pytest.mark.parametrize(
    ("path", "content", "check"),
    [
        (AGENT_FILE, "---\npermission:\n  bash:\n    *: ask\n---\n", "invalid-file"),
        (AGENT_FILE, "---\npermissions:\n  edit: deny\n---\n", "misplaced-setting"),
        ("opencode.json", {"bash": {"rm *": "deny"}}, "misplaced-setting"),
        ("opencode.json", {"agents": {"a": {"permission": "ask"}}}, "misplaced-setting"),
        (".opencode.json", {"permission": "ask"}, "misplaced-setting"),
        ("opencode.json", '{"permission": {"bash": {"rm": "deny"}, "bash": {}}}', "inert-rule"),
    ],
)
def test_guards_that_are_silently_skipped_are_errors(path, content, check):
    policy = policy_of("opencode", {path: content})
    assert policy.loads
    assert [(finding.check, finding.severity) for finding in policy.defects] == [(check, "error")]


def test_a_decision_lost_in_the_merge_is_reported():
    files = {
        "opencode.json": {"permission": {"bash": "ask"}},
        "opencode.jsonc": {"permission": {"bash": {"make": "allow"}}},
    }
    (finding,) = policy_of("opencode", files).defects
    assert finding.span.source.path == "opencode.json"
    assert finding.related[0].span.source.path == "opencode.jsonc"


def test_a_missing_referenced_file_is_a_refusal_only_on_the_users_machine():
    workspace = workspace_of({"opencode.json": {"username": "{file:./secrets/name}"}})
    for user_layers, severity in ((True, "error"), (False, "info")):
        (policy,) = agent_named("opencode").load(replace(workspace, user_layers=user_layers))
        assert (policy.loads, policy.defects[0].severity) == (not user_layers, severity)


def test_a_huge_pattern_is_refused():
    with pytest.raises(LimitError):
        defects({"permission": {"bash": {"*a" * 500: "deny"}}})


def test_any_json_lowers_to_a_policy_that_decides():
    chance = random.Random(1)
    keys = ["permission", "tools", "agent", "agents", "mode", "build", "bash", "read", "*", "mcp"]
    keys += ["external_directory", "a_b"]
    keys += ["default_agent", "disable", "", "~/", "../", "{env:A}", "./x:*", "\ud800", "a(b)"]

    def value(depth):
        if depth > 4 or chance.random() < depth / 5:
            return chance.choice(["allow", "ask", "deny", True, False, None, [], 0, "{env:B}"])
        return {chance.choice(keys[: 5 + depth * 8]): value(depth + 1) for _ in range(3)}

    for _ in range(150):
        files = {name: json.dumps(value(0)) for name in ("opencode.json", "opencode.jsonc")}
        for policy in agent_named("opencode").load(workspace_of(files)):
            assert all(policy.decide(Action(kind, "cat /a")).steps for kind in Kind)


@pytest.mark.parametrize(("decision", "severity"), [("allow", "info"), ("deny", "error")])
def test_a_misspelt_tool_matters_only_if_the_default_differs(decision, severity):
    [defect] = policy_of("opencode", {"opencode.json": {"permission": {"Grep": decision}}}).defects
    assert defect.severity == severity
