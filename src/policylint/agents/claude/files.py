"""Where Claude Code's settings lie."""

import sys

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

PROJECT_SKILLS = (".claude/skills/*/SKILL.md", ".claude/commands/**/*.md")
USER_SKILLS = tuple(f"~/{glob}" for glob in PROJECT_SKILLS)

# People write these in the belief that they are read.
IGNORE_FILE = ".claudeignore"
UNREAD = (".claude/settings.jsonc", ".claude/config.json", ".claude/permissions.json")
UNREAD_OF_USER = ("~/.claude/settings.local.json",)

PROJECT_FILES = (PROJECT, LOCAL, IGNORE_FILE, *UNREAD, *PROJECT_SKILLS)
USER_FILES = (USER, *UNREAD_OF_USER, MANAGED, MANAGED_DROP_INS, *USER_SKILLS)
