"""One package per agent: find its files, lower them to a Policy, write a rule back."""

from importlib import import_module

from policylint.agents.base import Agent
from policylint.model.errors import PolicylintError

AGENT_NAMES = ("claude", "codex", "gemini", "opencode", "vscode", "cursor")


def agent_named(name: str) -> Agent:
    if name not in AGENT_NAMES:
        raise PolicylintError(f"unknown agent {name!r}: choose from {', '.join(AGENT_NAMES)}")
    agent: Agent = import_module(f"{__name__}.{name}").AGENT
    return agent


def all_agents() -> list[Agent]:
    return [agent_named(name) for name in AGENT_NAMES]
