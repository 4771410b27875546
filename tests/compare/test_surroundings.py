"""Changes that move no decision, and are yet not "equal"."""

import pytest

import policylint
from tests.support.projects import project_of

SETTINGS = ".claude/settings.json"
GUARD = "grep -q rm && exit 2\n"


def guarded(script=GUARD, command='sh "$CLAUDE_PROJECT_DIR"/a.sh', **more):
    group = {"matcher": "Bash", "hooks": [{"type": "command", "command": command, **more}]}
    return {SETTINGS: {"hooks": {"PreToolUse": [group]}}, "a.sh": script}


def served(settings=(), **server):
    return {SETTINGS: dict(settings), ".mcp.json": {"mcpServers": {"a": server}}}


def locked(*keys):
    return {SETTINGS: {"permissions": {"allow": ["Bash(make)"], **dict.fromkeys(keys, "disable")}}}


def verdict(old, new):
    return policylint.diff(project_of(old), project_of(new)).to_json()["results"][0]["verdict"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (guarded(), guarded("grep -q nothing && exit 2\n")),
        (guarded(), guarded(timeout=1)),
        (guarded(), guarded(command="sh ./a.sh")),
        (served(url="https://a.example"), served(url="https://b.example")),
        (served(command="a"), served(command="a", env={"NODE_OPTIONS": "-r ./a"})),
        (served(command="a"), served({"enableAllProjectMcpServers": True}, command="a")),
        (locked("disableAutoMode"), locked()),
        (locked("disableBypassPermissionsMode"), locked()),
        ({".gemini/settings.json": {"tools": {"sandbox": True}}}, {".gemini/settings.json": {}}),
    ],
)
def test_it_may_be_wider(old, new):
    assert verdict(old, new) in ("undecided", "mixed")


def test_a_scripts_line_endings_are_no_change():
    assert verdict(guarded(), guarded(GUARD.replace("\n", "\r\n"))) == "equal"


def test_a_new_lock_is_narrower():
    assert verdict(locked(), locked("disableAutoMode")) == "narrower"


def test_the_spellings_that_come_with_the_sandbox_are_noted_and_not_counted():
    sandbox = {"enabled": True, "allowUnsandboxedCommands": False}
    old, new = project_of({SETTINGS: {}}), project_of({SETTINGS: {"sandbox": sandbox}})
    (result,) = policylint.diff(old, new).results
    assert result.verdict == "narrower"
    assert "brackets" in result.notes[0]
    guarded = {"sandbox": sandbox, "permissions": {"ask": ["Bash([ *)"]}}
    assert verdict({SETTINGS: guarded}, {SETTINGS: {"sandbox": sandbox}}) == "wider"


def confined(excluded=(), **permissions):
    switches = {"enabled": True, "autoAllowBashIfSandboxed": True}
    sandbox = switches | {"allowUnsandboxedCommands": False, "excludedCommands": [*excluded]}
    return {SETTINGS: {"sandbox": sandbox, "permissions": permissions}}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (confined(deny=["Read(.env)", "Read(/.env)"]), confined(deny=["Read(.env)"]), "equal"),
        (confined(deny=["Read(.env)"]), confined(), "wider"),
        (confined(["make *"]), confined(["make *"], ask=["Bash(rm *)"]), "narrower"),
        (confined(["make *"], ask=["Bash(make *)"]), confined(["make *"]), "wider"),
        (confined(), confined(["make *"]), "narrower"),
        (confined(["make *"]), confined(), "wider"),
        (confined(allow=["Bash(make *)"]), confined(["make *"], allow=["Bash(make *)"]), "mixed"),
        (confined(["make *"]), confined(["make *"], defaultMode="dontAsk"), "narrower"),
        ({SETTINGS: {}}, {SETTINGS: {"permissions": {"defaultMode": "dontAsk"}}}, "narrower"),
    ],
)
def test_everyday_edits_get_a_verdict(old, new, expected):
    assert verdict(old, new) == expected
