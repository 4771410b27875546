import json
import re
from pathlib import Path

import pytest

from tests.support.projects import claude

RECORDED = Path(__file__).parents[1] / "replay" / "transcripts"
CLAUDE, CODEX = (str(RECORDED / f"{agent}.jsonl") for agent in ("claude", "codex"))
POLICY = claude(allow=["Bash(git push *)", "Bash(go vet *)"], deny=["WebSearch"])
NO_FORCE = {"policylint.yaml": 'invariants: [{name: no force, assert: never shell "git push -*"}]'}


def session(*commands):
    uses = ({"type": "tool_use", "name": "Bash", "input": {"command": c}} for c in commands)
    lines = (json.dumps({"type": "assistant", "message": {"content": [use]}}) for use in uses)
    return {"session.jsonl": "\n".join(lines)}


def result_of(policylint, *words):
    return policylint("replay", "--format", "json", *words).json["results"][0]


def test_a_recorded_session(policylint):
    result = result_of(policylint.write(POLICY), CLAUDE)
    assert result["decisions"] == {"allow": 3, "ask": 7, "deny": 1}
    assert [(prompt["count"], prompt["rule"]) for prompt in result["prompts"]] == [
        (2, "Bash(npm test)"),
        (2, "Bash(cargo build *)"),
        (1, "Edit(/src/app.py)"),
        (1, "WebFetch(domain:example.com)"),
        (1, "mcp__tracker__list_issues"),
    ]
    assert [unused["rule"] for unused in result["unused"]] == ["Bash(go vet *)"]


def test_leaving_the_sandbox_prompts_unless_a_rule_allows_it(policylint):
    rule = 'prefix_rule(pattern=["npm", "test"], decision="allow")\n'
    result = result_of(policylint.write({".codex/rules/default.rules": rule}), CODEX)
    assert result["decisions"] == {"allow": 3, "ask": 5, "deny": 0}
    assert result["prompts"][0]["rule"] == rule.replace("npm", "git").replace("test", "status")[:-1]


def test_another_agents_policy_can_decide(policylint):
    result = result_of(policylint.write(POLICY), CODEX, "--agent", "claude", "--top", "0")
    assert (result["agent"], result["decisions"]["allow"]) == ("claude", 2)


def test_an_action_that_breaks_an_invariant_fails_the_run(policylint):
    run = policylint.write(POLICY | NO_FORCE)("replay", CLAUDE, "--top", "0")
    assert run.code == 1
    assert re.search(r"git push --force origin main\n.*against: no force", run.out)


def test_a_prompted_action_breaks_no_never(policylint):
    assert policylint.write(NO_FORCE)("replay", CLAUDE, "--top", "0").code == 0


@pytest.mark.parametrize(
    ("files", "commands", "obstacle"),
    [
        (NO_FORCE, ["git push a", "git push b"], 'would break "no force"'),
        ({}, ["tar -cf a.tar a", "tar -xf b.tar"], "would raise overbroad-allow"),
        (claude(ask=["Bash(go vet *)"]), ["go vet ."], "the rule Bash(go vet *) asks"),
    ],
)
def test_no_harmful_or_useless_rule_is_offered(policylint, files, commands, obstacle):
    (prompt,) = result_of(policylint.write(files | session(*commands)), "session.jsonl")["prompts"]
    assert prompt["rule"] is None
    assert obstacle in prompt["obstacle"]


@pytest.mark.parametrize("format", ["text", "json"])
def test_credentials_are_masked_even_where_a_line_is_cut(policylint, format):
    token = "ghp_" + "a1B2c3D4e5" * 4
    policylint.write(session(f"deploy {'x' * 70} {token}"))
    run = policylint("replay", "session.jsonl", "--format", format)
    assert "deploy" in run.out
    assert token[:10] not in run.out


def test_by_default_it_reads_this_projects_sessions(policylint, monkeypatch):
    for variable in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(variable, raising=False)
    assert "no transcript" in policylint("replay").err
    root = str(policylint.root)
    own = [Path(path).read_text().replace("/home/user/project", root) for path in (CLAUDE, CODEX)]
    folder = "~/.claude/projects/" + re.sub(r"[^A-Za-z0-9]", "-", root)
    files = {f"{folder}/a.jsonl": own[0], "~/.codex/sessions/2026/01/02/a.jsonl": own[1]}
    files[f"{folder}-other/a.jsonl"] = own[0].replace(root, f"{root}-other")
    files["~/.codex/sessions/2026/01/02/b.jsonl"] = Path(CODEX).read_text()
    data = policylint.write(files)("replay", "--format", "json", "--top", "0").json
    assert [(own["agent"], own["actions"]) for own in data["results"]] == [
        ("claude", 11),
        ("codex", 8),
    ]


@pytest.mark.parametrize("name", ["notes.txt", "missing.jsonl"])
def test_what_is_no_transcript_is_an_error(policylint, name):
    run = policylint.write({"notes.txt": "hello\n"})("replay", name)
    assert run.code == 2
    assert name in run.err
