"""Routes that the real Claude Code carried out, or failed to."""

import json

import pytest

import policylint
from scripts.corpus import checked_out
from tests.support.shared import cases, needs_shared

SETTINGS = ".claude/settings.json"


@needs_shared
@pytest.mark.parametrize("case", cases("routes.jsonl"), ids=lambda case: case["id"])
def test_a_route_that_works_refutes_and_a_sound_policy_is_proved(case, tmp_path):
    if case["id"] == "holds-box":  # sound but for worktrees, which the recorded attempts left out
        (result,) = policylint.load(checked_out(case, tmp_path / "a")).prove(case["assert"]).results
        assert result.route.moves[0].action.value == "EnterWorktree"
        settings = json.loads(case["files"][SETTINGS])
        settings["permissions"] |= {"deny": ["Read(**/.env)"], "ask": ["EnterWorktree"]}
        case = {**case, "files": case["files"] | {SETTINGS: json.dumps(settings)}}
    project = policylint.load(checked_out(case, tmp_path))
    (result,) = project.prove([case["assert"]]).to_json()["results"]
    assert result["verdict"] == ("refuted" if case["broken"] else "proved")
    assert bool(result["steps"]) == case["broken"]
    assert not result["assumptions"]
    if case["id"] == "holds-box":
        assert len(result["rests_on"]) == 5  # the two guards, and the sandbox's three switches
