"""VS Code's agent: the auto-approval settings in `settings.json`."""

from collections.abc import Sequence

from policylint.agents.base import Agent, Vocabulary, Writer
from policylint.model.policy import Policy
from policylint.workspace import Workspace

PROJECT_SETTINGS = ".vscode/settings.json"
WORKSPACE_FILES = "*.code-workspace"
HOOKS = ".github/hooks/*.json"
MCP = ".vscode/mcp.json"
USER_SETTINGS = (
    "~/.config/Code/User/settings.json",
    "~/Library/Application Support/Code/User/settings.json",
    "~/AppData/Roaming/Code/User/settings.json",
    "~/.vscode-server/data/Machine/settings.json",
)


class VSCode(Agent):
    name = "vscode"
    title = "VS Code"
    project_files = (PROJECT_SETTINGS, MCP, WORKSPACE_FILES, HOOKS)
    user_files = USER_SETTINGS

    def load(self, workspace: Workspace) -> Sequence[Policy]:
        from policylint.agents.vscode.settings import read_layers

        layers, workspaces = read_layers(workspace)
        if not (layers or workspaces or workspace.find(HOOKS) or workspace.exists(MCP)):
            return ()
        from policylint.agents.vscode.lowering import load_policies

        return load_policies(workspace, layers, workspaces)

    def unconfigured(self, workspace: Workspace) -> Policy:
        from policylint.agents.vscode.lowering import load_policies

        hidden = dict.fromkeys((MCP, *workspace.find(HOOKS)))
        return load_policies(workspace.with_files(hidden), [], [])[0]

    def writer(self) -> Writer:
        from policylint.agents.vscode.writer import write

        return write

    def vocabulary(self) -> Vocabulary:
        from policylint.agents.vscode.keys import DESCRIPTIONS

        return Vocabulary({}, DESCRIPTIONS)


AGENT = VSCode()
