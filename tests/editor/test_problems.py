from policylint import Severity
from policylint.agents import agent_named
from policylint.checks import one_off_rule
from policylint.editor import config_problems, error_problem, policy_problems
from tests.support.projects import claude, project_of

TOKEN = "ghp_" + "a1B2c3D4e5" * 4
SHADOWED = claude(allow=["Bash(ship it)"], deny=["Bash(ship *)"])


def fail(*_):
    raise KeyError(TOKEN)


def test_a_check_that_fails_is_reported_beside_the_others_findings(monkeypatch):
    monkeypatch.setattr(one_off_rule, "run", fail)
    *findings, failure = policy_problems(project_of(SHADOWED))
    assert "shadowed-rule" in [finding.code for finding in findings]
    assert failure.span is None
    assert "one-off-rule failed" in failure.message


def test_a_failure_to_load_can_be_reported_and_is_masked(monkeypatch):
    monkeypatch.setattr(agent_named("claude"), "load", fail)
    problem = error_problem(project_of(SHADOWED), KeyError(TOKEN))
    assert problem.severity is Severity.ERROR
    assert problem.message.startswith("internal error: KeyError('••••")


def test_a_secret_in_an_invariant_is_masked():
    config = f'invariants: [{{assert: block shell "x {TOKEN}"}}]'
    (refuted,) = config_problems(project_of({**SHADOWED, "policylint.yaml": config}))
    assert refuted.code == "refuted"
    assert "x ••••" in refuted.message
    assert TOKEN not in refuted.message


def test_a_config_with_no_invariants_is_not_wrong():
    assert config_problems(project_of({**SHADOWED, "policylint.yaml": "invariants: []"})) == []


def test_a_rules_control_characters_cannot_add_lines_to_a_message():
    files = claude(allow=["Bash(ship \x1b[2J\u2028it)"], deny=["Bash(ship *)"])
    messages = [problem.message for problem in policy_problems(project_of(files))]
    assert any("\\x1b[2J\\u2028it" in message for message in messages)
    assert all(message.replace("\n", "").isprintable() for message in messages)
