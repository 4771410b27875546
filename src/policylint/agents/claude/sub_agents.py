"""Sub-agents: the tools that each is limited to, its mode, its hooks and its MCP servers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from policylint.agents.claude import files
from policylint.agents.claude.front_matter import FrontMatter
from policylint.agents.claude.modes import PermissionMode
from policylint.agents.claude.rule_text import Written, parse_rule
from policylint.agents.claude.tools import TOOLS
from policylint.agents.hooks import Handler, handlers_in
from policylint.model.action import Decision
from policylint.model.rule import Origin, Role
from policylint.syntax.document import Node
from policylint.syntax.nodes import key_of, text_of
from policylint.workspace import Workspace

# A plugin's sub-agents cannot have these.
NOT_IN_PLUGINS = ("permissionMode", "hooks", "mcpServers")
MODES = ("default", "acceptEdits", "dontAsk", "plan", "auto")


class SubAgent(NamedTuple):
    name: str
    folder: files.Folder
    front: FrontMatter
    handlers: list[Handler]

    @property
    def title(self) -> str:
        return self.folder.owning(f"sub-agent {self.name}")

    @property
    def loads(self) -> bool:
        return bool(self.folder.plugin) or {"name", "description"} <= self.front.keys.keys()

    def get(self, key: str) -> Node | None:
        return None if self.folder.plugin and key in NOT_IN_PLUGINS else self.front.get(key)

    def listed(self, key: str) -> list[Written]:
        decision = Decision.ALLOW if key == "tools" else Decision.DENY
        return [parse_rule(t, decision, self.folder.scope, s) for t, s in self.front.listed(key)]

    def mode(self, parent: PermissionMode) -> PermissionMode:
        """A parent's freer mode holds for it too, and it cannot turn on `bypassPermissions`."""
        node = self.get("permissionMode")
        if (
            not node
            or node.value not in MODES
            or parent.origin_if("acceptEdits", "auto", "bypassPermissions")
        ):
            return parent
        decision = Decision.DENY if node.value == "dontAsk" else Decision.ALLOW
        text = f"permissionMode: {node.value}"
        origin = Origin(text, decision, Role.SETTING, self.folder.scope, node.member_span)
        return parent._replace(name=node.value, origin=origin)

    def withheld(self) -> list[Written]:
        """Both lists are of whole tools, whatever stands in parentheses."""
        found = [
            rule._replace(specifier=None, origin=replace(rule.origin, role=Role.SETTING))
            for rule in self.listed("disallowedTools")
        ]
        listed = self.get("tools")
        kept = {rule.tool for rule in self.listed("tools")}
        if listed and "*" not in kept:
            span = key_of(listed)
            text = "a tool that the sub-agent's `tools` leaves out"
            origin = Origin(text, Decision.DENY, Role.SETTING, self.folder.scope, span)
            others = [name for name in TOOLS if name not in kept]
            others += ["mcp__*"] * (not any(name.startswith("mcp__") for name in kept))
            found += (Written(origin, span, name, None) for name in others)
        return found


def read_sub_agents(workspace: Workspace, folder: files.Folder) -> Iterator[SubAgent]:
    paths = workspace.find(f"{folder.path}/{files.SUB_AGENTS}")
    for source in filter(None, map(workspace.read, paths)):
        front = FrontMatter(source)
        if front.keys:
            hooks = None if folder.plugin else front.get("hooks")
            name = text_of(front.get("name")) or source.path.rpartition("/")[2].removesuffix(".md")
            yield SubAgent(name, folder, front, list(handlers_in(hooks, folder.scope, workspace)))
