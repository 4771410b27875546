"""Claude Code: `settings.json` in each scope, and `allowed-tools` in skills and commands."""

from collections.abc import Iterable, Sequence

from policylint.agents.base import Agent, Lever, SandboxItem, SandboxRewrite, Vocabulary, Writer
from policylint.agents.claude import files
from policylint.model.policy import Policy
from policylint.workspace import Workspace


class ClaudeCode(Agent):
    name = files.AGENT_NAME
    title = files.TITLE
    project_files = files.PROJECT_FILES
    user_files = files.USER_FILES
    local_files = (files.LOCAL,)

    def load(self, workspace: Workspace) -> Sequence[Policy]:
        from policylint.agents.claude.lowering import load

        return load(workspace)

    def unconfigured(self, workspace: Workspace) -> Policy:
        from policylint.agents.claude.lowering import unconfigured

        return unconfigured(workspace)

    def writer(self) -> Writer:
        from policylint.agents.claude.writer import rewrite

        return rewrite

    def levers(self, workspace: Workspace, servers: Sequence[str]) -> Iterable[Lever]:
        from policylint.agents.claude.levers import levers

        return levers(workspace, servers)

    def confine(self, workspace: Workspace, listings: Sequence[SandboxItem]) -> SandboxRewrite:
        from policylint.agents.claude.sandbox_writer import confine

        return confine(workspace, listings)

    def vocabulary(self) -> Vocabulary:
        from policylint.agents.claude.vocabulary import VOCABULARY

        return VOCABULARY


AGENT = ClaudeCode()
