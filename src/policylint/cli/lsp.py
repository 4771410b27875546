"""`policylint lsp`."""

from argparse import ArgumentParser, Namespace

from policylint.cli import options


def configure(parser: ArgumentParser) -> None:
    options.add_user(parser, default=True)
    parser.add_argument(
        "--stdio", action="store_true", help="changes nothing; some editors pass it"
    )


def run(arguments: Namespace) -> int:
    from policylint_lsp.server import serve

    return serve(options.home_of(arguments))
