"""The YAML between two `---` lines at the top of a Markdown file."""

import re

from policylint.model.source import Source, Span

_OPENING = r"---[ \t]*\r?\n"
_CLOSING = r"(?m)^---[ \t]*\r?$"
_LENIENT = r"(?ms)---[ \t]*(?:ya?ml)?\r?\n(.*?)(?:^---|\Z)"


def find_frontmatter(source: Source, *, lenient: bool = False) -> Span | None:
    """The text between the two lines. Looking for a key in it saves importing a YAML parser.

    `lenient` follows gray-matter: the first line may name the language, and the last be missing.
    """
    if lenient:
        found = re.match(_LENIENT, source.text)
        return source.span(*found.span(1)) if found else None
    opening = re.match(_OPENING, source.text)
    closing = opening and re.compile(_CLOSING).search(source.text, opening.end())
    return source.span(opening.end(), closing.start()) if opening and closing else None
