"""The commands that `rules/` shows to stay clear of something, and what else needs no bound."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from policylint.hazards.catalog import Catalog
from policylint.hazards.commands import SYSTEM_FOLDER, Command, any_name
from policylint.hazards.forms import ShellForm, Wrapper
from policylint.hazards.grammar import REST_OF_WORD
from policylint.hazards.releases import unknown_options
from policylint.hazards.shelf import document
from policylint.hazards.terms import Slot
from policylint.model.command import MORE_WORDS, words
from policylint.model.pattern import (
    NOTHING,
    Pattern,
    concat,
    deferred,
    either,
    optional,
    repeat,
    union,
    without,
)

# Whether a form, or a command's footprint, is what is to be kept clear of.
Matters = Callable[[ShellForm | Command], bool]


class Vetted(NamedTuple):
    """`effects` are by the command that may have one."""

    effects: Mapping[str, str]
    guards: Sequence[str]


class Harmless(NamedTuple):
    """`rules/harmless.yaml` says what each holds."""

    variables: Sequence[str]
    tools: Sequence[str]
    hosts: Sequence[str]
    agents: Mapping[str, Vetted]


@cache
def harmless() -> Harmless:
    keys = document("harmless.yaml").plain()
    agents = {name: Vetted(**own) for name, own in keys["agents"].items()}
    return Harmless(**keys | {"agents": agents})


class Clear(NamedTuple):
    """Commands that have a bound, and no form or footprint that matters.

    `spelt_out` are so if the program gets just these words, and `inert` whatever follows its name.
    """

    spelt_out: Pattern
    inert: Pattern


def clear_of(catalog: Catalog, matters: Matters, names: Iterable[str] | None = None) -> Clear:
    """With `names`, a rule's words: only the programs among them, and no unknown option."""
    spelt = list(names or ())

    @cache
    def harmful(name: str) -> list[Pattern]:
        """A team's entry adds forms to a bundled one, so each must find the call clear."""
        entries = catalog.named(name)
        found = [_harmful(program, matters) for program in entries]
        return [*found, _with_unknown_options(entries[0], spelt)]

    def calls(build: Callable[[Command, Matters], Pattern]) -> Pattern:
        def own(known: Sequence[str]) -> Pattern:
            built = union(build(program, matters) for program in catalog.named(known[0]))
            return concat(any_name(known), without(built, *harmful(known[0])))

        if names is not None:
            return union(map(own, catalog.aliases(spelt)))
        return union(_lazily(known, own) for known in catalog.aliases())

    start = concat(
        repeat(concat(either(*harmless().variables), "=", REST_OF_WORD, " ")), SYSTEM_FOLDER
    )
    plain, appending = (calls(partial(_wrapping, appends=flag)) for flag in (False, True))
    inert = concat(repeat(concat(start, either(plain, appending))), start, calls(_inert))
    spelt_out = concat(repeat(concat(start, plain)), start, calls(_described))
    return Clear(words(either(spelt_out, inert)), words(inert))


def _lazily(names: Sequence[str], build: Callable[[Sequence[str]], Pattern]) -> Pattern:
    """The calls of a program, which is read only once a command has nearly named it."""
    built = cache(partial(build, names))

    def from_(start: str) -> Pattern:
        return concat(start, deferred(lambda: built().after(start), nullable=False))

    return union(from_(name.partition("*")[0][:-1]) for name in names)


@lru_cache(maxsize=512)  # every rule for a program asks the same
def _harmful(program: Command, matters: Matters) -> Pattern:
    """The arguments with which it has no bound, or a form or a footprint that matters."""
    found = []
    for command in program.walk():
        if matters(command):
            found.append(concat(command.route(), MORE_WORDS))
        for when, unless, footprint in command.cases:
            if footprint is None or matters(command.leaving(footprint)):
                found.append(command.arguments(when, unless))
        found += (f.arguments for f in command.bounding_forms if not f.wraps and matters(f))
    return union(found)


def _with_unknown_options(program: Command, spelt: Sequence[str]) -> Pattern:
    """An option after the start of a wrapped command, or of a sub-command, is that one's."""
    found = []
    for command in program.walk():
        if unknown := unknown_options(command, spelt):
            given = concat(" ", either(*unknown), optional("=", REST_OF_WORD), MORE_WORDS)
            grammar = command.grammar
            before = grammar.certain_options if command.commands else grammar.before_option
            found.append(concat(command.route(), before, given))
    return union(found)


@lru_cache(maxsize=512)
def _described(program: Command, matters: Matters) -> Pattern:
    return program.described()


@lru_cache(maxsize=512)
def _inert(program: Command, matters: Matters) -> Pattern:
    harmful = _harmful(program, matters)
    found = []
    for command in program.walk():
        below = command.lineage[1:]
        start = "".join(f" {own.names[0]}" for own in below)
        if command.complete and not command.commands and not any(f.wraps for f in command.forms):
            is_clear = not harmful.matches(start) and harmful.after(f"{start} ") is NOTHING
            path = concat(*(concat(" ", own.name) for own in below))
            found.append(concat(path, MORE_WORDS) if is_clear else NOTHING)
    return union(found)


def _wrapping(program: Command, matters: Matters, *, appends: bool) -> Pattern:
    def is_clear(command: Command) -> bool:
        """A form that needs no option might be had with whatever command is wrapped."""
        every = (form for own in command.lineage for form in own.bounding_forms)
        forms = (form for form in every if not form.wraps and matters(form))
        conditions = (
            (*condition, slot)
            for form in forms
            for condition in form.shape.when
            for slot in form.shape.slots or condition[:1] or [None]
        )
        return all(any(term and term.slot is Slot.OPTION for term in own) for own in conditions)

    commands = (command for command in program.walk() if command.complete)
    forms = (
        form for command in commands for form in command.forms if form.wraps and is_clear(command)
    )
    wrappers = (form for form in forms if isinstance(form, Wrapper) and not form.elsewhere)
    return union(form.prefix(certain=True) for form in wrappers if form.appends == appends)
