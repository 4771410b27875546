"""The YAML between two `---` lines at the top of a Markdown file."""

import re

from policylint.model.source import Source, Span

_PLAIN = r"(?s)---\s*\n(.*?)---"
_LENIENT = r"(?ms)---[ \t]*(?:ya?ml)?\r?\n(.*?)(?:^---|\Z)"
_AS_MEANT = r"(?s)\s*+(?:```\w*\s*+)?(?:---\s*+)++(.*?)(?:[\r\n]\s?---|\Z)"


def find_frontmatter(source: Source, *, lenient: bool = False) -> Span | None:
    """The text from the first line to the next `---`, which may stand anywhere.

    `lenient` follows gray-matter: the first line may name the language, and the last be missing.
    Looking for a key in the text saves importing a YAML parser.
    """
    found = re.match(_LENIENT if lenient else _PLAIN, source.text)
    return source.span(*found.span(1)) if found else None


def stray_key(source: Source, keys: str, start: int = 0) -> Span | None:
    """A key, by regex, in what a reader would take for front matter; from `start` on."""
    meant = re.match(_AS_MEANT, source.text)
    key = re.compile(rf"(?<=[\r\n])(?:{keys})(?=:)")
    found = meant and key.search(source.text, max(start, meant.start(1)), meant.end(1))
    return source.span(*found.span()) if found else None
