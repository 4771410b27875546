"""The plugins that a project holds, and those that it enables from elsewhere."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from policylint.agents.claude import files
from policylint.agents.claude.settings import Setting, Settings
from policylint.agents.documents import read_json
from policylint.agents.hooks import Handler, handlers_in
from policylint.model.rule import Scope
from policylint.model.source import Source
from policylint.syntax.document import Node
from policylint.syntax.nodes import items, members, text_of
from policylint.workspace import Workspace


class Plugin(NamedTuple):
    """`servers` are tables of MCP servers."""

    folder: files.Folder
    is_enabled: bool
    sources: list[Source]
    handlers: list[Handler]
    servers: list[Node]


def enabled_plugins(settings: Settings) -> dict[str, Setting]:
    chosen: dict[str, Setting] = {}
    for layer, table, keys in settings.each("enabledPlugins"):
        for name, node in members(table).items():
            chosen.setdefault(name, Setting(layer, node, (*keys, name)))
    return {name: setting for name, setting in chosen.items() if setting.node.value}


def held_plugins(workspace: Workspace, settings: Settings) -> dict[str, Plugin]:
    """By the name that enables each. One in the folder of skills needs no enabling."""
    enabled = enabled_plugins(settings)
    found = {}
    for path in workspace.find(files.SKILL_PLUGINS):
        folder = path.removesuffix(f"/{files.PLUGIN}")
        name = f"{posixpath.basename(folder)}@skills-dir"
        switch = settings.first("enabledPlugins", name)
        found[name] = _plugin(workspace, name, folder, switch is None or name in enabled)
    for name, folder in _on_offer(workspace, settings):
        if name not in found:
            found[name] = _plugin(workspace, name, folder, name in enabled)
    if workspace.exists(files.PLUGIN) and all(own.folder.path != "." for own in found.values()):
        found["."] = _plugin(workspace, "in this folder", ".", False)
    return found


def _on_offer(workspace: Workspace, settings: Settings) -> Iterator[tuple[str, str]]:
    """The plugins with a relative source, in the marketplaces that lie in the project."""
    places = workspace.places
    known = (
        m for own in settings.each("extraKnownMarketplaces") for m in members(own.node).values()
    )
    local = (
        m.get("source", "path") for m in known if text_of(m.get("source", "source")) == "directory"
    )
    for top in dict.fromkeys([".", *map(text_of, local)]):
        market = read_json(workspace, f"{top or '.'}/{files.MARKETPLACE}")
        for entry in items(market.get("plugins")) if market else ():
            source = text_of(entry.get("source"))
            folder = places.spell(places.absolute(f"{top or '.'}/{source}"))
            if market and source.startswith(".") and folder[0] not in "/~":
                yield f"{text_of(entry.get('name'))}@{text_of(market.get('name'))}", folder


def _plugin(workspace: Workspace, name: str, folder: str, is_enabled: bool) -> Plugin:
    manifest = read_json(workspace, f"{folder}/{files.PLUGIN}")

    def tables(key: str, usual: str) -> list[Node]:
        """A manifest holds such a table, or names files that do."""
        given = own.one_or_many() if manifest and (own := manifest.get(key)) else []
        paths = dict.fromkeys(posixpath.normpath(p) for p in (usual, *map(text_of, given)) if p)
        documents = [*given, *(read_json(workspace, f"{folder}/{path}") for path in paths)]
        return [own.get(key) or own for own in documents if own and members(own)]

    hooks, servers = tables("hooks", "hooks/hooks.json"), tables("mcpServers", files.MCP)
    return Plugin(
        files.Folder(folder, Scope.PROJECT, name.partition("@")[0]),
        is_enabled,
        list(dict.fromkeys(own.span.source for own in (*hooks, *servers))),
        [own for table in hooks for own in handlers_in(table, Scope.PROJECT, workspace, folder)],
        servers,
    )
