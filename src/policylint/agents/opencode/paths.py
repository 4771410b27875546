"""Lowers the rules for reads or writes.

`read` and `edit` patterns see a path relative to the project, `../` and all. A path outside it must
pass `external_directory` too, whose patterns see the absolute folder followed by `/*`.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from policylint.agents.opencode.builtin import DEFAULT, EXTERNAL
from policylint.agents.opencode.config import Permission
from policylint.agents.opencode.matching import deciding, language
from policylint.model.action import Decision, Kind, Places
from policylint.model.glob import Glob
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    complement,
    concat,
    either,
    intersection,
    literal,
    none_of,
    optional,
    repeat,
    union,
    without,
)
from policylint.model.rule import Rule

PERMISSIONS = {Kind.READ: "read", Kind.WRITE: "edit"}


def path_rules(kind: Kind, entries: Sequence[Permission], places: Places) -> Iterator[Rule]:
    own = deciding(entries, PERMISSIONS[kind])
    for entry in own:
        if not entry.pattern.startswith("../"):
            pattern = in_project(entry.pattern, places)
            yield Rule(kind, pattern, entry.decision, entry.origin, _globs(kind, entry.pattern))
    guards = list(_guards_outside(own, places))
    gates = deciding(entries, EXTERNAL)
    for denies, group in groupby(gates, lambda gate: gate.decision is Decision.DENY):
        run = [(gate, behind_gate(gate.pattern, places)) for gate in group]
        passed = union(pattern for _, pattern in run)
        for guard, reach in () if denies else guards:
            named = guard.pattern.startswith("../")
            pattern = intersection([passed, reach])
            yield Rule(kind, pattern, guard.decision, guard.origin, implied=not named)
        for gate, pattern in run:
            named = gate.key == EXTERNAL and gate.pattern.startswith("/")
            globs = _globs(kind, places.spell(gate.pattern)) if named else ()
            yield Rule(kind, pattern, gate.decision, gate.origin, globs)
    yield Rule(kind, ANYTHING, DEFAULT.decision, DEFAULT.origin)


def in_project(text: str, places: Places) -> Pattern:
    body = language(text)
    inside = concat(places.root.rstrip("/") + "/", body)
    return either(inside, places.root) if body.nullable else inside


def behind_gate(text: str, places: Places) -> Pattern:
    """The files outside the project that an `external_directory` pattern decides."""
    if text.endswith(("/*", "/**")) or not text.strip("*"):
        files = language(text) if text else NOTHING
    elif text.endswith(("*", "?")):
        folders = language(text[:-1] if text.endswith("?") else text)
        files = concat(intersection([folders, concat(ANYTHING, "/")]), repeat(none_of("/"), 1))
    else:
        files = NOTHING
    project = in_project("*", places)
    overlaps = files.after(places.root + "/") is not NOTHING or files.matches(places.root)
    nested = text.startswith(places.root + "/")
    return NOTHING if nested else without(files, project) if overlaps else files


def _guards_outside(
    own: Sequence[Permission], places: Places
) -> Iterator[tuple[Permission, Pattern]]:
    """Each ask or deny, with the paths outside the project that no allow takes from it."""
    allowed = NOTHING
    for entry in own:
        reach = _above_project(language(entry.pattern), places)
        if entry.decision is Decision.ALLOW:
            allowed = either(allowed, reach)
        elif (left := intersection([reach, complement(allowed)])) is not NOTHING:
            yield entry, left
        if reach is ANYTHING:
            return


def _above_project(relative: Pattern, places: Places) -> Pattern:
    """Of the paths outside the project, those whose relative form is in `relative`."""
    if relative is ANYTHING:
        return ANYTHING
    options = []
    folder = places.root
    while folder != "/" and (relative := relative.after("..")) is not NOTHING:
        folder, name = posixpath.split(folder)
        if relative.nullable:
            options.append(literal(folder))
        relative = relative.after("/")
        beside = without(relative, concat(name, optional("/", ANYTHING)))
        options.append(concat(folder.rstrip("/") + "/", beside))
    return union(options)


def _globs(kind: Kind, text: str) -> tuple[Glob, ...]:
    """What the author names. A wildcard that starts or ends a path stands for folders too."""
    if "?" in text or not text:
        return ()
    text = re.sub(r"(^|/)\*+$", r"\1**", text)
    text = re.sub(r"(^|/)\*+(?=[^/*])", r"\1**/*", text)
    return (Glob(kind, re.sub(r"^\*/", "**/", text)),)
