"""The mistakes in hooks, sandboxes, sub-agents, MCP files and workflows, with their twins."""

import pytest

from tests.support.projects import project_of
from tests.support.shared import cases, needs_shared

# The check, the text that it points at, and a piece of what it says to write.
EXPECTED = {
    "anthropics/claude-code#36389": ("inert-rule", "Edit|Bash(git push", "`Bash`"),
    "anthropics/claude-code#89931": ("inert-rule", "gradle", "gradle *"),
    "anthropics/claude-code#44274": ("guard-bypass", "./private", "Read("),
    "anthropics/claude-code-action#844": ("invalid-rule", "Bash(gh", "quote"),
    "openai/codex#44780": ("contradiction", "psql", '"user"'),
    "google-gemini/gemini-cli#25283": ("overbroad-deny", "allowed", "policy file"),
    "dyoshikawa/rulesync#1669": ("misplaced-setting", "permissions", '"allow": []'),
    "hook-missing": ("inert-rule", "gate.sh", "add the script"),
    "hook-relative": ("guard-gap", "gate.sh", "$CLAUDE_PROJECT_DIR"),
    "hook-exit-1": ("inert-rule", "exit 1", "exit 2"),
    "sandbox-socket": ("guard-bypass", "docker.sock", "remove"),
    "sub-agent-mode": ("misplaced-setting", "bypassPermissions", "remove"),
    "mcp-password": ("secret-in-rule", "postgres://", "${DATABASE_URL}"),
    "ci-any-command": ("prompts-off", "Bash", "allow only"),
}


def reported(files, check):
    findings = project_of(files).check(fixes=False).findings
    return [own for own in findings if own.check == check and own.severity != "info"]


@needs_shared
@pytest.mark.parametrize("case", cases("surface.jsonl"), ids=lambda case: case["id"])
def test_the_mistake_is_reported_and_its_twin_is_not(case):
    check, place, advice = EXPECTED[case["id"]]
    (finding,) = reported(case["files"], check)
    assert place in finding.span.text
    assert advice in finding.help
    assert reported(case["repaired"], check) == []
