"""`policylint init`."""

import os
from typing import Annotated

from typer import Option

from policylint.agents import agent_named
from policylint.cli import options
from policylint.config import CONFIG_FILE
from policylint.edits.files import changes_between, write_changes, write_files
from policylint.loaded import LoadedProject
from policylint.model.errors import PolicylintError
from policylint.proofs.starter import starter
from policylint.report.style import visible

_GATES = """\
To keep it so, add the pre-commit hooks `policylint` and `policylint-prove`, and this step in CI:
  policylint check && policylint prove"""


def run(
    path: options.Path = ".",
    stdout: Annotated[bool, Option("--stdout", help="Print the text; write nothing.")] = False,
    agents: options.Agents = None,
    config: Annotated[
        str | None, Option(metavar="FILE", help=f"Write this in place of {CONFIG_FILE}.")
    ] = None,
    managed: options.Managed = None,
) -> int:
    """Write a first policylint.yaml, and a first policy if there is none."""
    # The file is for CI, which has no user's layers.
    reading = options.reading_of(False, agents, None, managed)
    project: LoadedProject = options.open_project(path, reading)
    name, file = config or CONFIG_FILE, config or project.workspace.on_disk(CONFIG_FILE)
    if os.path.lexists(file) and not stdout:
        raise PolicylintError(f"{name} already exists", help="--stdout prints a fresh one")
    if not project.policies and not stdout:
        project = _with_first_policy(project, agents[0] if agents else "claude")
    project.require_policy()
    written = starter(project.policies, project.catalog, project.workspace, project.secrets)
    if stdout:
        print(*map(visible, written.text.splitlines()), sep="\n")
        return options.CLEAN
    write_files({file: written.text.encode()})
    print(f"Wrote {name}: {written.held} switched on, {written.broken} commented out.")
    if written.held:
        print("Next, run `policylint prove`, here and in CI.")
    if written.broken:
        print("To make an entry hold, remove its `#` and run `policylint repair`.")
    print(_GATES)
    return options.CLEAN


def _with_first_policy(project: LoadedProject, agent: str) -> LoadedProject:
    from policylint.edits.first_policy import first_policy

    first = first_policy(project, agent_named(agent))
    files = changes_between(project.workspace, first.project.workspace)
    write_changes(project.workspace, files)
    paths = ", ".join(change.new.path for change in files)
    print(f"No policy was here, so this is a first one, for daily work with no prompt: {paths}.")
    print("".join(f"note: {note}\n" for note in first.notes), end="")
    return first.project
