"""What Codex 0.177.3 itself decided, each command asked of it through a mock model."""

import json
from pathlib import Path

import pytest

from policylint.model.action import Action, Decision, Kind
from policylint.model.rule import Role
from tests.support.projects import action_of, policy_of, shell
from tests.support.shared import cases, needs_shared

HERE = Path(__file__).parent
LOADING = json.loads((HERE / "load_cases.json").read_text(encoding="utf-8"))


def recorded(name):
    lines = (HERE / name).read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


def by_rule(policy, action):
    """The answer to a request to leave the sandbox, which only a rule can settle."""
    if not policy.loads:
        return "invalid"
    step = policy.decide(action).deciding
    return step.decision if step.origin.role is Role.RULE else "none"


def action_named(text):
    kind, _, value = text.partition(" ")
    return Action(Kind(kind), value) if kind in ("write", "mcp") else shell(text)


def expected(case):
    return {text: answer for answer, texts in case.get("decisions", {}).items() for text in texts}


@needs_shared
def test_every_shared_decision():
    shared = cases("decisions/codex.jsonl")
    ours = {
        c["id"]: by_rule(policy_of("codex", c["files"]), action_of(c["action"])) for c in shared
    }
    assert shared
    assert ours == {case["id"]: case["decision"] for case in shared}


@pytest.mark.parametrize("case", recorded("rule_cases.jsonl"))
def test_which_rule_decides(case):
    policy = policy_of("codex", case["files"])
    assert {line: by_rule(policy, shell(line)) for line in expected(case)} == expected(case)


@pytest.mark.parametrize("case", recorded("setting_cases.jsonl"))
def test_what_happens_under_the_files_own_settings(case):
    policy = policy_of("codex", case["files"])
    assert policy.loads == case["loads"]
    ours = {text: policy.decide(action_named(text)).decision for text in expected(case)}
    assert ours == expected(case)
    if "sandbox" in case:
        writes = policy.decide(Action(Kind.WRITE, "a")).decision is Decision.ALLOW
        confined = "workspaceWrite" if writes else "readOnly"
        assert (confined if policy.sandbox else "dangerFullAccess") == case["sandbox"]


@pytest.mark.parametrize("path", LOADING)
def test_what_loads(path):
    def loads(text):
        policy = policy_of("codex", {path: text + "\n"})
        assert policy.loads != any(defect.check == "invalid-file" for defect in policy.defects)
        return policy.loads

    assert [text for text in LOADING[path]["loads"] if not loads(text)] == []
    assert [text for text in LOADING[path]["fails"] if loads(text)] == []
