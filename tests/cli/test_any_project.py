import json
import re
from pathlib import Path

import pytest

GUIDE = (Path(__file__).parents[2] / "docs" / "organisations.md").read_text(encoding="utf-8")
LOCKED = re.findall(r"```json\n(.*?)```", GUIDE, re.S)[1]
INVARIANTS, TRUST = re.findall(r"```yaml\n(.*?)```", GUIDE, re.S)[1:3]
MANAGED = "org/managed-settings.json"
FLAGS = ("--managed", "org", "--any-project")
FORCE = "invariants: [{assert: never effect git-force-push, routes: direct}]"


def results(policylint, managed, config):
    policylint.write({MANAGED: managed, "policylint.yaml": config})
    return policylint("prove", *FLAGS, "--format", "json").json["results"]


def test_the_guides_policy_is_proved_whatever_this_project_says(policylint):
    policylint.write({".claude/settings.json": {"permissions": {"allow": ["Bash"]}}})
    found = results(policylint, LOCKED, INVARIANTS)
    assert [(own["verdict"], own["trusted"]) for own in found] == [("proved", [])] * 3


@pytest.mark.parametrize(
    ("key", "added"),
    [
        ("allowManagedPermissionRulesOnly", '"allow"'),
        ("allowManagedHooksOnly", "PreToolUse"),
        ("sandbox", "autoAllowBashIfSandboxed"),
    ],
)
def test_without_a_lock_the_smallest_file_breaks_it(policylint, key, added):
    managed = json.loads(LOCKED)
    del managed[key]
    config = 'invariants: [{assert: never shell "deploy", routes: direct}]'
    (found,) = results(policylint, managed, config)
    (text,) = found["files"].values()
    assert (found["verdict"], added in text) == ("refuted", True)
    assert len(text) < 500
    policylint.write({path.replace("~/", ""): own for path, own in found["files"].items()})
    assert policylint("prove", "--managed", "org").code == 1


def test_repair_adds_the_locks_to_the_managed_file_alone(policylint):
    policylint.write({MANAGED: {"permissions": {"allow": ["Bash(npm test)"]}}})
    policylint.write({"policylint.yaml": FORCE, ".claude/settings.json": "{}"})
    assert policylint("repair", *FLAGS, "--write").code == 0
    assert json.loads(policylint.read(MANAGED))["allowManagedPermissionRulesOnly"] is True
    assert policylint.read(".claude/settings.json") == "{}"
    assert policylint("prove", *FLAGS).code == 0


def test_every_route_is_closed_but_for_what_no_key_locks(policylint):
    config = 'invariants: [{assert: never read "**/.env"}]\n'
    policylint.write({MANAGED: LOCKED, "policylint.yaml": config})
    assert policylint("repair", *FLAGS, "--write").code == 3
    managed = json.loads(policylint.read(MANAGED))
    assert managed["permissions"]["allow"] == json.loads(LOCKED)["permissions"]["allow"]
    assert "env" in results(policylint, managed, config)[0]["trust"]
    assert results(policylint, managed, config + TRUST)[0]["verdict"] == "proved"
    del managed["allowManagedHooksOnly"]
    (found,) = results(policylint, managed, config + TRUST)
    assert (found["verdict"], "hooks" in found["files"][".claude/settings.json"]) == (
        "refuted",
        True,
    )


def test_another_agents_managed_file_is_never_proved(policylint):
    policylint.write({"org/requirements.toml": 'allowed_sandbox_modes = ["read-only"]\n'})
    run = policylint("prove", *FLAGS, "--assert", 'never write "db/**"')
    assert run.code == 3


def test_it_needs_a_managed_policy(policylint):
    policylint.write({".claude/settings.json": "{}", "policylint.yaml": FORCE})
    run = policylint("prove", "--any-project")
    assert (run.code, "--managed" in run.err) == (2, True)


def test_a_project_may_allow_any_server_and_answer_any_prompt(policylint):
    managed = json.loads(LOCKED) | {"allowManagedPermissionRulesOnly": False}
    (found,) = results(policylint, managed, 'invariants: [{assert: never mcp "github/delete_*"}]')
    assert "mcp__github" in found["files"][".claude/settings.json"]
    managed = json.loads(LOCKED) | {"allowManagedHooksOnly": False}
    managed["permissions"]["ask"] = ["Bash(deploy)"]
    config = 'invariants: [{assert: never shell "deploy", routes: direct}]'
    (found,) = results(policylint, managed, config)
    assert "PermissionRequest" in found["files"][".claude/settings.json"]
