"""The fixed start of a shell allow, and the forms that can follow it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from policylint.hazards.calls import Call, Words, call_of, innermost_calls, is_option, tokens
from policylint.hazards.catalog import Catalog
from policylint.hazards.commands import Command
from policylint.hazards.everyday import everyday
from policylint.hazards.forms import FileForm, ShellForm, Wrapper, filled
from policylint.hazards.releases import recorded_options
from policylint.hazards.spellings import ONLY_PRINTS
from policylint.hazards.terms import Slot
from policylint.model import glob
from policylint.model.action import Kind
from policylint.model.command import PLAIN_COMMANDS, encode
from policylint.model.glob import Glob
from policylint.model.pattern import NOTHING, Pattern
from policylint.solver.answers import Found
from policylint.solver.search import search

_MOST_PROGRAMS = 60  # that one rule is tried with
_FILLER = "app"
_COMPLETIONS = {"/": _FILLER, "=": _FILLER, ":": "3000"}


class Stem(NamedTuple):
    """A rule is `call`, then a word that starts with `partial`, a wildcard and the `later` pieces.

    `loose`: only the rule's Pattern says what follows the program. `any_program`: the rule does
    not name this one.
    """

    call: Call
    partial: str = ""
    later: tuple[str, ...] = ()
    loose: bool = False
    any_program: bool = False

    @property
    def is_bare(self) -> bool:
        """It gives nothing but names."""
        return not self.call.arguments and not self.partial

    @property
    def is_prefix(self) -> bool:
        """Its only wildcard comes last."""
        return not "".join(self.later).strip()

    @property
    def is_aimed(self) -> bool:
        """It names an operand, or the start of one."""
        command = self.call.command
        starts_one = self.partial[:1] not in ("", "-") and not self.call.awaits_value
        return bool(self.call.operands or (starts_one and command and not command.commands))

    def forms(self) -> Iterator[ShellForm]:
        """At least every form that a command of the rule can have."""
        command = self.call.command
        if command is None or any(option[0] in ONLY_PRINTS for option in self.call.options):
            return
        for outer in command.lineage[:-1]:
            follows = "inherited" in outer.grammar.syntax
            yield from (form for form in outer.forms if follows or form.is_unconditional)
        yield from command.forms
        for inner in command.commands if not self.call.operands else ():
            if self._may_continue_with(inner):
                yield from inner.all_forms()

    def _may_continue_with(self, inner: Command) -> bool:
        if self.call.awaits_value or self.partial.startswith("-"):
            return True
        fixed = (name.partition("*") for name in inner.names)
        return any(
            name.startswith(self.partial) or (star and self.partial.startswith(name))
            for name, star, _ in fixed
        )

    def names(self, form: ShellForm) -> bool:
        """Whether the rule names the very command that has the form."""
        assert self.call.command is not None
        if self.any_program:
            return False
        named = form.command in self.call.command.lineage
        return named or (
            form.command.parent is self.call.command and self.partial in form.command.names
        )

    def holds(self, form: ShellForm) -> bool:
        """Whether the fixed words already have the form, whatever follows them."""
        if self.is_bare or not self.names(form) or isinstance(form, Wrapper):
            return False
        value = _FILLER if self.call.awaits_value else ""
        return self.call.has(form, self.partial or value)

    def takes_other_targets(self, form: ShellForm) -> bool:
        """Whoever writes `rm -r out*` means that folder, though `rm` is known to delete any."""
        is_portable = form.effect is not None and form.effect.portable
        return is_portable and self.is_aimed and not _has_one_target(form)

    def restated(self, example: Call) -> str:
        """An example, behind the rule's own wrappers and with its spelling of the names."""
        own, shared = self.call, 1
        if own.command and example.command and own.command in example.command.lineage:
            direct = len(own.path) == len(own.command.lineage)
            if direct and len(example.path) == len(example.command.lineage):
                shared = len(own.path)
        return self._finished((*own.lead, *own.path[:shared], *example.own_words[shared:]))

    def grafts(self, form: ShellForm, example: Call) -> Iterator[Words]:
        """The fixed words, continued as the example does. They may have lost its effect."""
        own, command = self.call, self.call.command
        assert command is not None
        if self.partial.count("'") % 2 or self.partial.count('"') % 2:
            return
        fixed = own.own_words
        starts_name = form.command not in command.lineage and self.partial[:1] != "-"
        if self.partial and (own.awaits_value or not starts_name):
            fixed += (self.partial + _COMPLETIONS.get(self.partial[-1], ""),)
            own = call_of(command.lineage[0], fixed)
        repeated = [option for option in example.options if own.gives(option)]
        if own.awaits_value:
            values = (option[1:] for option in repeated if option[1:])
            fixed += next(values, (_usual_value(own, form),))
        if example.command is not own.command:
            if example.command and command in example.command.lineage:
                depth = len(example.command.lineage) - len(command.lineage)
                yield (*fixed, *example.own_words[len(example.path) - depth :])
            elif _accepts(own, example.options):
                yield (*fixed, *(word for option in example.options for word in option))
            return
        if (
            _has_roving_verb(form, example)
            and example.operands[: len(own.operands)] != own.operands
        ):
            return
        new = [argument for argument in example.arguments if argument not in repeated]
        given = [argument for argument in new if not is_option(argument)][: len(own.operands)]
        in_place = [argument for argument in new if argument not in given]
        # A command that takes any number of targets is best shown with a second one.
        takes_more = (form.evident or self.takes_other_targets(form)) and not _has_one_target(form)
        ways = [new, in_place] if takes_more else [in_place]
        for arguments in (*ways, new) if isinstance(form, FileForm) else ways:
            yield (*fixed, *(word for argument in arguments for word in argument))

    def line(self, words: Words) -> str:
        return self._finished((*self.call.lead, *words))

    def _finished(self, words: Words) -> str:
        """With the rule's later pieces, unless the words have them already."""
        line = " ".join(words)
        if self.is_prefix:
            return line
        rest = _FILLER * self.later[0].startswith((".", "/")) + _FILLER.join(
            filter(None, self.later)
        )
        rest = (rest + _FILLER * rest.endswith((" ", "/"))).strip()
        return line if f" {rest} " in f"{line} " else f"{line} {rest}"


def _has_one_target(form: ShellForm) -> bool:
    """What follows the host of `ssh` is no second host."""
    terms = (term for condition in form.shape.when for term in condition)
    return any(t.slot is Slot.OPERAND and not t.or_later and not t.relation for t in terms)


def _has_roving_verb(form: ShellForm, example: Call) -> bool:
    """`delete` is a verb after `gcloud secrets`, but a name after `gcloud secrets create`."""
    terms = [term for condition in form.shape.when for term in condition if term.relation == "="]
    verbs = [verb for term in terms if term.or_later for verb in term.test.split("|")]
    # `aws ec2 stop-instances` belongs to its service.
    starts = [v[:-1] for t in terms if t.number > 1 for v in t.test.split("|") if v.endswith("-*")]
    words = (operand for operand in example.operands if operand[0].isalpha())
    return any(word in verbs or word.startswith(tuple(starts)) for word in words)


def _accepts(call: Call, options: Sequence[Words]) -> bool:
    """Options from another command's example. A mere group of commands takes none."""
    if call.command is None or (call.command.commands and call.command.parent):
        return False
    offered = recorded_options(call.command)
    given = {option[0].partition("=")[0] for option in options}
    return offered is None or given <= offered | set(
        recorded_options(call.command.lineage[0]) or ()
    )


def _usual_value(call: Call, form: ShellForm) -> str:
    """For the option that the call ends with: the value that the form's near misses give it."""
    option = call.arguments[-1][0]
    forms = (own for command in form.command.lineage for own in command.forms)
    misses = (tokens(filled(text)) for own in forms for text in own.account.counter_examples)
    values = (value for miss in misses for name, value in pairwise(miss) if name == option)
    return next((value for value in values if value[0] != "-" and "=" not in value), _FILLER)


def stems_of(commands: Pattern, globs: Sequence[Glob], catalog: Catalog) -> Iterator[Stem]:
    """None for a rule that names one exact command."""
    for named in globs:
        head, *later = glob.pieces(named.text)
        if later:
            yield from _stems(head, tuple(later), catalog)
    if not globs:
        yield from _loose_stems(commands, catalog)


def _loose_stems(commands: Pattern, catalog: Catalog) -> Iterator[Stem]:
    """For a rule that no glob can say, such as a regular expression."""
    rest = commands.after("unlisted-program ")
    if rest is NOTHING:
        for name in catalog.names_starting(commands)[:_MOST_PROGRAMS]:
            calls = innermost_calls(catalog, (name.partition("*")[0],))
            yield from (Stem(call, loose=True) for call in calls)
    elif isinstance(ending := search(Kind.SHELL, [rest, PLAIN_COMMANDS]), Found):
        yield from _any_program((), (f" {ending.subject}",), catalog)


def _stems(head: str, later: Words, catalog: Catalog) -> Iterator[Stem]:
    words, partial = tokens(head), ""
    if words and not encode(f"{head}x").endswith(" x"):
        words, partial = words[:-1], words[-1]
    calls = list(innermost_calls(catalog, words))
    if partial and (not calls or _starts_inner(catalog, calls, (*words, partial))):
        yield from _open_name(words, partial, later, catalog)
    elif not calls:
        yield from _any_program(words, later, catalog)
    else:
        yield from (Stem(call, partial, later) for call in calls)


def _starts_inner(catalog: Catalog, calls: list[Call], words: Words) -> bool:
    return any(len(c.lead) > len(calls[0].lead) for c in innermost_calls(catalog, words))


def _open_name(lead: Words, partial: str, later: Words, catalog: Catalog) -> Iterator[Stem]:
    """The wildcard starts inside the program's name, or inside a variable before it."""
    if "=" in partial:
        yield from _any_program((*lead, partial + _FILLER), later, catalog)
        return
    folder, slash, start = partial.rpartition("/")
    if slash and not folder.endswith("bin"):
        return
    for name in sorted(catalog.completions(start), key=len)[:_MOST_PROGRAMS]:
        for call in innermost_calls(catalog, (folder + slash + name,), lead):
            is_another = all(call.grammar is not own.grammar for own in catalog.named(start))
            yield Stem(call, later=later, any_program=is_another)


def _any_program(lead: Words, later: Words, catalog: Catalog) -> Iterator[Stem]:
    for name in everyday().interpreters:
        for call in innermost_calls(catalog, (name,), lead):
            yield Stem(call, later=later, any_program=True)
