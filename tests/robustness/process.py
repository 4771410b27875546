"""Runs the command line as a process of its own, under caps on memory and processor time."""

import resource
import subprocess
import sys

from tests.support.cli import Run

MEMORY = 1024 * 2**20
SECONDS = 20
_NEVER_THIS_LONG = 300  # only a process that is blocked gets this far


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def start(*words, prelude="", **options):
    """`prelude` is Python that runs first."""
    program = f"{prelude}\nfrom policylint.cli.main import run\nrun()"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen([sys.executable, "-c", program, *words], preexec_fn=_cap, **options)


def finish(process):
    try:
        streams = process.communicate(timeout=_NEVER_THIS_LONG)
    finally:
        process.kill()
    return Run(process.returncode, *((data or b"").decode(errors="replace") for data in streams))


def capped(*words, **options):
    return finish(start(*words, **options))
