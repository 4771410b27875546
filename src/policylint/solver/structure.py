"""Exact arguments from the shape of Patterns, which spare a search."""

from collections.abc import Iterable

from policylint.model.charset import Translation
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Complement,
    Concat,
    Intersection,
    Literal,
    Pattern,
    Repeat,
    Union,
    View,
    concat,
    union,
    view,
)
from policylint.solver.answers import Absent, Query
from policylint.solver.walk import walk

_DEPTH = 12
# Behind a shared head near the top, what is left is small enough to walk.
_WALKED_DEPTH = 3
_WALKED_STATES = 600


def includes(outer: Pattern, inner: Pattern, depth: int = _DEPTH) -> bool:
    """True proves that `outer` holds all of `inner`. False proves nothing."""
    is_option = isinstance(outer, Union) and inner in outer.options
    if inner is outer or inner is NOTHING or outer is ANYTHING or is_option:
        return True
    if depth == 0 or (inner.nullable and not outer.nullable):
        return False
    depth -= 1
    if isinstance(inner, Literal):
        return outer.matches(inner.text)
    if isinstance(inner, Union):
        return all(includes(outer, option, depth) for option in inner.options)
    if isinstance(outer, Intersection):
        return all(includes(part, inner, depth) for part in outer.parts)
    if isinstance(inner, Intersection):
        return any(includes(outer, part, depth) for part in inner.parts)
    if isinstance(inner, Concat) and isinstance(inner.head, Literal):
        return includes(outer.after(inner.head.text), inner.tail, depth)
    if isinstance(outer, Union):
        return any(includes(option, inner, depth) for option in outer.options)
    return _same_shape_includes(outer, inner, depth)


def _same_shape_includes(outer: Pattern, inner: Pattern, depth: int) -> bool:
    if isinstance(outer, View) and isinstance(inner, View):
        return outer.translation is inner.translation and includes(outer.inner, inner.inner, depth)
    if isinstance(outer, Complement) and isinstance(inner, Complement):
        return includes(inner.inner, outer.inner, depth)
    if not isinstance(outer, Concat):
        return False
    if isinstance(inner, Concat) and includes(outer.head, inner.head, depth):
        if includes(outer.tail, inner.tail, depth):
            return True
        if inner.head is outer.head and depth >= _DEPTH - _WALKED_DEPTH:
            rest = Query((inner.tail,), (outer if is_starred(outer.head) else outer.tail,))
            if isinstance(walk(rest, _WALKED_STATES)[0], Absent):
                return True
    return outer.head.nullable and includes(outer.tail, inner, depth)


def includes_plainly(outer: Pattern, inner: Pattern) -> bool:
    """Like `includes`, by their literal text and shape alone."""
    return includes(outer, inner, _DEPTH - _WALKED_DEPTH)


def is_boolean(pattern: Pattern) -> bool:
    """It is made of others by `and` or `not`."""
    return isinstance(pattern, Intersection | Complement)


def is_starred(pattern: Pattern) -> bool:
    """Two members, one after the other, are a member."""
    return isinstance(pattern, Repeat) and pattern.nullable and pattern.most is None


def factored(patterns: Iterable[Pattern], depth: int = _DEPTH) -> Pattern:
    """Their union, with shared views and heads pulled out so that a search meets each once."""
    views: dict[Translation, list[Pattern]] = {}
    tails: dict[Pattern, list[Pattern]] = {}
    others = []
    whole = union(patterns)
    if not isinstance(whole, Union) or depth == 0:
        return whole
    for pattern in whole.options:
        if isinstance(pattern, View):
            views.setdefault(pattern.translation, []).append(pattern.inner)
        elif isinstance(pattern, Concat):
            tails.setdefault(pattern.head, []).append(pattern.tail)
        else:
            others.append(pattern)
    others += [
        view(translation, factored(inners, depth - 1)) for translation, inners in views.items()
    ]
    others += [concat(head, factored(own, depth - 1)) for head, own in tails.items()]
    return union(others)
