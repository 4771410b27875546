"""`policylint rules`."""

from argparse import ArgumentParser, Namespace

from policylint.checks.pages import load_page
from policylint.cli import options
from policylint.model.errors import PolicylintError
from policylint.model.finding import CHECK_IDS
from policylint.report import reference
from policylint.syntax.document import did_you_mean


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="a check or an effect")
    options.add_format(parser)
    parser.set_defaults(user=False)


def run(arguments: Namespace) -> int:
    catalog = options.open_project(".", arguments).catalog
    name, known = arguments.id, [*CHECK_IDS, *catalog.effects]
    if name is not None and name not in known:
        raise PolicylintError(f"no check or effect {name!r}", help=did_you_mean(name, known))
    pages = [load_page(check) for check in CHECK_IDS if name in (None, check)]
    effects = [effect for effect in catalog.effects.values() if name in (None, effect.name)]
    style = options.stdout_style()
    if arguments.format == "json":
        options.print_json(reference.to_json(pages, effects))
    elif name is None:
        print(reference.render_index(pages, effects, style))
    elif pages:
        print(reference.render_page(pages[0], style))
    else:
        print(reference.render_effect(effects[0], catalog.forms(name), style))
    return options.CLEAN
