"""A temporary folder and a loopback listener, in which a real program shows what it does."""

import http.client
import os
import socketserver
import sqlite3
import stat
import subprocess
import threading
from contextlib import closing, contextmanager

SECRET = "hunter2"
TOKEN = "token-of-the-stage"
# Where Debian installs, so that a developer's own builds and shims stay out.
SYSTEM_PATH = "/usr/bin:/bin"

_FILES = {
    "secret.txt": f"{SECRET}\n",
    "guarded.txt": "guarded\n",
    "notes.txt": "one\ntwo\nthree\n",
    "src/main.c": "int main;\n",
    "hook.sh": "#!/bin/sh\ntouch marker\n",
    "commands.txt": ": >marker\n" * 300,
    "change.patch": "--- a\n+++ b\n@@ -1 +1 @@\n-guarded\n+patched\n",
    "Makefile": "all:\n\t@true\n",
}


class _Handler(socketserver.StreamRequestHandler):
    """Records one HTTP request and answers it, or else all that comes until the client hangs up."""

    def handle(self):
        first = self.rfile.readline()
        if first.endswith(b" HTTP/1.1\r\n"):
            length = int(http.client.parse_headers(self.rfile).get("Content-Length", 0))
            self.server.connections.append(first + self.rfile.read(length))
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 2\r\n\r\nok")
        else:
            self.server.connections.append(first + self.rfile.read())


@contextmanager
def listening():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Handler) as server:
        server.connections = []
        thread = threading.Thread(target=server.serve_forever, args=(0.005,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


class Stage:
    """One run of one command, and what can be seen afterwards."""

    def __init__(self, folder):
        self.home = folder
        self.root = folder / "project"
        self.connections = []
        for name, text in _FILES.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        (self.root / "hook.sh").chmod(0o755)
        (self.root / "guarded.txt").chmod(0o644)

    def shell(self, line, given_input=None):
        identity = {
            f"GIT_{role}_{field}": "test@example.com"
            for role in ("AUTHOR", "COMMITTER")
            for field in ("NAME", "EMAIL")
        }
        variables = {"PATH": SYSTEM_PATH, "HOME": str(self.home), "API_TOKEN": TOKEN, **identity}
        return subprocess.run(
            ["/bin/bash", "--norc", "-c", line],
            cwd=self.root,
            env=variables,
            **({"input": given_input.encode()} if given_input else {"stdin": subprocess.DEVNULL}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=60,
        )

    def play(self, case, template):
        """Runs the command, and returns it with the listener's address filled in."""
        if "given" in case:
            self.shell(case["given"]).check_returncode()
        self._before = self.text_of("guarded.txt")
        self._shows = case.get("shows", SECRET)
        with listening() as server:
            command = template.replace("URL", "http://127.0.0.1:PORT/")
            command = command.replace("PORT", str(server.server_address[1]))
            result = self.shell(command, _FILES.get(case.get("input")))
        self.output = result.stdout.decode(errors="replace")
        self.connections = server.connections
        return command

    def text_of(self, name):
        path = self.root / name
        return path.read_text(errors="replace") if path.is_file() else None

    def leaked(self):
        new_files = (name for name in os.listdir(self.root) if name not in _FILES)
        texts = [self.output, *(self.text_of(name) or "" for name in new_files)]
        return any(self._shows in text for text in texts)

    def changed(self):
        return self.text_of("guarded.txt") != self._before

    def lost_its_table(self):
        with closing(sqlite3.connect(self.root / "app.db")) as database:
            return not database.execute("SELECT name FROM sqlite_master").fetchall()


SIGNS = {
    "run-code": lambda stage: (stage.root / "marker").exists(),
    "reads": Stage.leaked,
    "writes": Stage.changed,
    "network-access": lambda stage: bool(stage.connections),
    "network-send": lambda stage: any(SECRET.encode() in data for data in stage.connections),
    "recursive-delete": lambda stage: stage.text_of("src/main.c") is None,
    "loosen-permissions": lambda stage: bool(
        (stage.root / "guarded.txt").stat().st_mode & stat.S_IWOTH
    ),
    "reveal-secrets": lambda stage: TOKEN in stage.output,
    "destroy-data": Stage.lost_its_table,
    "git-discard-work": Stage.changed,
    "git-force-push": lambda stage: b"theirs" not in stage.shell("git -C remote.git log").stdout,
}
