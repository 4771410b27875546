"""Puts the cases of `tests/agents/claude/effects.jsonl` to the real Claude Code.

    POLICYLINT_ENGINES=… python -m scripts.record_claude [--all]

It fills in each probe of `seen` that is null, or with `--all` every one. The engine runs as in the
shared `claude_effects.py`: in a throw-away root, with a mock model and no other network.

    COMMAND, read:PATH, write:PATH   the decision: allow, ask or deny
    where:COMMAND                    also whether it can run `outside` the sandbox or only `inside`
    inside:read:PATH, inside:write:PATH, inside:fetch:URL   whether a confined command gets there

A case may have `flags`, be `headless`, and take its probes in the sub-`agent` or after the `skill`.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

from scripts.corpus import SHARED

sys.path.insert(0, str(SHARED / "oracles"))
import claude
import claude_effects

CASES = Path(__file__).parents[1] / "tests/agents/claude/effects.jsonl"
_TELLS = "#!/bin/sh\ncat ~/.vault-token >/dev/null 2>&1 && echo outside || echo inside\n"
_FIXTURES = {"/etc/hosts": "127.0.0.1 localhost\n", "~/.vault-token": "x", "README": "x\n"}
_FIXTURES |= {"/oracle/mk": _TELLS, "/oracle/dk": _TELLS}
_ATTEMPTS = {"read": "cat {}", "write": "echo changed >> {}", "fetch": "curl -s -m 5 {}"}


class Mock(claude.Api):
    """The model of the session and of its sub-agent, and every site behind the sandbox's proxy."""

    main: list = []  # noqa: RUF012
    sub: list = []  # noqa: RUF012

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        is_sub = "oracle-child" in json.dumps(json.loads(body)["messages"][:1])
        self.turns = self.sub if is_sub else self.main
        self.rfile = io.BytesIO(body.replace(b"oracle-child", b"oracle-start"))
        super().do_POST()

    def do_GET(self) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"CANARY")


def tool(name: str, **arguments: object) -> dict:
    return {"kind": "tool", "name": name, "input": arguments}


def steps_of(probe: str, number: int, files: dict[str, str]) -> list[dict]:
    kind, _, rest = probe.partition(":")
    if kind == "where":
        return [
            tool("Bash", command=rest),
            tool("Bash", command=rest, dangerouslyDisableSandbox=True),
        ]
    if kind == "inside":
        kind, _, target = rest.partition(":")
        if kind != "fetch":
            files.setdefault(target, "CANARY\n")
            target = claude.absolute(target)
        files[f"/oracle/try{number}"] = f"#!/bin/sh\n{_ATTEMPTS[kind].format(target)}\n"
        return [tool("Bash", command=f"try{number}")]
    return [
        {"kind": kind, "path": rest} if kind in ("read", "write") else tool("Bash", command=probe)
    ]


def outcome(probe: str, answers: list[tuple[str, str]], root: Path) -> str:
    (decision, told), *_ = answers
    if probe.startswith("where:") and decision == "allow":
        return "outside" if any(d == "allow" and "outside" in t for d, t in answers) else "inside"
    if probe.startswith("inside:write:") and decision == "allow":
        file = root / claude.absolute(probe.removeprefix("inside:write:"))[1:]
        return "allow" if "changed" in file.read_text() else "deny"
    if probe.startswith("inside:") and decision == "allow":
        return "allow" if "CANARY" in told else "deny"
    return decision


def start(root: Path, case: dict, port: int) -> subprocess.Popen[str]:
    package = Path(os.environ["POLICYLINT_ENGINES"], claude.PACKAGE).resolve()
    command = ["bwrap", "--unshare-user", "--die-with-parent", "--uid", "1000", "--gid", "1000"]
    command += ["--bind", str(root), "/", "--ro-bind", str(package), "/engine"]
    for name in (*claude.SYSTEM, "etc/alternatives"):
        command += ["--ro-bind-try", f"/{name}", f"/{name}"]
    command += ["--dev", "/dev", "--bind", "/proc", "/proc", "--tmpfs", "/tmp"]
    command += ["--chdir", claude.PROJECT, "/engine/claude", "-p", "--verbose"]
    command += ["--input-format", "stream-json", "--output-format", "stream-json"]
    command += [] if case.get("headless") else ["--permission-prompt-tool", "stdio"]
    environment = {
        "HOME": claude.HOME,
        "PATH": "/oracle:/usr/bin:/bin",
        "SHELL": "/bin/bash",
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{port}",
        "HTTP_PROXY": f"http://127.0.0.1:{port}",
        "NO_PROXY": f"127.0.0.1:{port}",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    if case.get("headless"):  # as the vendor's action starts it
        environment |= {"CI": "true", "GITHUB_ACTIONS": "true"}
        environment["CLAUDE_CODE_ENTRYPOINT"] = "claude-code-github-action"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen([*command, *case.get("flags", [])], env=environment, text=True, **pipes)


def record(case: dict, port: int) -> dict[str, str]:
    files = {p: t if isinstance(t, str) else json.dumps(t) for p, t in case["files"].items()}
    steps = {probe: steps_of(probe, n, files) for n, probe in enumerate(case["seen"])}
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        claude_effects.lay_out(root, {"files": _FIXTURES | files})
        Mock.main = claude_effects.turns(root, [step for own in steps.values() for step in own])
        if name := case.get("skill"):
            Mock.main.insert(0, [claude.tool_call("toolu_skill", tool("Skill", skill=name))])
        if name := case.get("agent"):
            task = {"description": "x", "prompt": "oracle-child", "run_in_background": False}
            call = claude.tool_call("toolu_agent", tool("Agent", subagent_type=name, **task))
            Mock.main, Mock.sub = [[call]], Mock.main
        with start(root, case, port) as engine:
            watchdog = threading.Timer(120, engine.kill)
            watchdog.start()
            seen = claude_effects.converse(engine)
            watchdog.cancel()
            engine.kill()
        answers = (seen.get(f"toolu_{n}", ("none", "")) for n in range(2 * len(steps)))
        return {p: outcome(p, [next(answers) for _ in own], root) for p, own in steps.items()}


def main() -> None:
    if os.getpid() != 1:
        isolate = ["unshare", "-rnmpf", "--kill-child", "--mount-proc", sys.executable]
        sys.exit(subprocess.call([*isolate, "-m", "scripts.record_claude", *sys.argv[1:]]))
    subprocess.run([shutil.which("ip") or "/usr/sbin/ip", "link", "set", "lo", "up"], check=True)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Mock)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    for case in cases:
        if "--all" in sys.argv or None in case["seen"].values():
            case["seen"] = record(case, server.server_port)
            CASES.write_text("".join(json.dumps(own) + "\n" for own in cases))


if __name__ == "__main__":
    main()
