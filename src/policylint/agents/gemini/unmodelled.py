"""The settings and files that may widen Gemini CLI's policy in ways that are not modelled."""

import re
from collections.abc import Iterator

from policylint.agents.gemini.settings import Settings
from policylint.model.action import Decision
from policylint.model.policy import Unmodelled
from policylint.model.rule import Origin
from policylint.syntax.nodes import key_of
from policylint.workspace import Workspace

_EXTENSIONS = "~/.gemini/extensions/*/gemini-extension.json"


def unmodelled_in(settings: Settings, workspace: Workspace) -> Iterator[Unmodelled]:
    for keys in (("policyPaths",), ("adminPolicyPaths",), ("context", "includeDirectories")):
        for node, _ in settings.joined(*keys):
            if re.search(r"\$[{\w]", node.value):
                reason = f"{node.value} is only known when Gemini CLI starts"
                yield Unmodelled(".".join(keys), node.span, reason)
    sandboxing = settings.last("security", "toolSandboxing")
    if sandboxing and sandboxing.node.value:
        reason = "with its tool sandbox, Gemini CLI decides commands in other ways"
        yield Unmodelled("security.toolSandboxing", key_of(sandboxing.node), reason)
    for path in workspace.find(_EXTENSIONS) if workspace.user_layers else ():
        if source := workspace.read(path):
            reason = "an extension may bring hooks and MCP servers"
            yield Unmodelled(f"extension {path.split('/')[-2]}", source.first_line, reason)


def switches_in(settings: Settings) -> Iterator[Origin]:
    for keys in (("tools", "sandbox"), ("security", "disableYoloMode")):
        if (lock := settings.last(*keys)) and lock.node.value:
            yield lock.origin(Decision.DENY, ".".join(keys))
