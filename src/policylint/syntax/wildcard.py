"""Patterns in which `*` is any text, `?` is one character, and nothing can be escaped."""

import re

from policylint.model.pattern import ANY_CHAR, ANYTHING, Pattern, concat, optional, repeat


def wildcards(text: str, character: Pattern = ANY_CHAR, slash: Pattern | str = "/") -> Pattern:
    """The wildcards range over `character`, and each `/` stands for `slash`."""
    special = {"*": repeat(character), "?": character, "/": slash}
    tokens = re.split(r"([*?/])", re.sub(r"\*+", "*", text))
    return concat(*(special.get(token, token) for token in tokens))


def with_arguments(command: Pattern) -> Pattern:
    """The command alone, or followed by a space and anything."""
    return concat(command, optional(" ", ANYTHING))
