"""What the layers above rely on, of every agent."""

import pytest

from policylint.agents import AGENT_NAMES, agent_named
from policylint.model.action import Kind
from policylint.model.pattern import ANYTHING
from tests.support.projects import PLACES, claude, permitted, policy_of, shell, workspace_of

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
    assert [c.commands for c in one.file_checks] == [c.commands for c in two.file_checks]
    for kind in one.sandbox.tables if one.sandbox else ():
        assert permitted(one.sandbox, kind) is permitted(two.sandbox, kind)


HOOK = {"type": "command", "command": "sh guard.sh"}
GROUPS = [{"hooks": [HOOK]}]
SERVERS = {"db": {"command": "node", "args": ["db.js"]}}
PROGRAMS = {
    "claude": {
        ".claude/settings.json": {"hooks": {"PreToolUse": GROUPS}},
        ".mcp.json": {"mcpServers": SERVERS},
    },
    "codex": {
        ".codex/hooks.json": {"hooks": {"PreToolUse": GROUPS}},
        ".codex/config.toml": '[mcp_servers.db]\ncommand = "node"\nargs = ["db.js"]\n',
    },
    "gemini": {".gemini/settings.json": {"hooks": {"BeforeTool": GROUPS}, "mcpServers": SERVERS}},
    "opencode": {"opencode.json": {"mcp": {"db": {"type": "local", "command": ["node", "db.js"]}}}},
    "vscode": {
        ".github/hooks/a.json": {"hooks": {"PreToolUse": [HOOK]}},
        ".vscode/mcp.json": {"servers": SERVERS},
    },
    "cursor": {
        ".cursor/hooks.json": {"version": 1, "hooks": {"beforeShellExecution": [HOOK]}},
        ".cursor/mcp.json": {"mcpServers": SERVERS},
    },
}


@pytest.mark.parametrize("name", AGENT_NAMES)
def test_hooks_and_servers_are_listed_and_their_files_are_the_policys_own(name):
    policy = policy_of(
        name, FILES | PROGRAMS[name] | {"guard.sh": "grep -q push && echo no && exit 2\n"}
    )
    assert [(own.name, own.command) for own in policy.servers] == [("db", "node db.js")]
    hooks = [(h.command, h.may_stop, h.may_approve, h.fires_on[Kind.SHELL]) for h in policy.hooks]
    assert hooks == [("sh guard.sh", True, False, ANYTHING)] * (name != "opencode")
    assert all(policy.own_files.matches(PLACES.absolute(path)) for path in PROGRAMS[name])


@pytest.mark.parametrize("name", [name for name in AGENT_NAMES if name != "cursor"])
def test_a_takeover_lets_any_command_run_unconfined(name):
    takeovers = policy_of(name, FILES).takeovers
    assert takeovers
    for path, content, _ in takeovers:
        outcome = policy_of(name, FILES | {path: content}).decide(shell("shipit now"))
        assert (outcome.decision, outcome.sandboxed) == ("allow", False)


@pytest.mark.parametrize("name", AGENT_NAMES)
@pytest.mark.parametrize("path", ["notes", "/etc/notes"])
def test_a_file_check_stops_what_its_table_stops(name, path):
    files = FILES | claude(allow=["Bash(cat *)", "Bash(echo *)", "Bash(touch *)"])
    files["opencode.json"] = {"permission": {"bash": "allow"}}
    files[".gemini/settings.json"] = {}
    policy = policy_of(name, files)
    for check in policy.file_checks:
        sign = {Kind.READ: "< ", Kind.WRITE: "> "}[check.kind] * check.redirected
        expected = check.table.first(PLACES.absolute(path))[0].decision
        assert policy.decide(shell(f"{check.starts[0]} {sign}{path}")).decision is expected


@pytest.mark.parametrize(
    ("name", "files", "setting"),
    [
        ("claude", {".claude/settings.json": {"env": {"BASH_ENV": "x"}}}, "env.BASH_ENV"),
        ("claude", {".claude/settings.json": {"enabledPlugins": {"a@b": True}}}, "plugin a@b"),
        (
            "codex",
            {".codex/config.toml": 'approvals_reviewer = "auto_review"'},
            "approvals_reviewer",
        ),
        ("codex", {".codex/config.toml": 'web_search = "live"'}, "web_search"),
        ("codex", {".codex/agents/a.toml": 'sandbox_mode = "danger-full-access"'}, "sub-agent a"),
        ("gemini", {".gemini/settings.json": {"policyPaths": ["$TEAM"]}}, "policyPaths"),
        ("opencode", {".opencode/plugins/a.ts": "export {}"}, "plugin a"),
        (
            "vscode",
            {".vscode/settings.json": {"chat.tools.edits.autoApprove": {"*.pem": False}}},
            "chat.tools.edits.autoApprove",
        ),
        ("cursor", {".cursor/sandbox.json": {}}, "sandbox.json"),
        (
            "vscode",
            {
                ".vscode/settings.json": {
                    "chat.tools.terminal.autoApprove": {
                        "/^make/": {"approve": True, "matchCommandLine": True},
                        "/^tox$/": {"approve": True, "matchCommandLine": True},
                    }
                }
            },
            "/^make/",
        ),
    ],
)
def test_what_is_not_modelled_is_named(name, files, setting):
    assert not policy_of(name, FILES).unmodelled
    assert [own.name for own in policy_of(name, FILES | files).unmodelled] == [setting]
