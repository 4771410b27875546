"""The hooks in Gemini CLI's settings. They can stop a call, and cannot spare it a prompt."""

import re
from collections.abc import Iterator

from policylint.agents.gemini import tools
from policylint.agents.gemini.settings import Settings
from policylint.agents.hooks import Handler, HookFormat, handlers_in, helper, regex_matcher
from policylint.model.action import Kind
from policylint.model.hook import Hook
from policylint.model.source import Span
from policylint.syntax.document import Node
from policylint.syntax.nodes import text_of
from policylint.workspace import Workspace

_KINDS = {tools.SHELL: Kind.SHELL, tools.READ: Kind.READ, tools.SEARCH: Kind.READ}
_KINDS |= {tools.WRITE: Kind.WRITE, tools.EDIT: Kind.WRITE, tools.FETCH: Kind.FETCH}
_OTHER_EVENTS = """
    BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection SessionStart SessionEnd
    Notification PreCompress enabled disabled notifications
"""
_TOO_SHORT = 60  # milliseconds; such a number was meant as seconds
FORMAT = HookFormat(
    "Gemini CLI",
    before={"BeforeTool": None},
    after={"AfterTool": None},
    other_events=_OTHER_EVENTS.split(),
    approving=(),
    tools=_KINDS | {name: Kind.TOOL for name in tools.TOOLS if name not in _KINDS},
    mcp="mcp_",
    matcher=lambda text: regex_matcher(text.strip()),
    blocks_with=None,
    project="$GEMINI_PROJECT_DIR",
    lists_tools=True,
)


def handlers_of(settings: Settings, workspace: Workspace) -> list[Handler]:
    disabled = {value.node.value for value in settings.joined("hooksConfig", "disabled")}
    found = (
        h for node, scope in settings.each("hooks") for h in handlers_in(node, scope, workspace)
    )
    return [h for h in found if text_of(h.node.get("name") or h.command) not in disabled]


def is_loaded(handler: Handler) -> bool:
    return handler.node is not handler.group and handler.node.get("type") is not None


def own_faults(handler: Handler) -> Iterator[tuple[str, Span, str]]:
    if not is_loaded(handler):
        help = 'write {"matcher": …, "hooks": [{"type": "command", "command": …}]}'
        yield "Gemini CLI drops this hook: it is not in the form that it reads", handler.span, help
    limit = handler.node.get("timeout")
    if limit and type(limit.value) is int and 0 < limit.value <= _TOO_SHORT:
        message = "this hook is ended before it can answer: `timeout` counts milliseconds"
        yield message, limit.member_span, f"write {limit.value * 1000}"
    program = handler.program
    if handler.event in FORMAT.before and program and program.is_in_full_view:
        text = program.text
        if re.search(r"exit[ (]2", text) and not re.search(
            r"echo|print|console|write|cat *<<|>&2", text
        ):
            message = "this hook stops nothing: Gemini CLI heeds a status only with some output"
            yield message, handler.span, "print the reason to standard error"
        elif "permissionDecision" in text and not re.search(r"exit[ (]2|\bdecision\b", text):
            message = "this hook stops nothing: Gemini CLI does not read `permissionDecision`"
            yield message, handler.span, 'print {"decision": "deny", "reason": "…"}'


def helpers_of(settings: Settings, workspace: Workspace) -> Iterator[Hook]:
    for keys in (("tools", "discoveryCommand"), ("tools", "callCommand"), ("mcp", "serverCommand")):
        if value := settings.last(*keys):
            yield from helper(value.node, ".".join(keys), workspace)


def switched_off(settings: Settings) -> Node | None:
    switch = settings.last("hooksConfig", "enabled")
    return switch.node if switch and switch.node.value is False else None
