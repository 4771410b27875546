"""Quoting in commands."""

import shlex

from policylint.model import charset
from policylint.model.command import encode
from policylint.model.pattern import ANYTHING, chars, concat, either, one_of, optional, repeat

_TAB, _EXTRA_SPACE, _EXTRA_TAB = tuple(encode("a\t \tb")[1:4])
_GAP = concat(one_of(" " + _TAB), repeat(one_of(_EXTRA_SPACE + _EXTRA_TAB)))

# Holds every simple command, and costs a search far less than their grammar: it only rules out
# strings that no command encodes to, up to the first quote.
WELL_SPACED = concat(
    repeat(either(chars(~(charset.CONTROLS | charset.of(" '\"\\"))), _GAP)),
    optional(one_of("'\"\\"), ANYTHING),
)


def path_word(path: str) -> str:
    """The shell must still see the `~` of a path in the home folder."""
    return "~/" + shlex.quote(path[2:]) if path.startswith("~/") else shlex.quote(path)
