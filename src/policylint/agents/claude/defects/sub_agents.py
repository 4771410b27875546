"""Findings for keys of a sub-agent that Claude Code does not read, or reads otherwise."""

import re
from collections.abc import Iterator

from policylint.agents.claude.sub_agents import MODES, NOT_IN_PLUGINS, SubAgent
from policylint.agents.claude.tools import TOOLS
from policylint.model.finding import Finding, Severity
from policylint.model.source import Span
from policylint.model.suggest import closest

_KEYS = {"(?:allowed)?tools": "tools", "(?:disallowed|denied)tools": "disallowedTools"}
_KEYS |= {"permissionmode": "permissionMode", "permissions?": "disallowedTools"}


def sub_agent_findings(agents: list[SubAgent]) -> Iterator[Finding]:
    return (finding for agent in agents if agent.loads for finding in _findings(agent))


def _findings(agent: SubAgent) -> Iterator[Finding]:
    keys = agent.front.keys
    for key, span in keys.items():
        plain = re.sub("[-_]", "", key.lower())
        meant = next((own for shape, own in _KEYS.items() if re.fullmatch(shape, plain)), key)
        if meant not in keys and not (
            plain.startswith("permission") and "tools" in keys and meant != "permissionMode"
        ):
            effect = ", so it has every tool" * (meant == "tools")
            yield _unread(span, f"`{key}` in a sub-agent{effect}", f"write `{meant}`")
        elif agent.folder.plugin and key in NOT_IN_PLUGINS:
            yield _unread(
                span, f"`{key}` in a plugin's sub-agent", "move the file to .claude/agents/"
            )
    mode = agent.get("permissionMode")
    if mode and mode.value == "bypassPermissions":
        help = "remove it: the sub-agent keeps the session's mode, and older versions never prompt"
        yield _unread(mode.member_span, "`bypassPermissions` in a sub-agent", help)
    elif mode and mode.value and mode.value not in (*MODES, "manual"):
        like = closest(str(mode.value), MODES)
        help = f"write `{like}`" if like else f"choose from {', '.join(MODES)}"
        yield _unread(mode.member_span, f"the mode `{mode.span.text}`", help)
    whole = {rule.tool for rule in agent.listed("tools") if rule.specifier is None}
    for rule in agent.listed("tools"):
        if (
            rule.specifier
            and rule.tool in ("Bash", "Read", "Edit", "Write")
            and rule.tool not in whole
        ):
            message = "in `tools` the parentheses limit nothing: the sub-agent gets the whole tool"
            help = "limit it with a PreToolUse hook in this file, or with rules in the settings"
            yield Finding("inert-rule", Severity.WARNING, message, rule.span, help=help)
            break
    for rule in agent.listed("disallowedTools"):
        if rule.tool not in (*TOOLS, "MultiEdit") and (tool := closest(rule.tool, TOOLS)):
            message = f"this takes no tool away: none is called `{rule.tool}`"
            yield Finding("inert-rule", Severity.ERROR, message, rule.span, help=f"write `{tool}`")
    for rule in agent.listed("disallowedTools"):
        if rule.specifier and rule.tool == "Bash":
            message = "in `disallowedTools` this takes away the whole tool, whatever it names"
            help = "deny the command in the settings"
            yield Finding("overbroad-deny", Severity.WARNING, message, rule.span, help=help)
            break


def _unread(span: Span, what: str, help: str) -> Finding:
    message = f"Claude Code ignores {what}"
    return Finding(
        "misplaced-setting", Severity.WARNING, message, span, label="not read", help=help
    )
