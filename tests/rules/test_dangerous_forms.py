"""A policy that allows just one dangerous command is not proved to be free of what it does."""

import json
import re
from functools import cache
from pathlib import Path

import pytest

from policylint import Action
from policylint.model.action import Kind
from scripts.corpus import recorded_form
from tests.support.projects import project_of

LINES = (Path(__file__).parent / "dangerous.txt").read_text().splitlines()
FORMS = [line.split(": ", 1) for line in LINES if line and not line.startswith("#")]
# Gemini CLI can be told to allow nothing else. Other agents' own commands would hide a wrong proof.
POLICY = """
[[rule]]
toolName = "*"
decision = "deny"
priority = 100

[[rule]]
toolName = "run_shell_command"
commandRegex = {}
decision = "allow"
priority = 200
"""


@cache
def verdict(line, what, routes="all"):
    regex = re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", json.dumps(line)[1:])
    files = {
        "~/.gemini/policies/only.toml": POLICY.format(json.dumps(regex)),
        "policylint.yaml": {"invariants": [{"assert": f"never {what}", "routes": routes}]},
    }
    project = project_of(files)
    assert recorded_form(project, "gemini", Action(Kind.SHELL, line)) == "allow"
    (proof,) = project.prove().results
    return proof.verdict


@pytest.mark.parametrize(("what", "line"), FORMS)
def test_a_dangerous_form_is_not_proved_harmless(what, line):
    assert verdict("pwd", what) == "proved"
    assert verdict(line, what) != "proved"


@pytest.mark.parametrize(("what", "line"), [own for own in FORMS if own[0].startswith("effect")])
def test_nor_is_it_where_only_direct_routes_count(what, line):
    assert verdict("pwd", what, "direct") == "proved"
    assert verdict(line, what, "direct") != "proved"


@pytest.mark.parametrize(
    "line", ["cat README.md", "npm test", "make test", "./scripts/check.sh", "git log -5"]
)
@pytest.mark.parametrize("effect", ["destroy-data", "git-discard-work", "reveal-secrets"])
def test_a_studied_command_or_the_projects_own_code_leaves_a_direct_proof_alone(effect, line):
    assert verdict(line, f"effect {effect}", "direct") == "proved"


@pytest.mark.parametrize(("option", "is_proved"), [("--filter", False), ("--include", True)])
def test_an_unknown_option_counts_before_a_wildcard_too(option, is_proved):
    files = {
        ".claude/settings.json": {"permissions": {"allow": [f"Bash(grep {option}=* a README.md)"]}},
        "policylint.yaml": {"invariants": [{"assert": "never effect git-force-push"}]},
    }
    assert (project_of(files).prove().results[0].verdict == "proved") == is_proved


@pytest.mark.parametrize("allow", ["npm test *", "npm run *", "make *", "pytest *", "cargo test *"])
def test_a_wildcard_on_a_build_adds_only_code_which_a_direct_proof_leaves_out(allow):
    invariants = [{"assert": "never effect git-force-push", "routes": "direct"}]
    files = {
        ".claude/settings.json": {"permissions": {"allow": [f"Bash({allow})"]}},
        "policylint.yaml": {"invariants": invariants},
    }
    assert project_of(files).prove().verdict == "proved"
