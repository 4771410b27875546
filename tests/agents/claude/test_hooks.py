import pytest

from policylint.model.action import Kind
from tests.support.projects import PLACES, policy_of


def hooks(event="PreToolUse", command="guard", other=None, **group):
    group["hooks"] = [{"type": "command", "command": command}]
    settings = {"hooks": {event: [group]}, **(other or {})}
    return policy_of("claude", {".claude/settings.json": settings}).hooks


@pytest.mark.parametrize(
    ("matcher", "kinds"),
    [
        ("Bash", {Kind.SHELL}),
        ("Edit|Write", {Kind.WRITE}),
        ("^(Read|WebFetch)$", {Kind.READ, Kind.FETCH}),
        ("mcp__db__.*", {Kind.MCP}),
        ("", set(Kind)),
        ("*", set(Kind)),
        ("^Ba.h", {Kind.SHELL, Kind.TOOL}),
        ("Bash(git push:*)", set()),
    ],
)
def test_what_a_hook_may_overrule(matcher, kinds):
    assert hooks(matcher=matcher)[0].kinds == kinds


def test_a_hook_after_the_action_decides_nothing():
    assert hooks("PostToolUse", matcher="Bash")[0].kinds == frozenset()


@pytest.mark.parametrize(
    ("command", "scripts"),
    [
        ('"$CLAUDE_PROJECT_DIR"/scripts/guard', ["scripts/guard"]),
        ('python3 "${CLAUDE_PROJECT_DIR}/a b.py" --fast', ["a b.py"]),
        ("bash $HOME/bin/a.sh && node tools/b.mjs", ["~/bin/a.sh", "tools/b.mjs"]),
        ("/usr/bin/jq -r .a | xargs prettier --write src/ 2>/dev/null", []),
    ],
)
def test_the_scripts_that_a_hook_runs(command, scripts):
    assert [PLACES.spell(path) for path in hooks(command=command)[0].scripts] == scripts


def test_the_status_line_counts_and_disabled_hooks_do_not():
    status = {"statusLine": {"type": "command", "command": "./status.sh"}}
    assert hooks(other=status)[0].scripts == (PLACES.absolute("status.sh"),)
    assert hooks(other=status | {"disableAllHooks": True}) == ()
