"""Reads invariants: from `policylint.yaml`, the packs that it extends, or the command line."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Collection, Iterator
from typing import NamedTuple

from policylint.config import CONFIG_FILE, Config
from policylint.data import RULES_FOLDER
from policylint.hazards.shelf import document
from policylint.model.errors import LimitError
from policylint.model.limits import MAX_NESTING
from policylint.model.source import Source, Span
from policylint.proofs.language import Assertion, Mode, parse_assertion
from policylint.syntax.document import Node, did_you_mean
from policylint.syntax.yaml import parse_yaml
from policylint.workspace import Workspace

_SUFFIXES = (".yaml", ".yml")


class Invariant(NamedTuple):
    """`agents` is empty for every agent.

    `span` is where the project states it: its `assert`, or the `extends` item behind `pack`.
    """

    name: str
    assertion: Assertion
    span: Span
    direct: bool = False
    agents: tuple[str, ...] = ()
    pack: str | None = None

    @property
    def is_routed(self) -> bool:
        return not self.direct and self.assertion.mode in (Mode.NEVER, Mode.ONLY)

    def covers(self, agent: str) -> bool:
        return not self.agents or agent in self.agents


def asserted(text: str, effects: Collection[str], *, direct: bool = False) -> Invariant:
    """An invariant that is given with no file. Its text is its name."""
    span = Source("--assert", text).span(0, len(text))
    return Invariant(text, parse_assertion(text, span, effects), span, direct)


def pack_names() -> list[str]:
    files = os.listdir(os.path.join(RULES_FOLDER, "packs"))
    return sorted(name.removesuffix(".yaml") for name in files if name.endswith(".yaml"))


def bundled_packs() -> dict[str, str]:
    """Each pack's name, and a line on what it holds."""
    return {name: _bundled_pack(name).required("about").string() for name in pack_names()}


def _bundled_pack(name: str) -> Node:
    return document(f"packs/{name}.yaml")


class InvariantReader:
    """`agents` are the names that an invariant may give; with none, any name passes."""

    def __init__(
        self, workspace: Workspace, effects: Collection[str], agents: Collection[str] = ()
    ) -> None:
        self._workspace = workspace
        self._effects = effects
        self._agents = agents

    def configured(self, config: Config) -> list[Invariant]:
        """Those of each pack in turn, then the project's own. A pack counts once."""
        path = config.extends.span.source.path if config.extends else CONFIG_FILE
        return [
            *self._extended(config.extends, (path,), set()),
            *self._own(config.invariants),
        ]

    def pack(self, name: str) -> list[Invariant]:
        """A bundled pack's."""
        item = Node(name, Source("--assert", name).first_line)
        return list(self._extended(item, (CONFIG_FILE,), set()))

    def _extended(
        self, extends: Node | None, chain: tuple[str, ...], seen: set[str]
    ) -> Iterator[Invariant]:
        for item in extends.one_or_many() if extends else ():
            name = self._resolved(item, chain[-1])
            if name in chain:
                cycle = " → ".join((*chain[chain.index(name) :], name))
                raise item.error(f"packs extend each other: {cycle}", "remove this entry")
            if len(chain) > MAX_NESTING:
                raise LimitError(f"packs nest deeper than the limit of {MAX_NESTING}", item.span)
            if name not in seen:
                seen.add(name)
                keys = self._document(name, item).mapping(
                    ("version", "about", "extends", "invariants")
                )
                given = {key: node for key, node in keys.items() if node.value is not None}
                inherited = self._extended(given.get("extends"), (*chain, name), seen)
                for invariant in (*inherited, *self._own(given.get("invariants"))):
                    yield invariant._replace(span=item.span, pack=invariant.pack or name)

    def _resolved(self, item: Node, parent: str) -> str:
        """A bundled pack's name, or a path, which starts from the file that gives it."""
        name, places = item.string(), self._workspace.places
        if name.endswith(_SUFFIXES):
            folder = "" if name.startswith("~/") else posixpath.dirname(parent)
            return places.spell(places.absolute(posixpath.join(folder, name)))
        if name not in pack_names():
            help = f"{did_you_mean(name, pack_names())} (a pack of your own ends in .yaml)"
            raise item.error(f"unknown pack {name!r}", help)
        return name

    def _document(self, name: str, item: Node) -> Node:
        if not name.endswith(_SUFFIXES):
            return _bundled_pack(name)
        source = self._workspace.read(name)
        if source is None:
            raise item.error(f"no such file: {name}", "a path starts from the file that gives it")
        return parse_yaml(source)

    def _own(self, invariants: Node | None) -> Iterator[Invariant]:
        names = set()
        for entry in invariants.sequence() if invariants else ():
            if isinstance(entry.value, str):
                raise entry.error("an invariant is a mapping", "put `assert: ` before it")
            invariant = self._invariant(entry)
            if invariant.name in names and (name := entry.get("name")):
                raise name.error("another invariant has this name", "results are listed by name")
            names.add(invariant.name)
            yield invariant

    def _invariant(self, entry: Node) -> Invariant:
        keys = entry.mapping(("name", "assert", "agents", "routes"))
        text = entry.required("assert")
        assertion = parse_assertion(text.string(), text.span, self._effects)
        agents = keys["agents"].one_or_many() if "agents" in keys else []
        if "agents" in keys and not agents:
            raise keys["agents"].error("no agent is named", "leave `agents` out to cover them all")
        return Invariant(
            keys["name"].string() if "name" in keys else assertion.text,
            assertion,
            text.span,
            "routes" in keys and keys["routes"].choice(("all", "direct")) == "direct",
            tuple(a.choice(self._agents, "agent") if self._agents else a.string() for a in agents),
        )
