"""Finds regexes that were written for a command or a path, although they are run on JSON."""

import re
from collections.abc import Sequence

from policylint.agents.gemini import tools
from policylint.agents.gemini.arguments import COMMAND_KEY, can_match, matched, why_unsafe
from policylint.agents.gemini.names import Misreading
from policylint.agents.gemini.rules import EngineRule
from policylint.model.action import Action, Kind
from policylint.model.command import PLAIN_COMMANDS
from policylint.model.errors import PolicylintError
from policylint.model.pattern import ANYTHING, NOTHING, Pattern, concat
from policylint.solver.answers import Found
from policylint.solver.search import search
from policylint.syntax.regex import js_regex

_TOKEN = r"(?s)\\.|\[(?:\\.|[^\]\\])*\]|."
_FILE_TOOLS = (tools.READ, tools.WRITE, tools.EDIT)


def misread_regex(
    text: str, rules: Sequence[EngineRule]
) -> tuple[Misreading, Action | None] | None:
    """Why, and a command that it misses. `rules` are one table's: they differ only in the tool."""
    rule = rules[0]
    assert rule.regex
    lead = rule.regex.removesuffix(text)
    if habit := _habit(text, bool(lead)):
        return habit, None
    is_dead = not any(can_match(rule.regex, own.tool) for own in rules)
    meant = _without_anchors(text, bool(lead))
    if meant != text and _loads(lead + meant):
        missed = None
        if any(own.names(tools.SHELL) for own in rules):
            missed = _missed_command(rule, rule._replace(regex=lead + meant))
        if missed or (is_dead and any(can_match(lead + meant, own.tool) for own in rules)):
            cause = "it is run on the call's JSON, where `^` and `$` are not the ends of a value"
            return Misreading(cause, meant, partial=not is_dead), missed
    if is_dead:
        return _why_dead(rule, bool(lead)), None
    if all(own.tool in _FILE_TOOLS and _is_relative(own) for own in rules):
        cause = "it matches only a relative path, and the model may give an absolute one"
        return Misreading(cause, help="allow for folders before it: `(.*/|)`", certain=False), None
    return None


def _habit(text: str, is_command: bool) -> Misreading | None:
    if "\b" in text:
        return Misreading(r"in double quotes, `\b` is a backspace", text.replace("\b", r"\b"))
    if is_command and (enclosed := re.fullmatch(r"/\^?([a-z][^/ ]* [^/]*)/[gi]*", text)):
        return Misreading("the slashes around it are taken literally", enclosed[1])
    if is_command and re.match(r"--?[a-zA-Z]", text) and not _has_loose_alternative(text):
        return Misreading("it is matched from the start of a command", f".*{text}")
    return None


def _without_anchors(text: str, is_command: bool) -> str:
    """A value begins and ends at a quote. A `commandRegex` already begins after one."""
    tokens = re.findall(_TOKEN, text)
    if not {"^", "$"} & set(tokens):
        return text
    ends = {"$": '"', "^": "" if is_command else '"'}
    meant = "".join(ends.get(token, token) for token in tokens)
    return f"({meant})" if is_command and _has_loose_alternative(text) else meant


def _has_loose_alternative(text: str) -> bool:
    depth = 0
    for token in re.findall(_TOKEN, text):
        depth += (token == "(") - (token == ")")
        if token == "|" and depth == 0:
            return True
    return False


def let_in_by_alternative(text: str, rule: EngineRule) -> Action | None:
    """A command that a `commandRegex` matches only as its later alternatives are not anchored."""
    grouped = f"{COMMAND_KEY}({text})"
    if rule.regex != COMMAND_KEY + text or not _has_loose_alternative(text) or not _loads(grouped):
        return None
    return _missed_command(rule._replace(regex=grouped), rule, concat("ssh host ", ANYTHING))


def _loads(regex: str) -> bool:
    try:
        js_regex(regex)
    except PolicylintError:
        return False
    return why_unsafe(regex) is None


def _missed_command(
    written: EngineRule, meant: EngineRule, within: Pattern = ANYTHING
) -> Action | None:
    inside, outside = matched(meant, tools.SHELL).lower, matched(written, tools.SHELL).lower
    answer = search(Kind.SHELL, [within, inside, PLAIN_COMMANDS], [outside])
    return Action(Kind.SHELL, answer.subject) if isinstance(answer, Found) else None


def _why_dead(rule: EngineRule, is_command: bool) -> Misreading:
    tool = tools.TOOLS.get(rule.tool)
    if is_command and rule.tool != tools.SHELL:
        return Misreading(f"only `{tools.SHELL}` has a command", help="use `argsPattern`")
    advice = 'match one member at a time, with no `{`, `,` or space around it: `"name":"value`'
    if is_command:
        advice = f'it is joined to `{COMMAND_KEY}`; write a quote as `\\\\"` and the end as `"`'
    elif tool and tool.parameters:
        advice += f"; its arguments are {', '.join(tool.parameters.split())}"
    return Misreading("it matches the JSON of no call", help=advice)


def _is_relative(rule: EngineRule) -> bool:
    return matched(rule, rule.tool).upper.after("/") is NOTHING
