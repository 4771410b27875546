"""What a key of the terminal's map matches."""

import json
import re
from functools import cache
from typing import NamedTuple

from policylint.agents.vscode.defaults import COMMANDS
from policylint.model import charset
from policylint.model.action import Kind
from policylint.model.errors import ParseError
from policylint.model.glob import Glob, escape
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    chars,
    concat,
    deferred,
    literal,
    one_of,
    optional,
    view,
)
from policylint.syntax.regex import RegexBounds, escape_regex, js_regex
from policylint.syntax.regex_tree import WORD

_SEPARATOR = one_of("/\\")
# VS Code fears an endless loop from any other regex that matches the empty string.
_MAY_BE_EMPTY = (".*", "^", "$", "^$", r"^\s*$")


class Regex(NamedTuple):
    text: str
    flags: str


def as_regex(key: str) -> Regex | None:
    parts = re.fullmatch(r"/(.+)/([dgimsuvy]*)", key)
    return Regex(parts[1], "" if parts[1] == ".*" else parts[2].replace("g", "")) if parts else None


def matched(key: str) -> RegexBounds:
    """Over a command's text. A key that VS Code turns into one that never matches is an error."""
    regex = as_regex(key)
    if regex is None:
        if not key:
            raise ParseError("it is empty", help="write `/.*/` for every command")
        if re.search(r"[/\\]{2}", key):
            advice = f"write a regex: {json.dumps(f'/^{escape_regex(key)}/', ensure_ascii=False)}"
            raise ParseError("VS Code garbles a plain key with two slashes in a row", help=advice)
        start = _start(key)
        return RegexBounds(start, start)
    if key in COMMANDS:
        default = _default(regex)
        return RegexBounds(default, default)
    try:
        bounds = js_regex(*regex, modifiers=True)
    except ParseError as error:
        raise ParseError(f"its regex is invalid, because {error.message}") from error
    if bounds.lower.nullable and regex.text not in _MAY_BE_EMPTY:
        advice = "make it need one character at least; only `/.*/` is let through"
        raise ParseError("its regex also matches the empty string", help=advice)
    return bounds


def _start(key: str) -> Pattern:
    r"""The key, then a word boundary. In a path `/` and `\` are alike, and `./` may lead."""
    first, *others = re.split(r"[/\\]", key)
    if re.search(r"\w\Z", key, re.ASCII):
        boundary = optional(chars(~WORD), ANYTHING)
    else:
        boundary = concat(chars(WORD), ANYTHING)
    text = concat(first, *(part for other in others for part in (_SEPARATOR, other)), boundary)
    return concat(optional(".", _SEPARATOR), text) if others else text


@cache
def _default(regex: Regex) -> Pattern:
    """Translated only once a command begins with its program."""
    program = re.split(r"\W", regex.text)[1]
    return concat(
        view(charset.LOWER_CASE, literal(program.lower())) if regex.flags else program,
        deferred(lambda: js_regex(*regex).lower.after(program), nullable=regex.text == "^xxd$"),
    )


def globs_of(key: str) -> tuple[Glob, ...]:
    regex = as_regex(key)
    if regex is None:
        return (Glob(Kind.SHELL, f"{escape(key)} *"),) if re.search(r"\w\Z", key) else ()
    if regex.text in (".*", ".+", ".", "^"):
        return (Glob(Kind.SHELL, "*"),)
    text = regex.text.replace(r"\s+", " ")
    plain = re.fullmatch(
        r"\^((?:[^\\^$.*+?()[{|]|\\[^\w*]|\.\*)+?)(\$|\\b|\((?: |\\s)\|\$\))?", text
    )
    if not plain:
        return ()
    named = re.sub(r"\\(.)|\.(\*)", r"\1\2", plain[1])
    return (Glob(Kind.SHELL, named + {"$": "", None: "*"}.get(plain[2], " *")),)
