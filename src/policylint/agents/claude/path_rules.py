"""`Read(…)` and `Edit(…)` rules as Patterns."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from policylint.agents.claude.rule_text import Written
from policylint.model import glob
from policylint.model.action import Kind, Places
from policylint.model.charset import LOWER_CASE
from policylint.model.glob import Glob
from policylint.model.pattern import Pattern, concat, view
from policylint.model.rule import Rule, Scope
from policylint.syntax.gitignore import IgnoreLine

PATH_TOOLS = {"Read": Kind.READ, "Edit": Kind.WRITE}

_CLASS_OR_FOREIGN = re.compile(r"\[[^]]*\]?|\\.|[^\0-\x7f]")


class PathSpecifier(NamedTuple):
    """A gitignore line, and the folder that it applies in. `anchor` is how the rule names that."""

    anchor: str
    folder: str
    line: IgnoreLine | None

    @classmethod
    def parse(cls, rule: Written, places: Places) -> "PathSpecifier":
        top, file = places.root, rule.span.source.path
        if rule.origin.scope is Scope.USER:
            top = f"{places.home}/.claude"
        elif rule.origin.scope is Scope.LAUNCH and file.endswith(".json"):
            top = places.absolute(file).rpartition("/")[0]
        return cls._parse(rule.specifier or "", top, rule.is_guard, places)

    @classmethod
    @lru_cache(maxsize=4096)
    def _parse(cls, text: str, top: str, is_guard: bool, places: Places) -> "PathSpecifier":
        """`top` is where a leading `/` starts."""
        if text.startswith("//"):
            anchor, folder, text = "//", "/", text[1:]
        elif text.startswith("~/"):
            anchor, folder, text = "~/", places.home, text[1:]
        elif text.startswith("/"):
            anchor, folder = "/", top
        else:
            anchor, folder, text = "", places.root, text.removeprefix("./")
        text = re.sub(r"/{2,}", "/", re.sub(r"\\\*\Z", "*", text))
        return cls(anchor, folder, IgnoreLine.parse(_without_contents(text, is_guard)))

    def pattern(self, exceptions: Sequence[IgnoreLine]) -> Pattern:
        assert self.line
        ignored = _lowered(self.line).ignored([_lowered(line) for line in exceptions])
        return concat(self.folder.rstrip("/") + "/", view(LOWER_CASE, ignored))

    def globs(self, kind: Kind, places: Places, *, contents: bool) -> tuple[Glob, ...]:
        assert self.line
        text = "/".join(self.line.segments)
        if re.search(r"(?<!\\)[?[]", text):
            return ()
        text = re.sub(r"\\([^*])", r"\1", text)
        folder = glob.escape(places.spell(self.folder))
        text = text if folder == "." else f"{folder.rstrip('/')}/{text}"
        text = (
            text.replace(glob.escape(places.home) + "/", "~/", 1) if self.anchor == "~/" else text
        )
        if text.endswith("**"):
            return (Glob(kind, text),)
        below = Glob(kind, f"{text}/**")
        return (below,) if contents or self.line.folders_only else (Glob(kind, text), below)


def _without_contents(text: str, is_guard: bool) -> str:
    """`dir/**` is taken for `dir`, which is why a guard finds that folder at any depth."""
    folder = text.removesuffix("/**")
    if folder == text or not folder.strip("/"):
        return text
    return folder if is_guard or "/" in folder or folder.startswith("!") else f"/{folder}"


def _lowered(line: IgnoreLine) -> IgnoreLine:
    """The view lowers only ASCII, so another letter becomes a class of its two cases."""

    def both_cases(found: re.Match[str]) -> str:
        cases = {found[0], found[0].lower()[0], found[0].upper()[0]}
        return f"[{''.join(sorted(cases))}]" if len(cases) > 1 and len(found[0]) == 1 else found[0]

    lowered = (segment.translate(LOWER_CASE.table) for segment in line.segments)
    return line._replace(segments=tuple(_CLASS_OR_FOREIGN.sub(both_cases, s) for s in lowered))


def path_entries(rules: Sequence[Written], places: Places) -> Iterator[Rule]:
    """A `!` rule makes an exception to those before it, in its own list and folder."""
    parsed = [(rule, PathSpecifier.parse(rule, places)) for rule in rules]
    negations = [(n, r, p.line) for n, (r, p) in enumerate(parsed) if p.line and p.line.negated]
    for number, (rule, path) in enumerate(parsed):
        if path.line is None or path.line.negated:
            continue
        exceptions = tuple(
            line
            for position, other, line in negations
            if position > number and not path.anchor and same_list(rule, other)
        )
        kind, origin = PATH_TOOLS[rule.tool], rule.origin
        pattern, globs = _meaning(path, exceptions, kind, places, origin.text.endswith("/**)"))
        yield Rule(kind, pattern, origin.decision, origin, globs)


@lru_cache(maxsize=4096)
def _meaning(
    path: PathSpecifier,
    exceptions: tuple[IgnoreLine, ...],
    kind: Kind,
    places: Places,
    contents: bool,
) -> tuple[Pattern, tuple[Glob, ...]]:
    return path.pattern(exceptions), path.globs(kind, places, contents=contents)


def same_list(one: Written, other: Written) -> bool:
    return (one.tool, one.origin.decision, one.origin.scope) == (
        other.tool,
        other.origin.decision,
        other.origin.scope,
    )
