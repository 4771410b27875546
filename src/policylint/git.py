"""Runs git, for facts of a checkout. Nothing that the repository names is run."""

import os

from policylint.model.errors import PolicylintError


def git(folder: str, *arguments: str, failure: str | None = None) -> bytes:
    import subprocess

    # A repository's own configuration could name a monitor program for git to run.
    command = ["git", "-c", "core.fsmonitor=false", "-C", folder, *arguments]
    try:
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    except FileNotFoundError:
        help = "install it; `diff` can also compare two folders, with --old and --new"
        raise PolicylintError("git is not installed", help=help) from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise PolicylintError(failure or f"git: {cause}", help=cause if failure else None)
    return done.stdout


def git_lines(folder: str, *arguments: str) -> list[str]:
    return [os.fsdecode(line) for line in git(folder, *arguments).split(b"\0") if line]
