import pytest

from policylint.model.action import Kind
from tests.support.projects import PLACES, permitted, policy_of, shell


def policy(permissions=None, **sandbox):
    settings = {"sandbox": {"enabled": True, **sandbox}, "permissions": permissions or {}}
    return policy_of("claude", {".claude/settings.json": settings})


# As the engine decided, with stand-ins for the sandbox's programs.
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        *((c, "allow") for c in ("mk", "mk $A", "mk $(a)", "mk > ~/a", "cat /etc/hosts", "(mk)")),
        *((c, "allow") for c in ("rm .mcp.json", "cp -r a b", "mk &", "mk && dk a", "gh a")),
        *((c, "ask") for c in ("find . -delete", "eval a", "dk a", "A=1 mk")),
        ("cat k", "deny"),
    ],
)
def test_auto_allow(command, expected):
    confined = policy(
        {"deny": ["Read(/k)"]}, autoAllowBashIfSandboxed=True, excludedCommands=["dk *", "gh"]
    )
    assert confined.decide(shell(command)).decision == expected


def test_auto_allow_is_off_unless_set_and_stands_in_for_an_ask_of_the_whole_tool():
    assert policy().decide(shell("mk")).decision == "ask"
    outcome = policy({"ask": ["Bash"]}, autoAllowBashIfSandboxed=True).decide(shell("mk"))
    assert (outcome.decision, outcome.sandboxed) == ("allow", True)


@pytest.mark.parametrize("may_escape", [True, False])
def test_an_allow_lets_a_command_out_unless_that_is_ruled_out(may_escape):
    confined = policy({"allow": ["Bash(mk *)"]}, allowUnsandboxedCommands=may_escape)
    assert confined.decide(shell("mk")).sandboxed is not may_escape


def test_what_a_sandboxed_command_reaches():
    permissions = {"allow": ["WebFetch(domain:a.test)"], "deny": ["Read(.env)", "Edit(/db/**)"]}
    filesystem = {"denyRead": ["~/"], "allowRead": ["."], "allowWrite": ["~/.cache/"]}
    network = {"allowedDomains": ["*.b.test"], "deniedDomains": ["x.b.test"]}
    sandbox = policy(permissions, filesystem=filesystem, network=network).sandbox
    readable, writable, reachable = (
        permitted(sandbox, k) for k in (Kind.READ, Kind.WRITE, Kind.FETCH)
    )

    def among(pattern, *paths):
        return [path for path in paths if pattern.matches(PLACES.absolute(path))]

    assert among(readable, "a", ".env", "~/.ssh/id", "/etc/hosts") == ["a", "/etc/hosts"]
    assert among(writable, "a", "db/a", ".mcp.json", "~/a", "~/.cache/a") == ["a", "~/.cache/a"]
    hosts = ("a.test", "y.b.test", "x.b.test", "c.test")
    assert [host for host in hosts if reachable.matches(f"https://{host}/")] == [
        "a.test",
        "y.b.test",
    ]
