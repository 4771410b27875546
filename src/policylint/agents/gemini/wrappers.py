"""`bash -c SCRIPT` and its kin, whose script Gemini CLI checks as a line of its own."""

import re
from functools import cache

from policylint.model import charset
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    chars,
    concat,
    either,
    intersection,
    none_of,
    one_of,
    optional,
    repeat,
    without,
)
from policylint.syntax.shell import DECLARING_WORDS, KEYWORDS

_WRAPPER = (
    r"(?i)\s*(?:(?:\S+/)?(?:ba|z)?sh\s+(-c)|cmd\.exe\s+/c"
    r"|(?:powershell|pwsh)(?:\.exe)?\s+(?:-NoProfile\s+)?-Command)\s+"
)
_SUBSTITUTION = r"""(?s)'[^']*'?|\\.|"((?:[^"\\]|\\.?)*)"?|([$<>]\(|`)"""
_BLANKS = repeat(one_of(" \t"), 1)
_SYNTAX = "'\"\\$`;&|<>()#{}[]!\n\t"


def script_of(line: str) -> str:
    """The line without its wrapper, if it has one."""
    wrapper = re.match(_WRAPPER, line)
    if not wrapper:
        return line.strip()
    script = line[wrapper.end() :].strip()
    if len(script) < 2 or script[0] != script[-1] or script[0] not in "'\"":
        return script
    if wrapper[1] and re.fullmatch(r'(?s)"(?:[^"\\]|\\.)*"', script):
        return re.sub(r'\\(["\\$])', r"\1", script[1:-1])
    return script[1:-1]


def substitutes(script: str) -> bool:
    return any(
        token[2] or re.search(r"\$\(|`", re.sub(r"(?s)\\.", "x", token[1] or ""))
        for token in re.finditer(_SUBSTITUTION, script)
    )


def _any_case(text: str) -> Pattern:
    return concat(*(_BLANKS if c == " " else one_of(c.lower() + c.upper()) for c in text))


@cache
def wrapper() -> Pattern:
    """This and the other Patterns here are over a command as it is spelt."""
    folder = optional(repeat(none_of(' \t"'), 1), "/")
    posix = concat(folder, optional(either(_any_case("ba"), _any_case("z"))), _any_case("sh -c"))
    program = concat(either(*map(_any_case, ("powershell", "pwsh"))), optional(_any_case(".exe")))
    powershell = concat(program, optional(_any_case(" -NoProfile")), _any_case(" -Command"))
    return concat(either(posix, _any_case("cmd.exe /c"), powershell), _BLANKS)


@cache
def _odd_start() -> Pattern:
    """Commands that the engine's parser may not take for one ordinary command."""
    assignment = concat(repeat(chars(charset.LETTERS | charset.DIGITS | charset.of("_")), 1), "=")
    keyword = concat(either(*sorted(KEYWORDS - DECLARING_WORDS)), optional(_BLANKS, ANYTHING))
    assigning = concat(assignment, repeat(none_of(" \t")))
    only_assigning = concat(assigning, repeat(concat(_BLANKS, assigning)))
    return either(keyword, only_assigning, concat(one_of("!{}["), ANYTHING))


@cache
def _plain_script() -> Pattern:
    word = repeat(none_of(_SYNTAX + " "), 1)
    words = concat(word, repeat(concat(" ", word)))
    return without(words, _odd_start(), concat(wrapper(), ANYTHING))


def wrapped(script: Pattern) -> Pattern:
    """Wrappers around one command of plain words that is in `script`."""
    inner = intersection([script, _plain_script()])
    return concat(wrapper(), either(inner, concat("'", inner, "'"), concat('"', inner, '"')))


@cache
def unusual() -> Pattern:
    """Commands that are more than what they begin with."""
    return either(concat(wrapper(), ANYTHING), _odd_start())


@cache
def intricate() -> Pattern:
    """The unusual commands that only a parse can decide."""
    return without(unusual(), wrapped(ANYTHING))


@cache
def wrapped_substitution() -> Pattern:
    unquoted = repeat(none_of("'\"\\"))
    opening = either("$(", "`", "<(", ">(")
    in_quotes = concat('"', unquoted, either("$(", "`"))
    before = repeat(either(none_of("'\"\\"), concat('"', unquoted, '"')))
    single = concat("'", before, either(opening, in_quotes), ANYTHING, "'")
    double = concat('"', unquoted, optional("\\"), opening, ANYTHING, '"')
    return concat(wrapper(), either(single, double))
