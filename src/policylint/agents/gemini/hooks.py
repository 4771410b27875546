"""The hooks in `settings.json`. Only a `BeforeTool` hook can overrule a decision."""

from collections.abc import Iterator

from policylint.agents.gemini import tools
from policylint.agents.gemini.settings import Settings
from policylint.agents.hook_scripts import scripts_in
from policylint.model.action import Kind, Places
from policylint.model.errors import PolicylintError
from policylint.model.hook import Hook
from policylint.syntax.document import Node
from policylint.syntax.regex import js_regex

_CALLS = {
    Kind.SHELL: (tools.SHELL,),
    Kind.READ: (tools.READ, tools.SEARCH),
    Kind.WRITE: (tools.WRITE, tools.EDIT),
    Kind.FETCH: (tools.FETCH,),
}


def hooks_of(settings: Settings, places: Places) -> Iterator[Hook]:
    if not settings.is_set("hooksConfig", "enabled", default=True):
        return
    for events, _ in settings.each("hooks"):
        for groups in events.children():
            for group in groups.children():
                kinds = _kinds(group.get("matcher")) if groups is events.get("BeforeTool") else ()
                for line in (node.get("command") for node in group.walk()):
                    if line and isinstance(line.value, str):
                        yield Hook(line.span, frozenset(kinds), scripts_in(line.value, places))


def _kinds(matcher: Node | None) -> list[Kind]:
    text = matcher.value.strip() if matcher and isinstance(matcher.value, str) else ""
    try:
        names = js_regex("" if text == "*" else text).upper
    except PolicylintError:
        return []
    kinds = [kind for kind, calls in _CALLS.items() if any(map(names.matches, calls))]
    is_open = "mcp" in text or names.matches("mcp_server_tool")
    return [*kinds, *[Kind.MCP] * is_open, *[Kind.TOOL] * any(map(names.matches, tools.TOOLS))]
