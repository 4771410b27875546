"""Patterns in which `*` is any text, `?` is one character, and nothing can be escaped."""

import re

from policylint.model.errors import LimitError
from policylint.model.limits import MAX_PATTERN_LENGTH, MAX_WILDCARDS
from policylint.model.pattern import ANY_CHAR, ANYTHING, Pattern, concat, optional, repeat
from policylint.model.source import Span


def wildcards(text: str, character: Pattern = ANY_CHAR, slash: Pattern | str = "/") -> Pattern:
    """The wildcards range over `character`, and each `/` stands for `slash`."""
    special = {"*": repeat(character), "?": character, "/": slash}
    tokens = re.split(r"([*?/])", re.sub(r"\*+", "*", text))
    return concat(*(special.get(token, token) for token in tokens))


def with_arguments(command: Pattern) -> Pattern:
    """The command alone, or followed by a space and anything."""
    return concat(command, optional(" ", ANYTHING))


def check_size(text: str, span: Span) -> None:
    if len(text) > MAX_PATTERN_LENGTH:
        raise LimitError(f"longer than the limit of {MAX_PATTERN_LENGTH:,} characters", span)
    if text.count("*") + text.count("?") > MAX_WILDCARDS:
        raise LimitError(f"more wildcards than the limit of {MAX_WILDCARDS}", span)
