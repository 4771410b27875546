"""The tables for reading and writing: what the sandbox grants needs no prompt."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from policylint.agents.codex.profiles import Grant
from policylint.agents.codex.settings import Settings
from policylint.model.action import Decision, Kind, Places
from policylint.model.glob import Glob, escape
from policylint.model.limits import check_pattern
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    concat,
    literal,
    none_of,
    optional,
    repeat,
    union,
    without,
)
from policylint.model.rule import Opaque, Origin, Role, Rule
from policylint.syntax.wildcard import folder_tree, glob_class

_PROTECTED = (".git", ".agents", ".codex", ".aws")
_TIES = ("deny", "write", "read")
_BELOW = optional("/", ANYTHING)
_GLOB_TOKEN = re.compile(r"(?<![^/])\*\*(?:/|$)|\*+|\?|\[[!^]?\]?[^\]]*\]|\{[^{}]*\}|.", re.DOTALL)


def path_entries(settings: Settings) -> Iterator[Rule]:
    approval, places = settings.approval, settings.places
    granted = Decision.ASK if approval.asks_always else Decision.ALLOW
    for grant in _in_order(settings):
        pattern = _pattern(grant, places)
        if grant.access == "deny":
            globs = _globs(grant, places)
            yield Rule(Kind.READ, pattern, Decision.DENY, grant.origin, globs)
            write = Rule(Kind.WRITE, pattern, approval.escalation, grant.origin, implied=True)
            if grant.glob:
                doubt = Opaque(pattern, "on Linux, a deny glob protects only files that exist")
                write = replace(write, pattern=NOTHING, decision=Decision.DENY, opaque=doubt)
            yield write
        else:
            adds_reads = settings.profile.table is not None or grant.path == "/"
            if adds_reads and grant.origin.role is not Role.BUILTIN:
                yield Rule(Kind.READ, pattern, granted, grant.origin)
            decision = granted if grant.access == "write" else approval.escalation
            yield Rule(Kind.WRITE, pattern, decision, grant.origin)
    outside = Origin("outside the sandbox", approval.escalation, Role.DEFAULT)
    for kind in (Kind.READ, Kind.WRITE):
        yield Rule(kind, ANYTHING, outside.decision, outside)


def moved_entries(settings: Settings) -> Iterator[Rule]:
    """A command can rename a writable folder, and the next one finds its files unguarded.

    A folder that is a grant of its own is mounted, and so stays where it is.
    """
    grants, places = _in_order(settings), settings.places
    plain = [grant for grant in grants if not grant.glob]
    writable = (
        without(_pattern(grant, places), *(folder_tree(own.path) for own in plain[:number]))
        for number, grant in enumerate(plain)
        if grant.access == "write"
    )
    below = concat(without(union(writable), *(literal(own.path) for own in plain)), "/", ANYTHING)
    by_name = (_pattern(own, places) for own in grants if re.fullmatch(r"\*\*/[^/]+", own.glob))
    origin = Origin("a folder above a guarded file can be renamed", Decision.ALLOW)
    reason = "a folder above it can be renamed; a grant for that folder would hold it in place"
    for kind, paths in ((Kind.READ, without(below, *by_name)), (Kind.WRITE, below)):
        yield Rule(kind, NOTHING, Decision.ALLOW, origin, opaque=Opaque(paths, reason))


def _in_order(settings: Settings) -> list[Grant]:
    """Globs, then the deepest path. Each writable folder keeps a few of its own read-only."""
    profile = settings.profile
    grants = list(profile.grants)
    for grant in () if profile.writes_everywhere else profile.grants:
        for name in _PROTECTED if grant.access == "write" else ():
            origin = Origin(f"the sandbox keeps {name} read-only", settings.approval.escalation)
            grants.append(Grant(posixpath.join(grant.path, name), "read", origin))
    return sorted(grants, key=lambda g: (not g.glob, -len(g.path), _TIES.index(g.access)))


def _pattern(grant: Grant, places: Places) -> Pattern:
    if grant.glob:
        return concat(grant.path.rstrip("/") + "/", _glob_pattern(grant), _BELOW)
    if grant.path == "/tmp":
        # A policy must not read differently for being checked out in a temporary folder.
        inside = [folder for folder in places if folder.startswith("/tmp/")]
        above = (literal(str(own)) for folder in inside for own in PurePosixPath(folder).parents)
        return without(folder_tree(grant.path), *map(folder_tree, inside), *above)
    return folder_tree(grant.path)


def _glob_pattern(grant: Grant) -> Pattern:
    check_pattern(grant.glob, grant.origin.span, "*?[{")
    return _translated(grant.glob)


def _translated(glob: str) -> Pattern:
    return concat(*map(_piece, _GLOB_TOKEN.findall(glob)))


def _piece(token: str) -> Pattern:
    if token == "**/":
        return optional(ANYTHING, "/")
    if token[0] in "*?":
        return none_of("/") if token == "?" else repeat(none_of("/"))
    if len(token) == 1:
        return literal(token)
    if token[0] == "{":
        return union(map(_translated, token[1:-1].split(",")))
    return glob_class(token[1:-1])


def _globs(grant: Grant, places: Places) -> tuple[Glob, ...]:
    if re.search(r"[?\[{]", grant.glob):
        return ()
    text = escape(places.spell(grant.path))
    if grant.glob:
        return (Glob(Kind.READ, posixpath.normpath(posixpath.join(text, grant.glob))),)
    return Glob(Kind.READ, text), Glob(Kind.READ, posixpath.normpath(f"{text}/**"))
