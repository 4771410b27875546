"""Times the language server from an edit to its diagnostics, beside one run of agnix.

Each edit puts a rule that the server has not seen into a Claude Code policy of about 100 rules:
the real ones, and ours, which is full of findings. The debounce is off. The tools take turns, each
after the same pause. CPU time is that of all the server's threads, from Linux's /proc.
"""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.check import RULES
from benchmarks.peers import AGNIX
from benchmarks.processes import SETTINGS, Run, header, median_of, project_with, row, run, verdict
from scripts.corpus import SHARED, real_policies

PAUSE = 0.05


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

    def __enter__(self):
        options = {"capabilities": {}, "initializationOptions": {"debounceMs": 0}}
        self.send("initialize", options, id=1)
        self.receive()
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def open(self, uri, text):
        item = {"uri": uri, "languageId": "json", "version": 0, "text": text}
        return self.timed("textDocument/didOpen", {"textDocument": item}, PAUSE)

    def change(self, uri, version, text, pause=PAUSE):
        document = {"uri": uri, "version": version}
        change = {"textDocument": document, "contentChanges": [{"text": text}]}
        return self.timed("textDocument/didChange", change, pause)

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

    def timed(self, method, params, pause):
        """The time until the diagnostics of this version have arrived."""
        cpu, start = self.cpu(), time.perf_counter()
        self.send(method, params)
        version = params["textDocument"]["version"]
        while (answer := self.receive().get("params", {})).get("version") != version:
            pass
        wall = time.perf_counter() - start
        if broken := [d["message"] for d in answer["diagnostics"] if "code" not in d]:
            sys.exit(f"the analysis did not finish: {broken}")
        time.sleep(pause)  # Count what the server still does after it has answered.
        return Run((self.cpu() - cpu) * 1000, wall * 1000, 0)


def time_agnix(root):
    done = run(AGNIX.command(SETTINGS), root)
    if not json.loads(done.output)["files_checked"]:
        sys.exit("agnix checked no file")
    time.sleep(PAUSE)
    return done


def measure(document):
    """The first opening, and the medians of the edits and of agnix."""
    text = json.dumps(document, indent=2)
    ours, theirs = [], []
    with Server() as server, project_with({SETTINGS: text}) as root:
        uri = (root / SETTINGS).as_uri()
        opening = server.open(uri, text)
        for version, text in enumerate(edits(document), 1):
            ours.append(server.change(uri, version, text))
            theirs.append(time_agnix(root))
    return opening, median_of(ours), median_of(theirs)


def rule_count(document):
    return sum(len(document.get("permissions", {}).get(key, ())) for key in POLICY)


def documents():
    yield "ours", {"permissions": POLICY}
    files = (text for sample in real_policies("claude") for text in sample.files.values())
    for text in files if SHARED.is_dir() else ():
        with suppress(ValueError):
            if rule_count(document := json.loads(text)) in RULES:
                yield "real", document


def main():
    header("CPU / wall ms", "opening", "an edit", "agnix", "edit / agnix")
    ratios = []
    for name, document in documents():
        _, ours, theirs = times = measure(document)
        ratios.append(ours.cpu / theirs.cpu)
        cells = (f"{own.cpu:.1f} / {own.wall:.1f}" for own in times)
        ratio = f"{ratios[-1]:.1f} / {ours.wall / theirs.wall:.1f}"
        row(f"{name}, {rule_count(document)} rules", *cells, ratio)
    print()
    verdict("edit / agnix in CPU time, at worst", max(ratios), 3)


if __name__ == "__main__":
    main()
