"""Finds the agents that GitHub workflows and GitLab jobs start."""

from __future__ import annotations

from typing import TYPE_CHECKING

from policylint.workspace import Workspace

if TYPE_CHECKING:
    from policylint.agents.ci.launch import Launch

_GITHUB = tuple(
    f".github/{name}.{suffix}"
    for name in ("workflows/*", "actions/**/action")
    for suffix in ("yml", "yaml")
)
CI_FILES = (*_GITHUB, ".gitlab-ci.yml", ".gitlab/**/*.yml")

_NAMES = ("claude", "codex", "gemini", "opencode", "cursor")


def find_launches(workspace: Workspace) -> list[Launch]:
    """A file that names no agent is not parsed."""
    present = (glob for glob in CI_FILES if workspace.exists(glob.partition("/")[0]))
    sources = (workspace.read(path) for glob in present for path in workspace.find(glob))
    naming = [own for own in sources if own and any(name in own.text for name in _NAMES)]
    if not naming:
        return []
    from policylint.agents.ci.jobs import launches_in

    return [launch for source in naming for launch in launches_in(source)]
