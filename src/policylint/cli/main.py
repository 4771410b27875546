"""Chooses the command, and turns every way of failing into a message and an exit code."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from policylint import __version__
from policylint.model.errors import PolicylintError

COMMANDS = {
    "check": "find what is wrong with a policy",
    "explain": "show what an agent would do with an action, and which rule decides",
    "prove": "prove invariants for every action, or show the action that breaks one",
    "diff": "show what a change newly permits, or newly stops",
    "init": "write a first policylint.yaml",
    "repair": "find the smallest edit after which the invariants are proved",
    "compile": "write a policy, or invariants, in another agent's format",
    "replay": "show what a policy would have done with the actions in transcripts",
    "rules": "list the checks and effects, or show the page of one",
    "lsp": "run the language server on stdio",
}
# Nearly all that a run allocates stays in use, so frequent collections would find nothing.
_OBJECTS_PER_COLLECTION = 300_000
_COULD_NOT_RUN = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141

# Left to find the width itself, argparse imports three compression libraries.
_PARSER_OPTIONS: dict[str, Any] = {
    "allow_abbrev": False,
    "formatter_class": partial(argparse.HelpFormatter, width=80),
}


def run() -> NoReturn:
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    code = main()
    if sys.gettrace() or sys.getprofile():  # such tools report as Python exits
        sys.exit(code)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(code)  # taking every object apart would be a twentieth of a run


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else list(argv)
    try:
        code = _run_command(words)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout once more on exit, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except Exception as error:
        if os.environ.get("POLICYLINT_TRACEBACK"):
            raise
        _print_error(error)
        return _COULD_NOT_RUN
    return code


def _run_command(words: list[str]) -> int:
    try:
        parser = _parser(words[0] if words else None)
        arguments, extra = parser.parse_known_args(words)
        if extra:
            help = "; put the whole command line in quotes" * (words[0] == "explain")
            parser.error(f"unrecognized arguments: {' '.join(extra)}{help}")
        return int(arguments.run(arguments))
    except SystemExit as stop:  # from argparse
        return int(stop.code or 0)


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    """Only the chosen command's module is imported."""
    parser = argparse.ArgumentParser(
        prog="policylint",
        description="Lint and verify the permission policies of AI coding agents.",
        **_PARSER_OPTIONS,
    )
    parser.add_argument("--version", action="version", version=f"policylint {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [chosen] if chosen in COMMANDS else COMMANDS:
        summary = COMMANDS[name]
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(
            name, help=summary, description=description, **_PARSER_OPTIONS
        )
        if name == chosen:
            module = import_module(f"{__package__}.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def _print_error(error: Exception) -> None:
    from policylint.model.secrets import Secrets
    from policylint.report.check_text import render_error
    from policylint.report.style import Style

    if isinstance(error, FileNotFoundError) and not error.filename:  # from os.getcwd
        error = PolicylintError("the working folder no longer exists")
    elif isinstance(error, OSError):
        error = PolicylintError(": ".join(map(str, filter(None, (error.filename, error.strerror)))))
    elif not isinstance(error, PolicylintError):
        help = "this is a bug; POLICYLINT_TRACEBACK=1 shows where"
        error = PolicylintError(f"internal error: {error!r}", help=help)
    secrets = Secrets.found_in([error.message, error.span.source.text if error.span else ""])
    print(render_error(error, Style.of(sys.stderr, secrets)), file=sys.stderr)
