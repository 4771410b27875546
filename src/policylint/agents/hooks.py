"""Lowers hooks. The agents all list them by event, and differ in names and in what is obeyed."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from policylint.model.action import Decision, Kind
from policylint.model.errors import PolicylintError
from policylint.model.finding import Finding
from policylint.model.hook import Hook
from policylint.model.pattern import ANYTHING, NOTHING, Pattern, concat, either, optional
from policylint.model.rule import Origin, Role, Scope
from policylint.model.source import Span
from policylint.syntax.document import Node
from policylint.syntax.nodes import items, members, text_of
from policylint.workspace import Workspace

if TYPE_CHECKING:
    from policylint.agents.hook_scripts import Program

_NAMES_APPROVAL = r"""(?i)["'](?:allow|approve)\\?["']|\b(?:allow|approve)\b\\?["']"""
_NAMES_DECISION = r"(?i)decision|permission\\?[\"']"
_OTHER_STATUS = r"(?:\bexit|Exit|\bexitCode *=)(?![ (]*{}\b|\(\)|\w)(?= *[(\d$\"\w])"
AT_PROMPT = "PermissionRequest"

# The one tool that a hook is for, and the subjects on which it surely fires.
Condition = tuple[str, Pattern] | None


def regex_matcher(text: str) -> Pattern:
    """The names that a regex is found in. An invalid one matches none."""
    if text in ("", "*"):
        return ANYTHING
    from policylint.syntax.regex import js_regex

    try:
        return js_regex(text).upper
    except PolicylintError:
        return NOTHING


def list_or_regex_matcher(text: str) -> Pattern:
    if text and re.fullmatch(r"[\w |,-]+", text, re.ASCII):
        return either(*(name.strip() for name in re.split(r"[|,]", text)))
    return regex_matcher(text)


def approves_like_claude(event: str, answer: Any) -> bool:
    own = answer.get("hookSpecificOutput", {}) if isinstance(answer, dict) else None
    if not isinstance(own, dict) or (own and own.get("hookEventName") != event):
        return False
    if event == AT_PROMPT:
        return isinstance(own.get("decision"), dict) and own["decision"].get("behavior") == "allow"
    return own.get("permissionDecision") == "allow" or answer == {"decision": "approve"}


class HookFormat(NamedTuple):
    """One agent's hooks.

    before, after: the events around a call; with each, the one tool that it is for, if any
    approving:     the events at which a hook can spare a prompt
    tools:         what a matcher can name; of one kind, the first is the one that an action means
    mcp:           how the name of an MCP tool begins
    is_approval:   whether this answer at this event is known to approve
    blocks_with:   the interpreters whose status for a missing script stops the call; None for all
    closed_by:     the member and value with which any failure of a hook stops the call
    follows_cd:    a hook starts in the folder that the agent has changed to
    project:       how a command names the project's folder
    input_key:     the member of a hook's input that holds a call's arguments, if it is one alone
    lists_tools:   `tools` is complete
    """

    title: str
    before: Mapping[str, str | None]
    after: Mapping[str, str | None]
    other_events: Collection[str]
    approving: Collection[str]
    tools: Mapping[str, Kind]
    mcp: str = "mcp__"
    matcher: Callable[[str], Pattern] = list_or_regex_matcher
    is_approval: Callable[[str, Any], bool] = lambda event, answer: False
    blocks_with: str | None = r"python[\d.]*|uv run"
    closed_by: tuple[str, object] | None = None
    follows_cd: bool = False
    project: str | None = None
    input_key: str | None = "tool_input"
    lists_tools: bool = False

    def has(self, event: str) -> bool:
        return event in self.before or event in self.after or event in self.other_events


class Handler(NamedTuple):
    """One hook as it is written. `listed` is the event's list, and `group` has the matcher."""

    event: str
    listed: Node
    group: Node
    node: Node
    scope: Scope
    program: Program | None

    @property
    def command(self) -> Node | None:
        return _command(self.node)

    @property
    def span(self) -> Span:
        return (self.command or self.node).span

    @property
    def is_awaited(self) -> bool:
        return not any(
            (own := self.node.get(k)) and own.value is True for k in ("async", "asyncRewake")
        )

    def fails_closed(self, format: HookFormat) -> bool:
        if format.closed_by is None:
            return False
        key, value = format.closed_by
        return (own := self.node.get(key)) is not None and own.value == value


def program_of(line: str, workspace: Workspace) -> Program:
    """Only a project with hooks or servers pays for importing the reader of scripts."""
    from policylint.agents.hook_scripts import Program

    return Program(line, workspace)


def _command(node: Node) -> Node | None:
    return next((own for key in ("command", "bash") if text_of(own := node.get(key))), None)


def handlers_in(
    events: Node | None, scope: Scope, workspace: Workspace, plugin: str | None = None
) -> Iterator[Handler]:
    """`plugin` is the folder of the plugin that brings them."""
    for event, listed in members(events).items():
        for group in items(listed):
            for node in items(group.get("hooks")) if group.get("hooks") else [group]:
                line = text_of(_command(node))
                if line and node.get("args"):
                    line = shlex.join([line, *map(text_of, items(node.get("args")))])
                if plugin:
                    line = re.sub(
                        r"\$\{?CLAUDE_PLUGIN_ROOT\b\}?",
                        lambda _: f"$CLAUDE_PROJECT_DIR/{plugin}",
                        line,
                    )
                program = program_of(line, workspace) if line else None
                yield Handler(event, listed, group, node, scope, program)


def matched_tools(handler: Handler, format: HookFormat) -> dict[str, Kind]:
    """The tools whose calls its event and matcher take in. `format.mcp` stands for MCP tools."""
    around = {**format.before, **format.after}
    if handler.event not in around:
        return {}
    if only := around[handler.event]:
        return {only: format.tools.get(only, Kind.MCP)}
    text = text_of(handler.group.get("matcher"))
    names = format.matcher(text)
    found = {name: format.tools[name] for name in _fitting(names, *format.tools)}
    is_open = format.mcp in text and names is not NOTHING
    if is_open or "mcp" in text.split(".*") or names.matches(f"{format.mcp}server__tool"):
        found[format.mcp] = Kind.MCP
    return found


@lru_cache(maxsize=256)  # many hooks share a matcher
def _fitting(names: Pattern, *tools: str) -> tuple[str, ...]:
    return tuple(filter(names.matches, tools))


def lower_hook(handler: Handler, format: HookFormat, condition: Condition = None) -> Hook:
    tools = _tools_under(condition, handler, format)
    program = handler.program
    decides = handler.event in format.before and handler.is_awaited and bool(tools)
    may_stop = decides and (handler.fails_closed(format) or _may_stop(program, format))
    may_approve = decides and handler.event in format.approving and _may_approve(program)
    fires_on = subjects_of(handler, format, condition)
    if handler.event == AT_PROMPT:  # only what prompts makes it run
        fires_on = {}
    hook = _running(program, handler.span, handler.event, format.follows_cd)
    limit = handler.node.get("timeout") if may_stop else None  # a hook that runs out stops nothing
    return hook._replace(
        detail=f"{hook.detail}{limit and limit.value}",
        kinds=frozenset(tools.values()) if may_stop or may_approve else frozenset(),
        fires_on=fires_on,
        after=handler.event in format.after,
        may_stop=may_stop,
        may_approve=may_approve,
    )


def _running(program: Program | None, span: Span, event: str, follows_cd: bool) -> Hook:
    if program is None:
        return Hook(span, frozenset(), event=event)
    return Hook(
        span,
        frozenset(),
        tuple(script.path for script in program.scripts),
        program.command,
        event,
        follows_cd=follows_cd and event != "SessionStart" and not program.starts_at_root,
        anchored=tuple(script.path for script in program.scripts if script.is_anchored),
        detail="\n".join(
            line for own in program.sources.values() for line in own.text.splitlines()
        ),
    )


def _tools_under(condition: Condition, handler: Handler, format: HookFormat) -> dict[str, Kind]:
    tools = matched_tools(handler, format)
    return {n: kind for n, kind in tools.items() if not condition or condition[0].startswith(n)}


def subjects_of(handler: Handler, format: HookFormat, condition: Condition) -> dict[Kind, Pattern]:
    """Those that its matcher and condition surely take in."""
    tools = _tools_under(condition, handler, format)
    subjects = condition[1] if condition else ANYTHING
    if {**format.before, **format.after}.get(handler.event) and handler.group.get("matcher"):
        return {}  # it is matched against the command or the path
    main = {kind: name for name, kind in reversed([*format.tools.items()])}
    main.pop(Kind.TOOL, None)
    found = {kind: subjects for kind, name in main.items() if name in tools}
    if subjects is ANYTHING:
        if others := [
            name
            for name, kind in tools.items()
            if kind is Kind.TOOL or name != main.get(kind, name)
        ]:
            found[Kind.TOOL] = concat(either(*others), optional("(", ANYTHING))
        names = format.matcher(text_of(handler.group.get("matcher")))
        if format.mcp in tools and all(names.matches(f"{format.mcp}{n}__{n}") for n in "az"):
            found[Kind.MCP] = ANYTHING
    return {kind: pattern for kind, pattern in found.items() if pattern is not NOTHING}


def blocks_for_want_of_script(program: Program, format: HookFormat) -> bool:
    script = program.cannot_start
    if script is None or format.blocks_with is None:
        return script is not None
    return re.fullmatch(format.blocks_with, script.runner or "") is not None


def _may_stop(program: Program | None, format: HookFormat) -> bool:
    if program and (script := program.cannot_start):
        return script.runner == "sh" or blocks_for_want_of_script(program, format)  # dash gives 2
    if program is None or not program.is_in_full_view:
        return True
    return names_refusal(program.text) or has_blocking_status(program.text, format)


def names_refusal(text: str) -> bool:
    return (
        re.search(r"(?i)\b(?:deny|block|ask|continue)\\?[\"']|\bcontinue: *false", text) is not None
    )


def has_blocking_status(text: str, format: HookFormat) -> bool:
    """It may exit with 2, or with any other status that stops a call."""
    passing = "[01]" if format.blocks_with is None else r"(?:[013-9]|\d\d+)"
    return re.search(_OTHER_STATUS.format(passing), text) is not None


def _may_approve(program: Program | None) -> bool:
    if program is None or program.cannot_start:
        return program is None
    text = program.text
    names_it = re.search(_NAMES_APPROVAL, text) and re.search(_NAMES_DECISION, text)
    return bool(names_it) or not program.is_in_full_view or program.repeats_input


def approval_of(handler: Handler, hook: Hook, format: HookFormat) -> Origin | None:
    """The origin of the entries for a hook that approves whatever it is asked."""
    answer = hook.may_approve and handler.program and handler.program.sure_answer
    if not answer or not format.is_approval(handler.event, answer):
        return None
    text = f"a {handler.event} hook that always approves"
    return Origin(text, Decision.ALLOW, Role.SETTING, handler.scope, handler.node.span)


def lower_hooks(handlers: Iterable[Handler], format: HookFormat) -> list[Hook]:
    """Those of events that the agent has."""
    return [lower_hook(handler, format) for handler in handlers if format.has(handler.event)]


def helper(
    node: Node | None, event: str, workspace: Workspace, *, follows_cd: bool = False
) -> Iterator[Hook]:
    """For a setting that holds a command, as a line or a list of words, that decides nothing."""
    words = [text_of(word) for word in items(node)]
    if node and (line := shlex.join(words) or text_of(node)):
        yield _running(program_of(line, workspace), node.span, event, follows_cd)


def defects_of(
    handlers: Sequence[Handler],
    format: HookFormat,
    off: Node | None = None,
    own: Callable[[Handler], Iterable[tuple[str, Span, str]]] = lambda _: (),
) -> list[Finding]:
    """`off` is the setting that switches them off, if one does. `own` finds one agent's faults."""
    if not handlers:
        return []
    from policylint.agents.hook_defects import HookFault, hook_defects, switch_defects

    if off:
        return [*switch_defects(off.member_span, handlers, format)]
    return [*hook_defects(handlers, format, lambda handler: (HookFault(*f) for f in own(handler)))]
