"""Explains why a key of one of the maps does not match what it looks as if it does."""

import re
from typing import NamedTuple

from policylint.agents.habits import command_habit
from policylint.agents.vscode.commands import as_regex
from policylint.model.action import Action, Kind
from policylint.syntax.regex import escape_regex
from policylint.syntax.shell import KEYWORDS, parse_shell


class Misreading(NamedTuple):
    """`meant` is the key to write instead, and `example` an action that the author had in mind."""

    cause: str
    meant: str | None = None
    example: Action | None = None
    help: str | None = None


def _shell(text: str) -> Action:
    return Action(Kind.SHELL, text)


def misread_command(key: str, whole_line: bool, is_guard: bool) -> Misreading | None:
    if as_regex(key):
        if "\b" not in key:
            return None
        return Misreading(r"in JSON, `\b` is a backspace", key.replace("\b", r"\b"))
    if key.startswith("/^"):
        return Misreading("a regex needs a `/` on each side", f"{key}/")
    if re.search(r"^\^|\.[*+]|\\[sb]", key) and not re.match(r"\.\\|[A-Z]:\\", key):
        return Misreading("a regex needs a `/` on each side", f"/{key}/")
    if foreign := re.fullmatch(r"(?:Bash|Shell)\((.+?)(?:[ :]?\*)?\)", key):
        return Misreading("a key is the command's start alone", foreign[1], _shell(foreign[1]))
    if is_guard and (habit := command_habit(key)):
        return Misreading(habit.cause, help=habit.help)
    if "*" in key:
        return _starred(key)
    first = key.partition(" ")[0]
    if first in KEYWORDS and not whole_line:
        return Misreading("a shell keyword or declaration is no command", help="remove it")
    if not whole_line and re.search(r"[;&|<>]", key):
        line = parse_shell(key)
        if len(line.commands) > 1 or line.redirects:
            advice = 'give each command its own key, or set `"matchCommandLine": true`'
            return Misreading("it is matched against each command of a line alone", help=advice)
    if re.search(r"(?:[^\w /\\:=-]| /)\Z", key, re.ASCII):
        cause = "after a key that ends in a sign, a letter or digit must follow"
        return Misreading(cause, f"/^{escape_regex(key)}( |$)/", _shell(key))
    return None


def _starred(key: str) -> Misreading:
    cause, start = "`*` stands for itself", re.sub(r"[ :]?\*+$", "", key)
    if not start:
        return Misreading(cause, help="list the commands; `/.*/` would approve every one")
    if "*" in start or not re.search(r"\w\Z", start):
        return Misreading(cause, f"/^{'.*'.join(map(escape_regex, start.split('*')))}/")
    return Misreading(cause, start, _shell(start))


def misread_path(key: str) -> Misreading | None:
    if key.startswith("!"):
        return Misreading(
            "`!` stands for itself", help="write the glob, and give it the other value"
        )
    if key.startswith("~/"):
        return Misreading("a glob cannot leave the project", help="remove it: such edits ask")
    if lead := re.match(r"\.?/|\$\{workspaceFolder\}/", key):
        return Misreading(
            "a glob starts at the project's root by itself", key[lead.end() :] or None
        )
    if key.endswith("/"):
        example = Action(Kind.WRITE, f"{key.replace('**/', '').replace('*', 'x')}example")
        return Misreading("a folder's name does not cover its files", f"{key}**", example)
    return None


def misread_url(key: str) -> Misreading | None:
    if key.startswith(("/", "^")):
        return Misreading("it is no regex", help="write a URL with `*`: `https://*.example.com`")
    if key.startswith("domain:"):
        return Misreading("`domain:` is taken as part of the host", key.removeprefix("domain:"))
    return None
