import pytest

from policylint import Severity
from tests.support.projects import project_of
from tests.support.shared import cases, needs_shared

pytestmark = needs_shared


@pytest.mark.parametrize("case", cases("mistakes.jsonl"), ids=lambda case: case["id"])
def test_a_mistake_is_reported_at_its_rule_and_its_repaired_twin_is_not(case):
    def findings(files):
        return project_of(files).check(checks=case["checks"], fixes=False).findings

    assert any((case["rule"] or "") in f.span.text for f in findings(case["files"]))
    assert not [f for f in findings(case["repaired"]) if f.severity is not Severity.INFO]
