"""Where Claude Code's settings lie."""

import sys
from typing import NamedTuple

from policylint.model.rule import Scope
from policylint.workspace import Workspace

AGENT_NAME = "claude"
TITLE = "Claude Code"

_MANAGED_FOLDER = (
    "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
)
MANAGED = f"{_MANAGED_FOLDER}/managed-settings.json"
MANAGED_DROP_INS = f"{_MANAGED_FOLDER}/managed-settings.d/*.json"
LOCAL = ".claude/settings.local.json"
PROJECT = ".claude/settings.json"
USER = "~/.claude/settings.json"

WORKTREE_LISTING = ".worktreeinclude"
MCP = ".mcp.json"

# Below `.claude`, `~/.claude` or a plugin.
SKILLS = ("skills/*/SKILL.md", "commands/**/*.md")
SUB_AGENTS = "agents/**/*.md"
PLUGIN = ".claude-plugin/plugin.json"
MARKETPLACE = ".claude-plugin/marketplace.json"
SKILL_PLUGINS = f".claude/skills/*/{PLUGIN}"
_PROJECT_MARKDOWN = tuple(f".claude/{glob}" for glob in (*SKILLS, SUB_AGENTS))
_USER_MARKDOWN = tuple(f"~/{glob}" for glob in _PROJECT_MARKDOWN)

# People write these in the belief that they are read.
IGNORE_FILE = ".claudeignore"
UNREAD = (".claude/settings.jsonc", ".claude/config.json", ".claude/permissions.json")
UNREAD_HOOKS = (".claude/hooks.json", ".claude/hooks/hooks.json")
UNREAD_OF_USER = ("~/.claude/settings.local.json",)

PROJECT_FILES = (
    *(PROJECT, LOCAL, *UNREAD, *UNREAD_HOOKS, *_PROJECT_MARKDOWN, SKILL_PLUGINS),
    *(PLUGIN, MARKETPLACE, IGNORE_FILE, MCP),
)
USER_FILES = (USER, *UNREAD_OF_USER, MANAGED, MANAGED_DROP_INS, *_USER_MARKDOWN)
# Claude Code also finds the skills of sub-folders, and a folder of skills may hold plugins.
OWN_FILES = (
    *(PROJECT, LOCAL, USER, MANAGED, MANAGED_DROP_INS, MCP, "~/.claude.json"),
    *(f"{top}.claude/{own}/**" for top in ("", "~/") for own in ("commands", "agents", "skills")),
    "~/.claude/plugins/**",
)
NESTED_SKILLS = "**/.claude/skills/**"


class Folder(NamedTuple):
    """A folder with skills, commands and sub-agents. `plugin` is its name, if it is one."""

    path: str
    scope: Scope
    plugin: str | None = None

    def owning(self, name: str) -> str:
        if self.plugin:
            return f"{name} of the plugin {self.plugin}"
        return f"the user's {name}" if self.scope is Scope.USER else name


def folders(workspace: Workspace) -> list[Folder]:
    has_user = workspace.user_layers and workspace.places.root != workspace.places.home
    return [Folder(".claude", Scope.PROJECT), *[Folder("~/.claude", Scope.USER)] * has_user]
