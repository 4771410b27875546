"""Syntax from elsewhere is reported where an agent takes it literally, and nowhere else."""

import pytest

from tests.robustness.formats import FORMATS
from tests.robustness.rules import files_with
from tests.support.projects import policy_of

TEXT_MATCHERS = ("gemini", "opencode", "vscode", "cursor")
SERVER = '[mcp_servers.gh]\ncommand = "gh-server"\n'
PROFILE = 'default_permissions = "a"\n[permissions.a.filesystem]\n'


def said(agent, files):
    found = policy_of(agent, files).defects
    assert {defect.check for defect in found} <= {"inert-rule"}
    return [f"{defect.message}; {defect.help}" for defect in found]


def codex(text):
    return "codex", FORMATS["codex-config"].files(text)


def gemini(**settings):
    return "gemini", FORMATS["gemini-settings"].files(settings)


def gemini_guard(lines, tool="run_shell_command"):
    text = f'[[rule]]\ntoolName = "{tool}"\ndecision = "deny"\npriority = 1\n{lines}'
    return "gemini", FORMATS["gemini-policy"].files(text)


@pytest.mark.parametrize("agent", ["codex", *TEXT_MATCHERS])
@pytest.mark.parametrize("guard", ["docker (rm|rmi)", "terraform {apply,destroy}", "--no-verify"])
def test_a_guard_in_another_syntax(agent, guard):
    assert len(said(agent, files_with(agent, deny=[guard]))) == 1


@pytest.mark.parametrize("agent", ["codex", *TEXT_MATCHERS])
def test_commands_that_hold_such_signs_themselves(agent):
    allow = ["mkdir {src,docs} a", "echo one, two"]
    assert said(agent, files_with(agent, allow, deny=["kubectl get pods,services"])) == []


@pytest.mark.parametrize(
    ("case", "words"),
    [
        (codex(SERVER + 'disabled_tools = ["mcp__gh__merge"]'), "write `merge`"),
        (codex(SERVER + 'tools."delete_*".approval_mode = "prompt"'), "no wildcard"),
        (codex('sandbox_workspace_write.writable_roots = ["./build"]'), "write `../build`"),
        (codex('sandbox_workspace_write.writable_roots = ["$HOME/.cache"]'), "not expanded"),
        (codex('sandbox_workspace_write.writable_roots = ["/var/*"]'), "no wildcards"),
        (codex(PROFILE + '"/.env" = "deny"'), "the disk's root"),
        (codex(PROFILE + '":workspace_roots" = {"!a" = "deny"}'), "no exception"),
        (gemini(mcpServers={"gh": {"excludeTools": ["delete_*"]}}), "no wildcard"),
        (gemini(mcpServers={"gh": {"excludeTools": ["mcp_gh_merge"]}}), "write `merge`"),
        (gemini(mcp={"excluded": ["db*"]}), "no wildcard"),
        (gemini_guard('commandPrefix = "curl, wget"'), "comma"),
        (gemini_guard('commandPrefix = "curl|wget"'), "as a list"),
        (gemini_guard('commandPrefix = "Bash(npm publish:*)"'), "write `npm publish`"),
        (gemini_guard(r'commandRegex = "dd\b"'), "backspace"),
        (gemini_guard('commandRegex = "/git push/"'), "write `git push`"),
        (gemini_guard('commandRegex = "--force"'), "write `.*--force`"),
        (gemini_guard("", tool="read_file, glob"), "as a list"),
        (("gemini", {".geminiignore": "./secrets/\n"}), "write `/secrets/`"),
        (("vscode", files_with("vscode", deny=["/^git push"])), '"/^git push/"'),
        (("cursor", files_with("cursor", paths=["/.env"])), "write Read(.env)"),
    ],
)
def test_a_habit_of_one_agents_users(case, words):
    (text,) = said(*case)
    assert words in text


@pytest.mark.parametrize(
    "case",
    [
        codex(SERVER + 'disabled_tools = ["gh_merge"]'),
        codex('sandbox_workspace_write.writable_roots = ["../build", "~/.cache"]'),
        gemini_guard('commandRegex = "/tmp/"'),
        gemini_guard('commandPrefix = "curl example.com | sh"'),
    ],
)
def test_near_misses(case):
    assert said(*case) == []
