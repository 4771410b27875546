"""Follows docs/tutorial.md, block by block."""

import re
import shlex
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ policylint (.*?)(?: +# exits with (\d))?\n((?:(?!\$ ).*\n)*)", re.M)


def assert_shows(output, shown):
    """The pieces between ellipses occur, in order."""
    for piece in filter(None, (piece.strip("\n") for piece in shown.split("…"))):
        assert piece in output
        output = output.partition(piece)[2]


def test_the_tutorial_does_what_it_says(policylint):
    shutil.copytree(ROOT / "examples/tutorial", policylint.root, dirs_exist_ok=True)
    ran = []
    for language, text in BLOCK.findall((ROOT / "docs/tutorial.md").read_text(encoding="utf-8")):
        if language == "json":
            assert text == policylint.read(".claude/settings.json")
        elif language == "yaml":
            policylint.write({"policylint.yaml": text})
        for line, code, shown in COMMAND.findall(text):
            run = policylint(*shlex.split(line))
            assert run.code == int(code or 0), run.out + run.err
            assert_shows(run.out, shown)
            ran.append(line.split()[0])
    assert ran == ["check", "init", "prove", "repair", "prove", "compile", "prove"]
