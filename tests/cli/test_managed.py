"""Any file as the layer that it will be: `--managed`, and templates."""

import pytest

import policylint as api
from tests.support.projects import claude

SETTINGS = ".claude/settings.json"
MANAGED = "org/managed-settings.json"
DENY = {"permissions": {"deny": ["Bash(deploy *)"]}}
SHADOWED = {"permissions": {"allow": ["Bash(deploy now)"], "deny": ["Bash(deploy *)"]}}
REQUIREMENTS = '[rules]\nprefix_rules = [{pattern = [{token = "deploy"}], decision = "forbidden"}]'
RULES = 'prefix_rule(pattern=["deploy"], decision="forbidden")'
GEMINI = """[[rule]]
toolName = "run_shell_command"
commandPrefix = "deploy"
decision = "deny"
priority = 9"""
GEMINI_SETTINGS = {"tools": {"exclude": ["run_shell_command"]}}
OPENCODE = {"permission": {"bash": {"deploy *": "deny"}}}
BLOCKED = ("--assert", 'block shell "deploy now"')


@pytest.mark.parametrize(
    ("agent", "path", "content", "words"),
    [
        ("claude", MANAGED, DENY, [MANAGED]),
        ("claude", MANAGED, DENY, ["org"]),
        ("claude", "org/managed-settings.json.in", DENY, ["org/managed-settings.json.in"]),
        ("claude", "org/managed-settings.d/a.json", DENY, ["org"]),
        ("claude", "org/managed-settings.d/a.json", DENY, ["org/managed-settings.d"]),
        ("claude", "org/managed-settings.d/a.json", DENY, ["org/managed-settings.d/a.json"]),
        ("claude", "etc/claude-code/managed-settings.json", DENY, ["etc"]),
        ("claude", "org/strict.json", DENY, ["org/strict.json", "--agent", "claude"]),
        ("claude", "org/settings.json", DENY, ["org/settings.json", "--agent", "claude"]),
        ("claude", "claude/settings.json", DENY, ["claude/settings.json"]),
        ("codex", "org/requirements.toml", REQUIREMENTS, ["org/requirements.toml"]),
        ("codex", "org/strict.toml", REQUIREMENTS, ["org/strict.toml", "--agent", "codex"]),
        ("codex", "org/rules/a.rules", RULES, ["org"]),
        ("codex", "org/a.rules", RULES, ["org/a.rules"]),
        ("gemini", "org/policies/a.toml", GEMINI, ["org"]),
        ("gemini", "org/a.toml", GEMINI, ["org/a.toml", "--agent", "gemini"]),
        ("gemini", "org/settings.json", GEMINI_SETTINGS, ["org/settings.json"]),
        ("opencode", "org/opencode.json", OPENCODE, ["org/opencode.json"]),
    ],
)
def test_a_managed_file_decides_with_no_project_file(policylint, agent, path, content, words):
    run = policylint.write({path: content})(
        "explain", "deploy now", "--format", "json", "--no-user", "--managed", *words
    )
    (result,) = run.json["results"]
    assert (result["agent"], result["decision"]) == (agent, "deny")
    assert result["trace"][0]["location"]["path"] == path
    assert " as /" in run.err


def test_the_users_files_stay_unread(policylint):
    policylint.write({MANAGED: DENY, "~/.claude/settings.json": "{", "~/.codex/config.toml": "="})
    files = policylint("check", "--managed", MANAGED, "--format", "json").json["files"]
    assert files == [{"path": MANAGED, "agent": "claude"}]
    assert (
        len(policylint("check", "--managed", MANAGED, "--user", "--format", "json").json["files"])
        == 3
    )


def test_it_is_the_managed_layer_and_no_other(policylint):
    policylint.write({MANAGED: {"allowManagedPermissionRulesOnly": True}, **claude(allow=["Bash"])})
    assert "allow" in policylint("explain", "deploy now").out
    assert ": ask" in policylint("explain", "deploy now", "--managed", MANAGED).out


@pytest.mark.parametrize(
    "words",
    [
        ["check"],
        ["prove", *BLOCKED],
        ["repair", *BLOCKED],
        ["init", "--stdout"],
        ["rules"],
        ["compile", "--from", "claude", "--to", "opencode", "--accept-wider"],
        ["diff"],
    ],
)
def test_every_command_takes_it(policylint, words):
    run = policylint.commit({MANAGED: DENY})(*words, "--managed", MANAGED)
    assert run.code == 0, run
    assert run.out


def test_the_python_api(policylint):
    policylint.write({"org/strict.json": SHADOWED})
    project = api.load(".", managed="org/strict.json", agent="claude")
    (finding,) = project.check(checks=["shadowed-rule"]).to_json()["findings"]
    assert finding["location"]["path"] == "org/strict.json"


def test_a_fix_is_written_to_the_given_file(policylint):
    policylint.write({MANAGED: SHADOWED})
    words = ("check", "--managed", MANAGED, "--unsafe-fixes")
    assert f"--- a/{MANAGED}" in policylint(*words, "--diff").out
    policylint(*words, "--fix")
    assert "deploy now" not in policylint.read(MANAGED)


@pytest.mark.parametrize("words", [["--managed", "org"], ["--project", MANAGED]])
def test_diff_reads_its_past(policylint, words):
    policylint.commit({MANAGED: DENY}).write({MANAGED: {}})
    run = policylint("diff", *words, "--fail-on", "wider")
    assert run.code == 1
    assert f"was at {MANAGED}" in run.out


def test_diff_sees_a_deleted_drop_in(policylint):
    policylint.commit({MANAGED: {}, "org/managed-settings.d/a.json": DENY})
    policylint.git("rm", "-q", "org/managed-settings.d/a.json")
    assert policylint("diff", "--managed", "org", "--fail-on", "wider").code == 1


def test_diff_of_two_templates(policylint):
    policylint.write({"a.json": DENY, "b.json": {}})
    run = policylint("diff", "--old", "a.json", "--new", "b.json", "--agent", "claude")
    assert "Claude Code: wider" in run.out


@pytest.mark.parametrize(
    "words",
    [[MANAGED], ["org/strict.json", "--agent", "claude"], [".claude/settings.example.json"]],
)
def test_a_template_is_checked_alone(policylint, words):
    policylint.write({words[0]: SHADOWED, SETTINGS: "{", ".claude/settings.local.json": "{"})
    report = policylint("check", *words, "--format", "json").json
    assert report["files"] == [{"path": words[0], "agent": "claude"}]
    assert {(own["check"], own["location"]["path"]) for own in report["findings"]} == {
        ("shadowed-rule", words[0])
    }
    assert policylint("prove", *words, *BLOCKED).code == 0


def test_several_templates_do_not_hide_each_other(policylint):
    policylint.write({"a.json": SHADOWED, "b.json": SHADOWED, "c.json": {}})
    words = ("a.json", "b.json", "c.json", "--agent", "claude", "--format", "json")
    findings = policylint("check", *words).json["findings"]
    assert len({own["fingerprint"] for own in findings}) == 2
    results = policylint("prove", *words, *BLOCKED).json["results"]
    assert [(own["project"], own["verdict"]) for own in results] == [
        ("a.json", "proved"),
        ("b.json", "proved"),
        ("c.json", "refuted"),
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["gone.json"], "gone.json: no such file or folder"),
        (["a.json"], "or give --agent"),
        (["a.json", "--agent", "cursor"], "knows no managed file of Cursor"),
        (["src"], "src: holds no managed file"),
        (["a.json", "--managed", MANAGED, "--agent", "claude"], "would both be"),
    ],
)
def test_what_cannot_be_placed_is_an_error(policylint, words, message):
    run = policylint.write({"a.json": DENY, MANAGED: DENY, "src/x": ""})(
        "check", "--managed", *words
    )
    assert (run.code, message in run.err) == (2, True), run


DOMAINS = {"allowedDomains": ["pypi.org"]}
MODE = {"defaultMode": "plan"}


@pytest.mark.parametrize(
    ("path", "idle", "firm"),
    [
        (
            MANAGED,
            {"sandbox": {"allowUnsandboxedCommands": False}},
            {"sandbox": {"allowUnsandboxedCommands": False, "enabled": True}},
        ),
        (
            MANAGED,
            {"sandbox": {"enabled": True, "network": DOMAINS}},
            {"sandbox": {"enabled": True, "network": DOMAINS | {"allowManagedDomainsOnly": True}}},
        ),
        (
            MANAGED,
            {"sandbox": {"enabled": True, "allowManagedDomainsOnly": True}},
            {"sandbox": {"enabled": True, "network": {"allowManagedDomainsOnly": True}}},
        ),
        (
            MANAGED,
            {"allowedMcpServers": []},
            {"allowedMcpServers": [], "allowManagedMcpServersOnly": True},
        ),
        (
            MANAGED,
            {"permissions": MODE},
            {"permissions": MODE | {"disableBypassPermissionsMode": "disable"}},
        ),
        (
            "org/requirements.toml",
            'sandbox_mode = "read-only"',
            'allowed_sandbox_modes = ["read-only"]',
        ),
    ],
)
def test_keys_that_lock_nothing(policylint, path, idle, firm):
    assert policylint.write({path: idle})("check", path).out.count("locks nothing") == 1
    assert "misplaced-setting" not in policylint.write({path: firm})("check", path).out


def test_a_name_tells_the_agent_only_by_a_whole_word_and_not_against_the_flag(policylint):
    policylint.write({"client.json": SHADOWED, "cli-strict.json": SHADOWED})
    assert "no agent reads a policy there" in policylint("check", "client.json").err
    assert "shadowed-rule" in policylint("check", "cli-strict.json", "--agent", "claude").out
