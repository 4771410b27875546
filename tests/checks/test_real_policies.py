import pytest

from policylint.agents import AGENT_NAMES
from tests.support.projects import project_of
from tests.support.shared import cases, needs_shared

pytestmark = needs_shared
POLICIES = [case for agent in AGENT_NAMES for case in cases(f"policies/{agent}.jsonl")]


@pytest.mark.parametrize("case", POLICIES, ids=lambda case: case["id"])
def test_every_question_is_settled_and_every_witness_replays(case):
    project = project_of(case["files"])
    report = project.check(fixes=False)
    assert (report.failures, report.undecided) == ((), ())
    for finding in report.findings:
        if finding.witness:
            own = [policy for policy in project.policies if policy.agent == finding.agent]
            decisions = {policy.decide(finding.witness.action).decision for policy in own}
            assert finding.witness.decision in decisions
