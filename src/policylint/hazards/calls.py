"""One concrete command, or the start of one, taken apart by what `rules/` knows of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, NamedTuple

from policylint.hazards.commands import Command
from policylint.hazards.forms import ShellForm, Wrapper
from policylint.hazards.grammar import Grammar, Option, Takes
from policylint.hazards.terms import Slot, Term
from policylint.model.command import decode, encode, split

if TYPE_CHECKING:
    from policylint.hazards.catalog import Catalog

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_NO_GRAMMAR = Grammar({}, frozenset())

Words = tuple[str, ...]


def tokens(text: str) -> Words:
    """The words as written, quotes included."""
    return tuple(decode(token) for token in encode(text).split(" ") if token)


def bundled(grammar: Grammar, token: str) -> list[Option]:
    """The declared options that one word gives."""
    if option := grammar.options.get(token.partition("=")[0]):
        return [option]
    found: list[Option] = []
    if token[:2] != "--" and grammar.bundles:
        for letter in token[1:]:
            if option := grammar.options.get(f"-{letter}"):
                found.append(option)
                if option.takes is not Takes.NOTHING:
                    break
    return found


def _wants_next(grammar: Grammar, token: str) -> bool:
    options = bundled(grammar, token)
    if not options or options[-1].takes is not Takes.VALUE:
        return False
    names = options[-1].names
    return token in names or (token[1] != "-" and "=" not in token and f"-{token[-1]}" in names)


def is_option(argument: Words) -> bool:
    return argument[0].startswith("-") and argument[0] != "-"


class Call(NamedTuple):
    """`lead` is variables and wrappers; `path` runs from the program to the last sub-command.

    Each of `arguments` is an operand, or an option with its value. `command` is None for a
    program that is not known.
    """

    lead: Words
    path: Words
    arguments: tuple[Words, ...]
    command: Command | None

    def __str__(self) -> str:
        return " ".join((*self.lead, *self.own_words))

    @property
    def own_words(self) -> Words:
        return (*self.path, *(word for argument in self.arguments for word in argument))

    @property
    def grammar(self) -> Grammar:
        return self.command.grammar if self.command else _NO_GRAMMAR

    @property
    def options(self) -> list[Words]:
        return [argument for argument in self.arguments if is_option(argument)]

    @property
    def operands(self) -> list[str]:
        arguments = self.arguments[len(self._dashless) :]
        return [argument[0] for argument in arguments if not is_option(argument)]

    @property
    def _dashless(self) -> Words:
        """The `czf` of `tar czf`."""
        first = self.arguments[0] if self.arguments else ("",)
        return first if "old-style" in self.grammar.syntax and first[0].isalpha() else ()

    @property
    def awaits_value(self) -> bool:
        last = self.arguments[-1] if self.arguments else ()
        if self._dashless and len(self.arguments) == 1:
            last = (f"-{last[0]}",)
        return len(last) == 1 and is_option(last) and _wants_next(self.grammar, last[0])

    def gives(self, option: Words) -> bool:
        """Whether it has this option already, or all the options of this bundle."""
        given = [other[0] for other in self.options] + [f"-{word}" for word in self._dashless]
        own = {known for token in given for known in bundled(self.grammar, token)}
        wanted = bundled(self.grammar, option[0])
        return option in self.options or (bool(wanted) and own.issuperset(wanted))

    def has(self, form: ShellForm, *more: str) -> bool:
        """Whether it has the form, with `more` words added. Most are ruled out uncompiled."""
        words = (*self.own_words, *more)
        grammar = form.command.grammar
        given = [*(w for w in words if w[:1] == "-"), *(f"-{word}" for word in self._dashless)]
        options = {option for token in given for option in bundled(grammar, token)}

        def may_hold(term: Term) -> bool:
            if term.slot is Slot.OPTION:
                return grammar.options[term.name] in options
            return term.slot is not Slot.VARIABLE

        possible = any(all(map(may_hold, condition)) for condition in form.shape.when)
        return possible and form.pattern.matches(encode(" ".join(words)))

    def with_arguments(self, arguments: Sequence[Words]) -> Call:
        return self._replace(arguments=tuple(arguments))


def call_of(program: Command | None, words: Words, lead: Words = ()) -> Call:
    """`words` start with the program's name."""
    command, path_length, position = program, 1, 1
    arguments: list[Words] = []
    while position < len(words):
        token, width = words[position], 1
        if is_option((token,)):
            width += _wants_next(command.grammar if command else _NO_GRAMMAR, token)
        elif command and all(map(is_option, arguments)) and (inner := _sub(command, token)):
            command, arguments, position = inner, [], position + 1
            path_length = position
            continue
        arguments.append(words[position : position + width])
        position += width
    return Call(lead, words[:path_length], tuple(arguments), command)


def _sub(command: Command, token: str) -> Command | None:
    exact = (inner for inner in command.commands if token in inner.names)
    wild = (c for c in command.commands for n in c.names if "*" in n and fnmatchcase(token, n))
    return next(exact, None) or next(wild, None)


def without_variables(words: Words) -> Words:
    return words[next((n for n, w in enumerate(words) if not _ASSIGNMENT.match(w)), len(words)) :]


def innermost_calls(catalog: Catalog, words: Words, lead: Words = ()) -> Iterator[Call]:
    """The command behind any local wrappers, once for each entry of its program."""
    own = without_variables(words)
    if not own:
        return
    lead += words[: len(words) - len(own)]
    programs: Sequence[Command | None] = catalog.named("".join(split(own[0])))
    for program in programs or [None]:
        call = call_of(program, own, lead)
        if (start := _inner_start(call)) and len(lead) < 32:
            yield from innermost_calls(catalog, own[start:], lead + own[:start])
        else:
            yield call


def _inner_start(call: Call) -> int | None:
    words = call.own_words
    if call.command is None or not call.arguments:
        return None
    for form in call.command.forms:
        if isinstance(form, Wrapper) and not form.elsewhere:
            for start in range(1, len(words)):
                if words[start][0] != "-" and form.precedes(words[1:start]):
                    return start if without_variables(words[start:]) else None
    return None
