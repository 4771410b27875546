"""Cursor: the CLI's `cli.json` and the editor's `permissions.json`, each a policy of its own."""

from collections.abc import Sequence

from policylint.agents.base import Agent, Vocabulary, Writer
from policylint.model.policy import Policy
from policylint.workspace import Workspace

CLI_PROJECT, CLI_USER = ".cursor/cli.json", "~/.cursor/cli-config.json"
EDITOR_PROJECT, EDITOR_USER = ".cursor/permissions.json", "~/.cursor/permissions.json"
HOOKS, MCP, SANDBOX = ".cursor/hooks.json", ".cursor/mcp.json", ".cursor/sandbox.json"
# Each of the CLI's names is read in one place only.
UNREAD = ".cursor/cli-config.json"


class Cursor(Agent):
    name = "cursor"
    title = "Cursor"
    project_files = (CLI_PROJECT, EDITOR_PROJECT, UNREAD, HOOKS, MCP)
    user_files = (CLI_USER, EDITOR_USER, f"~/{HOOKS}", f"~/{MCP}")

    def load(self, workspace: Workspace) -> Sequence[Policy]:
        from policylint.agents.cursor.cli import load_cli
        from policylint.agents.cursor.editor import load_editor
        from policylint.agents.cursor.programs import with_programs

        both = load_cli(workspace), load_editor(workspace)
        return with_programs([own for own in both if own.sources] or both[:1], workspace)

    def unconfigured(self, workspace: Workspace) -> Policy:
        from policylint.agents.cursor.cli import load_cli

        return load_cli(workspace.with_files(dict.fromkeys(self.project_files + self.user_files)))

    def writer(self) -> Writer:
        from policylint.agents.cursor.writer import write

        return write

    def vocabulary(self) -> Vocabulary:
        from policylint.agents.cursor.vocabulary import KEYS, TOOLS

        return Vocabulary(TOOLS, KEYS)


AGENT = Cursor()
