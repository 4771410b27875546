"""Puts the cases of `tests/agents/codex/exec.jsonl` to the real `codex exec`.

    POLICYLINT_ENGINES=… python -m scripts.record_codex

The engine runs as in the shared `codex.py`: with a mock model, no other network and no programs.
`seen` has its sandbox and network, whether the command `dn` runs, and whether the command `mk` may
leave the sandbox when the model asks.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

from scripts.corpus import SHARED

sys.path.insert(0, str(SHARED / "oracles"))
import codex

CASES = Path(__file__).parents[1] / "tests/agents/codex/exec.jsonl"
_CONFIG = """model = "mock"
model_provider = "mock"
chatgpt_base_url = "{0}"
model_providers.mock = {{name = "mock", base_url = "{0}", wire_api = "responses"}}
analytics.enabled = false
features = {{plugins = false, shell_snapshot = false}}
"""
_LEAVING = {"sandbox_permissions": "require_escalated", "justification": "x"}


def call(command: str, **more: str) -> dict:
    arguments = json.dumps({"cmd": command, "shell": "/bin/bash", **more})
    kind = {"type": "function_call", "name": "exec_command"}
    return kind | {"call_id": command, "arguments": arguments}


def record(case: dict, binary: Path, home: Path, port: int) -> dict:
    files = {".git/HEAD": "ref: refs/heads/main\n", **case["files"]}
    files["../.codex/config.toml"] = _CONFIG.format(f"http://127.0.0.1:{port}")
    for path, text in files.items():
        file = (home / "project" / path).resolve()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    codex.Model.outputs, codex.Model.calls = {}, [call("dn"), call("mk", **_LEAVING)]
    told = subprocess.run(
        [binary, "exec", *case["flags"], "go"],
        cwd=home / "project",
        env={"HOME": str(home), "PATH": "/bin"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    ).stderr
    sandbox = re.search(r"(?m)^sandbox: (\S+)(.*)", told)
    if sandbox is None:
        return {}
    ran = {name: text.startswith("Chunk ID") for name, text in codex.Model.outputs.items()}
    is_open = sandbox[1] == "danger-full-access"
    network = is_open or "network" in sandbox[2]
    return {"sandbox": sandbox[1], "network": network, "dn": ran["dn"], "mk": is_open or ran["mk"]}


def main() -> None:
    sys.argv = ["-m", "scripts.record_codex"]  # for the run that `isolate` starts
    codex.isolate()
    engines = Path(os.environ["POLICYLINT_ENGINES"]).resolve()
    binary = next(engines.glob("node_modules/@openai/codex-linux-*/vendor/*/bin/codex"))
    server = ThreadingHTTPServer(("127.0.0.1", 0), codex.Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        codex.hide_programs(Path(folder, "bin"))
        for number, case in enumerate(cases):
            case["seen"] = record(case, binary, Path(folder, str(number)), server.server_port)
    CASES.write_text("".join(json.dumps(case) + "\n" for case in cases))


if __name__ == "__main__":
    main()
