"""Which command lines Codex splits into words. Any other it matches whole, as a script."""

import re

from policylint.model import charset, command
from policylint.model.pattern import (
    ANYTHING,
    chars,
    complement,
    concat,
    either,
    none_of,
    one_of,
    optional,
    repeat,
    without,
)
from policylint.syntax.shell import DECLARING_WORDS, Line, SimpleCommand

SHELL = "/bin/bash"

_SPLIT_NODES = {"program", "list", "pipeline", "command", "command_name", "concatenation"}
_SPLIT_NODES |= {"word", "number", "string", "string_content", "raw_string"}
_SPLIT_OPERATORS = {"&&", "||", ";", "|"}
_OPENING_WORDS = ("if", "case", "for", "select", "while", "until", "function", "!")

_PLAIN = ~(charset.CONTROLS | charset.of(" '\"\\$`;&|<>()#*?[]{}~^"))
_UNQUOTED = concat(chars(_PLAIN & ~charset.of("=")), repeat(chars(_PLAIN)))
_QUOTED = either(concat("'", repeat(none_of("'")), "'"), concat('"', repeat(none_of('"\\$`')), '"'))
_LITERAL_WORD = either(
    _UNQUOTED,
    concat(optional(_UNQUOTED), repeat(concat(_QUOTED, optional(_UNQUOTED)), 1)),
    command.encode("''"),
    command.encode('""'),
)
_DIGITS = repeat(chars(charset.DIGITS), 1)
_NUMBER = concat(optional("-"), optional("0x"), _DIGITS)
_IN_NAME = charset.LETTERS | charset.DIGITS | charset.of("_") | charset.between("\xc0", "\ud7ff")
_PROGRAM = without(
    _UNQUOTED,
    either(*_OPENING_WORDS, *DECLARING_WORDS),
    _NUMBER,
    # An assignment, or what the grammar mistakes for the start of an expansion.
    concat(repeat(chars(_IN_NAME), 1), either("=", "+=", "+:", "@", "%"), ANYTHING),
)

GAP = repeat(one_of(" " + command.encode("_\t \t_").strip("_")), 1)
LITERAL_WORDS = concat(_LITERAL_WORD, repeat(concat(GAP, _LITERAL_WORD)))
SPLIT = concat(_PROGRAM, repeat(concat(GAP, _LITERAL_WORD)))
WHOLE = complement(SPLIT)

# Unlike bash, the grammar ends a word at a line continuation.
_UP_TO_CONTINUATION = re.compile(r"""(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\[^\n]|[^\\\n]|\\\Z)+""", re.S)


def is_plain(word: str) -> bool:
    """Whether the word needs no quotes, as a program's name must not."""
    return _UNQUOTED.matches(word)


def can_be_program(word: str) -> bool:
    """Whether a line that Codex splits can begin with this word."""
    return _PROGRAM.matches(word)


def literal_words(simple: SimpleCommand) -> list[str | None]:
    """Each word's value; None where the shell would expand or unescape it."""
    spellings = [part for word in simple.words for part in _UP_TO_CONTINUATION.findall(word.text)]
    return [
        " ".join(command.split(text)) if _LITERAL_WORD.matches(command.encode(text)) else None
        for text in spellings
    ]


def split(line: Line) -> list[tuple[SimpleCommand, list[str]]]:
    """Each command with its words; nothing if Codex matches the line whole."""
    if line.broken or line.node_types - _SPLIT_NODES or set(line.operators) - _SPLIT_OPERATORS:
        return []
    found = []
    for simple in line.commands:
        values = literal_words(simple)
        words = [value for value in values if value is not None]
        if words != values or not words or not _is_bare(simple.words[0].text, words[0]):
            return []
        found.append((simple, words))
    return found


def _is_bare(spelling: str, value: str) -> bool:
    return spelling.partition("\\\n")[0] == value and not _NUMBER.matches(value)


def spelling(words: list[str]) -> str:
    """A line that Codex splits into these words, if the first `can_be_program`."""
    return " ".join(word if is_plain(word) else _quoted(word) for word in words)


def _quoted(word: str) -> str:
    return "'" + word.replace("'", "'\"'\"'") + "'"
