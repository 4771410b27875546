"""Every command that writes leaves the old file whole if it cannot finish."""

import errno
import os
import resource

import pytest

from tests.robustness.process import capped
from tests.support.projects import claude

PATH = ".claude/settings.json"
RULES = [f"Bash(tool{n} --version)" for n in range(100)]
POLICY = claude(allow=["Bash(git *)", "Bash(ssh a)", *RULES], deny=["Bash(ssh *)"])
NO_PUSH = '--assert=block shell "git push *"'
# The words, and the file that they write.
COMMANDS = {
    "fix": (["check", "--fix"], PATH),
    "baseline": (["check", "--write-baseline=known.json"], "known.json"),
    "repair": (["repair", "--write", NO_PUSH], PATH),
    "compile": (
        ["compile", "--from=claude", "--to=opencode", "--write", "--accept-wider"],
        "opencode.json",
    ),
    "init": (["init"], "policylint.yaml"),
    "smt": (["prove", '--assert=block shell "ssh b"', "--emit-smt=."], "001-old-claude-1.sat.smt2"),
}
OLD = {"known.json": {"version": 1, "findings": []}, "opencode.json": {"theme": "dark"}}
OLD[COMMANDS["smt"][1]] = "(check-sat)"


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("is_linked", [False, True], ids=["alone", "hard link"])
@pytest.mark.parametrize("name", COMMANDS)
def test_a_limit_on_file_size(policylint, name, is_linked):
    words, written = COMMANDS[name]
    policylint.write(POLICY | ({written: OLD[written]} if written in OLD else {}))
    if is_linked and os.path.exists(written):
        os.link(written, "../twin")
    before = contents(policylint.home)
    run = capped(
        *words, prelude=f"import resource; resource.setrlimit({resource.RLIMIT_FSIZE}, (100, 100))"
    )
    assert run.code == 2
    assert "cannot be written: File too large" in run.err
    assert "fixed" not in run.err
    assert contents(policylint.home) == before


@pytest.mark.parametrize("failure", [None, OSError(errno.EIO, "I/O error"), KeyboardInterrupt()])
@pytest.mark.parametrize("name", ["fix", "repair"], ids=["shrinks", "grows"])
def test_short_writes_in_place(policylint, monkeypatch, name, failure):
    policylint.write(POLICY)(*COMMANDS[name][0])
    new, old = policylint.read(PATH), policylint.write(POLICY).read(PATH)
    os.link(PATH, "../twin")
    write, calls = os.write, []

    def short_write(descriptor, data):
        calls.append(data)
        if failure and len(calls) == 3:
            raise failure
        return write(descriptor, data[:500])

    monkeypatch.setattr(os, "write", short_write)
    run = policylint(*COMMANDS[name][0])
    assert (run.code >= 2) == bool(failure)
    assert policylint.read("../twin") == (old if failure else new) != (new if failure else old)


def test_no_file_is_written_if_one_cannot_be(policylint):
    policylint.write({f"{folder}/{PATH}": POLICY[PATH] for folder in "ab"})
    os.chmod(f"b/{PATH}", 0o444)
    before = contents(policylint.root)
    assert "read-only" in policylint("check", "--fix").err
    assert contents(policylint.root) == before


TIGHT = '{"permissions": {"allow": ["Bash(ssh a)"], "deny": ["Bash(ssh *)"]}}'
LOOSE = TIGHT.replace("[", "[\n\t").replace("]", "\n]")


@pytest.mark.parametrize("folder", [".", "my app"])
@pytest.mark.parametrize("is_linked", [False, True])
@pytest.mark.parametrize(
    "text", ["\ufeff" + TIGHT, "\ufeff" + LOOSE + "\n", "\ufeff" + LOOSE.replace("\n", "\r\n")]
)
def test_a_patch_applies(policylint, text, is_linked, folder):
    path = f"{folder}/{PATH}"
    policylint.commit({path: text})
    if is_linked:
        os.rename(path, "shared.json")
        os.symlink(policylint.root / "shared.json", path)
    policylint.git("apply", input=policylint("check", folder, "--diff").out.encode())
    patched = policylint.read(path)
    policylint.write({path: text})("check", folder, "--fix")
    assert policylint.read(path) == patched != text
