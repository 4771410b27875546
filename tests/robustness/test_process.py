"""Interrupts, pipes, locales and bugs, as a whole process meets them."""

import errno
import os
import signal

import pytest

from policylint.checks import redundant_rule
from tests.robustness.formats import FORMATS
from tests.robustness.process import capped, finish, start

CLAUDE = FORMATS["claude"]
# Each prelude makes one step say that it has begun, and last for as long as it is let.
IN_Z3 = """
import z3
from itertools import combinations
from policylint.checks import redundant_rule
from policylint.solver import smt

def run(context):
    solver, pigeons = z3.SimpleSolver(), range(16)
    solver.set(ctrl_c=False)
    sits = [[z3.Bool(f"{pigeon} {hole}") for hole in pigeons[1:]] for pigeon in pigeons]
    solver.add([z3.Or(row) for row in sits])
    solver.add([z3.Not(z3.And(two)) for hole in zip(*sits) for two in combinations(hole, 2)])
    smt.checkpoint = lambda: print(flush=True)
    smt._interruptibly(solver.check, solver.ctx)
    return ()

redundant_rule.run = run
"""
IN_WORKERS = """
import multiprocessing, os, time
from policylint.checks import redundant_rule

def run(context):
    if multiprocessing.parent_process():
        print(flush=True)
        time.sleep(600)
    return ()

multiprocessing.set_start_method("fork")
os.cpu_count = lambda: 2
redundant_rule.run = run
"""
IN_WRITING = """
import os, time
os.fsync = lambda _: (print(flush=True), time.sleep(600))
"""


def interrupted(prelude, *words):
    """As a terminal does it: the signal goes to the whole group."""
    prelude += "\nimport signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)"
    process = start(*words, prelude=prelude, start_new_session=True)
    assert process.stdout.readline() == b"\n"
    os.killpg(process.pid, signal.SIGINT)
    run = finish(process)  # the pipes close only once every worker has gone
    assert (run.code, run.out.strip()) == (130, "")
    assert "Traceback" not in run.err


def test_ctrl_c_inside_z3(policylint):
    policylint.write(CLAUDE.files())
    interrupted(IN_Z3, "check")


def test_ctrl_c_with_workers(policylint):
    policylint.write({f"app{n}/{CLAUDE.path}": CLAUDE.text for n in range(8)})
    interrupted(IN_WORKERS, "check")


def test_a_killed_worker_is_not_waited_for(policylint):
    policylint.write({f"app{n}/{CLAUDE.path}": CLAUDE.text for n in range(8)})
    run = capped("check", prelude=IN_WORKERS.replace("time.sleep(600)", "os._exit(9)"))
    assert run.code == 2
    assert "its process was killed" in run.err


def test_ctrl_c_leaves_a_file_whole(policylint):
    policylint.write(CLAUDE.files())
    interrupted(IN_WRITING, "check", "--fix", "--severity=info")
    assert policylint.read(CLAUDE.path) == CLAUDE.text
    assert os.listdir(".claude") == ["settings.json"]


@pytest.mark.parametrize(
    "words", [["check"], ["explain", "ls"], ["init", "--stdout"], ["rules"], ["--help"]], ids=str
)
def test_a_closed_pipe_is_quiet(policylint, monkeypatch, words):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    policylint.write(CLAUDE.files())
    reading, writing = os.pipe()
    os.close(reading)
    run = capped(*words, stdout=writing)
    os.close(writing)
    assert (run.code, run.err) == (141, "")


@pytest.mark.parametrize(
    ("variables", "drawn"),
    [
        ({"LC_ALL": "C"}, "┌─ .claude"),
        ({"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, ",- .claude"),
        ({"PYTHONIOENCODING": "cp1252"}, ",- .claude"),
    ],
)
def test_other_encodings(policylint, variables, drawn):
    policylint.write({CLAUDE.path: '{"permissions": {"deny": ["Write(café/日本)"]}}'})
    run = capped("check", env=os.environ | variables)
    assert (run.code, run.err) == (1, "")
    assert drawn in run.out


def test_a_full_disk_leaves_a_file_whole(policylint, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    run = policylint.write(CLAUDE.files())("check", "--fix", "--severity=info")
    assert run.code == 2
    assert f"{CLAUDE.path}: cannot be written: No space" in run.err
    assert policylint.read(CLAUDE.path) == CLAUDE.text


def test_ctrl_c_leaves_no_half_written_configuration(policylint):
    policylint.write(FORMATS["cursor-cli"].files())
    interrupted(IN_WRITING, "init")
    assert os.listdir() == [".cursor"]


def test_no_home(policylint, monkeypatch):
    policylint.write(CLAUDE.files())
    monkeypatch.delenv("HOME")
    run = policylint("explain", "--no-user", "--read", "~/café menu/a")
    assert run.out.startswith("Claude Code: deny")


def test_a_deleted_working_folder(policylint):
    policylint.root.rmdir()
    run = policylint("check")
    assert run.code == 2
    assert "working folder" in run.err


def test_a_bug_in_one_check_does_not_hide_the_others(policylint, monkeypatch):
    monkeypatch.setattr(redundant_rule, "run", lambda context: 1 / 0)
    run = policylint.write({CLAUDE.path: {"permissions": {"deny": ["Write(a)"]}}})("check")
    assert run.code == 2
    assert "error[inert-rule]" in run.out
    assert "internal error: redundant-rule failed" in run.err
