"""OpenAI's Codex: Starlark rules over a sandbox and an approval policy."""

from collections.abc import Sequence

from policylint.agents.base import Agent, SandboxItem, SandboxRewrite, Vocabulary, Writer
from policylint.agents.codex import locations
from policylint.model.policy import Policy
from policylint.workspace import Workspace


class Codex(Agent):
    name = "codex"
    title = "Codex"
    confines_tools = True
    project_files = locations.PROJECT_FILES
    user_files = locations.USER_FILES

    def load(self, workspace: Workspace) -> Sequence[Policy]:
        globs = filter(workspace.reads, self.project_files + self.user_files)
        if not any(map(workspace.find, globs)):
            return ()
        from policylint.agents.codex.lowering import lower

        policy = lower(self, workspace, locations.layers(workspace))
        return (policy,) if policy.sources else ()

    def unconfigured(self, workspace: Workspace) -> Policy:
        from policylint.agents.codex.lowering import lower

        return lower(self, workspace, ())

    def writer(self) -> Writer:
        from policylint.agents.codex.writer import rewrite

        return rewrite

    def confine(self, workspace: Workspace, listings: Sequence[SandboxItem]) -> SandboxRewrite:
        from policylint.agents.codex.sandbox_writer import confine

        return confine(workspace, listings)

    def vocabulary(self) -> Vocabulary:
        from policylint.agents.codex.vocabulary import VOCABULARY

        return VOCABULARY


AGENT = Codex()
