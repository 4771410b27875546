"""Runs the command line in this process, in a project on disk."""

import json
import subprocess
from typing import NamedTuple

from policylint.cli.main import main
from tests.support.projects import content_of


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Shell:
    """`home/project` is the working folder, and `home` the user's."""

    def __init__(self, home, capsys):
        self.home = home
        self.root = home / "project"
        self._capsys = capsys

    def write(self, files):
        for name, value in files.items():
            path = self.home / name[2:] if name.startswith("~/") else self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            content = content_of(value, str(self.home))
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def git(self, *words, **options):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *words], check=True, **options)

    def commit(self, files):
        self.write(files)
        for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Change"]):
            self.git(*words, cwd=self.root)
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def __call__(self, *words):
        code = main(words)
        return Run(code, *self._capsys.readouterr())
