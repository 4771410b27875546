"""Chooses the command, and turns every way of failing into a message and an exit code."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from policylint import __version__
from policylint.model.errors import PolicylintError

COMMANDS = (
    "check",
    "explain",
    "prove",
    "diff",
    "init",
    "repair",
    "compile",
    "replay",
    "rules",
    "lsp",
)
# Nearly all that a run allocates stays in use, so frequent collections would find nothing.
_OBJECTS_PER_COLLECTION = 300_000
_COULD_NOT_RUN = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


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
    """A command that is named is the only one to be imported and set up."""
    is_named = bool(words) and words[0] in COMMANDS
    app = typer.Typer(
        add_completion=not is_named,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_policylint)
    for name in words[:1] if is_named else COMMANDS:
        app.command(name)(import_module(f"{__package__}.{name}").run)
    try:
        return int(typer.main.get_command(app).main(words, "policylint", standalone_mode=False))
    except typer.TyperException as error:
        command = " ".join(["policylint", *words[:is_named], "--help"])
        help = "put the whole command line in quotes; " * (words[:1] == ["explain"])
        raise PolicylintError(error.format_message(), help=f"{help}see `{command}`") from None
    except SystemExit as stop:  # after shell completion, or with 1 for a closed pipe
        if isinstance(stop.__context__, BrokenPipeError):
            raise stop.__context__ from None
        return int(stop.code or 0)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"policylint {__version__}")
        raise typer.Exit


def _policylint(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Lint and verify the permission policies of AI coding agents."""


def _print_error(error: Exception) -> None:
    from policylint.credentials import secrets_in_error
    from policylint.report.check_text import render_error
    from policylint.report.style import Style

    if isinstance(error, FileNotFoundError) and not error.filename:  # from os.getcwd
        error = PolicylintError("the working folder no longer exists")
    elif isinstance(error, OSError):
        error = PolicylintError(": ".join(map(str, filter(None, (error.filename, error.strerror)))))
    elif not isinstance(error, PolicylintError):
        help = "this is a bug; POLICYLINT_TRACEBACK=1 shows where"
        error = PolicylintError(f"internal error: {error!r}", help=help)
    print(render_error(error, Style.of(sys.stderr, secrets_in_error(error))), file=sys.stderr)
