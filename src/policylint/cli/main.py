"""Runs the command, and turns every way of failing into a message and an exit code."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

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
        from policylint.cli.app import run_command  # late, so Ctrl-C and `gc` cover the import

        code = run_command(words)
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


def _print_error(error: Exception) -> None:
    from policylint.credentials import secrets_in_error
    from policylint.report.check_text import render_error
    from policylint.report.style import Style
    from policylint.survey.each import as_policylint_error

    error = as_policylint_error(error)
    print(render_error(error, Style.of(sys.stderr, secrets_in_error(error))), file=sys.stderr)
