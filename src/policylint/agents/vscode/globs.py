"""VS Code's globs for paths, and its patterns for URLs."""

import re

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
    union,
    without,
)
from policylint.syntax.wildcard import glob_class

_SEGMENT = r"(?s)(?:\{[^}]*\}?|\[[^\]]*\]?|[^/])+|(?<![^/])(?=/)"
_TOKEN = r"(?s)\{([^}]*)\}|\[(\]?[^\]]*)\]|[{[].*|[*?]|[^{[*?]+"
_NAME_CHAR = none_of("/")
_FOLDERS = optional(ANYTHING, "/")


def path_pattern(glob: str) -> Pattern:
    """Over paths from the project's root. Braces do not nest."""
    segments = re.findall(_SEGMENT, glob.strip())
    if segments and set(segments) == {"**"}:
        return ANYTHING
    parts: list[Pattern | str] = []
    while segments[-2:] == ["**", "**"]:
        segments.pop()
    for number, segment in enumerate(segments, 1):
        if segment == "**":
            parts.append(_FOLDERS if number < len(segments) else optional("/", ANYTHING))
        else:
            parts += map(_token, re.finditer(_TOKEN, segment))
            parts.append("" if segments[number:] in ([], ["**"]) else "/")
    return concat(*parts)


def _token(token: re.Match[str]) -> Pattern | str:
    if token[1] is not None:
        return union(map(path_pattern, token[1].split(",")))
    if token[2] is not None:
        return glob_class(token[2])
    if token[0][0] in "{[":  # never closed, so the rest of the segment is lost
        return ""
    return {"*": repeat(_NAME_CHAR), "?": _NAME_CHAR}.get(token[0], token[0])


def url_pattern(glob: str) -> Pattern:
    """Scheme, host and path are matched apart. A path also covers what lies below it."""
    parts = re.match(r"(?s)(?:([^./:]*)://)?([^/?#]*)([^?#]*)", glob)
    assert parts
    scheme = either("http", "https") if parts[1] is None else _part(parts[1], ":/")
    host, any_port = parts[2].removesuffix(":*"), parts[2].endswith(":*")
    port = optional(":", repeat(chars(charset.DIGITS))) if any_port else ""
    path = concat(_part(parts[3].rstrip("/"), "?"), optional(one_of("/?"), ANYTHING))
    if parts[3].rstrip("/").endswith("*"):  # slashes at the end are dropped before a match
        head = _part(parts[3].rstrip("/*") + "/" * parts[3].rstrip("/").endswith("/*"), "?")
        path = intersection([path, concat(head, repeat(none_of("?")), none_of("/?"), ANYTHING)])
    return concat(
        scheme, "://", _part(host, "/"), port, without(path, concat(none_of("/"), ANYTHING))
    )


def _part(text: str, ends: str) -> Pattern:
    """A leading `*.` may stand for nothing, and a final `*` for no less than one character."""
    inside = none_of(ends)
    parts: list[Pattern | str] = []
    for token in re.finditer(r"\*\.|\*+|[^*]+", text):
        if token[0] == "*." and (token.start() == 0 or text[token.start() - 1] == "."):
            parts.append(optional(repeat(inside), "."))
        elif token[0][0] == "*":
            parts += [repeat(inside, int(token.end() == len(text))), token[0].lstrip("*")]
        else:
            parts.append(token[0])
    return concat(*parts)
