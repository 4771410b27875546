"""Works out which layer a file will be once it is installed, from its name or its agent."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from policylint.agents import agent_named, all_agents
from policylint.agents.base import Agent
from policylint.model.errors import PolicylintError
from policylint.workspace import Path, StandIns, Workspace

# Several agents have files of these names, so they say little.
_COMMON_STEMS = ("settings", "config", "permissions", "hooks", "mcp", "*")


def managed_layer(paths: Iterable[Path], agents: Collection[str] | None = None) -> StandIns:
    """These files and folders in place of the machine's managed files, those of every agent."""
    found: dict[str, str] = {}
    for path in (os.fspath(own) for own in paths):
        given = os.path.abspath(path)
        if not os.path.exists(given):
            raise PolicylintError(f"{path}: no such file or folder")
        places = _of_folder(given, agents) if os.path.isdir(given) else _of_file(given, agents)
        if not places:
            raise _unplaced(path, agents)
        for place, stored in places.items():
            if found.setdefault(place, stored) != stored:
                raise PolicylintError(f"{found[place]} and {stored} would both be {place}")
    hidden = (folder for agent in all_agents() for folder in _managed_folders(agent))
    return tuple((dict.fromkeys(hidden) | found).items()) if found else ()


def alone(path: str, agents: Collection[str] | None = None) -> StandIns:
    """A file that lies where no agent reads it, in place of all of a project's policy.

    It is a managed file if its name says so. Nothing, if its agent cannot be told.
    """
    everyone = all_agents()
    own = dict.fromkeys(glob.partition("/")[0] for a in everyone for glob in a.project_files)
    mains = [agent.project_files[0] for agent in everyone if not agents or agent.name in agents]
    place = _by_name(path, mains)
    if not place and _by_name(path, (glob for a in everyone for glob in _managed_globs(a))):
        return (*own.items(), *managed_layer([path], agents))
    if not place and (agent := _meant(path, agents)):
        place = _by_format(path, agent.project_files)
    return tuple((own | {place: path}).items()) if place else ()


def _managed_globs(agent: Agent) -> list[str]:
    return [glob for glob in agent.user_files if glob.startswith("/")]


def _managed_folders(agent: Agent) -> list[str]:
    """One for each operating system."""
    folders = dict.fromkeys(map(posixpath.dirname, _managed_globs(agent)))
    return [own for own in folders if not any(own.startswith(f"{top}/") for top in folders)]


def _of_file(path: str, agents: Collection[str] | None) -> dict[str, str]:
    globs = [glob for agent in all_agents() for glob in _managed_globs(agent)]
    place = _by_name(path, globs)
    if not place and (agent := _meant(path, agents)):
        place = _by_format(path, _managed_globs(agent))
    elif not place:
        alike = [glob for glob in globs if _ends_like(path, glob)]
        alike += (glob for glob in globs if glob.endswith(".rules") and _has_format(path, glob))
        place = _place(path, alike[0]) if alike else None
    return {place: path} if place else {}


def _of_folder(folder: str, agents: Collection[str] | None) -> dict[str, str]:
    """It may hold one agent's files, those of several, a folder for each, or only drop-ins."""
    meant = _meant(folder, agents)
    found = {}
    for agent in all_agents():
        for place, stored in _layouts(folder, agent, is_meant=agent is meant):
            globs = (glob for glob in _managed_globs(agent) if glob.startswith(f"{place}/"))
            files = [
                (path, glob)
                for glob in globs
                for path in Workspace.at(stored, None).find(glob[len(place) + 1 :])
            ]
            is_told = meant in (None, agent) or stored != folder
            if files and (is_told or any(_by_name(path, [glob]) for path, glob in files)):
                found[place] = stored
                break
    return found


def _layouts(folder: str, agent: Agent, *, is_meant: bool) -> Iterator[tuple[str, str]]:
    for top in _managed_folders(agent)[:1]:
        yield from ((top, f"{folder}/{name}") for name in (posixpath.basename(top), agent.name))
        below = [posixpath.dirname(glob) for glob in _managed_globs(agent) if "*" in glob]
        yield from ((own, folder) for own in below if own.endswith(f"/{os.path.basename(folder)}"))
        yield top, folder
        yield from ((own, folder) for own in below[:1] if is_meant)


def _meant(path: str, agents: Collection[str] | None) -> Agent | None:
    """The only agent that was asked for, or that the file's name or folder mentions."""
    end = "/".join(path.lower().split("/")[-2:])
    names = {*(agents or ())}
    if len(names) != 1:
        names = {agent.name for agent in all_agents() if agent.name in end}
    return agent_named(*names) if len(names) == 1 else None


def _by_name(path: str, globs: Iterable[str]) -> str | None:
    """Where a name such as `managed-settings.prod.json` points, if it is one agent's alone."""
    name = os.path.basename(path)
    globs = list(globs)
    for glob in globs:
        if glob.endswith(".d/*.json") and _ends_like(path, glob):
            return _place(path, glob)
    for glob in globs:
        stem = posixpath.basename(glob).partition(".")[0]
        is_named = stem and re.search(rf"(?<![a-z]){re.escape(stem)}(?![a-z])", name)
        if is_named and stem not in _COMMON_STEMS and _has_format(path, glob):
            return _place(path, glob)
    return None


def _by_format(path: str, globs: Sequence[str]) -> str | None:
    """The file of this very name, or else the main one of this format."""
    fitting = [glob for glob in globs if _has_format(path, glob)]
    glob = next((own for own in fitting if _ends_like(path, own)), next(iter(fitting), None))
    return glob and _place(path, glob)


def _ends_like(path: str, glob: str) -> bool:
    """By its name, or by its folder's where any name will do."""
    folder, name = posixpath.split(glob)
    end = f"{posixpath.basename(folder)}/{name}" if "*" in name else name
    return fnmatchcase(f"/{path}", f"*/{end}")


def _has_format(path: str, glob: str) -> bool:
    """A template may have a further suffix, as `settings.json.in` has."""
    return glob.rpartition(".")[2] in os.path.basename(path).split(".")[1:]


def _place(path: str, glob: str) -> str:
    stem = os.path.basename(path).rpartition(f".{glob.rpartition('.')[2]}")[0]
    return glob.replace("**/", "").replace("*", stem)


def _unplaced(path: str, agents: Collection[str] | None) -> PolicylintError:
    meant = _meant(os.path.abspath(path), agents)
    if meant and not _managed_globs(meant):
        return PolicylintError(f"{path}: policylint knows no managed file of {meant.title}")
    globs = _managed_globs(meant) if meant else [g for a in all_agents() for g in _managed_globs(a)]
    names = ", ".join(dict.fromkeys(posixpath.basename(g) for g in globs if "*" not in g))
    if os.path.isdir(path):
        return PolicylintError(f"{path}: holds no managed file", help=f"looked for {names}")
    help = f"name it like one of {names}" + ("" if meant else ", or give --agent")
    return PolicylintError(f"{path}: cannot tell which managed file this is", help=help)
