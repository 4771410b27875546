"""OpenCode: `opencode.json` and agents' Markdown files."""

from collections.abc import Sequence

from policylint.agents.base import Agent, Vocabulary, Writer
from policylint.model.policy import Policy
from policylint.workspace import Workspace

GLOBAL = "~/.config/opencode"
NAMES = ("opencode.json", "opencode.jsonc")
PROJECT_CONFIGS = (*NAMES, *(f".opencode/{name}" for name in NAMES))
AGENT_GLOBS = ("agent/**/*.md", "agents/**/*.md", "mode/*.md", "modes/*.md")
UNREAD = (".opencode.json", ".opencode/config.json", ".opencode/settings.json")


class OpenCode(Agent):
    name = "opencode"
    title = "OpenCode"
    project_files = (*PROJECT_CONFIGS, *(f".opencode/{glob}" for glob in AGENT_GLOBS), *UNREAD)
    user_files = (
        f"{GLOBAL}/config.json",
        *(f"{home}/{name}" for home in (GLOBAL, "~/.opencode") for name in (*NAMES, *AGENT_GLOBS)),
        *(f"/etc/opencode/{name}" for name in NAMES),
    )

    def load(self, workspace: Workspace) -> Sequence[Policy]:
        from policylint.agents.opencode.policies import load_policies

        return load_policies(workspace)

    def unconfigured(self, workspace: Workspace) -> Policy:
        from policylint.agents.opencode.config import Config
        from policylint.agents.opencode.policies import policy_for

        return policy_for("build", [], Config(workspace.places), workspace)

    def writer(self) -> Writer:
        from policylint.agents.opencode.writer import write

        return write

    def vocabulary(self) -> Vocabulary:
        from policylint.agents.opencode.vocabulary import KEYS, TOOLS

        return Vocabulary(TOOLS, KEYS)


AGENT = OpenCode()
