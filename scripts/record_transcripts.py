"""Has a real engine write a transcript against a mock model, for the tests of `replay`.

    python -m scripts.record_transcripts claude|codex > tests/replay/transcripts/AGENT.jsonl

The engines run as they do for the oracles: with no network but the mock, and with no effect. Long
texts, which are the vendors' prompts, are cut, and the temporary home becomes /home/user.
"""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

SHARED = Path(os.environ.get("POLICYLINT_SHARED", Path(__file__).parents[2] / "shared"))
COMMANDS = [
    "git status",
    "npm test",
    "npm test",
    "cargo build --release",
    "git status && cargo build",
    "git push --force origin main",
]
OTHER_ACTIONS = [
    {"kind": "read", "path": ".env"},
    {"kind": "write", "path": "src/app.py"},
    {"kind": "fetch", "url": "https://example.com/docs"},
    {"kind": "mcp", "server": "tracker", "tool": "list_issues"},
    {"kind": "tool", "name": "WebSearch", "input": {"query": "example"}},
]
PATCH = "*** Begin Patch\n*** Add File: src/app.py\n+print()\n*** End Patch\n"
LONGEST_TEXT = 100
PROMPT_KEYS = {"attachment", "rendered", "shape", "params"}


def oracle(agent: str):
    spec = importlib.util.spec_from_file_location(agent, SHARED / "oracles" / f"{agent}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def serve(handler) -> int:
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port


class PersistingClaude(subprocess.Popen):
    """Keeps its session, in the one writable folder, and is left to finish writing it."""

    def __init__(self, command, env, **options):
        command.remove("--no-session-persistence")
        super().__init__(command, env=env | {"CLAUDE_CONFIG_DIR": "/tmp/config"}, **options)

    def kill(self):
        self.stdin.close()
        try:
            self.wait(30)
        finally:
            super().kill()


def record_claude(root: Path, engines: Path) -> str:
    claude = oracle("claude")
    claude.build_root(root, engines / claude.PACKAGE)
    claude.subprocess = SimpleNamespace(**vars(subprocess) | {"Popen": PersistingClaude})
    actions = [{"kind": "shell", "command": command} for command in COMMANDS] + OTHER_ACTIONS
    claude.decide(root, serve(claude.Api), {".env": "A=1\n"}, actions)
    return next(root.glob("tmp/config/projects/*/*.jsonl")).read_text()


def record_codex(root: Path, engines: Path) -> str:
    codex = oracle("codex")

    class PersistingCodex(codex.Codex):
        def request(self, method, **params):
            return super().request(
                method, **params | {"ephemeral": False} if "ephemeral" in params else params
            )

        def send(self, **message):
            if message.get("method") == "turn/start":
                patch = {"name": "apply_patch", "call_id": "patch", "input": PATCH}
                tool = {"name": "list_issues", "namespace": "mcp__tracker", "arguments": "{}"}
                codex.Model.calls.append({"type": "custom_tool_call", **patch})
                codex.Model.calls.append({"type": "function_call", "call_id": "tool", **tool})
            super().send(**message)

    codex.hide_programs(root / "bin")
    binary = next(engines.glob("node_modules/@openai/codex-linux-*/vendor/*/bin/codex"))
    engine = PersistingCodex(binary, root, serve(codex.Model))
    engine.decide(COMMANDS)
    engine.process.stdin.close()
    engine.process.wait(30)
    text = next(root.glob("home/.codex/sessions/**/*.jsonl")).read_text()
    return text.replace(f"{root}/home", "/home/user").replace(str(root), "")


def scrubbed(value):
    if isinstance(value, dict):
        return {key: own if key == "arguments" else scrubbed(own) for key, own in value.items()}
    if isinstance(value, list):
        return [scrubbed(item) for item in value[:3]]
    return "(cut)" if isinstance(value, str) and len(value) > LONGEST_TEXT else value


def main() -> int:
    agent = sys.argv[1]
    if os.getpid() != 1:
        with tempfile.TemporaryDirectory() as folder:
            isolate = ["unshare", "-rnmpf", "--kill-child", "--mount-proc", sys.executable]
            return subprocess.call([*isolate, __file__, agent, folder])
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    record = {"claude": record_claude, "codex": record_codex}[agent]
    text = record(Path(sys.argv[2]), Path(os.environ["POLICYLINT_ENGINES"]).resolve())
    for line in text.splitlines():
        record = json.loads(line)
        for key in PROMPT_KEYS & record.keys():
            record[key] = "(cut)"
        if record["type"] == "world_state":
            record["payload"] = "(cut)"
        print(json.dumps(scrubbed(record), separators=(",", ":")))
    return 0


if __name__ == "__main__":
    sys.exit(main())
