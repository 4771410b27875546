"""The decisions while planning were recorded from the engine."""

import pytest

from policylint import Action, Kind
from tests.support.projects import claude, project_of

ALLOWS = ["Edit(/src/**)", "Bash(npx *)", "Bash(git push *)", "mcp__db"]
PLANNING = claude(defaultMode="plan", allow=ALLOWS)


@pytest.mark.parametrize(
    ("action", "while_planning"),
    [
        (Action(Kind.WRITE, "src/a"), "ask"),
        (Action(Kind.MCP, "db/query"), "ask"),
        (Action(Kind.SHELL, "npx tsc"), "ask"),
        (Action(Kind.SHELL, "git push"), "allow"),
    ],
)
def test_some_allows_wait_until_the_plan_is_approved(action, while_planning):
    planning, approved = project_of(PLANNING).policies
    assert planning.decide(action).decision == while_planning
    assert approved.decide(action).decision == "allow"


def test_an_allow_that_waits_is_not_dead_and_still_breaks_an_invariant():
    project = project_of(PLANNING)
    assert not project.check(checks=["shadowed-rule", "redundant-rule"]).findings
    assert project.prove(['never write "src/**"']).verdict == "refuted"
