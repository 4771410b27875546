"""Pieces of the wildcard syntaxes that several agents share."""

import re

from policylint.model import charset
from policylint.model.pattern import ANY_CHAR, ANYTHING, Pattern, chars, concat, optional, repeat


def wildcards(text: str, character: Pattern = ANY_CHAR, slash: Pattern | str = "/") -> Pattern:
    """`*` is any run of `character`, `?` is one, and `/` is `slash`. Nothing can be escaped."""
    special = {"*": repeat(character), "?": character, "/": slash}
    tokens = re.split(r"([*?/])", re.sub(r"\*+", "*", text))
    return concat(*(special.get(token, token) for token in tokens))


def glob_class(body: str) -> Pattern:
    """What stands between the brackets of a glob's `[a-c]` or `[!a]`."""
    negated = body.startswith(("!", "^"))
    members = 0
    for first, last in re.findall(r"(?s)(.)(?:-(.))?", body[negated:]):
        members |= charset.between(first, last or first)
    return chars(~members if negated else members)


def folder_tree(folder: str) -> Pattern:
    """An absolute folder, and all that lies below it."""
    return ANYTHING if folder == "/" else concat(folder, optional("/", ANYTHING))


def with_arguments(command: Pattern) -> Pattern:
    """The command alone, or followed by a space and anything."""
    return concat(command, optional(" ", ANYTHING))
