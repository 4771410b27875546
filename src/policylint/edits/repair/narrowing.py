"""The narrower allows that could take the place of a broad one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from policylint.config import CONFIG_FILE
from policylint.edits.phrasing import includes_glob
from policylint.edits.repair.moves import is_catch_all
from policylint.hazards.catalog import Catalog
from policylint.hazards.commands import Command
from policylint.hazards.effects import RUN_PROJECT_CODE
from policylint.hazards.shelf import document
from policylint.hazards.spellings import having
from policylint.model import command
from policylint.model.action import Action, Kind
from policylint.model.glob import Glob
from policylint.model.pattern import Pattern
from policylint.model.rule import Rule
from policylint.reach.openings import opening_of
from policylint.workspace import Workspace

_MOST_SUB_COMMANDS = 8
_START = re.compile(r"[\w./-]+(?: [a-z][a-z-]*(?= |$))?")  # a program and its sub-command


@cache
def _routine_groups() -> list[tuple[list[str], list[Glob]]]:
    groups = document("routine.yaml").plain()
    return [
        (group.get("files", []), [Glob(Kind.SHELL, text) for text in group["commands"]])
        for group in groups
    ]


def routine_commands() -> list[Glob]:
    return [glob for _, globs in _routine_groups() for glob in globs]


def _of_stack(workspace: Workspace) -> list[Glob]:
    groups = _routine_groups()
    return [g for files, own in groups if not files or any(map(workspace.find, files)) for g in own]


def commands_of_stack(workspace: Workspace) -> list[Glob]:
    """The daily commands of the tools whose files the project has, each under its widest glob."""
    globs = _of_stack(workspace)
    starts = [glob.text.removesuffix("*") for glob in globs if not glob.is_exact]
    return [
        g
        for g in globs
        if not any(f"{g.text} ".startswith(s) and g.text != f"{s}*" for s in starts)
    ]


class Narrower:
    """`wanted` are the globs that the invariants ask, or permit, to stay allowed."""

    def __init__(self, workspace: Workspace, catalog: Catalog, wanted: Iterable[Glob]) -> None:
        self._workspace = workspace
        self._catalog = catalog
        self._wanted = list(wanted)
        self._routine = cache(self._routine_within)
        self._general = cache(self._for_any_form)

    def within(self, rule: Rule, recorded: Iterable[Action] = ()) -> list[Glob]:
        """Globs that name a part of what the allow does. They have yet to be proved harmless."""
        is_named = rule.kind is Kind.SHELL and not is_catch_all(rule)
        stems = opening_of(rule.core, rule.globs, self._catalog).forms if is_named else ()
        safer = tuple(dict.fromkeys(glob for _, form in stems for glob in form.safer))
        # Where a program has routine sub-commands, nobody misses the others.
        usual = {_sub_command(glob) for glob in self._routine(rule)}
        safer = tuple(glob for glob in safer if not usual or _sub_command(glob) in usual)
        others = (glob for glob in safer if self._is_part(glob, rule))
        lines = (own.value for own in recorded if own.kind is Kind.SHELL)
        starts = dict.fromkeys(found[0] for line in lines if (found := _START.match(line)))
        used = (
            own for start in starts if self._is_part(own := Glob(Kind.SHELL, f"{start} *"), rule)
        )
        return [*self._routine(rule), *self._general(rule), *others, *used]

    def _for_any_form(self, rule: Rule) -> list[Glob]:
        harmless = () if self._routine(rule) else self._harmless(rule)
        project = [Glob(rule.kind, "**")] * rule.kind.is_path
        globs = (*self._wanted, *self._bare(rule), *harmless, *project)
        return [glob for glob in globs if self._is_part(glob, rule)]

    def _routine_within(self, rule: Rule) -> list[Glob]:
        """An allow of every command says nothing of the tools in use, so the files must."""
        if rule.kind is not Kind.SHELL:
            return []
        globs = routine_commands()
        if is_catch_all(rule):
            # A folder with nothing but its policy is a template, for a project of any kind.
            names = (name for name in self._workspace.find("*") if name != CONFIG_FILE)
            globs = _of_stack(self._workspace) if any(n[0] != "." for n in names) else globs
            globs += (Glob(Kind.SHELL, f"{glob.text.split()[0]} *") for glob in [*globs])
        return [glob for glob in dict.fromkeys(globs) if self._is_part(glob, rule)]

    def _bare(self, rule: Rule) -> Iterator[Glob]:
        """A script of the project's is of use with no arguments, unlike most commands."""
        for glob in rule.globs if rule.kind is Kind.SHELL else ():
            bare = Glob(Kind.SHELL, glob.text.removesuffix("*").rstrip())
            if bare.is_exact and self._project_code.matches(command.encode(bare.text)):
                yield bare

    @cached_property
    def _project_code(self) -> Pattern:
        return having(self._catalog, self._catalog.forms(RUN_PROJECT_CODE))

    def _harmless(self, rule: Rule) -> list[Glob]:
        """The first sub-commands that `rules/` lists as having no effect at all."""
        is_named = rule.kind is Kind.SHELL and not is_catch_all(rule)
        programs = self._catalog.reachable(rule.core) if is_named else ()
        harmless = (own for program in programs for own in program.walk() if _is_harmless(own))
        globs = (Glob(Kind.SHELL, f"{own} *") for own in harmless if "*" not in str(own))
        return [glob for glob in globs if self._is_part(glob, rule)][:_MOST_SUB_COMMANDS]

    def _is_part(self, glob: Glob, rule: Rule) -> bool:
        if glob.kind is not rule.kind or glob in rule.globs:
            return False
        return includes_glob(rule.pattern, glob, self._workspace)


def _sub_command(glob: Glob) -> tuple[str, ...]:
    return tuple(glob.text.split()[:2])


def _is_harmless(own: Command) -> bool:
    return bool(own.parent) and own.complete and not own.forms and not own.commands
