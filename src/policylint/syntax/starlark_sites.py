"""Finds where a Starlark file's calls and their arguments are written.

The interpreter gives no syntax tree, and only line numbers in its call stack.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from policylint.model.errors import LimitError
from policylint.model.limits import MAX_NESTING
from policylint.model.source import Source, Span

_TOKEN = re.compile(
    r'''\#[^\n]*|(?P<string>"""(?:[^"\\]|\\.|"(?!""))*+"""|\'\'\'(?:[^'\\]|\\.|'(?!''))*+\'\'\''''
    r"""|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)|(?P<name>\w+)|==|\S""",
    re.DOTALL,
)


class Site(NamedTuple):
    """A call as written. `arguments` has each value's span, by its name or else its position.

    `constant`: it is a statement at the top level, and takes only strings and lists of them.
    """

    name: str
    span: Span
    arguments: dict[str | int, Span]
    constant: bool


class Outline(NamedTuple):
    """`flat`: the file is nothing but constant calls, so running it takes linear time and space."""

    sites: tuple[Site, ...]
    flat: bool
    unclosed: Span | None  # a bracket


def strings_in(text: str) -> list[str]:
    """What stands between the quotes of each string, escapes and all."""
    return [token[0].strip("\"'") for token in _TOKEN.finditer(text) if token["string"]]


def outline(source: Source, functions: Collection[str]) -> Outline:
    tokens = [token for token in _TOKEN.finditer(source.text) if token[0][0] != "#"]
    closers, unclosed = _brackets(source, tokens)
    sites = []
    covered = outer_end = 0
    for number, token in enumerate(tokens):
        closer = closers.get(number + 1, 0)
        if token["name"] and closer and tokens[number + 1][0] == "(":
            call = tokens[number : closer + 1]
            alone = number >= outer_end and _is_statement(source.text, call)
            site = _site(source, call, alone)
            sites.append(site)
            covered += len(call) * (site.constant and site.name in functions)
        outer_end = max(outer_end, closers.get(number, 0))
    return Outline(tuple(sites), covered == len(tokens), unclosed)


def _brackets(source: Source, tokens: list[re.Match[str]]) -> tuple[dict[int, int], Span | None]:
    """The position of the bracket that closes each opening one, and one that is left open."""
    found, opened = {}, []
    for number, token in enumerate(tokens):
        if token[0] in ("(", "[", "{"):
            opened.append(number)
            if len(opened) > MAX_NESTING:
                message = f"nested deeper than the limit of {MAX_NESTING} levels"
                raise LimitError(message, source.span(*token.span()))
        elif token[0] in (")", "]", "}") and opened:
            found[opened.pop()] = number
    return found, source.span(*tokens[opened[0]].span()) if opened else None


_STATEMENT_END = re.compile(r"[ \r]*(?:[#\n]|\Z)")


def _is_statement(text: str, call: list[re.Match[str]]) -> bool:
    start = call[0].start()
    begins_line = start == 0 or text[start - 1] == "\n"
    return begins_line and _STATEMENT_END.match(text, call[-1].end()) is not None


def _site(source: Source, call: list[re.Match[str]], alone: bool) -> Site:
    groups: list[list[re.Match[str]]] = [[]]
    depth = 0
    for token in call[2:-1]:
        if token[0] == "," and not depth:
            groups.append([])
        else:
            depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
            groups[-1].append(token)
    arguments: dict[str | int, Span] = {}
    constant = alone
    for position, group in enumerate(filter(None, groups)):
        named = len(group) > 2 and group[1][0] == "="
        value = group[2:] if named else group
        span = source.span(value[0].start(), value[-1].end())
        arguments[group[0][0] if named else position] = span
        constant = constant and _is_constant(value)
    return Site(call[0][0], source.span(call[0].start(), call[-1].end()), arguments, constant)


def _is_constant(value: list[re.Match[str]]) -> bool:
    previous = ","
    for token in value:
        indexes = token[0] == "[" and previous not in (",", "[")
        if indexes or not (token["string"] or token[0] in ("[", "]", ",")):
            return False
        previous = token[0]
    return True
