"""Turns Claude Code's sandbox on, closes its ways out, and adds to its lists."""

import re
from collections.abc import Iterator, Sequence

from policylint.agents.base import Listed, SandboxItem, SandboxRewrite
from policylint.agents.claude import files
from policylint.agents.claude.sandbox import EXITS
from policylint.agents.claude.settings import Settings, parse_settings, read_layers
from policylint.model.source import Edit, Source
from policylint.syntax.document import Node
from policylint.syntax.json_edit import Addition, edit_json
from policylint.syntax.nodes import text_of
from policylint.workspace import Workspace

_SWITCHES = {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False}
_LISTS = {
    Listed.HIDDEN: ("filesystem", "denyRead"),
    Listed.SHOWN: ("filesystem", "allowRead"),
    Listed.READ_ONLY: ("filesystem", "denyWrite"),
    Listed.WRITABLE: ("filesystem", "allowWrite"),
    Listed.OPEN_HOST: ("network", "allowedDomains"),
    Listed.CLOSED_HOST: ("network", "deniedDomains"),
}
_OPENINGS = (*EXITS, ("autoAllowBashIfSandboxed",))
_NEEDS = (
    "on Linux, the sandbox needs the packages bubblewrap and socat, and `git add -A` fails in it"
    " until git ignores its placeholder files, such as .bashrc"
)


def confine(workspace: Workspace, listings: Sequence[SandboxItem]) -> SandboxRewrite:
    source = workspace.read(files.PROJECT) or Source(files.PROJECT, "")
    root = parse_settings(source) if source.text.strip() else None
    additions = [
        Addition(("sandbox",), value, key)
        for key, value in _SWITCHES.items()
        if not (root and (node := root.get("sandbox", key)) and node.value is value)
    ]
    listed = [own for own in listings if own.role in _LISTS]
    additions += (Addition(("sandbox", *_LISTS[own.role]), _spelt(own)) for own in listed)
    additions += _exceptions(root, [own for own in listed if own.role is Listed.SHOWN])
    is_on = Settings(read_layers(workspace)).turned_on("sandbox", "enabled") is not None
    scripts = [own for own in listings if own.role is Listed.ANCHORED]
    gone = [] if is_on else _openings(root)
    edits = edit_json(source, root, add=additions, remove=gone, replace=_anchored(root, scripts))
    unwritten = tuple(own for own in listings if own not in (*listed, *scripts))
    return SandboxRewrite(
        (*edits, *_in_personal_file(workspace, is_on, scripts)), unwritten, _NEEDS
    )


def _anchored(root: Node | None, scripts: Sequence[SandboxItem]) -> dict[Node, str]:
    """The new text of each command that names one of them, and does not change folder itself."""
    names = "|".join(re.escape(own.text) for own in scripts)
    word = re.compile(rf"""(?<!\S)(["']?)(?:\./)?({names})\1(?![^\s;&|])""")
    commands = (node.get("command") for node in root.walk()) if root and scripts else ()
    return {
        node: word.sub(r'"$CLAUDE_PROJECT_DIR"/\1\2\1', node.value)
        for node in commands
        if node and word.search(text_of(node)) and not re.search(r"\b(cd|pushd)\s", node.value)
    }


def _exceptions(root: Node | None, shown: Sequence[SandboxItem]) -> Iterator[Addition]:
    """The file tools need an exception of their own, as the sandbox heeds none among the rules."""
    denies = root and root.get("permissions", "deny")
    for listing in shown:
        # `allowRead` would also open what lies below a folder of that name.
        yield Addition(("permissions", "deny"), f"Read(/{listing.text}/*)")
        if denies and any(str(own.value).startswith("Read(**/") for own in denies.children()):
            yield Addition(("permissions", "deny"), f"Read(!/{listing.text})")


def _openings(root: Node | None) -> list[Node]:
    """While the sandbox is off these do nothing, so turning it on must not wake them."""
    nodes = (root and root.get("sandbox", *keys) for keys in _OPENINGS)
    return [node for node in nodes if node and node.value]


def _spelt(listing: SandboxItem) -> str:
    text = listing.text.removesuffix("/**")
    is_host = listing.role in (Listed.OPEN_HOST, Listed.CLOSED_HOST)
    return text if is_host or text.startswith(("/", "~", "*")) else f"./{text}"


def _in_personal_file(
    workspace: Workspace, is_on: bool, scripts: Sequence[SandboxItem]
) -> tuple[Edit, ...]:
    """Its switches would beat the team's."""
    source = workspace.read(files.LOCAL)
    if source is None or not source.text.strip():
        return ()
    root = parse_settings(source)
    given = ((root.get("sandbox", key), value) for key, value in _SWITCHES.items())
    overrides = [node for node, value in given if node and node.value is not value]
    overrides += [] if is_on else _openings(root)
    return edit_json(source, root, remove=overrides, replace=_anchored(root, scripts))
