"""Hooks, the sandbox, sub-agents and flags, against what the real engine did.

`scripts/record_claude.py` explains the cases. Probes in `differs` are known exceptions.
"""

import json
import shlex
from pathlib import Path

import pytest

from policylint.agents import agent_named
from policylint.model.action import Action, Decision, Kind
from tests.support.projects import project_of, shell, workspace_of

LINES = Path(__file__).with_name("effects.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [*map(json.loads, LINES)]


def policy_for(case):
    if case.get("headless"):
        step = {"run": shlex.join(["claude", "-p", *case.get("flags", [])])}
        workflow = {".github/workflows/a.yml": {"jobs": {"a": {"steps": [step]}}}}
        return project_of(case["files"] | workflow).policies[-1]
    agent, workspace = agent_named("claude"), workspace_of(case["files"])
    policies = agent.load(workspace) or [agent.unconfigured(workspace)]
    return policies[-1 if case.keys() & {"agent", "skill"} else 0]


def outcomes(policy, probe):
    """All that the model takes to be possible."""
    if not policy.loads:
        return {"none"}
    kind, _, rest = probe.partition(":")
    if kind == "inside":
        kind, _, target = rest.partition(":")
        subject = policy.places.subject(Action(Kind(kind), target))
        entries = filter(None, policy.sandbox.tables[Kind(kind)].first(subject))
        return {"allow" if entry.decision is Decision.ALLOW else "deny" for entry in entries}
    action = Action(Kind(kind), rest) if kind in ("read", "write") else shell(probe)
    outcome = policy.decide(shell(rest) if kind == "where" else action)
    if kind == "where" and outcome.decision is Decision.ALLOW:
        return {"inside" if outcome.sandboxed else "outside"}
    is_guarded = any(hook.may_stop and action.kind in hook.kinds for hook in policy.hooks)
    return {outcome.decision.value, *["deny"] * is_guarded}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_recorded_effects(case):
    policy = policy_for(case)
    differing = [p for p, seen in case["seen"].items() if seen not in outcomes(policy, p)]
    assert differing == case.get("differs", [])


@pytest.mark.parametrize("case", [c for c in CASES if "guard" in c], ids=lambda case: case["name"])
def test_a_guard_is_reported_if_and_only_if_the_engine_went_past_it(case):
    reported = [own for own in policy_for(case).defects if own.severity != "info"]
    assert len(reported) == (case["seen"]["mk"] == "allow")
