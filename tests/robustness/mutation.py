"""Seeded mutations that mostly keep a text's structure, so that they get past its parser."""

import re
from random import Random

from policylint.model.limits import MAX_FILE_BYTES

_STRING = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_VALUE = rf"(?:{_STRING})(?!\s*[:=])|\[[^][]*\]|\{{[^{{}}]*\}}|\b(?:true|false|\d+)\b|(?<=: )\w.*"
_TOKEN = r"\w+|\S"
_LINE = r"(?m)^.*\n"
_VALUES = (
    *("null", "true", "false", "None", "0", "-1", "1.5", "1e999", "nan", "9" * 400, "2024-01-01"),
    *('""', '" "', '"*"', '"**"', '"~"', '"/"', '".."', '"\\u0000"', '"\\ud800"', '"C:\\\\a"'),
    *("[]", "{}", "[1]", '[""]', "[[]]", "[{}]", "[null]", '{"a": 1}', "{a = 1}", "&a [*a]"),
    *('"a" * 3', '[x for x in ["a"]]', '"{env:A}"', '"{file:a}"', '"allow"', '"deny"'),
)
_PIECES = (
    *"*?{}[]()|^$/.,:;_-+!#&<>=~@%` \t\n\r'\"\\\0\x1b\x7f\x85éßİ\u2028\ufeff\udcff😀",
    *("**", "/**/", "../", "./", "~/", "//", ":*", " *", "__", "\\\\", '\\"', "\\n", "\\u0000"),
    *("\\ud800", "[!a]", "[z-a]", "[[:x:]]", "{a,b}", "{,}", "{9,1}", "{999}", "(?=a)", "(?<!a)"),
    *("(?<n>a)", "\\\\1", "\\\\b", ".*", "(a*)*", "$(a)", "${a}", "$((1))", "<(a)", " && ", " | "),
    *(" > a", " 2>&1", "<<A\n", "A=1 ", "bash -c ", "sudo ", "env ", "xargs ", "cd ", "domain:"),
    *(" or ", " except ", "effect ", "://", "/*", "*/", "---\n", "\r\n"),
)


def mutated(random: Random, text: str) -> str:
    for _ in range(random.choice((1, 1, 1, 2, 2, 3, 6))):
        text = random.choice(_MUTATIONS)(random, text)[: MAX_FILE_BYTES + 1]
    return text


def _place(random: Random, regex: str, text: str) -> tuple[int, int]:
    return random.choice([found.span() for found in re.finditer(regex, text)] or [(0, len(text))])


def _retype_value(random: Random, text: str) -> str:
    start, end = _place(random, _VALUE, text)
    return text[:start] + random.choice(_VALUES) + text[end:]


def _edit_string(random: Random, text: str) -> str:
    start, end = _place(random, _STRING, text)
    at = random.randint(start + 1, max(start + 1, end - 1))
    cut = min(at + random.choice((0, 0, 1, 4, 99)), max(at, end - 1))
    return text[:at] + random.choice(_PIECES) * random.choice((1, 1, 1, 2, 30)) + text[cut:]


def _reuse(random: Random, text: str) -> str:
    """Puts one string, value, word or line in the place of another."""
    regex = random.choice((_STRING, _VALUE, r"\w+", _LINE))
    (start, end), other = _place(random, regex, text), _place(random, regex, text)
    return text[:start] + text[slice(*other)] + text[end:]


def _repeat_or_drop(random: Random, text: str) -> str:
    start, end = _place(random, random.choice((_TOKEN, _LINE)), text)
    return text[:start] + text[start:end] * random.choice((0, 0, 2, 70)) + text[end:]


def _edit_anywhere(random: Random, text: str) -> str:
    at = random.randint(0, len(text))
    return text[:at] + random.choice(_PIECES) + text[at + random.choice((0, 0, 1, 2, len(text))) :]


_MUTATIONS = (*[_edit_string] * 4, *[_retype_value, _reuse] * 2, _repeat_or_drop, _edit_anywhere)
