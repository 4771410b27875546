"""Finds the project that a path belongs to."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple

from policylint.agents import all_agents
from policylint.agents.ci import CI_FILES
from policylint.config import CONFIG_FILE
from policylint.model.errors import PolicylintError
from policylint.project import Project
from policylint.stand_ins import alone
from policylint.workspace import StandIns, Workspace, folders_above


class Selection(NamedTuple):
    """An absolute project folder, and the absolute files in it to report on; None is all of them.

    `is_personal`: the files are the user's or managed, so those layers must be read.
    `found_from`: the folder that was named, if the project lies above it.
    `stand_ins`: for a file that lies where no agent reads it, which is then the whole policy.
    `is_container`: the folder is no project, and only holds some.
    """

    root: str
    files: frozenset[str] | None = None
    is_personal: bool = False
    found_from: str | None = None
    stand_ins: StandIns = ()
    is_container: bool = False

    @property
    def path(self) -> str:
        """What tells it from the other targets of a run."""
        return min(self.files) if self.stand_ins and self.files else self.root


class Reading(NamedTuple):
    """How a run reads each of its projects. `home` and `config` are as for `load`."""

    home: str | None = None
    agents: Collection[str] | None = None
    config: str | None = None
    managed: StandIns = ()

    def project(self, target: Selection) -> Project:
        home = self.home or (os.path.expanduser("~") if target.is_personal else None)
        own = {place: given for place, given in target.stand_ins if given}
        stand_ins = tuple((dict(target.stand_ins) | dict(self.managed) | own).items())
        return Project(Workspace.at(target.root, home, self.config, stand_ins), self.agents)


def resolve_target(path: str, agents: Collection[str] | None = None) -> Selection:
    absolute = os.path.abspath(path)
    if os.path.isdir(absolute):
        parent, name = os.path.split(absolute)
        return Selection(parent if name in _policy_folders() else absolute)
    if not os.path.lexists(absolute):
        raise PolicylintError(f"{path}: no such file or folder")
    if os.path.basename(absolute) == CONFIG_FILE:
        return Selection(os.path.dirname(absolute))
    files = frozenset([absolute])
    if is_personal_file(absolute):
        return Selection(os.getcwd(), files, is_personal=True)
    if root := project_root_of(absolute):
        return Selection(root, files)
    # A policy may name further files, which can lie anywhere.
    here = Selection(os.getcwd(), files)
    project = Reading().project(here)
    if any(
        project.workspace.on_disk(s.path) == absolute for p in project.policies for s in p.sources
    ):
        return here
    if stand_ins := alone(absolute, agents):
        return here._replace(stand_ins=stand_ins)
    help = "if it is a template, give --agent; if it is a managed file, --managed too"
    raise PolicylintError(f"{path}: no agent reads a policy there", help=help)


def is_project(workspace: Workspace) -> bool:
    """A file such as `.vscode/settings.json` need not hold a policy."""
    try:
        return workspace.exists(CONFIG_FILE) or bool(Project(workspace).policies)
    except PolicylintError:  # the command will meet it too, and report it
        return True


def project_around(folder: str, holds: Callable[[str], bool] | None = None) -> Selection:
    """The folder itself, unless it is no project and one above it is."""
    holds = holds or (lambda own: is_project(Workspace.at(own, None)))
    above = next(filter(holds, folders_above(folder, os.path.expanduser("~"))), None)
    return (
        Selection(folder) if above is None or holds(folder) else Selection(above, found_from=folder)
    )


def project_root_of(path: str) -> str | None:
    """The folder whose policy the file at this absolute path would be part of."""
    found = _project_file().search(path)
    return path[: found.start()] or "/" if found else None


def is_personal_file(path: str) -> bool:
    home = os.path.expanduser("~").rstrip("/")
    spelt = "~" + path[len(home) :] if path.startswith(home + "/") else path
    globs = (glob for agent in all_agents() for glob in agent.user_files)
    return any(re.fullmatch(_regex(glob), spelt) for glob in globs)


def project_globs() -> list[str]:
    return [*(glob for agent in all_agents() for glob in agent.project_files), *CI_FILES]


@cache
def _project_file() -> re.Pattern[str]:
    return re.compile(f"/(?:{'|'.join(map(_regex, project_globs()))})$")


def _policy_folders() -> set[str]:
    return {glob.partition("/")[0] for glob in project_globs() if "/" in glob}


def _regex(glob: str) -> str:
    return re.escape(glob).replace(r"\*\*/", "(?:[^/]+/)*").replace(r"\*", "[^/]*")
