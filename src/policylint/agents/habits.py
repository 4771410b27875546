"""Syntax that people bring along from elsewhere, into rules that take it literally."""

import re
from typing import NamedTuple

_WORD = r"[\w:./*-]+"
_PHRASE = rf"{_WORD}(?: {_WORD})*+"
_ONE_EACH = "write a rule for each alternative"
NEED_ARGUMENTS = """
    aws az cargo chmod chown cp curl dd docker gcloud gh git go grep helm kill kubectl mkdir mv nc
    npm npx pip pip3 pnpm rm rsync scp ssh sudo terraform touch uv wget
"""


class Habit(NamedTuple):
    cause: str
    help: str


_IN_COMMANDS = {
    r"\A/\^": Habit("it is no regular expression", "write the command's plain words"),
    rf"(?<!\S)(?:\({_PHRASE}(?:\|{_PHRASE})+\)|\{{{_WORD}(?:,{_WORD})+\}})(?![^\s*])": Habit(
        "alternatives in brackets are taken literally", _ONE_EACH
    ),
    rf"\A{_PHRASE}(?:, {_PHRASE})+\Z": Habit("a comma does not part two commands", _ONE_EACH),
    r"\A--?[a-zA-Z]": Habit(
        "it is matched from the start of a command, and no command begins with an option",
        "put the program and its sub-command before it",
    ),
}


def command_habit(text: str) -> Habit | None:
    """For a guard. A saved approval of one command may well hold any of these signs."""
    if re.search(r"""["'`]""", text):
        return None
    return next((habit for regex, habit in _IN_COMMANDS.items() if re.search(regex, text)), None)


def path_habit(text: str) -> Habit | None:
    if text.startswith("!"):
        return Habit("`!` makes no exception", "remove it, and narrow the other rules")
    if variable := re.match(r"\$(?:[A-Z_]+|\{\w+\})(?=/|\Z)", text):
        return Habit(f"`{variable[0]}` is not expanded", "write the path out; `~/` is the home")
    return None


def mcp_tool_habit(server: str, tool: str) -> Habit | None:
    """For a list, under one server, that takes its tools' own names."""
    if "*" in tool:
        return Habit("a tool's name takes no wildcard here", "list each tool by its name")
    name = re.escape(server)
    if qualified := re.fullmatch(rf"(?:mcp__?{name}__?|{name}(?:__|[:/]))(.+)", tool):
        return Habit("a tool is named without its server here", f"write `{qualified[1]}`")
    return None
