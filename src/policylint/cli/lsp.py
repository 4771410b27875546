"""`policylint lsp`."""

import os
from typing import Annotated

from typer import Option

from policylint.cli import options


def run(
    agents: options.Agents = None,
    user: options.User = True,
    config: options.Config = None,
    managed: options.Managed = None,
    stdio: Annotated[
        bool, Option("--stdio", help="Changes nothing; some editors pass it.")
    ] = False,
) -> int:
    """Run the language server on stdio."""
    from policylint_lsp.server import serve

    reading = options.reading_of(user, agents, config, managed)
    return serve(reading._replace(config=config and os.path.abspath(config)))
