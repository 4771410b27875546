"""The keys at the top of a skill, command or sub-agent, each read on its own.

The engine, too, falls back on the plain text where the YAML is not valid.
"""

import re
from collections.abc import Iterator

from policylint.model.errors import ParseError
from policylint.model.source import Source, Span
from policylint.syntax.document import Node
from policylint.syntax.frontmatter import find_frontmatter

# A key at the indentation {0}, and its value down to the next key.
_FIELD = r"""(?m)^{0}["']?(\w[\w-]*)["']?[ \t]*:[ \t]*(.*(?:\n(?:{0}[ \t-].*|\r?$))*)"""
_INDENT = r"(?m)^([ \t]*+)[^#\s]"
_RULE = r"(?:\([^)]*\)?|[^\s,(])+"
_NEEDS_YAML = r"""\A["'[{>|&*!]|\A\s*\n| #"""


class FrontMatter:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.span = span = find_frontmatter(source)
        self._fields: dict[str, re.Match[str]] = {}
        if span:
            first = re.compile(_INDENT).search(source.text, span.start, span.end)
            field = re.compile(_FIELD.format(first[1] if first else ""))
            self._fields = {
                own[1]: own for own in field.finditer(source.text, span.start, span.end)
            }

    @property
    def keys(self) -> dict[str, Span]:
        return {key: self.source.span(*field.span(1)) for key, field in self._fields.items()}

    def get(self, key: str) -> Node | None:
        field = self._fields.get(key)
        if field is None:
            return None
        if re.search(_NEEDS_YAML, field[2]):
            from policylint.syntax.yaml import parse_yaml

            try:
                return parse_yaml(self.source, *field.span()).get(key)
            except ParseError:
                pass
        text = field[2].rstrip()
        span = self.source.span(field.start(2), field.start(2) + len(text))
        return Node(text, span, self.source.span(*field.span(1)))

    def listed(self, key: str) -> Iterator[tuple[str, Span]]:
        node = self.get(key)
        for item in node.one_or_many() if node else ():
            if isinstance(item.value, str):
                yield from listed_rules(item.value, item.span)


def listed_rules(value: str, within: Span) -> Iterator[tuple[str, Span]]:
    """Rules are parted by commas and blanks outside parentheses."""
    source, offset, end = within
    for rule in re.findall(_RULE, value):
        start = source.text.find(rule, offset, end)
        if start < 0:  # it is spelt with escapes
            yield rule, within
        else:
            offset = start + len(rule)
            yield rule, source.span(start, offset)
