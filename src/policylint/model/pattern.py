"""Regular languages, and their concrete matcher.

Build Patterns with the functions below, never with the classes: equal trees are then one object.
Matching takes derivatives (what is left of a Pattern after one character) and remembers them,
so it never backtracks.
"""

from __future__ import annotations

import gc
import weakref
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import count
from operator import attrgetter
from typing import Any

from policylint.model import charset
from policylint.model.charset import CharSet, Translation

_NO_MATCH_LENGTH = 1 << 30
_FEW_OPTIONS = 5
_NULLABLE, _SHORTEST = attrgetter("nullable"), attrgetter("shortest")
_LONGEST_LITERAL = 512  # stepping through one keeps each of its suffixes
_serials = count()


class Pattern:
    """A set of strings.

    `nullable`: it holds the empty string. `shortest`: no member is shorter than this.
    """

    __slots__ = ("__weakref__", "_after", "_key", "_splits", "nullable", "shortest")

    _key: tuple[Any, ...]

    def __init__(self, nullable: bool, shortest: int) -> None:
        self.nullable = nullable
        self.shortest = shortest
        self._after: dict[str, Pattern] = {}
        self._splits: frozenset[CharSet] | None = None

    def matches(self, text: str) -> bool:
        return self.after(text).nullable

    def after(self, text: str) -> Pattern:
        """What may follow `text`. NOTHING proves that no member begins with it."""
        state = self
        for character in text:
            state = state._after.get(character) or state.step(character)
            if state is NOTHING or state is ANYTHING:
                break
        return state

    def step(self, character: str) -> Pattern:
        found = self._after.get(character)
        if found is None:
            found = self._after[character] = self._derive(character)
        return found

    def splits(self) -> frozenset[CharSet]:
        """Two characters that none of these sets tells apart have the same `step`."""
        if self._splits is None:
            self._splits = _one_copy(self._find_splits())
        return self._splits

    def _derive(self, character: str) -> Pattern:
        raise NotImplementedError

    def _find_splits(self) -> frozenset[CharSet]:
        raise NotImplementedError


@lru_cache(maxsize=8192)
def _one_copy(splits: frozenset[CharSet]) -> frozenset[CharSet]:
    """Thousands of Patterns have the same ones."""
    return splits


class Literal(Pattern):
    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        super().__init__(not text, len(text))
        self.text = text

    def matches(self, text: str) -> bool:
        return text == self.text

    def after(self, text: str) -> Pattern:
        return literal(self.text[len(text) :]) if self.text.startswith(text) else NOTHING

    def _derive(self, character: str) -> Pattern:
        return literal(self.text[1:]) if self.text[:1] == character else NOTHING

    def _find_splits(self) -> frozenset[CharSet]:
        return frozenset([1 << ord(self.text[0])] if self.text else [])


class Chars(Pattern):
    __slots__ = ("members",)

    def __init__(self, members: CharSet) -> None:
        super().__init__(False, 1 if members else _NO_MATCH_LENGTH)
        self.members = members

    def _derive(self, character: str) -> Pattern:
        return EMPTY if self.members >> ord(character) & 1 else NOTHING

    def _find_splits(self) -> frozenset[CharSet]:
        return frozenset([self.members])


class Concat(Pattern):
    __slots__ = ("head", "tail")

    def __init__(self, head: Pattern, tail: Pattern) -> None:
        super().__init__(head.nullable and tail.nullable, head.shortest + tail.shortest)
        self.head = head
        self.tail = tail

    def matches(self, text: str) -> bool:
        return _matches_in_parts(self, text)

    def after(self, text: str) -> Pattern:
        if not isinstance(self.head, Literal):
            return super().after(text)
        if text.startswith(self.head.text):
            return Pattern.after(self.tail, text[len(self.head.text) :])
        return _pair(self.head.after(text), self.tail)

    def _derive(self, character: str) -> Pattern:
        if not self.head.nullable:
            head = self.head.step(character)
            return NOTHING if head is NOTHING else _pair(head, self.tail)
        options = []
        rest: Pattern = self
        while isinstance(rest, Concat) and rest.head.nullable:
            options.append(_pair(rest.head.step(character), rest.tail))
            rest = rest.tail
        options.append(rest.step(character))
        return union(options)

    def _find_splits(self) -> frozenset[CharSet]:
        found: frozenset[CharSet] = frozenset()
        rest: Pattern = self
        while isinstance(rest, Concat):
            found |= rest.head.splits()
            if not rest.head.nullable:
                return found
            rest = rest.tail
        return found | rest.splits()


@lru_cache(maxsize=8192)
def _matches_in_parts(pattern: Pattern, text: str) -> bool:
    """Many Patterns share a head, whose derivatives serve them all while it ends in one place."""
    while isinstance(pattern, Concat):
        ends = _first_two_ends(pattern.head, text)
        if len(ends) != 1:
            return bool(ends) and pattern.after(text).nullable
        pattern, text = pattern.tail, text[ends[0] :]
    return pattern.matches(text)


@lru_cache(maxsize=1024)
def _first_two_ends(state: Pattern, text: str) -> tuple[int, ...]:
    """The lengths of the shortest members that `text` begins with."""
    if isinstance(state, Literal):
        return (len(state.text),) if text.startswith(state.text) else ()
    ends: tuple[int, ...] = (0,) if state.nullable else ()
    for length, character in enumerate(text, 1):
        state = state._after.get(character) or state.step(character)
        if state.nullable:
            ends += (length,)
            if len(ends) > 1:
                break
        elif state is NOTHING:
            break
    return ends


class Union(Pattern):
    __slots__ = ("_by_initial", "options")

    def __init__(self, options: frozenset[Pattern]) -> None:
        super().__init__(any(map(_NULLABLE, options)), min(map(_SHORTEST, options)))
        self.options = options
        self._by_initial: dict[str, list[Pattern]] | None = None

    def _derive(self, character: str) -> Pattern:
        options: Iterable[Pattern] = self.options
        if len(self.options) > _FEW_OPTIONS:
            groups = self._by_initial = self._by_initial or _by_initial(options)
            options = (*groups.get(character, ()), *groups.get("", ()))
        return union([o._after.get(character) or o.step(character) for o in options])

    def _find_splits(self) -> frozenset[CharSet]:
        return frozenset().union(*[option.splits() for option in self.options])


def _by_initial(patterns: Iterable[Pattern]) -> dict[str, list[Pattern]]:
    """By the character that each plainly begins with; under "" if there is none."""
    groups: dict[str, list[Pattern]] = {}
    for pattern in patterns:
        head = pattern
        while isinstance(head, Concat):
            head = head.head
        groups.setdefault(head.text[:1] if isinstance(head, Literal) else "", []).append(pattern)
    return groups


class Intersection(Pattern):
    __slots__ = ("parts",)

    def __init__(self, parts: frozenset[Pattern]) -> None:
        super().__init__(all(map(_NULLABLE, parts)), max(map(_SHORTEST, parts)))
        self.parts = parts

    def matches(self, text: str) -> bool:
        return all(part.matches(text) for part in self.parts)

    def _derive(self, character: str) -> Pattern:
        return intersection([part.step(character) for part in self.parts])

    def _find_splits(self) -> frozenset[CharSet]:
        return frozenset().union(*[part.splits() for part in self.parts])


class Repeat(Pattern):
    __slots__ = ("inner", "least", "most")

    def __init__(self, inner: Pattern, least: int, most: int | None) -> None:
        super().__init__(least == 0, least * inner.shortest)
        self.inner = inner
        self.least = least
        self.most = most

    def _derive(self, character: str) -> Pattern:
        most = None if self.most is None else self.most - 1
        return _pair(self.inner.step(character), repeat(self.inner, max(self.least - 1, 0), most))

    def _find_splits(self) -> frozenset[CharSet]:
        return self.inner.splits()


class Complement(Pattern):
    __slots__ = ("inner",)

    def __init__(self, inner: Pattern) -> None:
        super().__init__(not inner.nullable, int(inner.nullable))
        self.inner = inner

    def matches(self, text: str) -> bool:
        return not self.inner.matches(text)

    def _derive(self, character: str) -> Pattern:
        return complement(self.inner.step(character))

    def _find_splits(self) -> frozenset[CharSet]:
        return self.inner.splits()


class View(Pattern):
    __slots__ = ("inner", "translation")

    def __init__(self, translation: Translation, inner: Pattern) -> None:
        super().__init__(inner.nullable, inner.shortest)
        self.translation = translation
        self.inner = inner

    def matches(self, text: str) -> bool:
        return self.inner.matches(text.translate(self.translation.table))

    def after(self, text: str) -> Pattern:
        return view(self.translation, self.inner.after(text.translate(self.translation.table)))

    def _derive(self, character: str) -> Pattern:
        seen = character.translate(self.translation.table)
        return view(self.translation, self.inner.step(seen)) if seen else self

    def _find_splits(self) -> frozenset[CharSet]:
        preimages = map(self.translation.preimage, self.inner.splits())
        return frozenset([self.translation.erased, *preimages])


class Deferred(Pattern):
    """A Pattern that is built when a match first reaches it."""

    __slots__ = ("_build", "_built", "serial")

    def __init__(self, build: Callable[[], Pattern], nullable: bool) -> None:
        super().__init__(nullable, int(not nullable))
        self.serial = next(_serials)
        self._build = build
        self._built: Pattern | None = None

    @property
    def inner(self) -> Pattern:
        if self._built is None:
            built = self._build()
            if built.nullable != self.nullable:
                raise ValueError("a deferred Pattern was declared with the wrong `nullable`")
            self._built = built
        return self._built

    def _derive(self, character: str) -> Pattern:
        return self.inner.step(character)

    def _find_splits(self) -> frozenset[CharSet]:
        return self.inner.splits()


_interned: dict[tuple[Any, ...], Any] = {}
# Twins of a Pattern in use would multiply the states of a search, so only the others are forgotten.
_TO_SPARE = 300_000
_most_interned = _TO_SPARE


def _node(*key: Any) -> Pattern:
    """`key` is a class and its arguments."""
    node: Pattern | None = _interned.get(key)
    if node is None:
        if len(_interned) > _most_interned:
            forget_unused()
        node = _interned[key] = key[0](*key[1:])
    return node


def shared_count() -> int:
    return len(_interned)


def forget_unused() -> None:
    """Those that are still in use stay shared. A weak table would slow every step down."""
    global _most_interned
    kept = []
    while _interned:
        key, node = _interned.popitem()
        node._key = key
        kept.append(weakref.ref(node))
    gc.collect()
    _interned.update((node._key, node) for reference in kept if (node := reference()))
    _most_interned = len(_interned) + max(len(_interned), _TO_SPARE)


NOTHING: Pattern = Chars(0)
EMPTY: Pattern = Literal("")
ANY_CHAR: Pattern = Chars(charset.ALL)
ANYTHING: Pattern = Repeat(ANY_CHAR, 0, None)


def literal(text: str) -> Pattern:
    if len(text) <= _LONGEST_LITERAL:
        return _node(Literal, text) if text else EMPTY
    result = EMPTY
    for start in reversed(range(0, len(text), _LONGEST_LITERAL)):
        result = _pair(literal(text[start : start + _LONGEST_LITERAL]), result)
    return result


def chars(members: CharSet) -> Pattern:
    if members == charset.ALL:
        return ANY_CHAR
    return _node(Chars, members) if members else NOTHING


def one_of(characters: str) -> Pattern:
    return chars(charset.of(characters))


def none_of(characters: str) -> Pattern:
    return chars(~charset.of(characters))


def _pair(head: Pattern, tail: Pattern) -> Pattern:
    if head is NOTHING or tail is NOTHING:
        return NOTHING
    if head is EMPTY:
        return tail
    if tail is EMPTY:
        return head
    if (head is ANYTHING and tail.nullable) or (tail is ANYTHING and head.nullable):
        return ANYTHING
    return _node(Concat, head, tail)


def concat(*parts: Pattern | str) -> Pattern:
    """One after the other; a string stands for itself."""
    result, text = EMPTY, ""
    for part in reversed(parts):
        if isinstance(part, str):
            text = part + text
        elif isinstance(part, Literal):
            text = part.text + text
        else:
            result, text = _pair(part, _pair(literal(text), result)), ""
    return _pair(literal(text), result)


def union(options: Iterable[Pattern]) -> Pattern:
    flat: set[Pattern] = set()
    for option in options:
        if option is NOTHING:
            continue
        if option is ANYTHING:
            return ANYTHING
        if isinstance(option, Union):
            flat |= option.options
        else:
            flat.add(option)
    if len(flat) > 1:
        return _node(Union, frozenset(flat))
    return flat.pop() if flat else NOTHING


def either(*options: Pattern | str) -> Pattern:
    """`union` of its arguments; a string stands for itself."""
    return union(literal(option) if isinstance(option, str) else option for option in options)


def intersection(parts: Iterable[Pattern]) -> Pattern:
    flat: set[Pattern] = set()
    for part in parts:
        if part is NOTHING:
            return NOTHING
        if isinstance(part, Intersection):
            flat |= part.parts
        elif part is not ANYTHING:
            flat.add(part)
    if EMPTY in flat:
        return EMPTY if all(part.nullable for part in flat) else NOTHING
    if len(flat) > 1:
        return _node(Intersection, frozenset(flat))
    return flat.pop() if flat else ANYTHING


def complement(inner: Pattern) -> Pattern:
    if inner is NOTHING:
        return ANYTHING
    if inner is ANYTHING:
        return NOTHING
    return inner.inner if isinstance(inner, Complement) else _node(Complement, inner)


def without(kept: Pattern, *removed: Pattern) -> Pattern:
    return intersection([kept, complement(union(removed))])


def repeat(inner: Pattern, least: int = 0, most: int | None = None) -> Pattern:
    """From `least` to `most` times; None is no upper bound."""
    if most is not None and most < least:
        return NOTHING
    if inner.nullable:
        least = 0
    if most == 0 or inner is EMPTY:
        return EMPTY
    if inner is NOTHING:
        return NOTHING if least else EMPTY
    if inner is ANYTHING or (inner is ANY_CHAR and least == 0 and most is None):
        return ANYTHING
    return inner if least == most == 1 else _node(Repeat, inner, least, most)


def optional(*parts: Pattern | str) -> Pattern:
    return union([EMPTY, concat(*parts)])


def view(translation: Translation, inner: Pattern) -> Pattern:
    """The strings that are in `inner` once they are translated."""
    return inner if inner is NOTHING or inner is ANYTHING else _node(View, translation, inner)


def deferred(build: Callable[[], Pattern], *, nullable: bool) -> Pattern:
    """Put off building a large Pattern. It must not contain itself."""
    return Deferred(build, nullable)
