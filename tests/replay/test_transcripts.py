import json
from pathlib import Path

import pytest

from policylint.replay import transcripts
from policylint.replay.calls import calls_in
from policylint.replay.frequent import Frequent
from policylint.replay.transcripts import Reader

RECORDED = Path(__file__).parent / "transcripts"
COMMANDS = ["git status", "npm test", "npm test", "cargo build --release"]
COMMANDS += ["git status && cargo build", "git push --force origin main"]


def actions(path):
    reader = Reader("/checkout")
    return [str(call.action) for call in reader.calls(str(path))], reader.damaged


def test_what_claude_code_wrote():
    others = ["read /checkout/.env", "write /checkout/src/app.py", "fetch https://example.com/docs"]
    others += ["mcp tracker/list_issues", "tool WebSearch"]
    assert actions(RECORDED / "claude.jsonl") == (COMMANDS + others, 0)


def test_what_codex_wrote():
    others = ["write /checkout/src/app.py", "mcp tracker/list_issues"]
    assert actions(RECORDED / "codex.jsonl") == (COMMANDS + others, 0)


@pytest.mark.parametrize(
    ("command", "line"),
    [(["bash", "-lc", "ls | wc"], "ls | wc"), (["echo", "a b"], "echo 'a b'"), ("ls", "ls")],
)
def test_the_shell_tools_of_older_codex(command, line):
    item = {"type": "function_call", "name": "shell", "arguments": json.dumps({"command": command})}
    (call,) = calls_in({"type": "response_item", "payload": item})
    assert call.action.value == line


@pytest.mark.parametrize(
    "line",
    [
        b'{"type": "assistant", "mess',
        b"\xff\xfe\x00",
        b"[1]",
        b"[" * 5_000,
        b'{"type": "user", "padding": "' + b"x" * 30_000 + b'"}',
        b'{"type": "assistant", "message": {"content": [{"type": "tool_use", "name": "Bash"}]}}',
        b'{"type":"response_item","payload":{"type":"function_call","name":"shell","arguments":"{"}}',
    ],
    ids=["cut", "binary", "no object", "nested", "too long", "no input", "bad arguments"],
)
def test_a_damaged_line_is_counted_and_skipped(line, tmp_path, monkeypatch):
    monkeypatch.setattr(transcripts, "MAX_LINE_BYTES", 10_000)
    path = tmp_path / "session.jsonl"
    path.write_bytes(line + b"\n" + (RECORDED / "codex.jsonl").read_bytes())
    assert actions(path) == (actions(RECORDED / "codex.jsonl")[0], 1)


def test_frequent_keys_outlast_any_number_of_rare_ones():
    frequent = Frequent(capacity=10)
    for number in range(1_000):
        key = "usual" if number % 2 else number
        frequent.add(key, key)
    assert frequent.most(1) == [("usual", 500)]
    assert len(frequent.most(1_000)) <= 10
    assert not frequent.is_exact
