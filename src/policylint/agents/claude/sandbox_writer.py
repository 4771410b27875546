"""Turns Claude Code's sandbox on, closes its ways out, and adds to its lists."""

from collections.abc import Sequence

from policylint.agents.base import Listed, Listing, SandboxRewrite
from policylint.agents.claude import files
from policylint.agents.claude.settings import parse_settings
from policylint.model.source import Edit, Source
from policylint.syntax.json_edit import Addition, edit_json
from policylint.workspace import Workspace

_SWITCHES = {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False}
_LISTS = {
    Listed.HIDDEN: ("filesystem", "denyRead"),
    Listed.READ_ONLY: ("filesystem", "denyWrite"),
    Listed.WRITABLE: ("filesystem", "allowWrite"),
    Listed.OPEN_HOST: ("network", "allowedDomains"),
    Listed.CLOSED_HOST: ("network", "deniedDomains"),
}
_NEEDS = "on Linux, the sandbox needs the packages bubblewrap and socat"


def confine(workspace: Workspace, listings: Sequence[Listing]) -> SandboxRewrite:
    source = workspace.read(files.PROJECT) or Source(files.PROJECT, "")
    root = parse_settings(source) if source.text.strip() else None
    additions = [
        Addition(("sandbox",), value, key)
        for key, value in _SWITCHES.items()
        if not (root and (node := root.get("sandbox", key)) and node.value is value)
    ]
    listed = [own for own in listings if own.role in _LISTS]
    additions += (Addition(("sandbox", *_LISTS[own.role]), _spelt(own)) for own in listed)
    edits = (*edit_json(source, root, add=additions), *_without_overrides(workspace))
    return SandboxRewrite(edits, tuple(own for own in listings if own not in listed), _NEEDS)


def _spelt(listing: Listing) -> str:
    text = listing.text.removesuffix("/**")
    is_host = listing.role in (Listed.OPEN_HOST, Listed.CLOSED_HOST)
    return text if is_host or text.startswith(("/", "~", "*")) else f"./{text}"


def _without_overrides(workspace: Workspace) -> tuple[Edit, ...]:
    """The personal file's switches would beat the team's."""
    source = workspace.read(files.LOCAL)
    if source is None or not source.text.strip():
        return ()
    root = parse_settings(source)
    given = ((root.get("sandbox", key), value) for key, value in _SWITCHES.items())
    return edit_json(source, root, remove=[n for n, value in given if n and n.value is not value])
