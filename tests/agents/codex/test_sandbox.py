import pytest

from policylint.agents import agent_named
from policylint.model.action import Action, Kind, Places
from policylint.workspace import Workspace
from tests.support.projects import HOME, PLACES, permitted, policy_of, shell

RULES, CONFIG = ".codex/rules/default.rules", ".codex/config.toml"
PROFILE = 'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n'
HIDING = f"""{PROFILE}[permissions.p.filesystem.":workspace_roots"]
"**/*.env" = "deny"
"*.key" = "deny"
private = "deny"
"private/notes" = "read"
"""
HOSTS = f"""{PROFILE}[permissions.p.network]
enabled = true
domains = {{ "**.a.org" = "allow", "*.b.org" = "allow", "ads.a.org" = "deny" }}
"""
PROXY = "[features]\nnetwork_proxy = true\n"


def test_the_default_sandbox():
    sandbox = policy_of("codex", {}).sandbox
    readable, writable, reachable = (
        permitted(sandbox, k) for k in (Kind.READ, Kind.WRITE, Kind.FETCH)
    )
    paths = ["a", ".git/config", ".codex/config.toml", "/tmp/a", "~/a"]
    assert [path for path in paths if writable.matches(PLACES.absolute(path))] == ["a", "/tmp/a"]
    assert readable.matches(f"{HOME}/.ssh/id_rsa")
    assert not reachable.matches("https://a.org/")


@pytest.mark.parametrize(
    ("path", "readable"),
    [
        *((path, False) for path in (".env", "a/b.env", "a.key", "private", "private/a")),
        *((path, True) for path in ("a/b.key", "private/notes/a", "privateer", "~/.env")),
    ],
)
def test_a_profile_hides_files(path, readable):
    policy = policy_of("codex", {CONFIG: HIDING})
    assert policy.decide(Action(Kind.READ, path)).decision == ("allow" if readable else "deny")
    assert permitted(policy.sandbox, Kind.READ).matches(PLACES.absolute(path)) == readable


def test_no_rule_lifts_a_sandbox_that_hides_files():
    policy = policy_of("codex", {CONFIG: HIDING, RULES: 'prefix_rule(["cat"])'})
    assert policy.decide(shell("cat .env")).sandboxed


def test_a_deny_glob_may_not_stop_a_new_file():
    assert policy_of("codex", {CONFIG: HIDING}).decide(Action(Kind.WRITE, "a.key")).doubt


@pytest.mark.parametrize(
    ("host", "decision"),
    [
        *((host, "allow") for host in ("a.org", "x.y.a.org:8443", "x.b.org", "saved.org")),
        *((host, "ask") for host in ("b.org", "a.org.example", "nota.org")),
        ("ads.a.org", "deny"),
    ],
)
def test_the_proxy_enforces_hosts(host, decision):
    files = {CONFIG: HOSTS + PROXY, RULES: 'network_rule("Saved.org", "https", "allow")'}
    assert (
        policy_of("codex", files).decide(Action(Kind.FETCH, f"https://{host}/")).decision
        == decision
    )


def test_without_the_proxy_every_host_is_open_and_that_is_reported():
    policy = policy_of("codex", {CONFIG: HOSTS})
    assert permitted(policy.sandbox, Kind.FETCH).matches("https://ads.a.org/")
    assert [(d.check, d.rule) for d in policy.defects] == [("inert-rule", '"ads.a.org" = "deny"')]


def test_a_server_s_own_word_can_spare_a_prompt():
    policy = policy_of("codex", {CONFIG: '[mcp_servers.a]\ncommand = "a"'})
    outcome = policy.decide(Action(Kind.MCP, "a/get"))
    assert (outcome.decision, bool(outcome.doubt)) == ("ask", True)


def test_an_untrusted_project_s_files_are_not_read():
    user = 'projects."{HOME}/project".trust_level = "untrusted"'
    policy = policy_of("codex", {"~/.codex/config.toml": user, RULES: 'prefix_rule(["make"])'})
    assert policy.decide(shell("make")).decision == "ask"


def test_a_checkout_in_the_temporary_folder_reads_like_any_other():
    places = Places("/tmp/ci/project", "/tmp/ci")
    policy = agent_named("codex").unconfigured(Workspace(places, places))
    assert policy.decide(Action(Kind.WRITE, "~/.bashrc")).decision == "ask"


def test_hooks_name_their_scripts_and_what_they_see():
    handler = {"type": "command", "command": 'sh "$(git rev-parse --show-toplevel)/bin/guard.sh" a'}
    hooks = {"hooks": {"PreToolUse": [{"matcher": "^Bash$", "hooks": [handler]}]}}
    (hook,) = policy_of("codex", {CONFIG: "", ".codex/hooks.json": hooks}).hooks
    assert (hook.kinds, hook.scripts) == ({Kind.SHELL}, (PLACES.absolute("bin/guard.sh"),))
