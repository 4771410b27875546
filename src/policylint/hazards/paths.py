"""The words by which a command can name a path."""

import posixpath
from functools import lru_cache

from policylint.hazards.terms import one_word
from policylint.model.action import Places
from policylint.model.pattern import (
    ANYTHING,
    EMPTY,
    NOTHING,
    Chars,
    Concat,
    Deferred,
    Intersection,
    Literal,
    Pattern,
    Repeat,
    Union,
    View,
    concat,
    either,
    intersection,
    none_of,
    optional,
    repeat,
    union,
    view,
    without,
)

_DETOUR_DEPTH = 3
_NAME = without(repeat(none_of("/"), 1), either(".", "..", "~"))
_BELOW = concat(_NAME, repeat(concat("/", _NAME)))


def _detours() -> Pattern:
    """Steps that end where they began: `./`, `src/../`."""
    steps = repeat(concat(".", repeat(either("/"), 1)))
    for _ in range(_DETOUR_DEPTH):
        steps = repeat(either("./", concat(_NAME, "/", steps, "../")))
    return steps


@lru_cache(maxsize=64)
def naming(paths: Pattern, places: Places, *, folders: bool) -> Pattern:
    """Words that name one of the absolute `paths`; with `folders`, also a folder above one."""
    if folders:
        paths = either(paths, folders_above(paths))
    starts: list[tuple[Pattern | str, str]] = [("/", "/"), ("~/", places.home)]
    starts += [(either("$HOME/", "${HOME}/"), places.home), (either("$PWD/"), places.root)]
    folder, up = places.root, EMPTY
    while folder != "/":
        starts.append((up, folder))
        folder, up = posixpath.dirname(folder), concat(up, "../")
    starts.append((concat(up, repeat(either("../"))), "/"))
    detours = _detours()
    ways = []
    for start, folder in starts:
        here = paths.after(folder.rstrip("/"))
        lead = concat(EMPTY if isinstance(start, str) else detours, start, detours)
        ways.append(concat(lead, intersection([here.after("/"), _BELOW]), optional("/")))
        if here.nullable:
            ways.append(concat(lead, optional(".")))
    ways += [
        either(name) for name in ("~", "..") if paths.matches(places.absolute(name).rstrip("/"))
    ]
    return one_word(union(ways))


def folders_above(paths: Pattern) -> Pattern:
    """At least each text that a slash follows in some member."""
    match paths:
        case Literal(text=text):
            return either(*(text[:end] for end, character in enumerate(text) if character == "/"))
        case Chars():
            return EMPTY if paths.matches("/") else NOTHING
        case Concat(head=head, tail=tail):
            return either(folders_above(head), concat(head, folders_above(tail)))
        case Union(options=options):
            return union(map(folders_above, options))
        case Intersection(parts=parts):
            return intersection(map(folders_above, parts))
        case Repeat(inner=inner):
            return concat(repeat(inner), folders_above(inner))
        case View(translation=translation, inner=inner):
            return view(translation, folders_above(inner))
        case Deferred(inner=inner):
            return folders_above(inner)
    return ANYTHING
