"""Decisions against those that the real engine gave, and the contract of `Dialect.steps`."""

import json
import random
from pathlib import Path

import pytest

from policylint.model.action import SUBJECTS, Action, Decision, Kind
from policylint.model.command import encode
from policylint.model.policy import Outcome
from tests.agents.gemini.generate import random_action, random_files, rule
from tests.support.projects import action_of, policy_of, shell
from tests.support.shared import cases, needs_shared

RULES = "~/.gemini/policies/a.toml"
RECORDED = Path(__file__).with_name("recorded.jsonl").read_text(encoding="utf-8").splitlines()


def decided(policy, action):
    return policy.decide(action).decision.value if policy.loads else "invalid"


@needs_shared
def test_the_shared_decisions():
    recorded = cases("decisions/gemini.jsonl")
    ours = [decided(policy_of("gemini", c["files"]), action_of(c["action"])) for c in recorded]
    assert ours and ours == [case["decision"] for case in recorded]


@pytest.mark.parametrize("line", RECORDED, ids=range(1, len(RECORDED) + 1))
def test_decisions_recorded_from_the_engine(line):
    """Each line holds `files`, and under each decision the actions as `KIND VALUE`."""
    case = json.loads(line)
    policy = policy_of("gemini", case.pop("files"))
    for decision, actions in case.items():
        for text in actions:
            kind, _, value = text.replace("{HOME}", policy.places.home).partition(" ")
            assert decided(policy, Action(Kind(kind), value)) == decision, text


def test_a_simple_command_is_decided_as_the_table_says():
    rng, compared = random.Random(3), 0
    for _ in range(60):
        policy = policy_of("gemini", random_files(rng))
        for action in (random_action(rng) for _ in range(40)):
            subject = policy.places.subject(action)
            if policy.places.action(action.kind, subject) != action:
                continue
            if SUBJECTS[action.kind].matches(subject):
                step, outcome = policy.lookup(action), policy.decide(action)
                nearby = policy.tables[action.kind].nearby(subject)
                possible = {rule.decision for rule in nearby if rule.upper.matches(subject)}
                assert outcome.decision in (possible if step.doubt else {step.decision}), action
                compared += 1
    assert compared > 800


def test_the_table_agrees_with_the_code_that_splits_lines():
    rng, compared = random.Random(4), 0
    for _ in range(60):
        policy = policy_of("gemini", random_files(rng))
        for action in (random_action(rng) for _ in range(40)):
            step, line = policy.lookup(action), action.value
            simple = action.kind is Kind.SHELL and SUBJECTS[Kind.SHELL].matches(encode(line))
            if simple and not step.doubt and line == line.strip() and policy.dialect.has_shell:
                assert Outcome(policy.dialect.line_steps(line)).decision is step.decision, line
                compared += 1
    assert compared > 400


def test_a_back_reference_leaves_a_doubt_only_where_it_may_match():
    policy = policy_of("gemini", {RULES: rule("deny", commandRegex=r"cp (\w+) \1")})
    assert "back-reference" in policy.decide(shell("cp a a")).doubt
    assert "back-reference" in policy.decide(shell("cp a a && make")).doubt
    assert policy.decide(shell("mv a a")).doubt is None


def test_a_rule_about_other_arguments_is_opaque():
    files = {RULES: rule("deny", toolName="write_file", argsPattern='"content":".*secret')}
    policy = policy_of("gemini", files)
    assert "arguments" in policy.decide(Action(Kind.WRITE, "a.txt")).doubt
    assert policy.defects == ()


def test_a_guard_on_one_file_tool_leaves_the_other_open():
    text = rule("deny", toolName=["write_file", "read_file"]) + rule(toolName="replace")
    policy = policy_of("gemini", {RULES: text})
    assert policy.decide(Action(Kind.WRITE, "a")).decision is Decision.DENY
    for tool in ("replace", "grep_search"):
        assert policy.decide(Action(Kind.TOOL, tool, "a")).decision is Decision.ALLOW


def test_layers_add_to_policy_paths_and_the_system_outranks_them():
    files = {
        "~/.gemini/settings.json": {"policyPaths": ["~/mine.toml"]},
        "~/mine.toml": rule(commandPrefix=["make", "ssh"], priority=999),
        ".gemini/settings.json": {"policyPaths": ["team"], "adminPolicyPaths": ["admin.toml"]},
        "team/a.toml": rule(commandPrefix="cargo"),
        "admin.toml": rule("deny", commandPrefix="make"),
        "/etc/gemini-cli/policies/a.toml": rule("deny", 0, commandPrefix="ssh"),
    }
    policy = policy_of("gemini", files)
    assert [decided(policy, shell(c)) for c in ("make", "cargo", "ssh")] == ["allow"] * 2 + ["deny"]


def test_a_hooks_script_may_lie_in_the_home_folder():
    hooks = {"BeforeTool": [{"hooks": [{"type": "command", "command": "sh $HOME/guard.sh"}]}]}
    policy = policy_of("gemini", {".gemini/settings.json": {"hooks": hooks}})
    assert policy.hooks[0].scripts == (f"{policy.places.home}/guard.sh",)


def test_hooks_name_their_kinds_and_scripts():
    hook = {"type": "command", "command": '"$GEMINI_PROJECT_DIR"/hooks/guard.sh --strict'}
    hooks = {
        "BeforeTool": [{"matcher": "write_.*", "hooks": [hook]}],
        "AfterAgent": [{"hooks": [hook]}],
    }
    policy = policy_of("gemini", {".gemini/settings.json": {"hooks": hooks}})
    assert [hook.kinds - {Kind.TOOL} for hook in policy.hooks] == [{Kind.WRITE}, set()]
    assert policy.hooks[0].scripts == (f"{policy.places.root}/hooks/guard.sh",)
