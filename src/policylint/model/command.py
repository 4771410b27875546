"""How a simple shell command appears to a Pattern.

Some rules match a command as it is spelt, others its words after unquoting. To make both regular
and exact, `encode` replaces each quoted special character, and each blank that separates nothing,
by a stand-in from the C1 controls. A command of plain words is its own encoding. Every shell
Pattern is then written in one of three views: `spelt`, `words` or `joined`.
"""

import re
import shlex
from functools import lru_cache

from policylint.model import charset
from policylint.model.charset import Translation
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    chars,
    concat,
    either,
    literal,
    none_of,
    one_of,
    optional,
    repeat,
    view,
    without,
)

_SPECIAL = " \t\n'\"\\$`;&|<>()#*?[]{}~!"
_QUOTED = {special: chr(0x80 + number) for number, special in enumerate(_SPECIAL)}
_TAB, _EXTRA_SPACE, _EXTRA_TAB, _CONTINUATION, _EMPTY_WORD = "\x9b\x9c\x9d\x9e\x9f"

_UNQUOTE = {stand_in: special for special, stand_in in _QUOTED.items()}
_LAYOUT = {_TAB: "\t", _EXTRA_SPACE: " ", _EXTRA_TAB: "\t", _CONTINUATION: "\n"}
_SYNTAX = dict.fromkeys(("'", '"', "\\", *_LAYOUT), "") | {_TAB: " "}
_SPELT = Translation(_UNQUOTE | _LAYOUT | {_EMPTY_WORD: ""})
_SQUEEZED = Translation(_UNQUOTE | dict.fromkeys((*_LAYOUT, _EMPTY_WORD), "") | {_TAB: " "})
_JOINED = Translation(_UNQUOTE | _SYNTAX | {_EMPTY_WORD: ""})
_WORDS = Translation({old: new for old, new in _UNQUOTE.items() if new != " "} | _SYNTAX)

_QUOTE = str.maketrans(_QUOTED)
_RESERVED = dict.fromkeys(range(0x80, 0xA0), "\N{REPLACEMENT CHARACTER}")
_NEEDS_ENCODING = re.compile(r"""['"\\\t\x80-\x9f]|  """)
_TOKEN = re.compile(r"""[ \t]+|(?:'[^']*'?|"(?:[^"\\]|\\.?)*"?|\\.?|[^ \t'"\\]+)+""", re.DOTALL)
_QUOTING = re.compile(r"""'([^']*)('?)|"((?:[^"\\]|\\.?)*)("?)|\\(.?)""", re.DOTALL)
_IN_DOUBLE_QUOTES = re.compile(r'\\([$`"\\\n])|[^$`]', re.DOTALL)


@lru_cache(maxsize=1024)
def encode(command: str) -> str:
    command = command.strip(" \t\n")
    if not _NEEDS_ENCODING.search(command):
        return command
    return _TOKEN.sub(lambda token: _encode_token(token[0]), command.translate(_RESERVED))


def decode(subject: str) -> str:
    return subject.translate(_SPELT.table)


def split(command: str) -> list[str]:
    """The words of a simple command, unquoted and unexpanded."""
    found = encode(command).translate(_WORDS.table).split(" ")
    return [w.replace(_QUOTED[" "], " ").replace(_EMPTY_WORD, "") for w in found if w]


def path_word(path: str) -> str:
    """Quoted, but for the `~` of a path in the home folder, which the shell must still see."""
    return "~/" + shlex.quote(path[2:]) if path.startswith("~/") else shlex.quote(path)


def _encode_token(token: str) -> str:
    if token[0] in " \t":
        extra = token[1:].replace(" ", _EXTRA_SPACE).replace("\t", _EXTRA_TAB)
        return (" " if token[0] == " " else _TAB) + extra
    encoded = _QUOTING.sub(_encode_quoting, token)
    return encoded if encoded.strip("'\"") else encoded + _EMPTY_WORD


def _encode_quoting(found: re.Match[str]) -> str:
    if found[1] is not None:
        return f"'{found[1].translate(_QUOTE)}{found[2]}"
    if found[3] is not None:
        return f'"{_IN_DOUBLE_QUOTES.sub(_encode_double_quoted, found[3])}{found[4]}'
    return _escaped(found[5])


def _encode_double_quoted(found: re.Match[str]) -> str:
    return _escaped(found[1]) if found[1] else found[0].translate(_QUOTE)


def _escaped(character: str) -> str:
    return "\\" + (_CONTINUATION if character == "\n" else character.translate(_QUOTE))


def spelt(inner: Pattern) -> Pattern:
    """Commands whose text, quotes and blanks included, is in `inner`."""
    return view(_SPELT, inner)


def joined(inner: Pattern) -> Pattern:
    """Commands whose unquoted words, joined by single spaces, are in `inner`."""
    return view(_JOINED, inner)


def squeezed(inner: Pattern) -> Pattern:
    """Like `spelt`, with one space for each run of blanks between two words."""
    return view(_SQUEEZED, inner)


def words(inner: Pattern) -> Pattern:
    """Like `joined`, but a space in `inner` is always the gap between two words.

    Build `inner` from `word`, `inside_word`, WORD_CHAR, ANY_WORD and MORE_WORDS.
    """
    return view(_WORDS, inner)


def inside_word(text: str) -> str:
    """`text` as a piece of one word, for use in `words`."""
    return text.replace(" ", _QUOTED[" "])


def word(text: str) -> Pattern:
    """Exactly this word, for use in `words`. It may be empty or hold spaces."""
    return literal(inside_word(text) or _EMPTY_WORD)


WORD_CHAR = none_of(" ")
ANY_WORD = repeat(WORD_CHAR, 1)
MORE_WORDS = either("", concat(" ", ANYTHING))


def containing_unquoted(characters: str) -> Pattern:
    """Commands in which one of these special characters is active. Needs no view."""
    return concat(ANYTHING, one_of(characters), ANYTHING)


EXPANDING = containing_unquoted("$`*?[{")
OPERATOR = re.compile(r"[;&|<>()`\n]")  # to search for in an encoded line
GLOBBING = containing_unquoted("*?[")

_KEYWORDS = "! { } [[ ]] if then elif else fi case esac in function select for while until do done"
_ORDINARY = ~(charset.CONTROLS | charset.of(_SPECIAL))


def _quotable(*, but: str) -> Pattern:
    return chars(_ORDINARY | charset.of("".join(_QUOTED[c] for c in _SPECIAL if c not in but)))


def _any_command() -> Pattern:
    escaped = concat("\\", one_of('$`"\\'.translate(_QUOTE)))
    lone_backslash = concat(_QUOTED["\\"], _quotable(but='$`"\\\n'))
    in_double = either(_quotable(but='$`"\\'), "$", escaped, lone_backslash)
    solid = either(
        chars(_ORDINARY | charset.of("$*?[]{}~!")),
        concat("\\", _quotable(but="\n")),
        concat("'", repeat(_quotable(but="'"), 1), "'"),
        concat('"', repeat(in_double, 1), '"'),
    )
    hollow = either("''", '""')
    rest = repeat(either(solid, hollow, "#"))
    one_word = either(
        concat(solid, rest),
        concat(repeat(hollow, 1), either(_EMPTY_WORD, concat(either(solid, "#"), rest))),
    )
    gap = concat(one_of(" " + _TAB), repeat(one_of(_EXTRA_SPACE + _EXTRA_TAB)))
    keyword = concat(either(*_KEYWORDS.split()), either("", concat(gap, ANYTHING)))
    substitution = concat(ANYTHING, "$", one_of("([".translate(_QUOTE)), ANYTHING)
    return without(concat(one_word, repeat(concat(gap, one_word))), keyword, substitution)


# What the solver ranges over: words with any quoting, globs and variables, but no keyword,
# operator, redirection, substitution, comment or line continuation.
SIMPLE_COMMANDS = _any_command()


def _well_quoted() -> Pattern:
    stand_in = chars(_ORDINARY | charset.of("$\\" + "".join(_QUOTED.values())))
    quoted = (concat(quote, repeat(stand_in), quote, optional(_EMPTY_WORD)) for quote in "'\"")
    unquoted = chars(_ORDINARY | charset.of("$*?[]{}~!#"))
    one_word = repeat(either(unquoted, concat("\\", stand_in), *quoted), 1)
    gap = concat(one_of(" " + _TAB), repeat(one_of(_EXTRA_SPACE + _EXTRA_TAB)))
    return concat(one_word, repeat(concat(gap, one_word)))


# Holds every simple command, and costs a search far less than their exact grammar.
WELL_QUOTED = _well_quoted()

_PLAIN_WORD = repeat(chars(_ORDINARY), 1)
PLAIN_COMMANDS = concat(_PLAIN_WORD, repeat(concat(" ", _PLAIN_WORD)))
