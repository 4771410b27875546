"""`policylint lsp`."""

import os
from typing import Annotated

from typer import Option

from policylint.cli import options


def run(
    user: options.User = True,
    config: options.Config = None,
    stdio: Annotated[
        bool, Option("--stdio", help="Changes nothing; some editors pass it.")
    ] = False,
) -> int:
    """Run the language server on stdio."""
    from policylint_lsp.server import serve

    return serve(options.reading_of(user, None, config).home, config and os.path.abspath(config))
