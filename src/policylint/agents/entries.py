"""Builds the entries of a table."""

import re
from functools import lru_cache

from policylint.model import charset
from policylint.model.action import Decision, Kind, Places
from policylint.model.glob import Glob, escape, path_glob
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    chars,
    concat,
    none_of,
    optional,
    repeat,
    union,
)
from policylint.model.rule import Opaque, Origin, Rule, Table

_UNCHECKED = Origin("a file that the agent does not check", Decision.ALLOW)


def fixed(kind: Kind, pattern: Pattern, origin: Origin) -> Rule:
    """An entry that gives its origin's own decision."""
    return Rule(kind, pattern, origin.decision, origin)


def perhaps(kind: Kind, within: Pattern, origin: Origin, reason: str) -> Rule:
    """An entry that may give its origin's decision, and is sure of nothing."""
    return Rule(kind, NOTHING, origin.decision, origin, opaque=Opaque(within, reason))


def host_entry(text: str, origin: Origin) -> Rule:
    """For a sandbox's list of hosts: `*` alone, or a name with an optional `*.` and `:port`."""
    if text == "*":
        return Rule(Kind.FETCH, ANYTHING, origin.decision, origin, (Glob(Kind.FETCH, "*"),))
    named = re.fullmatch(r"(?s)(\*\.)?(.*?)\.?(?::(\d+))?", text.lower())
    assert named
    below, name, port = named.groups("")
    label = concat(repeat(none_of("./:"), 1), ".")
    host = concat(repeat(label, 1) if below else "", name, optional("."))
    any_port = optional(":", repeat(chars(charset.DIGITS), 1))
    starts = []
    for scheme, usual in (("https", "443"), ("http", "80")):
        own_port = optional(":", port) if port == usual else concat(":", port)
        starts.append(concat(scheme, "://", host, own_port if port else any_port))
    shown = f"{below}{escape(name)}" + f":{port}" * (port not in ("", "443"))
    globs = (Glob(Kind.FETCH, f"https://{shown}/*"),)
    return Rule(Kind.FETCH, concat(union(starts), "/", ANYTHING), origin.decision, origin, globs)


def guarding_table(kind: Kind, guarded: Pattern, guard: Origin) -> Table:
    """For a file check that lets every other file through."""
    return Table([fixed(kind, guarded, guard), fixed(kind, ANYTHING, _UNCHECKED)])


@lru_cache(maxsize=64)
def any_of_files(places: Places, *globs: str) -> Pattern:
    return union(path_glob(glob, places) for glob in globs)
