"""What Cursor's rules match: surely, by its documentation, and perhaps, where that is silent."""

import re
from typing import NamedTuple

from policylint.model import charset
from policylint.model.action import Decision, Kind, Places
from policylint.model.command import spelt
from policylint.model.glob import Glob
from policylint.model.pattern import (
    ANY_CHAR,
    ANYTHING,
    NOTHING,
    Pattern,
    chars,
    concat,
    either,
    none_of,
    optional,
    repeat,
    view,
)
from policylint.model.rule import Opaque, Origin, Rule
from policylint.syntax.wildcard import wildcards, with_arguments

_IN_SEGMENT = none_of("/")


class Coverage(NamedTuple):
    """`open_point` completes "Cursor does not document …", and `perhaps` includes `surely`."""

    kind: Kind
    surely: Pattern
    glob: str | None
    perhaps: Pattern = NOTHING
    open_point: str = ""

    def rule(self, decision: Decision, origin: Origin) -> Rule:
        reason = f"Cursor does not document {self.open_point}"
        opaque = Opaque(self.perhaps, reason) if self.open_point else None
        globs = (Glob(self.kind, self.glob),) if self.glob and "?" not in self.glob else ()
        return Rule(self.kind, self.surely, decision, origin, globs, opaque=opaque)


def command_reach(text: str, *, is_prefix: bool) -> Coverage:
    """`git`, `npm:install*` or `git status`. Only the editor documents the last as a prefix."""
    if not text.replace(":", "").strip("*"):
        return Coverage(Kind.SHELL, ANYTHING, "*")
    program, arguments = re.split(r"[: ]|$", text, maxsplit=1)
    # In `curl http://localhost:*`, the colon is the URL's own.
    if re.fullmatch(r"[^: ]+ .*:\*", text) and "://" not in text:
        arguments = arguments[:-2] + " *"
    spelling = f"{program} {arguments or '*'}"
    body = spelling.removesuffix(" *")
    # A lone name with a wildcard is one word; in a longer rule, wildcards cross words.
    pattern = wildcards(body, none_of(" ") if body == program else ANY_CHAR)
    if text.startswith(f"{program}:") and text.endswith(" *"):
        point = f"whether `{text}` also matches `{body}` alone"
        perhaps = spelt(with_arguments(pattern))
        return Coverage(Kind.SHELL, spelt(wildcards(spelling)), spelling, perhaps, point)
    if spelling.endswith(" *") or (is_prefix and text[len(program)] == " " and text[-1] != "*"):
        return Coverage(Kind.SHELL, spelt(with_arguments(pattern)), f"{body} *")
    if spelling.endswith("*"):
        return Coverage(Kind.SHELL, spelt(pattern), spelling)
    point = f"whether `{text}` also matches with more arguments"
    return Coverage(Kind.SHELL, spelt(pattern), spelling, spelt(with_arguments(pattern)), point)


def path_reach(kind: Kind, text: str, places: Places) -> Coverage:
    surely = _path(text, places)
    loose, points = re.sub(r"\{[^{}/]*,[^{}/]*\}", "*", text), []
    if loose != text:
        points.append("expands braces")
    if "/" not in text.rstrip("/") and not text.startswith(("**", "~")):
        loose = f"**/{loose}"
        points.append("also matches in sub-folders")
    perhaps = _path(loose, places)
    if not re.search(r"[*?.][^/]*$", text) or text.endswith("/"):
        perhaps = concat(perhaps, optional("/", ANYTHING))
        points.append("covers a folder's contents")
    point = f"whether `{text}` {' or '.join(points)}" if points else ""
    return Coverage(kind, surely, text, either(surely, perhaps), point)


def _path(text: str, places: Places) -> Pattern:
    path = places.absolute(text)
    start = next((folder for folder in places if path.startswith(folder + "/")), "")
    special = {"/**/": concat(optional("/", ANYTHING), "/"), "**": ANYTHING}
    tokens = re.split(r"(/\*\*/|\*\*)", re.sub(r"(/\*\*)+(?=/|$)", "/**", path[len(start) :]))
    return concat(start, *(special.get(t) or wildcards(t, _IN_SEGMENT) for t in tokens))


def domain_reach(text: str) -> Coverage:
    if not text.strip("*"):
        return Coverage(Kind.FETCH, ANYTHING, "*")
    host = wildcards(text.lower(), none_of("/:"))
    port = optional(":", repeat(chars(charset.DIGITS), 1))
    url = concat(either("https://", "http://"), host, port, "/", ANYTHING)
    return Coverage(Kind.FETCH, url, f"https://{text.lower()}/*")


def mcp_reach(text: str, *, ignores_case: bool) -> Coverage:
    text = text.lower() if ignores_case else text
    server, colon, tool = text.partition(":")
    if not colon:
        within = wildcards(re.split(r"[, ]", server)[0] + "/*")
        return Coverage(Kind.MCP, NOTHING, None, within, "an MCP rule without `:`")
    glob = f"{server}/{tool}"
    pattern = ANYTHING if glob == "*/*" else wildcards(glob)
    return Coverage(Kind.MCP, view(charset.LOWER_CASE, pattern) if ignores_case else pattern, glob)
