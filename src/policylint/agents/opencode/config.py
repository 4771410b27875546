"""Merges OpenCode's files into ordered lists of entries: one for all agents, and one for each."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from policylint.agents.opencode.schema import DECISIONS, VARIABLE
from policylint.model.action import Decision, Places
from policylint.model.limits import check_pattern
from policylint.model.rule import Origin, Role, Scope
from policylint.syntax.document import Node
from policylint.syntax.nodes import members


class Permission(NamedTuple):
    """A rule as OpenCode holds it. `key` names tools, and both it and `pattern` take wildcards.

    `variable` is a `{env:…}` or `{file:…}` in the rule; in `pattern`, `*` then stands for it.
    """

    key: str
    pattern: str
    origin: Origin
    node: Node | None = None
    variable: str | None = None

    @property
    def decision(self) -> Decision:
        return self.origin.decision


class Loss(NamedTuple):
    """Rules that are not in force because a later value took the place of theirs."""

    entries: list[Permission]
    winner: Node


# A key's patterns, or its lone decision under None. Entries that were overwritten stay in the list,
# before the one that wins, where checks find them shadowed.
_Slots = dict[str | None, list[Permission]]


class Block:
    """A `permission` object. As in JavaScript, a key that is set again keeps its first position."""

    def __init__(self, switches: Iterable[Permission] = ()) -> None:
        self.keys: dict[str, _Slots] = {}
        for entry in switches:
            self.keys.setdefault(entry.key, {None: []})[None].append(entry)

    def __iter__(self) -> Iterator[Permission]:
        return (entry for slots in self.keys.values() for entry in _flat(slots))

    def merge(self, later: Block, *, deep: bool = True) -> list[Permission]:
        """Returns the entries that are lost."""
        lost: list[Permission] = []
        for key, slots in later.keys.items():
            earlier = self.keys.get(key, {})
            if None in slots:
                self.keys[key] = {None: [*_flat(earlier), *slots[None]]}
                continue
            if None in earlier or not deep:
                lost += _flat(earlier)[-1:] if None in earlier and "*" not in slots else []
                earlier = {}
            self.keys[key] = earlier | {p: earlier.get(p, []) + new for p, new in slots.items()}
        return lost


def _flat(slots: _Slots) -> list[Permission]:
    """JavaScript lists the keys that are whole numbers first."""
    keys = sorted(slots, key=lambda key: not (key and key.isdecimal()))
    return [entry for key in keys for entry in slots[key]]


class AgentSection:
    """What the files say of one agent."""

    def __init__(self) -> None:
        self.permission = Block()
        self.settings: dict[str, Node] = {}


class Config:
    def __init__(self, places: Places) -> None:
        self.places = places
        self.permission = Block()
        self.agents: dict[str, AgentSection] = {}
        self.default_agent: Node | None = None
        self.servers: set[str] = set()
        self.losses: list[Loss] = []
        self._tools: dict[str, list[Permission]] = {}
        self._modes: list[tuple[str, Node, Scope]] = []

    def add_config(self, root: Node, scope: Scope) -> None:
        self._merge(self.permission, self._permission(root, scope), root)
        for entry in _switches(root, scope):
            self._tools.setdefault(entry.origin.text, []).append(entry)
        agents = members(root.get("agent"))
        for name, block in agents.items():
            self.add_agent(name, block, scope)
        for name, block in members(root.get("agents")).items():
            if name not in agents:
                self._add_next_version_agent(name, block)
        self._modes += [(name, block, scope) for name, block in members(root.get("mode")).items()]
        self.default_agent = root.get("default_agent") or self.default_agent
        self.servers.update(members(root.get("mcp")))
        self._note_duplicates(root, (), scope)

    def add_agent(self, name: str, block: Node, scope: Scope, *, is_mode: bool = False) -> None:
        profile = self.agents.setdefault(name, AgentSection())
        own = Block(_switches(block, scope))
        self._merge(own, self._permission(block, scope), block, deep=False)
        self._merge(profile.permission, own, block)
        profile.settings |= members(block)
        if is_mode:
            profile.settings["mode"] = Node("primary", block.span)

    def finish(self) -> None:
        """The older `mode` goes over `agent`, and the older `tools` under `permission`."""
        for name, block, scope in self._modes:
            self.add_agent(name, block, scope, is_mode=True)
        written = self.permission
        self.permission = Block(entry for entries in self._tools.values() for entry in entries)
        self._merge(self.permission, written, None)

    def _add_next_version_agent(self, name: str, block: Node) -> None:
        """Of `agents`, OpenCode keeps a few settings and no rules."""
        settings = self.agents.setdefault(name, AgentSection()).settings
        for old, new in (("disable", "disabled"), ("mode", "mode"), ("hidden", "hidden")):
            if node := block.get(new):
                settings[old] = node

    def _merge(self, block: Block, later: Block, where: Node | None, *, deep: bool = True) -> None:
        for entry in block.merge(later, deep=deep):
            first = next(iter(_flat(later.keys[entry.key])), None)
            winner = (where and where.get("permission", entry.key)) or (first and first.node)
            if winner:
                self.losses.append(Loss([entry], winner))

    def _permission(self, block: Node, scope: Scope) -> Block:
        found = Block()
        permission = block.get("permission")
        if permission and isinstance(permission.value, str):
            found.keys["*"] = {None: self._entries("*", None, permission, scope, "permission")}
        for key, node in members(permission).items():
            found.keys[key] = self._slots(key, node, scope)
        return found

    def _slots(self, key: str, node: Node, scope: Scope) -> _Slots:
        if not isinstance(node.value, dict):
            return {None: self._entries(key, None, node, scope, key)}
        return {p: self._entries(key, p, leaf, scope, p) for p, leaf in node.value.items()}

    def _entries(
        self, key: str, pattern: str | None, node: Node, scope: Scope, text: str
    ) -> list[Permission]:
        check_pattern(key, node.member_span, "*?")
        check_pattern(text, node.member_span, "*?")
        pattern = "*" if pattern is None else self._expanded(pattern)
        found = []
        for leaf in (*node.overridden, node):
            value = leaf.value if isinstance(leaf.value, str) else ""
            variable = re.search(VARIABLE, pattern + value) if "{" in pattern + value else None
            if value in DECISIONS or (variable and "{" in value):
                decision = Decision(value) if value in DECISIONS else Decision.ASK
                origin = Origin(text, decision, Role.RULE, scope, leaf.member_span)
                widest = re.sub(VARIABLE, "*", pattern) if variable else pattern
                found.append(
                    Permission(key, widest, origin, leaf, variable[0] if variable else None)
                )
        return found

    def _expanded(self, pattern: str) -> str:
        home = self.places.home
        pattern = re.sub(r"^(?:~(?=/|$)|\$HOME)|\{env:HOME\}", lambda _: home, pattern)
        return pattern.replace("\\", "/")

    def _note_duplicates(self, node: Node, path: tuple[str, ...], scope: Scope) -> None:
        """Of two objects under one key in one file, only the last is read."""
        for key, member in members(node).items():
            if not path and key not in ("permission", "tools", "agent", "mode"):
                continue
            for earlier in member.overridden:
                if isinstance(earlier.value, dict) or isinstance(member.value, dict):
                    kept = {(e.key, e.pattern) for e in self._below(member, (*path, key), scope)}
                    lost = self._below(earlier, (*path, key), scope)
                    lost = [entry for entry in lost if (entry.key, entry.pattern) not in kept]
                    self.losses.append(Loss(lost, member))
            self._note_duplicates(member, (*path, key), scope)

    def _below(self, node: Node, path: tuple[str, ...], scope: Scope) -> list[Permission]:
        """The entries of a file that held only this node, at this path."""
        for key in reversed(path):
            node = Node({key: node}, node.span)
        blocks = [node, *members(node.get("agent")).values(), *members(node.get("mode")).values()]
        return [e for b in blocks for e in (*_switches(b, scope), *self._permission(b, scope))]


def _switches(block: Node, scope: Scope) -> Iterator[Permission]:
    """The older `tools`, in which three names stand for `edit`."""
    for name, node in members(block.get("tools")).items():
        if isinstance(node.value, bool):
            check_pattern(name, node.member_span, "*?")
            decision = Decision.ALLOW if node.value else Decision.DENY
            origin = Origin(name, decision, Role.RULE, scope, node.member_span)
            yield Permission("edit" if name in ("write", "patch") else name, "*", origin, node)
