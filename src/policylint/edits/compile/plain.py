"""The plainly spelt actions, on which the agents agree most."""

from policylint.model import charset
from policylint.model.action import Kind, Places
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    chars,
    concat,
    either,
    optional,
    repeat,
    union,
    without,
)
from policylint.model.rule import Rule

_IN_WORD = charset.LETTERS | charset.DIGITS | charset.of("-_./:,@%+")
_WORD = concat(chars(_IN_WORD), repeat(chars(_IN_WORD | charset.of("="))))
_ORDINARY_COMMANDS = without(
    concat(_WORD, repeat(concat(" ", _WORD))), concat(ANYTHING, "/proc/", ANYTHING)
)
_LOWER = charset.between("a", "z") | charset.DIGITS | charset.of("-_")
_PART = repeat(chars(_LOWER), 1)
_DOTTED = concat(_PART, repeat(concat(".", _PART)))
_DEVICE = concat(
    ".", either("con", "prn", "aux", "nul", "com", "lpt"), repeat(chars(charset.DIGITS))
)
_ORDINARY_PATHS = without(
    repeat(concat("/", optional("."), _DOTTED), 1),
    concat(ANYTHING, _DEVICE, optional("/", ANYTHING)),
)
_ORDINARY_URLS = concat(
    either("https://", "http://"), _DOTTED, "/", repeat(chars(_IN_WORD | charset.of("=?&")))
)


def ordinary(kind: Kind, places: Places) -> Pattern:
    """Subjects with no quoting, shell syntax, capitals or port: on these the agents agree most."""
    if kind is Kind.SHELL:
        return _ORDINARY_COMMANDS
    if kind.is_path:
        return concat(either("", *places), _ORDINARY_PATHS)
    return _ORDINARY_URLS if kind is Kind.FETCH else ANYTHING


def named(rule: Rule, places: Places) -> Pattern:
    """What an entry says, without the other spellings that its agent lets it cover."""
    globs = [glob.pattern(places) for glob in rule.globs if glob.kind is rule.kind]
    return union(globs) if globs else rule.upper if rule.opaque else rule.core
