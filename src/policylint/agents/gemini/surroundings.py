"""Findings for what stands beside Gemini CLI's rules: servers, variables and short lists."""

import re
from collections.abc import Iterator, Sequence

from policylint.agents.defects import whole_server
from policylint.agents.environment import redirections
from policylint.agents.gemini import VARIABLES, tools
from policylint.agents.gemini.rules import EngineRule
from policylint.agents.gemini.settings import Settings
from policylint.agents.stored_secrets import stored_secrets
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.finding import Finding, Severity
from policylint.model.rule import Role, Scope
from policylint.syntax.nodes import key_of
from policylint.workspace import Workspace


def surrounding_defects(
    settings: Settings, listed: Sequence[EngineRule], workspace: Workspace
) -> Iterator[Finding]:
    tables = (value.node for key in ("mcpServers", "hooks") for value in settings.each(key))
    yield from stored_secrets(tables, "write `$NAME`")
    if source := workspace.read(VARIABLES):
        lines = re.finditer(r"""(?m)^(?:export +)?(\w+)=["']?([^\s"']+)["']?""", source.text)
        yield from redirections((own[1], own[2], source.span(*own.span())) for own in lines)
    for name, (server, scope) in settings.servers.items():
        trust = server.get("trust")
        if (
            trust
            and trust.value is True
            and scope is Scope.PROJECT
            and not server.get("includeTools")
        ):
            yield whole_server(name, trust.member_span, "includeTools")
    for rule in listed:
        is_the_rest = rule.tool == tools.SHELL and rule.origin.role is Role.SETTING
        if is_the_rest and rule.decision is Decision.DENY and rule.origin.span:
            yield Finding(
                "overbroad-deny",
                Severity.WARNING,
                "a command in this list makes Gemini CLI deny every other one, with no prompt",
                rule.origin.span,
                label="denies the commands that it leaves out",
                witness=Witness(Action(Kind.SHELL, "mkdir notes"), Decision.ASK),
                help="allow the commands in a policy file, and name that in `policyPaths`",
            )
    core = settings.last("tools", "core")
    kept = [item.node.value for item in settings.listed("tools", "core")]
    if core and kept and all("(" in own for own in kept):
        yield Finding(
            "overbroad-deny",
            Severity.WARNING,
            "this list takes away every tool that it leaves out, even those that read files",
            key_of(core.node),
            help="add the other tools, or allow the commands in a policy file",
        )
