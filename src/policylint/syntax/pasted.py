"""Names what a chat, a web page, a merge or an old editor leaves in a file.

A parser that stumbles over one of these can only say what it expected.
"""

import re
import unicodedata

from policylint.model.errors import ParseError
from policylint.model.source import Source

_UNSEEN = "[\xa0\u2000-\u200b\u202f\u2060\u3000\ufeff]"
_TYPOGRAPHIC = "[\u2018\u2019\u201c\u201d]"
_IN_COMMAND = "[\xa0\u200b\u2060\ufeff]|(?<=[ :\"'])[\u2010-\u2014\u2212](?=-?[A-Za-z])"
_LONE_RETURN = r"\r(?!\n)"


def leftover_at(source: Source, offset: int) -> ParseError | None:
    """The cause of a syntax error at this place, if it is such a leftover."""
    number, _ = source.position(offset)
    line, start = source.line(number), source.offset(number, 1)
    whole = source.span(start, start + len(line))
    if line.lstrip().startswith("```"):
        return ParseError("a Markdown code fence was pasted in", whole, "remove the ``` lines")
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return ParseError("a merge conflict is unresolved", whole)
    sign, span = source.text[offset : offset + 1], source.span(offset, offset + 1)
    if re.match(_TYPOGRAPHIC, sign):
        return ParseError("a typographic quote", span, "use straight quotes")
    if re.match(_UNSEEN, sign):
        return ParseError(f"a stray {_character_name(sign)}", span, "type a plain space, or none")
    return lone_return(source) if sign == "\r" else None


def stray_after_key(source: Source, offset: int) -> ParseError | None:
    """YAML takes `key:` and a no-break space for text, and fails on this line or the next."""
    start = source.offset(source.position(offset)[0] - 1, 1)
    found = re.compile(f":{_UNSEEN}").search(source.text, start, offset + 2)
    return found and leftover_at(source, found.start() + 1)


def refuse_mark(source: Source) -> None:
    if source.bom:
        message = "the file begins with a byte-order mark"
        raise ParseError(message, source.first_line, "save it as UTF-8 without one")


def lone_return(source: Source) -> ParseError | None:
    found = re.search(_LONE_RETURN, source.text)
    message, help = "a line ends with a carriage return alone", "save it with LF or CRLF line ends"
    return found and ParseError(message, source.span(found.start(), found.start()), help)


def pasted_sign(command: str) -> str | None:
    """The name of a character that a page shows in place of a space or an option's hyphen."""
    found = re.search(_IN_COMMAND, command)
    return found and _character_name(found[0])


def _character_name(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character).lower()}"
