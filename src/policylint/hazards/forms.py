"""A form: one way in which a command, an MCP tool or a web host has an effect."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from policylint.hazards.commands import ANY_FOLDER, ASSIGNMENTS, Command, setting
from policylint.hazards.effects import Effect
from policylint.hazards.paths import naming
from policylint.hazards.terms import FILE, Condition, Slot, Term
from policylint.model.action import Kind, Places
from policylint.model.command import ANY_WORD, encode, word, words
from policylint.model.glob import Glob
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    concat,
    deferred,
    intersection,
    none_of,
    union,
)

COMMAND = "COMMAND"
URL = "URL"
_PLACEHOLDER = re.compile(rf"(?<![A-Z_])({FILE}|{COMMAND}|{URL})(?![A-Z_=])")
_PLAIN_PATH = re.compile(r"[\w@%+=:,./~-]+")


class Account(NamedTuple):
    """What `rules/` says of a form in words. Examples still hold their placeholders."""

    reason: str
    examples: tuple[str, ...]
    counter_examples: tuple[str, ...]
    safer: tuple[str, ...]
    evident: bool
    minor: bool
    then: str = ""  # the next command, where an example only stores what it is to run
    at_times: bool = False  # an example needs a state that most projects are not in


def for_tilde(template: str) -> str:
    """The shell expands `~` at the start of a word, but not after an option's `=`."""
    return re.sub(rf"( --[\w-]+)={FILE}\b", rf"\1 {FILE}", template)


@lru_cache(maxsize=1024)
def filled(
    template: str,
    file: str = "notes.txt",
    command: str = "whoami",
    url: str = "https://example.com",
) -> str:
    file = file if _PLAIN_PATH.fullmatch(file) else shlex.quote(file)
    template = for_tilde(template) if file.startswith("~") else template
    values = {FILE: file, COMMAND: command, URL: url}
    return _PLACEHOLDER.sub(lambda found: values[found[0]], template)


class Form:
    """`effect` is None for a form that only reads, writes or wraps."""

    kind: Kind
    program = ""
    recursive = False

    def __init__(self, effect: Effect | None, account: Account) -> None:
        self.effect = effect
        self.account = account
        self.reason = account.reason
        self.minor = account.minor
        self.evident = account.evident

    @cached_property
    def pattern(self) -> Pattern:
        """All its spellings, wrappers apart."""
        return self._compile()

    def _compile(self) -> Pattern:
        raise NotImplementedError

    def examples(self, **values: str) -> list[str]:
        """The best first. `file`, `command` (of plain words) and `url` fill the placeholders."""
        return [filled(template, **values) for template in self.account.examples]

    @property
    def safer(self) -> tuple[Glob, ...]:
        return tuple(Glob(self.kind, text) for text in self.account.safer)

    def has(self, effect: str) -> bool:
        return self.effect is not None and effect in self.effect.implies


class ListedForm(Form):
    """MCP tools or URLs, listed by globs."""

    def __init__(self, kind: Kind, members: Pattern, effect: Effect | None, account: Account):
        super().__init__(effect, account)
        self.kind = kind
        self._members = members

    def _compile(self) -> Pattern:
        return self._members


class Shape(NamedTuple):
    """When a command has the form. `slots` hold the files, or start the inner command."""

    when: tuple[Condition, ...]
    unless: tuple[Condition, ...]
    slots: tuple[Term, ...] = ()


class ShellForm(Form):
    kind = Kind.SHELL
    wraps = False

    def __init__(self, command: Command, shape: Shape, effect: Effect | None, account: Account):
        super().__init__(effect, account)
        self.command = command
        self.shape = shape
        self.program = command.lineage[0].names[0]
        self.is_unconditional = shape.when == ((),)

    def __repr__(self) -> str:
        return f"<form of {self.command}: {self.account.examples[0]}>"

    def _compile(self) -> Pattern:
        return calls([self.spellings])

    @cached_property
    def spellings(self) -> Spellings:
        return self._spellings(lambda: ANYTHING)

    def tail(self) -> Pattern:
        """What follows the program's name."""
        return self.command.arguments(self.shape.when, self.shape.unless)

    @cached_property
    def arguments(self) -> Pattern:
        """What follows the program's name where it has the form with no variable set."""
        plain = [own for own in self.shape.when if all(t.slot is not Slot.VARIABLE for t in own)]
        return self.command.arguments(plain, self.shape.unless, self._slots_given())

    def _slots_given(self) -> Pattern:
        return ANYTHING

    @property
    def _names_a_word(self) -> bool:
        slots = {term.slot for term in self.shape.slots}
        return bool(slots) and Slot.WORKING_FOLDER not in slots

    def _spellings(self, also: Callable[[], Pattern]) -> Spellings:
        def call(when: list[Condition]) -> Pattern:
            def arguments() -> Pattern:
                return self.command.arguments(when, self.shape.unless, also())

            needs_words = self.command.parent or self._names_a_word or not _may_be_bare(when)
            rest = deferred(arguments, nullable=False) if needs_words else arguments()
            return concat(self.command.lineage[0].name, rest)

        plain, prefixed = [], []
        for condition in self.shape.when:
            if variables := [setting(term) for term in condition if term.slot is Slot.VARIABLE]:
                prefixed.append(concat(intersection(variables), ANY_FOLDER, call([condition])))
            else:
                plain.append(condition)
        return Spellings(call(plain) if plain else NOTHING, union(prefixed))


def _may_be_bare(when: list[Condition]) -> bool:
    return any(all(term.slot is Slot.VARIABLE for term in condition) for condition in when)


class FileForm(ShellForm):
    """Reads or writes files. Its `pattern` is that of any file."""

    def __init__(
        self,
        command: Command,
        shape: Shape,
        access: Kind,
        account: Account,
        recursive: bool,
        into: bool,
    ) -> None:
        super().__init__(command, shape, None, account)
        self.access = access
        self._last_file: tuple[str, Pattern] | None = None
        self.recursive = recursive
        self.into = into
        self.in_working_folder = any(t.slot is Slot.WORKING_FOLDER for t in shape.slots)

    @cached_property
    def spellings(self) -> Spellings:
        return self._spellings(self._slots_given)

    def _slots_given(self) -> Pattern:
        return self._naming(ANY_WORD, True)

    def touching(self, paths: Pattern, places: Places) -> Pattern:
        """The calls that reach one of these absolute paths."""
        return calls([self.spellings_for(paths, places)])

    def touching_file(self, path: str) -> Pattern:
        """Like `touching`, for one path spelt just so, which is far quicker to build."""
        if self._last_file is None or self._last_file[0] != path:
            inside = not path.startswith(("/", "~"))
            spellings = self._spellings(lambda: self._naming(word(path), inside))
            self._last_file = path, calls([spellings])
        return self._last_file[1]

    def spellings_for(self, paths: Pattern, places: Places) -> Spellings:
        inside = paths.after(places.root.rstrip("/") + "/") is not NOTHING
        return self._spellings(
            lambda: self._naming(naming(paths, places, folders=self.recursive), inside)
        )

    def _naming(self, path: Pattern, in_project: bool) -> Pattern:
        if self.in_working_folder and in_project:
            return ANYTHING
        named = (term for term in self.shape.slots if term.slot is not Slot.WORKING_FOLDER)
        return union(self.command.having(term, term.value_naming(path)) for term in named)


class Wrapper(ShellForm):
    """Runs an inner command, given as separate words. Its `pattern` is that of any."""

    wraps = True

    def __init__(
        self, command: Command, shape: Shape, account: Account, elsewhere: bool, appends: bool
    ) -> None:
        super().__init__(command, shape, None, account)
        self.elsewhere = elsewhere
        self.appends = appends

    def _before(self, certain: bool) -> Pattern:
        return union(self.command.before_inner(slot, certain=certain) for slot in self.shape.slots)

    def _with_inner(self) -> Pattern:
        return concat(self._before(False), none_of(" -"), ANYTHING)

    @cached_property
    def spellings(self) -> Spellings:
        return self._spellings(self._with_inner)

    def tail(self) -> Pattern:
        return self.command.arguments(self.shape.when, self.shape.unless, self._with_inner())

    def precedes(self, arguments: Sequence[str]) -> bool:
        """Whether the inner command comes right after these arguments, which are as written."""
        return self._prefix.matches("".join(f" {encode(word)}" for word in arguments) + " ")

    @cached_property
    def _prefix(self) -> Pattern:
        return words(self.prefix(certain=False))

    def prefix(self, *, certain: bool) -> Pattern:
        """What follows the program's name, up to the start of the inner command."""
        first_inner = min(
            slot.number if slot.slot is Slot.OPERAND else 9 for slot in self.shape.slots
        )
        when = [
            tuple(t for t in condition if t.slot is not Slot.OPERAND or t.number < first_inner)
            for condition in self.shape.when
        ]

        return self.command.arguments(when, self.shape.unless, self._before(certain))


class Spellings(NamedTuple):
    """Calls from the program's name on, and whole calls that need a variable in front."""

    from_name: Pattern
    with_variables: Pattern


def calls(spellings: Iterable[Spellings]) -> Pattern:
    """The commands with any of these spellings, after any variables and a path."""
    listed = list(spellings)
    plain = concat(ASSIGNMENTS, ANY_FOLDER, union(own.from_name for own in listed))
    return words(union([plain, *(own.with_variables for own in listed)]))
