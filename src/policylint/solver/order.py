"""Orders the members of a union by their structure.

A set of Patterns iterates by address, which differs between runs; output must not.
"""

from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

from policylint.model.pattern import (
    Chars,
    Complement,
    Concat,
    Deferred,
    Intersection,
    Literal,
    Pattern,
    Repeat,
    Union,
    View,
)


def in_order(patterns: Iterable[Pattern]) -> list[Pattern]:
    return sorted(patterns, key=_shape)


@lru_cache(maxsize=131_072)
def _shape(pattern: Pattern) -> int:
    """Numbers hash alike in every run, unlike strings and objects."""
    match pattern:
        case Literal(text=text):
            return crc32(text.encode("utf-8", "replace"))
        case Chars(members=members):
            return hash(members)
        case Concat():
            heads = []
            while isinstance(pattern, Concat):
                heads.append(_shape(pattern.head))
                pattern = pattern.tail
            return hash((*heads, _shape(pattern)))
        case Union(options=parts) | Intersection(parts=parts):
            return hash((isinstance(pattern, Union), *sorted(map(_shape, parts))))
        case Repeat(inner=inner, least=least, most=most):
            return hash((_shape(inner), least, most or 0))
        case Complement(inner=inner):
            return ~_shape(inner)
        case View(translation=translation, inner=inner):
            return hash((_shape(inner), translation.erased, len(translation.table)))
        case Deferred(serial=serial):
            return serial
    raise TypeError(f"unknown Pattern {pattern!r}")
