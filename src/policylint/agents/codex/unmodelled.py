"""The settings and files that may widen Codex's policy in ways that the model does not follow."""

from collections.abc import Iterator, Sequence

from policylint.agents.codex.config import Config
from policylint.agents.codex.locations import Layer
from policylint.agents.codex.settings import Settings
from policylint.agents.environment import steering_variables
from policylint.model.action import Decision, Kind
from policylint.model.policy import Unmodelled
from policylint.syntax.nodes import key_of, members, text_of
from policylint.workspace import Workspace

_ROLE_KEYS = ("sandbox_mode", "default_permissions", "approval_policy", "mcp_servers", "hooks")
_REQUIRED = ("remote_sandbox_config", "experimental_network")


def unmodelled_in(
    workspace: Workspace, layers: Sequence[Layer], config: Config, settings: Settings
) -> Iterator[Unmodelled]:
    merged = config.merged
    reviewer = merged.get("approvals_reviewer")
    if reviewer and reviewer.value != "user" and settings.approval.prompt is Decision.ASK:
        reason = "`approvals_reviewer` hands prompts to a model, which may approve them"
        yield Unmodelled("approvals_reviewer", reviewer.member_span, reason)
    if search := settings.live_search:
        reason = "live web search opens pages, on OpenAI's servers"
        yield Unmodelled("web_search", search, reason, frozenset([Kind.FETCH]))
    yield from steering_variables(merged.get("shell_environment_policy", "set"))
    for key, what in (("plugins", "plugin"), ("apps", "app")):
        for name, node in members(merged.get(key)).items():
            switch = node.get("enabled")
            if members(node) and (switch is None or switch.value):
                reason = f"the {what} {name} may bring tools that need no prompt"
                yield Unmodelled(f"{what} {name}", key_of(node), reason)
    for key in _REQUIRED:
        if (own := config.requirements.get(key)) and own.value:
            yield Unmodelled(key, key_of(own), f"{key} is a requirement that is not modelled")
    yield from _roles(workspace, layers, config)


def _roles(workspace: Workspace, layers: Sequence[Layer], config: Config) -> Iterator[Unmodelled]:
    """A sub-agent's file is one more layer of settings."""
    paths = [path for own in layers for path in workspace.find(f"{own.folder}/agents/**/*.toml")]
    for role in members(config.merged.get("agents")).values():
        if file := text_of(role.get("config_file")):
            folder = role.span.source.path.rpartition("/")[0]
            paths += workspace.find(file if file[0] in "/~" else f"{folder}/{file}")
    for source in filter(None, map(workspace.read, dict.fromkeys(paths))):
        for line, start in zip(source.text.split("\n"), source.line_starts, strict=False):
            if line.lstrip("[ ").startswith(_ROLE_KEYS) and "read-only" not in line:
                name = source.path.rpartition("/")[2].removesuffix(".toml")
                reason = f"the sub-agent {name} has permissions of its own"
                yield Unmodelled(f"sub-agent {name}", source.span(start, start + len(line)), reason)
                break
