"""The YAML between two `---` lines at the top of a Markdown file."""

import re

from policylint.model.source import Source, Span
from policylint.syntax.document import Node
from policylint.syntax.yaml import parse_yaml

_OPENING = r"---[ \t]*\r?\n"
_CLOSING = r"(?m)^---[ \t]*\r?$"


def find_frontmatter(source: Source) -> Span | None:
    """The text between the two lines. Looking for a key in it saves importing a YAML parser."""
    opening = re.match(_OPENING, source.text)
    closing = opening and re.compile(_CLOSING).search(source.text, opening.end())
    return source.span(opening.end(), closing.start()) if opening and closing else None


def parse_frontmatter(source: Source) -> Node | None:
    """None if the file has none. Spans are those of the whole file."""
    span = find_frontmatter(source)
    return None if span is None else parse_yaml(source, span.start, span.end)
