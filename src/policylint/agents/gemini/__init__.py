"""Gemini CLI: TOML policy files, and the tool lists of `settings.json`."""

from collections.abc import Sequence
from dataclasses import replace

from policylint.agents.base import Agent, Vocabulary, Writer
from policylint.model.policy import Policy
from policylint.workspace import Workspace

PROJECT_SETTINGS = ".gemini/settings.json"
PROJECT_POLICIES = ".gemini/policies"
VARIABLES = ".gemini/.env"
USER_SETTINGS = "~/.gemini/settings.json"
USER_POLICIES = "~/.gemini/policies"
SYSTEM = ("/etc/gemini-cli", "/Library/Application Support/GeminiCli")
# Where people put rules that the engine does not look for.
STRAY_FILES = (".gemini/*.toml", f"{PROJECT_POLICIES}/*/*.toml")
STRAY_USER_FILES = ("~/.gemini/*.toml", f"{USER_POLICIES}/*.toml", f"{USER_POLICIES}/*/*.toml")


class Gemini(Agent):
    name = "gemini"
    title = "Gemini CLI"
    project_files = (PROJECT_SETTINGS, f"{PROJECT_POLICIES}/*.toml", *STRAY_FILES, ".geminiignore")
    user_files = (
        USER_SETTINGS,
        *STRAY_USER_FILES,
        *(
            f"{folder}/{name}"
            for folder in SYSTEM
            for name in ("settings.json", "system-defaults.json", "policies/*.toml")
        ),
    )

    def load(self, workspace: Workspace) -> Sequence[Policy]:
        from policylint.agents.gemini.lowering import load_policies

        policies = load_policies(workspace)
        return policies if policies[0].sources else ()

    def unconfigured(self, workspace: Workspace) -> Policy:
        """`.gitignore` is no file of Gemini CLI's, so it still counts."""
        from policylint.agents.gemini.lowering import load_policies

        own = (path for glob in self.project_files for path in workspace.find(glob))
        bare = replace(workspace.with_files(dict.fromkeys(own)), user_layers=False, stand_ins=())
        return load_policies(bare)[0]

    def writer(self) -> Writer:
        from policylint.agents.gemini.writer import write

        return write

    def vocabulary(self) -> Vocabulary:
        from policylint.agents.gemini.tools import TOOLS
        from policylint.agents.gemini.vocabulary import KEYS

        return Vocabulary({name: tool.summary for name, tool in TOOLS.items()}, KEYS)


AGENT = Gemini()
