"""Projects made of given files, with nothing on disk."""

import json

from policylint.agents import agent_named
from policylint.model.action import Action, Kind, Places
from policylint.model.pattern import union, without
from policylint.workspace import Workspace

HOME = "/home/user"
PLACES = Places(f"{HOME}/project", HOME)
_NOWHERE = Places("/nonexistent/project", "/nonexistent")


def workspace_of(files):
    """`files` maps a path to its text, its bytes, or a value to write as JSON."""
    contents = {path: content_of(value, HOME) for path, value in files.items()}
    return Workspace(PLACES, _NOWHERE, user_layers=True).with_files(contents)


def content_of(value, home):
    if isinstance(value, bytes):
        return value
    text = value if isinstance(value, str) else json.dumps(value, indent=2) + "\n"
    return text.replace("{HOME}", home)


def policy_of(agent, files):
    workspace = workspace_of(files)
    policies = agent_named(agent).load(workspace)
    return policies[0] if policies else agent_named(agent).unconfigured(workspace)


def project_of(files):
    from policylint.project import Project

    return Project(workspace_of(files))


def claude(**permissions):
    """The files of a project whose Claude Code settings hold these permissions."""
    return {".claude/settings.json": {"permissions": permissions}}


def inside(folder, files):
    return {f"{folder}/{path}": content for path, content in files.items()}


def action_of(data):
    return Action.from_json(json.loads(json.dumps(data).replace("{HOME}", HOME)))


def shell(command):
    return Action(Kind.SHELL, command)


def permitted(sandbox, kind):
    """All that a command may reach from inside it."""
    allowed, withheld = [], []
    for rule in sandbox.tables[kind].rules:
        if rule.decision == "allow":
            allowed.append(without(rule.upper, *withheld))
        else:
            withheld.append(rule.pattern)
    return union(allowed)
