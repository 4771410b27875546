"""A program or sub-command, and all the ways to spell a call that meets some conditions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

from policylint.hazards.grammar import REST_OF_WORD, Grammar, Takes, word_glob
from policylint.hazards.terms import Condition, Slot, Term
from policylint.model import charset
from policylint.model.command import ANY_WORD, MORE_WORDS
from policylint.model.pattern import (
    ANYTHING,
    EMPTY,
    Pattern,
    chars,
    concat,
    either,
    intersection,
    none_of,
    optional,
    repeat,
    union,
    without,
)

if TYPE_CHECKING:
    from policylint.hazards.forms import ShellForm

EVERY_PROGRAM = "*"
_VARIABLE_CHAR = chars(charset.LETTERS | charset.DIGITS | charset.of("_"))
ASSIGNMENTS = repeat(concat(repeat(_VARIABLE_CHAR, 1), optional("+"), "=", REST_OF_WORD, " "))
ANY_FOLDER = optional(repeat(none_of(" =")), "/")
SYSTEM_FOLDER = either("", "/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/local/bin/")


def any_name(names: Sequence[str]) -> Pattern:
    return union(word_glob(name, repeat(none_of(" /="))) for name in names)


class Footprint(NamedTuple):
    """What any call of a command may do besides its forms. Paths are globs, as in invariants.

    reads:    files whose content may reach the output, another file or the network
    writes:   files whose content the caller may come to choose
    updates:  the program's own records, whose content the caller does not choose
    runs:     files that can make it run code
    contacts: hosts
    hooks:    files that make it run the project's code, where the project has one
    """

    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    updates: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()
    contacts: tuple[str, ...] = ()
    hooks: tuple[str, ...] = ()


class Evidence(NamedTuple):
    """`kind` is `observed`, `read`, or `own` for a team's word. `source` names the release."""

    kind: str
    source: str = ""


class Case(NamedTuple):
    """The calls that do more than the others: `footprint`, or anything if it is None."""

    when: tuple[Condition, ...]
    unless: tuple[Condition, ...]
    footprint: Footprint | None


class Description(Protocol):
    """The part of a command's description that is read only when it is needed."""

    def forms(self, command: Command, *, possible: bool) -> list[ShellForm]: ...

    def commands(self, command: Command) -> list[Command]: ...

    def cases(self, command: Command) -> list[Case]: ...


class Command:
    """`names` are a name and its aliases. `complete`: its forms and footprint are all that it does.

    A Pattern of arguments starts after the last name that options cannot cross, which for
    `inherited` options is an ancestor's.
    """

    def __init__(
        self,
        names: tuple[str, ...],
        grammar: Grammar,
        parent: Command | None,
        complete: bool,
        entry: Description,
        footprint: Footprint,
        evidence: Evidence | None,
    ) -> None:
        self.names = names
        self.grammar = grammar
        self.parent = parent
        self.complete = complete and evidence is not None
        self.evidence = evidence
        self.footprint = footprint
        self.lineage: tuple[Command, ...] = (*parent.lineage, self) if parent else (self,)
        self._entry = entry

    @cached_property
    def forms(self) -> list[ShellForm]:
        return self._entry.forms(self, possible=False)

    @cached_property
    def bounding_forms(self) -> list[ShellForm]:
        """With the `possible` ones, which a proof must rule out and no witness may use."""
        return self.forms + self._entry.forms(self, possible=True)

    @cached_property
    def commands(self) -> list[Command]:
        return self._entry.commands(self)

    @cached_property
    def cases(self) -> list[Case]:
        return self._entry.cases(self)

    def leaving(self, footprint: Footprint) -> Command:
        """The same command in one of its cases."""
        other = copy(self)
        other.footprint = footprint
        return other

    def __str__(self) -> str:
        return " ".join(command.names[0] for command in self.lineage)

    def walk(self) -> Iterator[Command]:
        yield self
        for command in self.commands:
            yield from command.walk()

    def all_forms(self) -> list[ShellForm]:
        return self._all_forms

    @cached_property
    def _all_forms(self) -> list[ShellForm]:
        return [form for command in self.walk() for form in command.forms]

    @cached_property
    def name(self) -> Pattern:
        return any_name(self.names)

    @cached_property
    def _heir_of(self) -> Command | None:
        return self.parent if self.parent and "inherited" in self.parent.grammar.syntax else None

    def _step(self, certain: bool) -> Pattern:
        """From the parent's name to the end of this one's."""
        assert self.parent is not None
        grammar = self.grammar if self._heir_of else self.parent.grammar
        options = grammar.certain_options if certain else grammar.possible_options
        return concat(options, optional(" --"), " ", self.name)

    def route(self, *, certain: bool = False) -> Pattern:
        """From the program's name to the end of this command's."""
        return concat(*(command._step(certain) for command in self.lineage[1:]))

    @cached_property
    def _stops(self) -> list[Pattern]:
        """Within the arguments, each place where this command's options may start."""
        if self._heir_of is None:
            return [EMPTY]
        return [*self._heir_of._stops, concat(self._heir_of._stops[-1], self._step(False))]

    @cached_property
    def _opening(self) -> Pattern:
        return self._heir_of._opening if self._heir_of else self.route()

    def having(self, term: Term, value: Pattern | None, *, surely: bool = False) -> Pattern:
        """Arguments in which the term's slot is present, with that value if one is given."""
        grammar, (*earlier, own) = self.grammar, self._stops
        if term.slot is Slot.OPERAND:
            operand = grammar.operand(term.number, term.or_later, value or ANY_WORD)
            return concat(own, operand, MORE_WORDS)
        if term.slot is Slot.LAST_OPERAND:
            return concat(own, grammar.last_operand(value or ANY_WORD))
        if term.slot is Slot.DASHES:
            return concat(own, grammar.before_option, " --", MORE_WORDS)
        option = grammar.options[term.name]
        if surely and option.takes is Takes.NOTHING:
            itself = grammar.standing_flag(option)
        else:
            itself = grammar.option(option, value)
        # Without `inherited`, what follows a sub-command's name belongs to the sub-command.
        ends_early = self.commands and "inherited" not in grammar.syntax
        before = grammar.possible_options if ends_early else grammar.before_option
        places = [concat(own, before), *(concat(s, grammar.possible_options) for s in earlier)]
        return either(concat(union(places), itself), grammar.old_style(option, value))

    def arguments(
        self, when: Sequence[Condition], unless: Sequence[Condition], also: Pattern = ANYTHING
    ) -> Pattern:
        """What follows the program's name where one of `when` holds and none of `unless`."""

        def meeting(condition: Condition, surely: bool) -> Pattern:
            terms = (term for term in condition if term.slot is not Slot.VARIABLE)
            return intersection(self.having(t, t.value(), surely=surely) for t in terms)

        wanted = union(meeting(condition, False) for condition in when)
        whole = intersection([concat(self._stops[-1], MORE_WORDS), wanted, also])
        return concat(self._opening, without(whole, *(meeting(c, True) for c in unless)))

    def before_inner(self, slot: Term, *, certain: bool) -> Pattern:
        """The arguments before an inner command that starts at `slot`."""
        grammar = self.grammar
        options = grammar.certain_options if certain else grammar.possible_options
        if slot.slot is Slot.OPTION:
            option = grammar.options[slot.name]._replace(takes=Takes.VALUE)
            rest = concat(grammar.before_option, grammar.leading_to_value(option))
        elif slot.slot is Slot.DASHES:
            rest = concat(grammar.before_option, " -- ")
        else:
            rest = grammar.before_operand(slot.number, options)
        return concat(self._stops[-1], rest)

    def described(self) -> Pattern:
        """What follows the program's name where the forms say all that the call does."""
        ways = []
        for command in self.walk():
            if command.complete:
                rest = command.grammar.certain_options if command.commands else MORE_WORDS
                wrapping = (f.tail() for f in command.forms if f.wraps)
                ways.append(without(concat(command.route(certain=True), rest), *wrapping))
        return union(ways)


def setting(term: Term) -> Pattern:
    """The words before a program, where the first ones set the term's variable."""
    name = word_glob(term.name, repeat(_VARIABLE_CHAR))
    value = term.value() or REST_OF_WORD
    return concat(ASSIGNMENTS, name, optional("+"), "=", value, " ", optional(ANYTHING, " "))
