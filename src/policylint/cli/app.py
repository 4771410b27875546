"""The typer application."""

from importlib import import_module
from typing import Annotated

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


def run_command(words: list[str]) -> int:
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
