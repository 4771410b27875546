"""A command's options, and the Patterns of its arguments.

All Patterns here are for the `words` view. One over arguments starts with the gap before them.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from policylint.model.charset import DIGITS, LETTERS
from policylint.model.command import ANY_WORD, MORE_WORDS, WORD_CHAR, word
from policylint.model.pattern import (
    EMPTY,
    NOTHING,
    Pattern,
    chars,
    concat,
    deferred,
    either,
    intersection,
    literal,
    none_of,
    one_of,
    optional,
    repeat,
    union,
    without,
)

SYNTAX = (
    "abbreviated",
    "single-dash",
    "whole-words",
    "options-first",
    "inherited",
    "old-style",
    "plus-options",
    "negated",
    "getopt",
)
REST_OF_WORD = repeat(WORD_CHAR)
_ARGUMENT = concat(" ", ANY_WORD)
_OPTION_NAME = re.compile(r"--?[^-=\s][^=\s]*")


class Takes(Enum):
    NOTHING = ""
    VALUE = "="
    ATTACHED = "=?"


class Option(NamedTuple):
    names: tuple[str, ...]
    takes: Takes

    @classmethod
    def parse(cls, text: str) -> Option | None:
        takes = next(t for t in reversed(Takes) if text.endswith(t.value))
        names = tuple(name.removesuffix("=") for name in text.removesuffix(takes.value).split("|"))
        return cls(names, takes) if all(map(_OPTION_NAME.fullmatch, names)) else None


class Grammar:
    """`options` holds each option under each of its names."""

    def __init__(self, options: Mapping[str, Option], syntax: frozenset[str]) -> None:
        self.options = options
        self.syntax = syntax
        self.bundles = syntax.isdisjoint(("single-dash", "whole-words"))
        self._equals = NOTHING if "whole-words" in syntax else literal("=")
        self._doubled: dict[tuple[tuple[str, Option], ...], Pattern] = {}

    def _is_short(self, name: str) -> bool:
        return len(name) == 2 and self.bundles

    def _taking(self, *takes: Takes) -> list[Option]:
        return [option for option in dict.fromkeys(self.options.values()) if option.takes in takes]

    def _letters(self, *takes: Takes) -> str:
        names = (name for name, option in self.options.items() if option.takes in takes)
        return "".join(name[1] for name in names if self._is_short(name))

    def _long(self, *options: Option) -> Pattern:
        """The names that do not bundle, with their abbreviations."""
        names = [(n, option) for option in options for n in option.names if not self._is_short(n)]
        if "whole-words" in self.syntax:
            return either(*(name for name, _ in names))
        if "single-dash" in self.syntax:
            return concat("-", optional("-"), either(*(name.lstrip("-") for name, _ in names)))
        doubled = tuple((name, option) for name, option in names if name[1] == "-")
        if doubled and doubled not in self._doubled:
            self._doubled[doubled] = deferred(
                lambda: union(self._after_dashes(*entry) for entry in doubled), nullable=False
            )
        rest = self._doubled.get(doubled, NOTHING)
        return either(concat("--", rest), *(name for name, _ in names if name[1] != "-"))

    def _after_dashes(self, name: str, option: Option) -> Pattern:
        if "abbreviated" not in self.syntax:
            return literal(name[2:])
        rivals = [n for n, other in self.options.items() if other.names != option.names]
        shortest = 3
        while shortest < len(name) and (
            rivals := [n for n in rivals if n.startswith(name[:shortest])]
        ):
            shortest += 1
        rest = EMPTY
        for letter in reversed(name[shortest:]):
            rest = optional(letter, rest)
        return concat(name[2:shortest], rest)

    @cached_property
    def _flags(self) -> Pattern:
        """What may stand before a letter in a bundle."""
        return repeat(none_of(" -=" + self._letters(Takes.VALUE, Takes.ATTACHED)))

    @cached_property
    def _unbundled(self) -> Pattern:
        """Words such as `-chdir=x`, which look like a bundle and are not."""
        names = [name for name in self.options if name[1] != "-" and len(name) > 2]
        return concat(either(*names), optional("=", REST_OF_WORD))

    def _short(self, letters: str, rest: Pattern) -> Pattern:
        return without(concat("-", self._flags, one_of(letters), rest), self._unbundled)

    def _own_letters(self, option: Option) -> str:
        return "".join(name[1] for name in option.names if self._is_short(name))

    @cached_property
    def _option_like(self) -> Pattern:
        return concat(one_of("-+" if "plus-options" in self.syntax else "-"), ANY_WORD)

    @cached_property
    def _wants_next(self) -> Pattern:
        valued = self._taking(Takes.VALUE)
        return union([self._short(self._letters(Takes.VALUE), EMPTY), self._long(*valued)])

    @cached_property
    def _any_option(self) -> Pattern:
        """One option with its value. An undeclared one is taken for a flag."""
        alone = without(self._option_like, self._wants_next, literal("--"))
        return concat(" ", either(alone, concat(self._wants_next, _ARGUMENT)))

    @cached_property
    def _declared_flag(self) -> Pattern:
        flags = self._taking(Takes.NOTHING, Takes.ATTACHED)
        bundle = concat("-", repeat(one_of(self._letters(Takes.NOTHING)), 1))
        plus = concat("+", ANY_WORD) if "plus-options" in self.syntax else NOTHING
        long_with_value = concat("-", REST_OF_WORD, "=", REST_OF_WORD)
        attached = self._short(self._letters(Takes.VALUE, Takes.ATTACHED), ANY_WORD)
        return union([bundle, plus, long_with_value, attached, self._long(*flags)])

    @cached_property
    def possible_options(self) -> Pattern:
        """Any options, where an undeclared one may take a value."""
        undeclared = without(self._option_like, self._declared_flag, literal("--"))
        return repeat(either(self._any_option, concat(" ", undeclared, _ARGUMENT)))

    @cached_property
    def certain_options(self) -> Pattern:
        """Options after which the next word is surely an operand."""
        flag = without(self._declared_flag, self._wants_next)
        return repeat(concat(" ", either(flag, concat(self._wants_next, _ARGUMENT))))

    def _operand(self, value: Pattern = ANY_WORD) -> Pattern:
        return concat(" ", without(value, self._option_like))

    @cached_property
    def before_option(self) -> Pattern:
        """The arguments after which a word may still be an option."""
        if "options-first" in self.syntax:
            return self.possible_options
        return repeat(either(self._any_option, self._operand()))

    def leading_to_value(self, option: Option) -> Pattern:
        """One argument of an option, up to where its value starts."""
        short = self._short(self._own_letters(option), EMPTY)
        gap = " " if option.takes is Takes.VALUE else NOTHING
        long = concat(self._long(option), either(self._equals, gap))
        return concat(" ", either(long, concat(short, either("", "=", gap))))

    def option(self, option: Option, value: Pattern | None) -> Pattern:
        """The option as the next argument, and any further ones."""
        if value is not None:
            return concat(self.leading_to_value(option), value, MORE_WORDS)
        long = concat(self._long(option), optional(self._equals, REST_OF_WORD))
        short = self._short(self._own_letters(option), REST_OF_WORD)
        return concat(" ", either(long, short), MORE_WORDS)

    def standing_flag(self, option: Option) -> Pattern:
        """Like `option`, for a flag that neither `=false` nor a later `--no-` form takes back."""
        long = concat(self._long(option), optional(self._equals, "true"))
        letters = repeat(chars(LETTERS | DIGITS))
        bundle = self._short(self._own_letters(option), REST_OF_WORD)
        short = intersection([bundle, concat("-", letters)])
        negations = [f" --no-{name[2:5]}" for name in option.names if name[1] == "-"]
        undone = concat(self.before_option, either(*negations), REST_OF_WORD, MORE_WORDS)
        return concat(" ", either(long, short), without(MORE_WORDS, undone))

    def old_style(self, option: Option, value: Pattern | None) -> Pattern:
        """Arguments whose first word is a bundle with no dash. Values follow it, in order."""
        if "old-style" not in self.syntax:
            return NOTHING
        letters = repeat(none_of(" -./"))
        later = EMPTY if value is None else concat(repeat(_ARGUMENT), " ", value)
        return concat(" ", letters, one_of(self._own_letters(option)), letters, later, MORE_WORDS)

    def operand(self, first: int, or_later: bool, value: Pattern) -> Pattern:
        """Arguments that end with operand number `first`, or a later one, in `value`."""
        fixed = not or_later and value is not ANY_WORD
        options = self.possible_options if fixed else repeat(self._any_option)

        def times(item: Pattern, count: int, open_ended: bool = or_later) -> Pattern:
            return repeat(item, count, None if open_ended else count)

        def after_dashes(count: int) -> Pattern:
            return concat(" --", times(_ARGUMENT, count), " ", value)

        if "options-first" in self.syntax:
            later = concat(self._operand(), times(_ARGUMENT, max(first - 2, 0)), " ", value)
            plain = (
                later if first > 1 else either(self._operand(value), later if or_later else NOTHING)
            )
            return concat(options, either(plain, after_dashes(first - 1)))
        earlier = concat(self._operand(), options)
        ways = [concat(times(earlier, first - 1), self._operand(value))]
        ways += [concat(times(earlier, n), after_dashes(first - 1 - n)) for n in range(first)]
        return concat(options, union(ways))

    def last_operand(self, value: Pattern) -> Pattern:
        return concat(self.operand(1, True, value), self.possible_options)

    def before_operand(self, number: int, options: Pattern) -> Pattern:
        """The arguments before an operand, with the gap that follows them."""
        skipped = concat(options, optional(" --"))
        return concat(
            skipped, repeat(concat(self._operand(), skipped), number - 1, number - 1), " "
        )


def word_glob(text: str, star: Pattern = REST_OF_WORD) -> Pattern:
    """One word, in which `*` stands for `star`."""
    if "*" not in text:
        return word(text)
    first, *others = (word(piece) if piece else EMPTY for piece in text.split("*"))
    return concat(first, *(part for piece in others for part in (star, piece)))
