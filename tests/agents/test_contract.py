"""What the layers above rely on, of every agent."""

import pytest

from policylint.agents import AGENT_NAMES, agent_named
from policylint.model.action import Kind
from policylint.model.pattern import ANYTHING
from tests.support.projects import workspace_of

FILES = {
    ".claude/settings.json": {
        "permissions": {
            "allow": ["Bash(make *)"],
            "deny": ["Read(.env)"],
            "defaultMode": "acceptEdits",
        },
        "sandbox": {"enabled": True, "autoAllowBashIfSandboxed": True},
    },
    ".codex/rules/default.rules": 'prefix_rule(pattern=["make"], decision="allow")\n',
    ".gemini/settings.json": {"tools": {"allowed": ["run_shell_command(make)"]}},
    "opencode.json": {"permission": {"bash": {"*": "ask", "make *": "allow"}}},
    ".vscode/settings.json": {"chat.tools.terminal.autoApprove": {"/^make\\b/": True}},
    ".cursor/cli.json": {"permissions": {"allow": ["Shell(make)"], "deny": ["Read(.env)"]}},
}


@pytest.mark.parametrize("name", AGENT_NAMES)
def test_each_table_ends_with_a_catch_all(name):
    agent, workspace = agent_named(name), workspace_of(FILES)
    for policy in (*agent.load(workspace), agent.unconfigured(workspace)):
        assert [policy.tables[kind].rules[-1].pattern for kind in Kind] == [ANYTHING] * len(Kind)


@pytest.mark.parametrize("name", AGENT_NAMES)
def test_the_same_files_give_the_same_patterns(name):
    """`diff` searches inside every Pattern that is not shared."""
    one, two = (agent_named(name).load(workspace_of(FILES))[0] for _ in range(2))
    pairs = zip(one.rules, two.rules, strict=True)
    assert [a.origin.text for a, b in pairs if (a.pattern, a.upper) != (b.pattern, b.upper)] == []
    assert (one.reads_checked, one.writes_checked) == (two.reads_checked, two.writes_checked)
    for kind in one.sandbox.tables if one.sandbox else ():
        assert one.sandbox.permitted(kind) is two.sandbox.permitted(kind)
