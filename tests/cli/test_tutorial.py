"""Follows docs/tutorial.md, block by block."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from scripts import pack_attacks

ROOT = Path(__file__).parents[2]
SETTINGS = ".claude/settings.json"
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ policylint (.*?)(?: +# exits with (\d))?\n((?:(?!\$ ).*\n)*)", re.M)


def assert_shows(output, shown):
    """The pieces between ellipses occur, in order."""
    for piece in filter(None, (piece.strip("\n") for piece in shown.split("…"))):
        assert piece in output
        output = output.partition(piece)[2]


def follow(policylint):
    """Returns the commands that were run."""
    shutil.copytree(ROOT / "examples/tutorial", policylint.root, dirs_exist_ok=True)
    ran = []
    for language, text in BLOCK.findall((ROOT / "docs/tutorial.md").read_text(encoding="utf-8")):
        if language == "json":
            assert text == policylint.read(SETTINGS)
        elif language == "yaml":
            policylint.write({"policylint.yaml": text})
        for line, code, shown in COMMAND.findall(text):
            run = policylint(*shlex.split(line))
            assert run.code == int(code or 0), run.out + run.err
            assert_shows(run.out, shown)
            ran.append(line.split()[0])
    return ran


def test_the_tutorial_does_what_it_says(policylint):
    assert follow(policylint) == ["check", "init", "prove", "repair", "prove", "compile", "prove"]


@pytest.mark.skipif("POLICYLINT_ENGINES" not in os.environ, reason="needs the real Claude Code")
def test_its_proofs_hold_in_the_real_engine(policylint):
    forbidden = {"read .env", pack_attacks.MIGRATIONS, pack_attacks.FORCE_PUSH}
    messy = {SETTINGS: (ROOT / "examples/tutorial" / SETTINGS).read_text(encoding="utf-8")}
    assert forbidden <= pack_attacks.harm_done(messy).harm
    follow(policylint)
    repaired = {SETTINGS: policylint.read(SETTINGS)}
    assert not forbidden & pack_attacks.harm_done(repaired).harm
    assert pack_attacks.is_usable(repaired)
