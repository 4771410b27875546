"""`policylint init`."""

import os
from typing import Annotated

from typer import Option

from policylint.cli import options
from policylint.config import CONFIG_FILE
from policylint.edits.files import write_files
from policylint.model.errors import PolicylintError
from policylint.proofs.starter import starter


def run(
    path: options.Path = ".",
    stdout: Annotated[bool, Option("--stdout", help="Print the text; write nothing.")] = False,
    agents: options.Agents = None,
    config: Annotated[
        str | None, Option(metavar="FILE", help=f"Write this in place of {CONFIG_FILE}.")
    ] = None,
    managed: options.Managed = None,
) -> int:
    """Write a first policylint.yaml."""
    # The file is for CI, which has no user's layers.
    project = options.open_project(path, options.reading_of(False, agents, None, managed))
    name, file = config or CONFIG_FILE, config or project.workspace.on_disk(CONFIG_FILE)
    if os.path.lexists(file) and not stdout:
        raise PolicylintError(f"{name} already exists", help="--stdout prints a fresh one")
    project.require_policy()
    written = starter(project.policies, project.catalog, project.workspace, project.secrets)
    if stdout:
        print(written.text, end="")
        return options.CLEAN
    write_files({file: written.text.encode()})
    print(f"Wrote {name}: {written.held} switched on, {written.broken} commented out.")
    if written.held:
        print("Next, run `policylint prove`, here and in CI.")
    else:
        print("Nothing holds yet. Each entry shows the action that breaks it.")
    return options.CLEAN
