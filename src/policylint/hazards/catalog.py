"""All that is known of programs, MCP tools and web hosts: the bundled rules and a team's own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache

from policylint.hazards import shelf
from policylint.hazards.commands import (
    EVERY_PROGRAM,
    Command,
    Evidence,
)
from policylint.hazards.effects import Effect, read_effects
from policylint.hazards.forms import FileForm, Form, ListedForm, ShellForm, Wrapper
from policylint.hazards.reader import Names, group_of, read_command, read_listed
from policylint.hazards.validation import validate
from policylint.model.action import Kind
from policylint.model.pattern import (
    NOTHING,
    Pattern,
)
from policylint.syntax.document import Node

_LISTS = {Kind.MCP: "mcp.yaml", Kind.FETCH: "domains.yaml"}
# What the checks remember of a rule serves again only with the very same catalog.
_LAST_OWN: dict[object, Catalog] = {}


class _Program:
    """A program that is read when first needed. `mentions` tests the text of its entry."""

    def __init__(
        self, names: Names, read: Callable[[], Command], mentions: Callable[[str], bool]
    ) -> None:
        self.names = names
        self.mentions = mentions
        self._read = read

    @cached_property
    def command(self) -> Command:
        return self._read()


@lru_cache(maxsize=2)  # one catalog after another then shares their large Patterns
def _bundled_programs(effects: tuple[Effect, ...]) -> list[_Program]:
    @cache
    def group(entry: shelf.ProgramText) -> list[Command]:
        return read_command(entry.key, entry.parse(), {effect.name: effect for effect in effects})

    def shelved(entry: shelf.ProgramText, names: Names) -> _Program:
        def read() -> Command:
            return next(command for command in group(entry) if command.names == names)

        return _Program(names, read, entry.mentions)

    return [shelved(entry, names) for entry in shelf.entries() for names in group_of(entry.key)]


class Catalog:
    """A team's entry for a bundled program adds to it. Programs are `Command`s with no parent."""

    def __init__(self, programs: Node | None = None, effects: Node | None = None) -> None:
        known = read_effects(shelf.document("effects.yaml"), {})
        self.effects: Mapping[str, Effect] = read_effects(effects, known) if effects else known
        self._own: list[Command] = []
        for key, node in programs.mapping().items() if programs else ():
            commands = read_command(key, node, self.effects, evidence=Evidence("own"))
            validate(commands, node)
            self._own += commands
        self._bundled_effects = tuple(self.effects[name] for name in known)
        self._listed: dict[Kind, list[ListedForm]] = {}

    @cached_property
    def _programs(self) -> list[_Program]:
        def own(command: Command) -> _Program:
            return _Program(command.names, lambda: command, lambda _: True)

        return [*map(own, self._own), *_bundled_programs(self._bundled_effects)]

    @cached_property
    def _by_name(self) -> dict[str, list[_Program]]:
        found: dict[str, list[_Program]] = {}
        for program in self._programs:
            for name in program.names:
                found.setdefault(name, []).append(program)
        return found

    @cached_property
    def _wild_names(self) -> list[str]:
        return [name for name in self._by_name if "*" in name and name != EVERY_PROGRAM]

    def _named(self, name: str) -> list[_Program]:
        name = name.rpartition("/")[2]
        if name not in self._by_name:
            starting = (w for w in self._wild_names if name.startswith(w.partition("*")[0]))
            name = next((wild for wild in starting if fnmatchcase(name, wild)), name)
        return self._by_name.get(name, [])

    def named(self, name: str) -> list[Command]:
        """The entries for a program, which may be given by an alias or a path."""
        return [program.command for program in self._named(name)]

    def aliases(self, names: Iterable[str] | None = None) -> list[Names]:
        """The names of each program, or of each that goes by one of these."""
        named = self._programs if names is None else (p for n in names for p in self._named(n))
        return [*dict.fromkeys(p.names for p in named if EVERY_PROGRAM not in p.names)]

    def program(self, name: str) -> Command | None:
        return next(iter(self.named(name)), None)

    def programs(self, *mentioning: str) -> list[Command]:
        """All programs, or at least those whose entry holds one of these texts."""
        wanted = (p for p in self._programs if not mentioning or any(map(p.mentions, mentioning)))
        return [program.command for program in wanted]

    def completions(self, start: str) -> list[str]:
        """The known names that begin with this text."""
        return [name for name in self._by_name if name.startswith(start) and "*" not in name]

    def names_starting(self, commands: Pattern) -> list[str]:
        """The known names that can be the first word of one of these commands, as written."""
        initials = {name[0] for name in self._by_name}
        possible = {initial for initial in initials if commands.step(initial) is not NOTHING}
        found = []
        for name in self._by_name:
            if name[0] in possible and name != EVERY_PROGRAM:
                rest = commands.after(name.partition("*")[0])
                whole = rest.nullable or rest.step(" ") is not NOTHING
                if rest is not NOTHING and (whole or "*" in name):
                    found.append(name)
        return found

    def reachable(self, commands: Pattern) -> list[Command]:
        """The programs of `names_starting`."""
        found = (p for name in self.names_starting(commands) for p in self._by_name[name])
        return [program.command for program in dict.fromkeys(found)]

    def listed(self, kind: Kind) -> list[ListedForm]:
        """The entries for MCP tools or web hosts. Harmless ones have no effect."""
        if kind not in self._listed:
            entries = shelf.document(_LISTS[kind]).sequence() if kind in _LISTS else ()
            self._listed[kind] = [read_listed(kind, entry, self.effects) for entry in entries]
        return self._listed[kind]

    def _shell_forms(self, *mentioning: str) -> list[ShellForm]:
        return [form for program in self.programs(*mentioning) for form in program.all_forms()]

    def forms(self, effect: str) -> list[Form]:
        """The forms of every kind that have this effect, or one that implies it."""
        names = [name for name, other in self.effects.items() if effect in other.implies]
        listed = (form for kind in _LISTS for form in self.listed(kind))
        found: list[Form] = [*self._shell_forms(*names), *listed]
        return [form for form in found if form.has(effect)]

    def file_forms(self, access: Kind) -> list[FileForm]:
        forms = self._shell_forms("reads:" if access is Kind.READ else "writes:")
        return [form for form in forms if isinstance(form, FileForm) and form.access is access]

    def wrappers(self) -> list[Wrapper]:
        return [form for form in self._shell_forms("wraps:") if isinstance(form, Wrapper)]


def load_catalog(programs: Node | None = None, effects: Node | None = None) -> Catalog:
    """The arguments are those keys of `policylint.yaml`. A wrong entry is a `ParseError`."""
    programs, effects = (n if n and n.value is not None else None for n in (programs, effects))
    if not (programs or effects):
        return _bundled_catalog()
    written = tuple(node and (node.span.text, repr(node)) for node in (programs, effects))
    if written not in _LAST_OWN:
        catalog = Catalog(programs, effects)
        _LAST_OWN.clear()
        _LAST_OWN[written] = catalog
    return _LAST_OWN[written]


@cache
def _bundled_catalog() -> Catalog:
    return Catalog()
