"""Findings for hooks that cannot do their job: they never fire, or their script never starts."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from policylint.agents.defects import as_one
from policylint.agents.hook_logic import is_guard, logic_faults
from policylint.agents.hook_scripts import Program, Script
from policylint.agents.hooks import Handler, HookFormat, blocks_for_want_of_script, matched_tools
from policylint.model.action import Kind
from policylint.model.finding import Finding, Related, Remedy, Severity
from policylint.model.source import Edit, Span
from policylint.model.suggest import closest
from policylint.syntax.nodes import key_of, text_of

_OTHER_NAMES = {
    Kind.SHELL: "bash shell sh terminal command run_shell_command exec_command run_in_terminal",
    Kind.READ: "read read_file view",
    Kind.WRITE: "write edit write_file edit_file create_file replace apply_patch",
    Kind.FETCH: "fetch webfetch web_fetch",
}
_RETIRED_TOOLS = ("MultiEdit", "LS", "NotebookRead", "TodoRead", "SlashCommand")
_BEFORE_A_CALL = r"(?i)(?:pre|before)[_-]?(?:tool|bash|shell|command|commit|push|edit|write|read).*"
# A variable for a folder that no agent sets, or that only a plugin's hook gets.
_UNSET_FOLDER = (
    r"\A(?:\w+ )?\"?\$\{?(CLAUDE_PLUGIN_ROOT|(?:CLAUDE|GEMINI|CODEX)_(?!PROJECT_DIR|CWD|HOME)"
    r"(?:PROJECT|WORKSPACE|REPO|ROOT|DIR)\w*|CODEX_PROJECT_DIR)\}?\"?/"
)


class HookFault(NamedTuple):
    """`at_most` limits the severity that a guard gets."""

    message: str
    span: Span
    help: str
    check: str = "inert-rule"
    at_most: Severity = Severity.ERROR
    remedies: tuple[Remedy, ...] = ()


def hook_defects(
    handlers: Iterable[Handler],
    format: HookFormat,
    own: Callable[[Handler], Iterable[HookFault]] = lambda _: (),
) -> Iterator[Finding]:
    """The first fault of each hook, with `own` for those that only one agent has."""
    alike: dict[object, list[Finding]] = {}
    for handler in handlers:
        fault = next(_faults(handler, format, own), None)
        if fault is None:
            continue
        may_decide = handler.event in format.before or not format.has(handler.event)
        is_grave = is_guard(handler) and (may_decide or fault.check == "misplaced-setting")
        is_unheard = may_decide and fault.span != handler.span  # in its event, matcher or `if`
        least = Severity.WARNING if is_unheard else Severity.INFO
        severity = fault.at_most if is_grave else max(least, fault.at_most, key=lambda s: s.rank)
        finding = Finding(
            fault.check,
            severity,
            fault.message,
            fault.span,
            help=fault.help,
            remedies=fault.remedies,
        )
        cause = re.sub(r"`[^`]*`", "", fault.message)
        group = alike.setdefault((fault.span.source, cause, severity), [])
        group += [finding] * all(other.span != finding.span for other in group)
    return map(as_one, alike.values())


def _faults(
    handler: Handler, format: HookFormat, own: Callable[[Handler], Iterable[HookFault]]
) -> Iterator[HookFault]:
    if not format.has(handler.event):
        yield _unknown_event(handler, format)
    yield from _matcher_faults(handler, format)
    program = handler.program
    if program:
        yield from _start_faults(handler, program, format)
    yield from own(handler)
    if program:
        for message, span, help in logic_faults(handler, program, format):
            check = "misplaced-setting" if handler.event in format.after else "inert-rule"
            yield HookFault(message, span, help, check)
        yield from _relative_paths(handler, program, format)


def _unknown_event(handler: Handler, format: HookFormat) -> HookFault:
    event, first = handler.event, next(iter(format.before))
    meant = closest(event, [*format.before, *format.after, *format.other_events], 0.85)
    meant = meant or (first if re.fullmatch(_BEFORE_A_CALL, event) else None)
    return HookFault(
        f"this hook never runs: {format.title} has no event `{event}`",
        key_of(handler.listed),
        f"write `{meant}`" if meant else f"the event before a call is `{first}`",
        at_most=Severity.ERROR if meant in format.before else Severity.INFO,
    )


def _matcher_faults(handler: Handler, format: HookFormat) -> Iterator[HookFault]:
    node = handler.group.get("matcher")
    if node is None or {**format.before, **format.after}.get(handler.event, "no call") is not None:
        return
    text, tools = text_of(node), matched_tools(handler, format)
    parts = [part.strip() for part in re.split(r"\|(?![^(]*\))|,(?![^(]*\))", text)]
    for part in parts:
        name = re.split(r"\W", part.removeprefix("^"))[0]
        meant = _tool_like(name, format)
        is_rule = re.fullmatch(r"\w+[(:].+", part) is not None
        if meant and meant not in tools and (is_rule or not _covers(tools, meant, format)):
            cause = (
                "a matcher sees only the tool's name" if is_rule else f"no tool is named `{name}`"
            )
            narrow = ", and narrow it with `if`" * (is_rule and format.follows_cd)
            yield HookFault(
                f"this hook never sees `{meant}`: {cause}",
                node.span,
                f"write `{meant}`{narrow}",
                remedies=() if is_rule else _renaming(node.span, part, meant),
            )
        is_server = re.fullmatch(r"mcp__(?:(?!__)[\w-])+(?:__)?", part)
        if is_server and format.mcp == "mcp__" and re.fullmatch(r"[\w |,-]+", text):
            message = (
                f"this hook sees no tool of `{part}`: a plain name must be a tool's whole name"
            )
            every = f"{part.removesuffix('__')}__.*"
            # As a regular expression, a list with commas or blanks would match nothing.
            remedies = () if re.search("[ ,]", text) else _renaming(node.span, part, every)
            yield HookFault(message, node.span, f"write `{every}`", remedies=remedies)
    if not tools and format.lists_tools and "mcp" not in text:
        yield HookFault(
            f"this hook never runs: the matcher fits no tool of {format.title}",
            node.span,
            f"a matcher names tools, as in `{next(iter(format.tools))}`, and nothing else",
            at_most=Severity.INFO if {*parts} <= {*_RETIRED_TOOLS} else Severity.ERROR,
        )


def _renaming(matcher: Span, part: str, meant: str) -> tuple[Remedy, ...]:
    text = re.sub(rf"(?<![\w-]){re.escape(part)}(?![\w-])", meant, matcher.text)
    return (Remedy("Correct the matcher", edits=(Edit(matcher, text),)),) * (text != matcher.text)


def _covers(tools: dict[str, Kind], meant: str, format: HookFormat) -> bool:
    """A matcher that several agents share lists each one's name for a tool."""
    return format.tools[meant] in tools.values() and format.tools[meant] is not Kind.TOOL


def _tool_like(name: str, format: HookFormat) -> str | None:
    if own := next((tool for tool in format.tools if tool.lower() == name.lower()), None):
        return own
    kinds = [kind for kind, names in _OTHER_NAMES.items() if name.lower() in names.split()]
    return next((tool for tool, kind in format.tools.items() if kind in kinds), None)


def _start_faults(handler: Handler, program: Program, format: HookFormat) -> Iterator[HookFault]:
    line, span = program.as_written, handler.span
    instead = f"write `{format.project}`" if format.project else "write the path from the project"
    if unset := re.search(_UNSET_FOLDER, line):
        yield HookFault(
            f"this hook's script is not found: `{unset[1]}` is not set here", span, instead
        )
    is_shell_line = not handler.node.get("args")
    if is_shell_line and re.match(r"(?:\w+ )?'\$CLAUDE_PROJECT_DIR\b", line):
        message = "this hook's script is not found: single quotes keep the variable as it is"
        yield HookFault(message, span, "use double quotes")
    is_optional = re.search(r"\[ +-[efx] |\btest +-[efx] |\|\|", line)
    for script in program.scripts if not is_optional else ():
        path = program.workspace.places.spell(script.path)
        stops = handler.fails_closed(format) or blocks_for_want_of_script(program, format)
        effect = "stops every call" if stops and handler.event in format.before else "does nothing"
        if script in program.missing:
            yield HookFault(
                f"this hook {effect}: `{path}` does not exist", span, _advice(script, program)
            )
        elif program.is_not_executable(script):
            help = f"run `chmod +x {path}`, and commit the new mode"
            yield HookFault(f"this hook {effect}: `{path}` is not executable", span, help)


def _advice(script: Script, program: Program) -> str:
    workspace = program.workspace
    folder, name = posixpath.split(script.path)
    near = closest(name, workspace.entries(folder), 0.8)
    return f"did you mean `{near}`?" if near else "add the script, or correct its path"


def _relative_paths(handler: Handler, program: Program, format: HookFormat) -> Iterator[HookFault]:
    if (
        not format.follows_cd
        or handler.event not in format.before
        or re.search(r"\bcd ", program.command)
    ):
        return
    for script in program.scripts:
        if not script.is_anchored and script.runner is not None and script.path in program.sources:
            is_closed = re.fullmatch(format.blocks_with or "", script.runner) and script.runner
            stops = is_closed or handler.fails_closed(format)
            effect = "stops every call" if stops else "lets every call through"
            yield HookFault(
                f"after a `cd`, this hook's script is not found, and the hook {effect}",
                handler.span,
                f'write `"{format.project}"/{script.word.removeprefix("./")}`',
                "guard-gap",
                Severity.WARNING,
            )


def switch_defects(
    off: Span | None, handlers: Iterable[Handler], format: HookFormat
) -> Iterator[Finding]:
    """For the setting by which these hooks do not run."""
    guards = [own for own in handlers if own.event in format.before and is_guard(own)]
    if off and guards:
        yield Finding(
            "inert-rule",
            Severity.WARNING,
            "this setting switches off hooks that guard calls",
            off,
            related=tuple(Related(guard.span, "never runs") for guard in guards),
            help="remove the setting, or else the hooks",
        )
