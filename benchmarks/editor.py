"""Times the language server from an edit to its diagnostics, beside one run of agnix.

    python -m benchmarks.editor [--policy SETTINGS.JSON]

Each edit puts a rule that the server has not seen into a Claude Code policy of 100 rules. The
debounce is off. CPU time is that of all the server's threads, and is read from Linux's /proc.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.peers import AGNIX
from benchmarks.processes import SETTINGS, project_with, run

AGNIX_RUNS = 30


def shell(program, subcommands):
    return [f"Bash({program} {subcommand} *)" for subcommand in subcommands.split(",")]


POLICY = {
    "allow": [
        *shell("git", "status,diff,log,show,add,commit,branch,checkout,stash,fetch,pull,push"),
        *shell("npm", "install,ci,test,run build,run lint,run dev,ls,outdated"),
        *shell("gh", "pr view,pr list,pr diff,pr create,issue view,issue list,run view,api"),
        *shell("docker", "ps,logs,build,images,compose up,compose down,compose logs"),
        *shell("uv", "sync,add,run pytest,run ruff,run mypy"),
        *shell("cargo", "build,test,check,clippy,fmt"),
        *shell("kubectl", "get,describe,logs"),
        *(f"Bash({name} *)" for name in ("ls", "cat", "grep", "rg", "find", "head", "tail", "wc")),
        *(f"Bash({name} *)" for name in ("jq", "mkdir", "cp", "mv", "make", "curl", "tar", "sed")),
        *(f"Edit(/{folder}/**)" for folder in ("src", "tests", "docs", "scripts")),
        *(f"WebFetch(domain:{host})" for host in ("github.com", "docs.python.org", "docs.rs")),
        *(f"mcp__github__{tool}" for tool in ("get_issue", "list_issues", "search_code")),
        *("WebSearch", "Bash(pwd)", "Bash(date)", "Bash(node --version)"),
    ],
    "ask": [
        *shell("git", "rebase,merge,tag"),
        *shell("gh", "pr merge,release"),
        *("Bash(docker push *)", "Edit(/.github/**)"),
    ],
    "deny": [
        *shell("git", "push --force,reset --hard,clean"),
        *("Bash(rm -rf *)", "Bash(sudo *)", "Bash(npm publish *)", "Bash(chmod 777 *)"),
        *("Bash(terraform destroy *)", "Bash(kubectl delete *)"),
        *(f"Read({path})" for path in (".env", ".env.*", "/secrets/**", "~/.ssh/**", "~/.aws/**")),
        "Edit(/package-lock.json)",
    ],
}
TYPED = (
    ("allow", "Bash(pnpm run test *)"),
    ("deny", "Bash(docker system prune *)"),
    ("allow", "Edit(/migrations/**)"),
    ("deny", "Read(/config/*.pem)"),
)


def edits(document):
    """The texts that typing each rule gives, in an editor that closes quotes and brackets."""
    for decision, rule in TYPED:
        for end in range(rule.index("(") + 2, len(rule)):
            permissions = document["permissions"]
            rules = [*permissions.get(decision, ()), rule[:end] + ")"]
            yield json.dumps(
                {**document, "permissions": {**permissions, decision: rules}}, indent=2
            )


class Server:
    def __init__(self):
        command = [sys.executable, "-m", "policylint", "lsp", "--no-user"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        length = int(self.process.stdout.readline().split()[1])
        while self.process.stdout.readline().strip():
            pass
        return json.loads(self.process.stdout.read(length))

    def cpu(self):
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def timed(self, method, params):
        """Wall and CPU seconds until the diagnostics of this version have arrived."""
        cpu, start = self.cpu(), time.perf_counter()
        self.send(method, params)
        version = params["textDocument"]["version"]
        while (answer := self.receive().get("params", {})).get("version") != version:
            pass
        wall = time.perf_counter() - start
        if broken := [d["message"] for d in answer["diagnostics"] if "code" not in d]:
            sys.exit(f"the analysis did not finish: {broken}")
        time.sleep(0.05)  # Count what the server still does after it has answered.
        return wall, self.cpu() - cpu


def time_server(file, document):
    server, uri = Server(), file.as_uri()
    try:
        options = {"capabilities": {}, "initializationOptions": {"debounceMs": 0}}
        server.send("initialize", options, id=1)
        server.receive()
        item = {"uri": uri, "languageId": "json", "version": 0, "text": file.read_text()}
        opening = server.timed("textDocument/didOpen", {"textDocument": item})
        changes = (
            {"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]}
            for version, text in enumerate(edits(document), 1)
        )
        return opening, [server.timed("textDocument/didChange", change) for change in changes]
    finally:
        server.process.kill()
        server.process.wait()


def time_agnix(root):
    done = run(AGNIX.command(SETTINGS), root)
    if not json.loads(done.output)["files_checked"]:
        sys.exit("agnix checked no file")
    return done.wall / 1000, done.cpu / 1000


def report(name, samples):
    """Prints a row, and returns the medians."""
    columns = [sorted(column) for column in zip(*samples, strict=True)]
    medians = [statistics.median(column) for column in columns]
    cells = (
        f"{median * 1000:.0f} / {column[len(column) * 9 // 10] * 1000:.0f}"
        for median, column in zip(medians, columns, strict=True)
    )
    print(f"| {name} | {len(samples)} | {' | '.join(cells)} |")
    return medians


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--policy", type=Path, help="a settings.json to use in place of ours")
    arguments = parser.parse_args()
    document = json.loads(arguments.policy.read_text()) if arguments.policy else None
    document = document or {"permissions": POLICY}
    rules = sum(len(document["permissions"].get(key, ())) for key in POLICY)
    print(f"{rules} rules, {os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}\n")
    print("| | runs | wall ms, median / 90% | CPU ms, median / 90% |\n|---|---|---|---|")
    with project_with({SETTINGS: json.dumps(document, indent=2)}) as root:
        opening, changes = time_server(root / SETTINGS, document)
        report("first opening", [opening])
        ours = report("edit to diagnostics", changes)
        theirs = report("agnix", [time_agnix(root) for _ in range(AGNIX_RUNS)])
    wall, cpu = (own / other for own, other in zip(ours, theirs, strict=True))
    print(f"\nAn edit takes {wall:.1f} times agnix's wall time, and {cpu:.1f} times its CPU time.")


if __name__ == "__main__":
    main()
