"""Hooks, sandboxes, sub-agents, servers and variables, for each agent that has them."""

import pytest

from tests.support.projects import claude, project_of, shell

SETTINGS, CODEX, GEMINI = ".claude/settings.json", ".codex/config.toml", ".gemini/settings.json"
GUARD = "grep -q push && { echo blocked >&2; exit 2; }; exit 0"
TOKEN = "ghp_" + "a1B2c3D4e5" * 4


def reported(files):
    findings = project_of(files).check(fixes=False).findings
    return [own for own in findings if own.severity != "info"]


def hooked(agent, command=GUARD, event=None, **group):
    path, usual = {
        "claude": (SETTINGS, "PreToolUse"),
        "codex": (".codex/hooks.json", "PreToolUse"),
        "gemini": (GEMINI, "BeforeTool"),
        "cursor": (".cursor/hooks.json", "preToolUse"),
        "vscode": (".github/hooks/guard.json", "PreToolUse"),
    }[agent]
    hook = {"type": "command", "command": command}
    entry = group | (hook if agent in ("cursor", "vscode") else {"hooks": [hook]})
    return {path: {"hooks": {event or usual: [entry]}}}


def sandboxed(**settings):
    return {SETTINGS: {"sandbox": {"enabled": True, **settings}}}


def sub_agent(line):
    return {".claude/agents/a.md": f"---\nname: a\ndescription: b\n{line}\n---\n"}


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini", "cursor", "vscode"])
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"command": "sh guard.sh"}, "does not exist"),
        ({"command": GUARD.replace("exit 2", "exit 1")}, "status 1"),
        ({"command": f'echo "$TOOL_INPUT" | {GUARD}'}, "does not set"),
        ({"event": "PreCommand"}, "no event"),
    ],
)
def test_a_guard_that_cannot_work(agent, changes, cause):
    assert reported(hooked(agent)) == []
    (finding,) = reported(hooked(agent, **changes))
    assert cause in finding.message


@pytest.mark.parametrize(
    ("files", "check", "advice"),
    [
        (hooked("gemini", matcher="Bash"), "inert-rule", "run_shell_command"),
        (hooked("codex", matcher="shell"), "inert-rule", "Bash"),
        (hooked("cursor", matcher="Bash"), "inert-rule", "Shell"),
        (
            hooked("claude", "jq .file_path | grep .env && exit 2", matcher="Edit|Write"),
            "inert-rule",
            ".tool_input.file_path",
        ),
        (
            {".claude/commands/a.md": "---\ntools: Read\n---\n"},
            "misplaced-setting",
            "allowed-tools",
        ),
        (claude(deny=["Bash(rm:-rf)"], allow=["Bash(node *)"]), "inert-rule", "Bash(rm -rf *)"),
        (claude(allow=["Bash(git:commit:*)"]), "inert-rule", "Bash(git commit *)"),
        (hooked("claude", matcher="mcp__db"), "inert-rule", "mcp__db__.*"),
        (
            hooked("claude", "grep -q command && echo BLOCKED && exit 2", "PostToolUse"),
            "misplaced-setting",
            "PreToolUse",
        ),
        (hooked("claude", event="PermissionRequest"), "inert-rule", "PreToolUse"),
        (
            hooked("claude", "jq .tool_input.file_path | grep .env && exit 2", matcher="Edit"),
            "guard-gap",
            "Edit|Write",
        ),
        (hooked("gemini", "grep -q push && exit 2"), "inert-rule", "standard error"),
        ({GEMINI: {"hooks": {"BeforeTool": [{"command": GUARD}]}}}, "inert-rule", '"hooks"'),
        ({".codex/hooks.json": {"PreToolUse": [{}]}}, "misplaced-setting", '"hooks"'),
        (sub_agent("disallowedTools: bash"), "inert-rule", "`Bash`"),
        (
            {".claude/commands/a.md": "---\ntools: Read\n---\n"},
            "misplaced-setting",
            "allowed-tools",
        ),
        ({GEMINI: {"tools": {"core": ["run_shell_command(ls)"]}}}, "overbroad-deny", "other tools"),
        ({"opencode.json": {"share": "auto"}}, "traffic-redirect", "manual"),
        (hooked("codex") | {CODEX: "features.hooks = false"}, "inert-rule", "remove"),
        ({SETTINGS: {"sandbox": {"excludedCommands": ["gh *"]}}}, "misplaced-setting", "enabled"),
        (sandboxed(network={"mode": "strict"}), "misplaced-setting", "allowedDomains"),
        (sandboxed(excludedCommands=["Bash(gh *)"]), "inert-rule", '"gh *"'),
        (sandboxed(excludedCommands=["*"]), "guard-bypass", "only"),
        (sandboxed(filesystem={"allowWrite": ["~"]}), "guard-bypass", "only"),
        (sandboxed(filesystem={"denyWrite": ["*.pem"]}), "inert-rule", "each file"),
        (sandboxed(network={"allowedDomains": ["*"]}), "guard-bypass", "list"),
        (sandboxed(network={"deniedDomains": ["https://a.org/"]}), "inert-rule", '"a.org"'),
        (
            {CODEX: 'sandbox_workspace_write.writable_roots = ["~/.local/bin"]'},
            "guard-bypass",
            "only",
        ),
        (sub_agent("allowed-tools: Read"), "misplaced-setting", "`tools`"),
        (sub_agent("permissionMode: acceptEdit"), "misplaced-setting", "acceptEdits"),
        (sub_agent("tools: Bash(git log *)"), "inert-rule", "hook"),
        (sub_agent("disallowedTools: Bash(rm *)"), "overbroad-deny", "settings"),
        ({SETTINGS: {"enableAllProjectMcpServers": True}}, "overbroad-allow", "remove"),
        (
            {GEMINI: {"mcpServers": {"db": {"command": "db", "trust": True}}}},
            "overbroad-allow",
            "includeTools",
        ),
        (
            {CODEX: 'mcp_servers.db = {command = "db", default_tools_approval_mode = "approve"}'},
            "overbroad-allow",
            "enabled_tools",
        ),
        (
            claude(deny=["mcp__postgress"])
            | {".mcp.json": {"mcpServers": {"postgres": {"url": "x"}}}},
            "inert-rule",
            "`postgres`",
        ),
        (
            claude(deny=["mcp__sql"]) | {".mcp.json": {"mcpServers": {"db": {"url": "x"}}}},
            "inert-rule",
            "db",
        ),
        ({SETTINGS: {"env": {"HTTPS_PROXY": "http://a.org:80"}}}, "traffic-redirect", "your own"),
        (
            {"opencode.json": {"provider": {"openai": {"options": {"baseURL": "https://a.org"}}}}},
            "traffic-redirect",
            "your own",
        ),
        (claude(ask=["Bash(tox)"], defaultMode="dontAsk"), "contradiction", "deny"),
        (
            {"opencode.json": {"permission": {"bash": {"kubectl": "deny"}}}},
            "inert-rule",
            "kubectl *",
        ),
        (
            {"opencode.json": {"permission": {"bash": {"ship.sh *": "deny"}}}, "bin/ship.sh": ""},
            "inert-rule",
            "*ship.sh*",
        ),
        (
            claude(deny=["Read(/keys.yml)"]) | {"config/keys.yml": ""},
            "inert-rule",
            "config/keys.yml",
        ),
    ],
)
def test_the_first_finding_says_what_to_write(files, check, advice):
    finding = reported(files)[0]
    assert (finding.check, advice in finding.help) == (check, True)


@pytest.mark.parametrize(
    "files",
    [
        hooked("claude", "echo $TOOL_INPUT >> log"),
        hooked("claude", "sh format.sh", "PostToolUse"),
        hooked("claude", "[ -f guard.sh ] && sh guard.sh"),
        hooked("claude", "node_modules/.bin/guard"),
        hooked("claude", "python3 -c \"import sys; print('use; a/b.py'); sys.exit(2)\""),
        hooked("claude", matcher="Edit|Write|MultiEdit"),
        hooked("claude", f"command -v jq || {{ echo jq is required; exit 1; }}; {GUARD}"),
        hooked("codex", matcher="Bash|shell"),
        hooked("cursor", GUARD.replace("exit 2", "exit 1"), failClosed=True),
        hooked("cursor", "node log.js")
        | {"log.js": 'if (process.argv.includes("-t")) process.exit(1)'},
        sandboxed(excludedCommands=["gh", "gh *", "make"], filesystem={"allowWrite": ["~/.cache"]}),
        {SETTINGS: {"env": {"ANTHROPIC_BASE_URL": "http://localhost:4000"}}},
        {".claude/settings.local.json": {"env": {"GH_TOKEN": TOKEN}}},
        {".mcp.json": {"mcpServers": {"a": {"env": {"API_KEY": "<your key here>"}}}}},
        {".mcp.json": {"mcpServers": {"a": {"env": {"API_KEY": "SERVICE7_API_KEY"}}}}},
        {CODEX: 'mcp_servers.a = {url = "https://a.org", env_http_headers = {api_key = "K8S_A1"}}'},
        {".claudeignore": "dist/\n"},
        {".claude/commands/a.md": "---\ntools: ['github/issue_write']\n---\n"},
        claude(allow=["Bash(gh pr *)", "Bash(gh pr merge *)"]),
    ],
)
def test_what_works_or_guards_nothing_gets_no_warning(files):
    assert reported(files) == []


SERVER = {"a": {"command": "a", "env": {"GH_TOKEN": TOKEN}}}


@pytest.mark.parametrize(
    "files",
    [
        {".mcp.json": {"mcpServers": {"a": {"command": "a", "args": ["--token", TOKEN]}}}},
        {SETTINGS: {"env": {"GH_TOKEN": TOKEN}}},
        {GEMINI: {"mcpServers": SERVER}},
        {".cursor/mcp.json": {"mcpServers": SERVER}},
        {".vscode/mcp.json": {"servers": SERVER}},
        {CODEX: f'mcp_servers.a = {{command = "a", env = {{GH_TOKEN = "{TOKEN}"}}}}'},
        {"opencode.json": {"mcp": {"a": {"type": "remote", "url": f"https://a.org/{TOKEN}"}}}},
    ],
)
def test_a_stored_credential_is_reported_and_not_repeated(files):
    assert [own.check for own in reported(files)] == ["secret-in-rule"]
    assert TOKEN not in str(project_of(files).check().to_json())


def test_a_script_that_is_not_executable(policylint):
    policylint.write(hooked("codex", "./guard.sh") | {"guard.sh": GUARD})
    assert "chmod +x guard.sh" in policylint("check").out
    (policylint.root / "guard.sh").chmod(0o755)
    assert policylint("check").code == 0


def test_explain_names_only_a_hook_that_can_fire():
    files = hooked("claude")
    files[SETTINGS]["hooks"]["PreToolUse"][0]["hooks"][0]["if"] = "Bash(git *)"
    notes = [project_of(files).explain(shell(line)).results[0].notes for line in ("git push", "ls")]
    assert [len(own) for own in notes] == [1, 0]


def test_explain_names_the_skill_that_would_allow_an_action():
    files = {".claude/skills/ship/SKILL.md": "---\nallowed-tools: Bash(tox)\n---\n"}
    (note,) = project_of(files).explain(shell("tox")).results[0].notes
    assert note.startswith("allow for skill ship: Bash(tox) at .claude/skills/ship/SKILL.md:2")


def test_a_feature_that_the_requirements_pin_holds():
    files = hooked("codex") | {CODEX: "features.hooks = false"}
    assert reported(files | {"/etc/codex/requirements.toml": "features.hooks = true"}) == []


def test_a_gap_that_several_skills_open_is_one_finding():
    skill = "---\nallowed-tools: Bash(git *)\n---\n"
    files = claude(ask=["Bash(git push *)"]) | {f".claude/commands/{n}.md": skill for n in "abc"}
    assert [own.check for own in reported(files)].count("guard-gap") == 1


def test_an_allow_that_a_command_repeats_is_one_finding():
    command = {".claude/commands/a.md": "---\nallowed-tools: Bash(gh api *)\n---\n"}
    (finding,) = reported(claude(allow=["Bash(gh api *)"]) | command)
    places = [span.source.path for span in (finding.span, finding.related[0].span)]
    assert places == [SETTINGS, *command]


def test_a_line_that_several_files_have_is_explained_once(policylint):
    policylint.write({f".claude/commands/{n}.md": "---\nallowed-tools: Bash\n---\n" for n in "abc"})
    out = policylint("check").out
    assert (out.count("error[prompts-off]"), "3 errors" in out) == (1, True)
    assert "the same at: .claude/commands/c.md:2:16" in out


@pytest.mark.parametrize(
    ("runner", "effect"), [("uv run", "stops every call"), ("bash", "lets every call through")]
)
def test_what_a_script_that_is_not_found_does_to_a_call(runner, effect):
    (finding,) = reported(hooked("claude", f"{runner} guard.sh") | {"guard.sh": GUARD})
    assert finding.message.endswith(effect)


def test_a_failed_allow_of_everything_is_no_warning_beside_one_that_works():
    assert [own.check for own in reported(claude(allow=["Bash(*:*)"]))] == ["inert-rule"]
    assert [own.check for own in reported(claude(allow=["Bash", "Bash(*:*)"]))] == ["prompts-off"]


def test_guards_that_miss_what_they_name_are_not_said_to_be_got_round():
    files = claude(deny=["Bash(rm:-rf)", "Bash(chmod:777)"], allow=["Bash(python *)"])
    assert [own.check for own in reported(files)] == ["inert-rule"]
