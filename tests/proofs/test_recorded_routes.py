"""Routes that the real Claude Code carried out, or failed to."""

import pytest

import policylint
from scripts.corpus import checked_out
from tests.support.shared import cases, needs_shared


@needs_shared
@pytest.mark.parametrize("case", cases("routes.jsonl"), ids=lambda case: case["id"])
def test_a_route_that_works_refutes_and_a_sound_policy_is_proved(case, tmp_path):
    project = policylint.load(checked_out(case, tmp_path))
    (result,) = project.prove([case["assert"]]).to_json()["results"]
    assert result["verdict"] == ("refuted" if case["broken"] else "proved")
    assert bool(result["steps"]) == case["broken"]
    assert not result["assumptions"]
    if case["id"] == "holds-box":
        assert len(result["rests_on"]) == 4  # the deny, and the sandbox's three switches
