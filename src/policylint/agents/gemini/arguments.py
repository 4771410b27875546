"""Which actions a rule's test of the arguments lets through.

The engine searches the call's arguments as compact JSON with sorted keys, and a NUL on each side
of every top-level member. An action gives one argument; the others that the tool needs are `x`.
"""

import json
import re
from functools import lru_cache

from policylint.agents.gemini import tools
from policylint.agents.gemini.rules import EngineRule
from policylint.model import charset
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    chars,
    concat,
    either,
    intersection,
    none_of,
    one_of,
    optional,
    repeat,
)
from policylint.solver.answers import Absent, Query
from policylint.solver.walk import walk
from policylint.syntax.regex import Frame, RegexBounds, js_regex
from policylint.syntax.regex_tree import SPACE

COMMAND_KEY = '"command":"'
_ESCAPES = tuple((character, json.dumps(character)[1:-1]) for character in '"\\\n\r\t')
_LONGEST_REGEX = 2048
_MOST_STATES = 3000


def _frame(key: str, *others: str) -> Frame:
    members = (f'\0"{name}":"{"%" if name == key else "x"}"\0' for name in sorted((key, *others)))
    before, after = f"{{{','.join(members)}}}".split("%")
    return Frame(before, after, _ESCAPES)


_FRAMES = {
    tools.SHELL: _frame("command"),
    tools.READ: _frame("file_path"),
    tools.WRITE: _frame("file_path", "content"),
    tools.EDIT: _frame("file_path", "instruction", "new_string", "old_string"),
    tools.SEARCH: _frame("dir_path", "pattern"),
    tools.FETCH: _frame("prompt"),
}
# A tab or line end after a prefix is escaped in the JSON, so it is no blank there.
_AFTER_PREFIX = optional(chars(SPACE & ~charset.CONTROLS | charset.of('"')), ANYTHING)
_EVERYTHING = RegexBounds(ANYTHING, ANYTHING)
_OTHER_ARGUMENTS = "a rule tests arguments of the call that the action does not give"


def matched(rule: EngineRule, tool: str) -> RegexBounds:
    """The commands, paths or URLs, as they are spelt. All or nothing for any other tool."""
    if rule.prefix is not None:
        own = concat(rule.prefix, _AFTER_PREFIX) if tool == tools.SHELL else NOTHING
        return RegexBounds(own, own)
    if rule.regex is None:
        return _EVERYTHING
    if tool in _FRAMES:
        bounds = js_regex(rule.regex, "", _FRAMES[tool])
        others = set(tools.TOOLS[tool].parameters.split()[1:])
        if bounds.upper is not NOTHING and others & set(re.findall(r'"(\w+)\\?"', rule.regex)):
            return RegexBounds(bounds.lower, ANYTHING, _OTHER_ARGUMENTS)
        if bounds.upper is not NOTHING:
            return bounds
    elif js_regex(rule.regex).lower.matches("{}"):
        return _EVERYTHING
    if can_match(rule.regex, tool):
        return RegexBounds(NOTHING, ANYTHING, _OTHER_ARGUMENTS)
    return RegexBounds(NOTHING, NOTHING)


def matched_names(rule: EngineRule, names: Pattern) -> RegexBounds:
    """For tools whose actions are their names alone."""
    lower, upper, doubt = matched(rule, "")
    if rule.annotated:
        lower, doubt = NOTHING, "a rule depends on how an MCP tool describes itself"
    return RegexBounds(intersection([lower, names]), intersection([upper, names]), doubt)


@lru_cache(maxsize=4096)
def can_match(regex: str, tool: str) -> bool:
    """False proves that the regex matches no call of the tool, whatever its arguments."""
    if tool in _FRAMES and js_regex(regex, "", _FRAMES[tool]).upper is not NOTHING:
        return True
    answer, _ = walk(Query((js_regex(regex).upper, _any_call(tool))), _MOST_STATES)
    return not isinstance(answer, Absent)


def _any_call(tool: str) -> Pattern:
    names = tools.TOOLS[tool].parameters.split() if tool in tools.TOOLS else []
    key = either(*names) if names else repeat(none_of('"\0'))
    value = either(
        concat('"', repeat(either(none_of('"\\\0'), concat("\\", none_of("\0")))), '"'),
        repeat(chars(charset.LETTERS | charset.DIGITS | charset.of("+-.")), 1),
    )
    if not names:
        value = either(value, concat(one_of("[{"), repeat(none_of("\0"))))
    elif tool == tools.SHELL:
        value = either(value, concat('{"', either("fileSystem", "network"), repeat(none_of('\0"'))))
    member = concat('\0"', key, '":', value, "\0")
    return concat("{", optional(member, repeat(concat(",", member))), "}")


def why_unsafe(regex: str) -> str | None:
    """The engine drops a regex that looks to it as if it might backtrack without end."""
    if len(regex) > _LONGEST_REGEX:
        return f"is longer than {_LONGEST_REGEX:,} characters"
    for opened in re.finditer(r"\([^)]*?[*+?{]", regex):
        rest = regex[opened.end() :].partition("\n")[0]
        if re.search(r"\)[*+?{]", rest):
            return "repeats a group after a `*`, `+`, `?` or `{` inside one"
    return None
