"""The `trust` list of `policylint.yaml`."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from policylint.hazards.catalog import Catalog
from policylint.hazards.effects import RUN_PROJECT_CODE
from policylint.hazards.forms import Form
from policylint.model import command
from policylint.model.action import Kind
from policylint.model.glob import Glob, wildcard
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    concat,
    either,
    intersection,
    optional,
    union,
    without,
)
from policylint.proofs.spellings import having, wrapped

_Form = TypeVar("_Form", bound=Form)


class Trust:
    """Each entry is a glob over commands or tools, or else the subject of an assumption.

    Trust does not hide what `rules/` knows, with two exceptions on indirect routes: a far-fetched
    form, and any form of a command that runs the project's code and so could do anything anyway.
    """

    def __init__(self, entries: Iterable[str], catalog: Catalog) -> None:
        self.entries = tuple(entries)
        self._catalog = catalog

    def members(self, kind: Kind) -> Pattern:
        return self._commands if kind is Kind.SHELL else self._tools

    @cached_property
    def _commands(self) -> Pattern:
        return _commands(self.entries)

    @cached_property
    def _tools(self) -> Pattern:
        return concat(union(map(wildcard, self.entries)), optional("(", ANYTHING))

    @cached_property
    def project_code(self) -> Pattern:
        return having(self._catalog, self._catalog.forms(RUN_PROJECT_CODE))

    @cached_property
    def _excused(self) -> dict[bool, Pattern]:
        """By whether the form is far-fetched."""
        trusted = either(self._commands, wrapped(self._catalog, self._commands))
        runners = _commands(filter(self._runs_project_code, self.entries))
        running = intersection([trusted, self.project_code])
        return {True: trusted, False: either(running, runners, wrapped(self._catalog, runners))}

    def _runs_project_code(self, entry: str) -> bool:
        plainest = Glob(Kind.SHELL, entry).examples()[:1]
        return any(self.project_code.matches(command.encode(line.value)) for line in plainest)

    def excuses(self, line: str, form: Form) -> bool:
        return bool(self.entries) and self._excused[form.minor].matches(command.encode(line))

    def unexcused(self, forms: Sequence[_Form], build: Callable[[list[_Form]], Pattern]) -> Pattern:
        """The commands that `build` gives for these forms, less those that are excused."""
        if not self.entries:
            return build(list(forms))
        return union(
            without(build([form for form in forms if form.minor == minor]), excused)
            for minor, excused in self._excused.items()
        )


def _commands(globs: Iterable[str]) -> Pattern:
    """As in most agents' rules, a final ` *` may be left out."""
    texts = union(
        concat(wildcard(text[:-2]), command.MORE_WORDS) if text.endswith(" *") else wildcard(text)
        for text in globs
    )
    return either(command.spelt(texts), command.joined(texts))
