"""The decisions while planning were recorded from the engine."""

import pytest

from policylint import Action, Kind
from scripts.generated_policies import listed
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


SET_ASIDE = """
python3; python3 -m pytest *; node --test*; npx -y a *; npm run a*; npm exec *; pnpm dlx *; bun *
python3.11 *; /usr/bin/python3 *; CI=1 python3 *; timeout *; timeout 5 *; nice -n 5 *; env A=b *
bash -n *; xargs -n1 *; deno run *; p*; * --version
"""
KEPT = (
    "python3 -m pytest; python3 a.py *; npx a *; npm *; uv run *; timeout 6 mk; nice mk *; docker *"
)


@pytest.mark.parametrize("specifier", [*listed(SET_ASIDE), *listed(KEPT)])
def test_an_allow_that_runs_any_code_is_set_aside(specifier):
    planning, _ = project_of(claude(defaultMode="plan", allow=[f"Bash({specifier})"])).policies
    is_kept = any(rule.origin.text == f"Bash({specifier})" for rule in planning.rules)
    assert is_kept == (specifier in listed(KEPT))


@pytest.mark.parametrize("piece", ["a=:", "1=a ", "nice -a:"])
def test_a_long_run_of_wrappers_does_not_hang_the_reading(piece):
    rule = f"Bash({piece * 60}mk)"
    planning, _ = project_of(claude(defaultMode="plan", allow=[rule])).policies
    assert rule in [own.origin.text for own in planning.rules]
