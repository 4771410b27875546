"""The options that several commands share, and the projects that they name."""

import os
import sys
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Literal

from typer import Argument, Option

from policylint.agents import AGENT_NAMES
from policylint.model.errors import PolicylintError
from policylint.project import Project
from policylint.report.style import Style
from policylint.stand_ins import managed_layer
from policylint.targets import Reading, Selection, project_around, resolve_target
from policylint.workspace import StandIns

CLEAN, FAILED, COULD_NOT_RUN, UNDECIDED = 0, 1, 2, 3

AgentName = StrEnum("AgentName", AGENT_NAMES)  # type: ignore[misc]

_PATH = "A project folder or a policy file."
Path = Annotated[str, Argument(metavar="[PATH]", help=_PATH)]
Paths = Annotated[list[str] | None, Argument(metavar="[PATH]...", help=f"{_PATH}  [default: .]")]
ProjectPath = Annotated[str, Option("--project", metavar="PATH", help=_PATH)]
Agents = Annotated[list[AgentName] | None, Option("--agent", help="Only this agent. Repeatable.")]
User = Annotated[bool, Option("--user/--no-user", help="Read the user's and the managed files.")]
Config = Annotated[
    str | None, Option("--config", metavar="FILE", help="Use this in place of policylint.yaml.")
]
AnyProject = Annotated[
    bool, Option("--any-project", help="Whatever the layers below the managed one say.")
]
Managed = Annotated[
    list[str] | None,
    Option(
        "--managed",
        metavar="PATH",
        help="Read this file or folder as the managed layer. Repeatable.",
    ),
]
Assertions = Annotated[
    list[str] | None,
    Option(
        "--assert", metavar="TEXT", help="In place of policylint.yaml's invariants. Repeatable."
    ),
]
Format = Annotated[Literal["text", "json"], Option(help="What to print.")]
CiFormat = Annotated[
    Literal["text", "json", "sarif", "github", "markdown", "html"], Option(help="What to print.")
]
# Only for .pre-commit-hooks.yaml; see `cli/hook.py`.
PreCommit = Annotated[bool, Option("--pre-commit", hidden=True)]


def reading_of(
    user: bool,
    agents: Sequence[AgentName] | None,
    config: str | None,
    managed: Sequence[str] | None,
) -> Reading:
    if config is not None and not os.path.exists(config):
        raise PolicylintError(f"{config}: no such file")
    names = [agent.value for agent in agents] if agents else None
    stand_ins = managed_layer(managed or (), names)
    _name_stand_ins(stand_ins)
    return Reading(os.path.expanduser("~") if user else None, names, config, stand_ins)


def open_project(path: str, reading: Reading) -> Project:
    """The project in or around a folder, or the one that a policy file belongs to."""
    target = resolve_target(path, reading.agents)
    if target.root == os.path.abspath(path):
        target = project_around(target.root)
    name_guesses([target])
    return reading.project(target)


def _name_stand_ins(stand_ins: StandIns) -> None:
    for place, given in stand_ins:
        if given:
            note(f"reading {os.path.relpath(given)} as {place}")


def name_guesses(targets: Sequence[Selection]) -> None:
    for target in targets:
        _name_stand_ins(target.stand_ins)
        if target.found_from:
            note(
                f"using the project in {target.root}; "
                "an agent that is started below that folder may not read its files"
            )


def note(text: str) -> None:
    style = Style.of(sys.stderr)
    print(f"{style('note:', 'bold')} {style(text)}", file=sys.stderr)
