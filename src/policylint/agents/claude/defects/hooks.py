"""Findings for Claude Code's hooks, beyond those that every agent's can have."""

import re
from collections.abc import Iterator, Sequence

from policylint.agents.claude.hooks import FORMAT, switched_off
from policylint.agents.claude.rule_text import parse_rule
from policylint.agents.claude.settings import Settings
from policylint.agents.claude.tools import TOOLS
from policylint.agents.hook_defects import HookFault, hook_defects, switch_defects
from policylint.agents.hooks import AT_PROMPT, Handler, has_blocking_status, matched_tools
from policylint.model.action import Decision
from policylint.model.finding import Finding, Severity
from policylint.model.suggest import closest
from policylint.syntax.nodes import text_of

_REFUSAL = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
_PAIR = r"""(?<![A-Za-z]){}\\?["']?\]? *[:=] *\\?["']?{}\b"""


def hook_findings(handlers: Sequence[Handler], settings: Settings) -> Iterator[Finding]:
    running = [own for own in handlers if not switched_off(settings, own.scope)]
    yield from hook_defects(running, FORMAT, _faults)
    idle = [own for own in handlers if own not in running]
    if idle and (off := switched_off(settings, idle[0].scope)):
        yield from switch_defects(off.node.member_span, idle, FORMAT)


def _faults(handler: Handler) -> Iterator[HookFault]:
    yield from _condition_faults(handler)
    program = handler.program
    if program is None or not program.is_readable:
        return
    if (
        handler.event == AT_PROMPT
        and re.search(r"exit[ (]2", program.text)
        and "behavior" not in program.text
    ):
        message = f"this hook stops nothing: at `{AT_PROMPT}` a status counts for nothing"
        yield HookFault(message, handler.span, "move it to `PreToolUse`")
    if handler.event == "PreToolUse":
        yield from _one_writing_tool(handler, program.text)
        cause = (
            None if has_blocking_status(program.text, FORMAT) else _unheeded_answer(program.text)
        )
        if cause:
            help = f"exit with 2, or print {_REFUSAL}"
            yield HookFault(f"this hook stops nothing: {cause}", handler.span, help)


def _one_writing_tool(handler: Handler, text: str) -> Iterator[HookFault]:
    """A guard of paths, as against one of what is written, needs both tools."""
    seen = {"Edit", "Write"} & {*matched_tools(handler, FORMAT)}
    siblings = (text_of(group.get("matcher")) for group in handler.listed.children())
    matcher = handler.group.get("matcher")
    guards_path = "file_path" in text and re.search(r"\.env\b|(?i:protect)", text)
    if matcher and len(seen) == 1 and guards_path and has_blocking_status(text, FORMAT):
        (other,) = {"Edit", "Write"} - seen
        if not any(FORMAT.matcher(own).matches(other) for own in siblings):
            message = f"this hook does not see `{other}`, which changes the same files"
            yield HookFault(
                message, matcher.span, "write `Edit|Write`", "guard-gap", Severity.WARNING
            )


def _condition_faults(handler: Handler) -> Iterator[HookFault]:
    node = handler.node.get("if")
    if node is None or not text_of(node) or handler.event not in {**FORMAT.before, **FORMAT.after}:
        return
    tool = parse_rule(node.value, Decision.ASK, handler.scope, node.span).tool
    if re.search(r"\) *(?:\|\|?|,|&&|or)? *[A-Z]\w+\(", node.value):
        message = "this hook misses what it names: `if` holds one rule, and no list"
        yield HookFault(message, node.span, "write the hook once for each rule")
    elif tool not in TOOLS and not tool.startswith(FORMAT.mcp):
        meant = closest(tool, TOOLS) if tool.isalpha() else None
        help = (
            f"write `{meant}`" if meant else "write a permission rule, such as `Bash(git push *)`"
        )
        yield HookFault("this hook never runs: its `if` names no tool", node.span, help)
    elif tool in TOOLS and tool not in matched_tools(handler, FORMAT):
        message = f"this hook never runs: its `if` is for `{tool}`, which the matcher leaves out"
        yield HookFault(message, node.span, f"add `{tool}` to the matcher")


def _unheeded_answer(text: str) -> str | None:
    def says(key: str, value: str) -> bool:
        return re.search(_PAIR.format(key, value), text) is not None

    if says("decision", "block") or says("continue", "[Ff]alse"):
        return None
    if says("permissionDecision", "(?:deny|ask|block)"):
        if "hookSpecificOutput" not in text:
            return "`permissionDecision` is read only inside `hookSpecificOutput`"
        if "hookEventName" not in text:
            return "an answer with no `hookEventName` is dropped"
        if not says("permissionDecision", "(?:deny|ask)"):
            return "`permissionDecision` cannot be `block`"
    elif "permissionDecision" not in text:
        if says("decision", "deny") and not re.search(r"""["']block""", text):
            return "`decision` cannot be `deny`"
        if re.search(r"""["']block\\?["'] *: *[Tt]rue""", text):
            return "an answer has no member `block`"
    return None
