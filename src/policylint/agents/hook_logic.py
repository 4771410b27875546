"""Reads a hook's code for the slips by which it runs, and yet stops nothing."""

import re
from collections.abc import Iterator

from policylint.agents.hook_scripts import Program, is_shell
from policylint.agents.hooks import Handler, HookFormat, has_blocking_status, names_refusal
from policylint.model.source import Span

_REFUSING = (
    r"(?i)block|\bden(?:y|ied)|forbid|not (?:allowed|permitted)|refus|reject|prohibit|protected"
    r"|disallow|\bnever\b|\bdo(?: not|n't)\b|instead|禁止|\N{NO ENTRY}|\N{NO ENTRY SIGN}"
)
_FAILING = (
    r"(?i)\bjq\b.{0,20}(?:required|not|install)|pars(?:e|ing)|invalid json|except\b|catch\b|usage"
    r"|\bargv\b|self.?test"
)
_GUARD_NAME = (
    r"(?i)guard|block|protect|prevent|deny|gate|secur|safe|valid|enforce|polic|restrict|check|secret"
    r"|danger|forbid|\bno[-_]|pre[-_]?(?:tool|bash|commit|push)"
)
_STATUS_1 = r"(\bexit(?: +|\()|\bexitCode *= *)(1|[3-9]|[1-9]\d+)\b"
_STATUS_2 = r"\bexit(?: +|\()2\b"
_PASSES_ON = r"\$\?|\bexec |\bexit 2"
_INPUT_NAME = (
    r"(?:(?:CLAUDE|GEMINI|CODEX|CURSOR)_(?:HOOK_)?)?TOOL_(?:INPUT|ARG|PARAM|NAME|USE)\w*"
    r"|(?:CLAUDE|GEMINI|CODEX|CURSOR)_(?:FILE\w*|(?:BASH_)?COMMAND|(?:HOOK_)?INPUT)"
)
_INPUT_VARIABLE = rf"""(?:\$\{{?|env(?:iron)?(?:\.get\(|\[|\.|\()["']?)({_INPUT_NAME})"""
_READS_INPUT = (
    r"(?im)stdin|\bread +[-\w]|readFileSync\( *0|fileinput|\binput\(|open\(0|<&0"
    r"|(?:^|[;&(`]|\bif|\btimeout \S+)[ \t]*"
    r"(?:cat *(?:-|2>\S+)? *(?:[)|`>;]|$)|(?:jq|e?grep)\b(?!.*<<<))"
)
_TOP_MEMBER = (
    r"""jq(?: [^|\n]*?)?["' ](\.(?:(?:input|params|parameters|arguments|args|toolInput)\.)?"""
    r"""(?:command|file_path))\b|(?:\.get\(|\[)["'](command|file_path)["']"""
)

Slip = tuple[str, Span, str]


def is_guard(handler: Handler) -> bool:
    """Whether it looks meant to stop something, and not only to log or to format."""
    program = handler.program
    if program is None:
        return True
    text = program.text
    if names_refusal(text) or re.search(f"{_STATUS_1}|{_STATUS_2}", text):
        return True
    is_unseen = not program.sources and re.search(r"\w\.(?:sh|py|[cm]?[jt]s)\b", program.command)
    names = " ".join(script.word.rpartition("/")[2] for script in program.scripts)
    return bool(is_unseen or (not program.is_readable and re.search(_GUARD_NAME, names)))


def logic_faults(handler: Handler, program: Program, format: HookFormat) -> Iterator[Slip]:
    text = program.text
    if handler.event in format.after:
        yield from _too_late(handler, text, format)
    if handler.event not in format.before:
        return
    by_status = re.search(_STATUS_2, text) and not names_refusal(text)
    if by_status and not handler.is_awaited:
        yield (
            "this hook stops nothing: the call does not wait for it",
            handler.span,
            "remove `async`",
        )
    end = re.search(r"(?:\|\||;) *(?:true|:|exit 0) *\Z", program.command)
    if by_status and program.sources and end and not re.search(_PASSES_ON, program.command):
        message = f"this hook stops nothing: `{end[0].strip()}` hides its script's status"
        yield message, handler.span, "remove it"
    if program.is_readable:
        yield from _wrong_input(handler, program, format)
        yield from _wrong_status(handler, program, format)


def _too_late(handler: Handler, text: str, format: HookFormat) -> Iterator[Slip]:
    refuses = re.search(r"BLOCKED|(?i:not allowed|forbidden|\bdenied)", text) and re.search(
        _STATUS_2, text
    )
    on_command = re.search(r"\bcommand\b(?! -v)", text) and not re.search(
        "tool_(?:resp|out|res)", text
    )
    is_early = (refuses and on_command) or re.search(r"permissionDecision\W+deny", text)
    if is_early and not re.search("hook_event_name|PreToolUse", text):
        message = f"this hook stops nothing: at `{handler.event}` the call is already done"
        yield message, handler.span, f"move it to `{next(iter(format.before))}`"


def _wrong_input(handler: Handler, program: Program, format: HookFormat) -> Iterator[Slip]:
    text, key = program.text, format.input_key
    help = "read the JSON on standard input"
    help += f", as in `jq -r .{key}.command`" if key else ""
    if not re.search(_READS_INPUT, text):
        for found in re.finditer(_INPUT_VARIABLE, text):
            if not re.search(rf"""(?m)\b{found[1]}=(?!"?\$\{{?{found[1]})""", text):
                message = f"this hook never sees the call: {format.title} does not set `{found[1]}`"
                yield message, handler.span, help
        is_bare = all(map(is_shell, program.sources.values())) and not re.search(
            r"\(\)|awk|function ", text
        )
        has_arguments = program.sources and not program.command.rstrip("\"' ").endswith(
            tuple(s.word.rpartition("/")[2] for s in program.scripts)
        )
        if is_bare and not has_arguments and re.search(r"\$\{?1\b", text):
            yield "this hook never sees the call: it is given no `$1`", handler.span, help
    elif key and key not in text and (member := re.search(_TOP_MEMBER, text)):
        read = member[1] or member[2]
        message = f"this hook never sees the call: its input has no `{read}` at the top"
        yield message, handler.span, f"read `.{key}.{read.rpartition('.')[2]}`"


def _wrong_status(handler: Handler, program: Program, format: HookFormat) -> Iterator[Slip]:
    text = program.text
    if has_blocking_status(text, format) or handler.fails_closed(format):
        return
    if names_refusal(text):
        answers = [line for line in text.split("\n") if names_refusal(line)]
        if format.follows_cd and all(
            re.search(r"""["'] *>&2|file=sys.stderr""", a) for a in answers
        ):
            message = "this hook stops nothing: its answer goes to standard error"
            yield message, handler.span, "print it to standard output, or exit with 2"
        return
    for found in re.finditer(_STATUS_1, text):
        before = "\n".join(text[: found.start()].split("\n")[-6:])
        tests_call = re.search(
            r"\bgrep\b|=~|\bcase\b|\*\)| in |\.(?:test|includes|search)\(", before
        )
        if re.search(_REFUSING, before) or (tests_call and not re.search(_FAILING, before)):
            effect = f"after status {found[2]}, {format.title} goes on with the call"
            message = f"this hook stops nothing: {effect}"
            yield message, handler.span, f"write `{found[1]}2{')' * ('(' in found[0])}`"
