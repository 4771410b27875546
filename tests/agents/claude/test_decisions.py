"""Our decisions against those that the real engine gave.

Each line of `recorded.jsonl` has some files and, by decision, the actions put to the engine. Those
in `differs` are the known exceptions, of the kinds that the manual lists.
"""

import json
from pathlib import Path

import pytest

from policylint.model.action import Action, Kind
from tests.support.projects import HOME, action_of, claude, policy_of, shell
from tests.support.shared import cases, needs_shared

DECISIONS = ("allow", "ask", "deny", "invalid")


def rows(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


def action(text):
    kind, _, value = text.partition(":")
    if kind == "edit":
        return Action(Kind.TOOL, "Edit", value)
    return Action(Kind(kind), value) if kind in ("read", "write", "fetch", "mcp") else shell(text)


def decision(policy, action):
    return policy.decide(action).decision.value if policy.loads else "invalid"


@needs_shared
def test_every_shared_case():
    recorded = cases("decisions/claude.jsonl")
    ours = [decision(policy_of("claude", c["files"]), action_of(c["action"])) for c in recorded]
    assert recorded
    assert [c for c, own in zip(recorded, ours, strict=True) if own != c["decision"]] == []


@pytest.mark.parametrize("row", rows("recorded.jsonl"))
def test_recorded_cases(row):
    policy = policy_of("claude", row["files"])
    recorded = {text: name for name in DECISIONS for text in row.get(name, ())}
    differing = [text for text, name in recorded.items() if decision(policy, action(text)) != name]
    assert sorted(differing) == row.get("differs", [])


@pytest.mark.parametrize("row", rows("loading.jsonl"), ids=lambda row: json.dumps(row["settings"]))
def test_which_values_lose_the_file(row):
    permissions = row["settings"].get("permissions", {}) | {"deny": ["Bash(ls *)"]}
    policy = policy_of(
        "claude", {".claude/settings.json": row["settings"] | {"permissions": permissions}}
    )
    assert decision(policy, shell("ls")) == ("deny" if row["loads"] else "allow")


@pytest.mark.parametrize(
    ("mark", "encoding", "expected"),
    [
        (b"\xff\xfe", "utf-16-le", "deny"),
        (b"\xfe\xff", "utf-16-be", "allow"),
        (b"", "latin-1", "deny"),
    ],
)
def test_encodings(mark, encoding, expected):
    text = '{"note": "é",\r\n"permissions": {"deny": ["Bash(ls *)"]}}'
    policy = policy_of("claude", {".claude/settings.json": mark + text.encode(encoding)})
    assert decision(policy, shell("ls")) == expected
    assert {origin.span.source for origin in policy.written} <= set(policy.sources)


def test_a_project_cannot_choose_bypass_and_hides_the_mode_that_it_overrides():
    files = claude(defaultMode="acceptEdits")
    files[".claude/settings.local.json"] = {"permissions": {"defaultMode": "bypassPermissions"}}
    assert decision(policy_of("claude", files), action("write:a")) == "ask"


def test_auto_mode_sets_broad_allows_aside_and_leaves_the_rest_to_a_model():
    permissions = {"defaultMode": "auto", "allow": ["Bash(python3 *)", "Bash(make *)"]}
    policy = policy_of("claude", {"~/.claude/settings.json": {"permissions": permissions}})
    assert policy.decide(shell("make")).doubt is None
    assert "a model judges" in policy.decide(shell("python3 a.py")).doubt


def test_a_bare_name_stands_for_one_tool():
    policy = policy_of("claude", claude(allow=["Edit"], deny=["Write", "Read(.env)"]))
    decided = {
        (tool, path): decision(policy, Action(Kind.TOOL, tool, path))
        for tool in ("Edit", "Write", "NotebookEdit")
        for path in ("a", ".env")
    }
    assert decided == {
        ("Edit", "a"): "allow",
        ("Edit", ".env"): "deny",
        ("Write", "a"): "deny",
        ("Write", ".env"): "deny",
        ("NotebookEdit", "a"): "ask",
        ("NotebookEdit", ".env"): "ask",
    }


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Agent(Explore)", "deny"),
        ("Agent(Plan)", "allow"),
        ("Skill(deploy-prod)", "deny"),
        ("Skill(commit)", "allow"),
        ("Skill(other)", "ask"),
        ("PowerShell(get-childitem -Recurse)", "allow"),
        ("PowerShell(Remove-Item a)", "ask"),
        ("WebSearch", "ask"),
    ],
)
def test_tools_that_take_a_name(name, expected):
    allow, deny = (
        ["Skill(commit)", "PowerShell(Get-ChildItem *)"],
        ["Task(Explore)", "Skill(deploy:*)"],
    )
    policy = policy_of("claude", claude(allow=allow, deny=deny))
    assert decision(policy, Action(Kind.TOOL, name)) == expected


def test_a_step_points_at_the_rule_that_decides():
    policy = policy_of("claude", claude(allow=["Bash(cat *)"], deny=["Read(~/.ssh/**)"]))
    step = policy.decide(shell(f"ls && cat {HOME}/.ssh/id")).deciding
    assert (str(step.action), step.origin.span.text) == ("read ~/.ssh/id", '"Read(~/.ssh/**)"')


def test_a_variable_after_an_unclosed_quote_prompts():
    policy = policy_of("claude", claude(allow=["Bash(python3 -c ' *)"]))
    lines = ("python3 -c ' pass", "python3 -c ' $HOME")
    assert [decision(policy, shell(line)) for line in lines] == ["allow", "ask"]
