"""`policylint rules`."""

import os
from typing import Annotated

from typer import Argument

from policylint.checks.pages import load_page
from policylint.cli import options, output
from policylint.model.errors import PolicylintError
from policylint.model.finding import CHECK_IDS
from policylint.report import reference
from policylint.syntax.document import did_you_mean
from policylint.targets import project_around


def run(
    name: Annotated[str | None, Argument(metavar="[ID]", help="A check or an effect.")] = None,
    config: options.Config = None,
    managed: options.Managed = None,
    format: options.Format = "text",
) -> int:
    """List the checks and effects, or show the page of one."""
    catalog = (
        options.reading_of(False, None, config, managed)
        .project(project_around(os.getcwd()))
        .catalog
    )
    known = [*CHECK_IDS, *catalog.effects]
    if name is not None and name not in known:
        raise PolicylintError(f"no check or effect {name!r}", help=did_you_mean(name, known))
    pages = [load_page(check) for check in CHECK_IDS if name in (None, check)]
    effects = [effect for effect in catalog.effects.values() if name in (None, effect.name)]
    style = output.stdout_style()
    if format == "json":
        output.print_json(reference.to_json(pages, effects))
    elif name is None:
        print(reference.render_index(pages, effects, style))
    elif pages:
        print(reference.render_page(pages[0], style))
    else:
        print(reference.render_effect(effects[0], catalog.forms(name), style))
    return options.CLEAN
