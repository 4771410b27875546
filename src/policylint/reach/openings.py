"""The commands with a given form that a shell allow matches, whatever the other rules say."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache

from policylint.hazards.calls import tokens
from policylint.hazards.catalog import Catalog
from policylint.hazards.forms import FileForm, ShellForm
from policylint.hazards.respelling import example_calls
from policylint.model.action import Action, Kind
from policylint.model.command import encode
from policylint.model.glob import Glob
from policylint.model.pattern import NOTHING, Pattern
from policylint.reach.stems import Stem, stems_of


class Opening:
    """It holds no place in a file, so the policies before and after an edit share it."""

    def __init__(self, commands: Pattern, globs: tuple[Glob, ...], catalog: Catalog) -> None:
        self.catalog = catalog
        self.stems = [stem for stem in stems_of(commands, globs, catalog) if stem.call.command]
        self._commands = commands

    @cached_property
    def forms(self) -> list[tuple[Stem, ShellForm]]:
        """At least each form that it can reach."""
        return [
            (stem, form)
            for stem in self.stems
            for form in stem.forms()
            if not stem.loose or self._may_start(stem, form)
        ]

    def _may_start(self, stem: Stem, form: ShellForm) -> bool:
        rest = self._commands.after(stem.call.path[0])
        names = form.command.lineage[1].names if form.command.parent else ("",)
        starts = ("-", *(name.partition("*")[0] for name in names))
        return any(rest.after(f" {start}") is not NOTHING for start in starts)

    def matches(self, line: str) -> bool:
        return self._commands.matches(encode(line))

    def candidates(self, stem: Stem, form: ShellForm, **values: str) -> Iterator[Action]:
        """Commands with the form that the rule matches, made from the form's examples."""
        if form.wraps and not form.minor and not stem.is_prefix:
            # The rule's later words follow the inner command, and a shell takes any.
            values["command"] = f"sh -c {shlex.quote(values.get('command', 'whoami'))}"
        for made in (_restated, _grafted):
            for action in made(self, stem, form, **values):
                if then := form.account.then:
                    yield Action(Kind.SHELL, f"{action.value} && {then}")
                yield action


opening_of = lru_cache(maxsize=4096)(Opening)


@lru_cache(maxsize=8192)
def _restated(opening: Opening, stem: Stem, form: ShellForm, **values: str) -> list[Action]:
    lines = filter(opening.matches, map(stem.restated, example_calls(form, **values)))
    return [Action(Kind.SHELL, line) for line in lines if _keeps(stem, form, line, values)]


def _pattern(form: ShellForm, values: Mapping[str, str]) -> Pattern:
    if isinstance(form, FileForm) and "file" in values:
        return form.touching_file(values["file"])
    return form.pattern


def _keeps(stem: Stem, form: ShellForm, line: str, values: Mapping[str, str]) -> bool:
    """The rule's later words may undo the form, as a new last operand does for `cp`."""
    own = " ".join(tokens(line)[len(stem.call.lead) :])
    return stem.is_prefix or _pattern(form, values).matches(encode(own))


@lru_cache(maxsize=8192)
def _grafted(opening: Opening, stem: Stem, form: ShellForm, **values: str) -> list[Action]:
    if stem.is_bare and stem.is_prefix and len(stem.call.path) == 1:
        return []
    has_nothing_to_add = stem.holds(form) and not stem.takes_other_targets(form)
    if stem.loose or (has_nothing_to_add and not isinstance(form, FileForm)):
        return []
    pattern = _pattern(form, values)
    examples = example_calls(form, **values)
    nearest = sorted(examples, key=lambda example: -sum(map(stem.call.gives, example.options)))
    grafts = (graft for example in nearest for graft in stem.grafts(form, example))
    return [
        Action(Kind.SHELL, line)
        for graft in grafts
        if opening.matches(line := stem.line(graft)) and pattern.matches(encode(" ".join(graft)))
        if _keeps(stem, form, line, values)
    ]
