"""Which forms and footprints of `rules/` bear on a capability."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from policylint.hazards.commands import Command
from policylint.hazards.effects import EDIT_POLICY, NETWORK_SEND, RUN_CODE, RUN_PROJECT_CODE
from policylint.hazards.forms import FileForm, ShellForm
from policylint.model.action import Kind, Places
from policylint.model.glob import path_glob
from policylint.model.pattern import Pattern, union
from policylint.reach.route import Target
from policylint.solver.answers import Absent, Query
from policylint.solver.search import search

GIT_COPIES = ".git/objects/**"
# After any of these, nothing bounds what runs.
_UNBOUNDED = frozenset(
    (
        RUN_CODE,
        RUN_PROJECT_CODE,
        EDIT_POLICY,
        "install-package",
        "change-system",
        "escalate-privilege",
    )
)


def runs_code(item: ShellForm | Command) -> bool:
    effect = item.effect if isinstance(item, ShellForm) else None
    return effect is not None and not effect.implies.isdisjoint(_UNBOUNDED)


@dataclass(frozen=True)
class RunsFiles:
    """Whoever writes one of these files makes the command run code."""

    globs: tuple[str, ...]

    def __call__(self, item: ShellForm | Command) -> bool:
        return isinstance(item, Command) and self.globs in (
            item.footprint.runs,
            item.footprint.hooks,
        )


class Operands(Enum):
    """What is known of the files that a command names."""

    UNKNOWN = auto()
    ELSEWHERE = auto()  # none is in the target, though one may be a folder above it
    CHECKED = auto()  # the agent decides each, and that is a step of its own


@dataclass(eq=False)
class Touches:
    """`queries` collects why the footprints that were passed over lie outside the target."""

    target: Target
    places: Places
    operands: Operands = Operands.UNKNOWN
    queries: list[Query] = field(default_factory=list)
    _overlaps: dict[tuple[str, ...], bool] = field(default_factory=dict)

    def __call__(self, item: ShellForm | Command) -> bool:
        if isinstance(item, Command):
            return self._by_footprint(item)
        kind, effect = self.target.kind, item.effect
        if isinstance(item, FileForm):
            return item.access is kind and self._by_operand(item)
        if effect is None:
            return False
        if kind is Kind.SHELL:
            return any(wanted.may_come_of(effect) for wanted in self.target.effects)
        if kind is Kind.READ:
            return item.has("reveal-secrets") or item.has(NETWORK_SEND)
        needs = effect.needs
        return bool(needs and (needs.writes if kind is Kind.WRITE else needs.hosts))

    def _by_operand(self, form: FileForm) -> bool:
        if self.operands is Operands.ELSEWHERE:
            return form.recursive or form.into or form.in_working_folder
        return self.operands is Operands.UNKNOWN or form.in_working_folder

    def _by_footprint(self, command: Command) -> bool:
        target, footprint = self.target, command.footprint
        if target.kind is Kind.READ:
            is_copied = target.is_in_git and GIT_COPIES in footprint.reads
            return is_copied or self._overlap(footprint.reads)
        if target.kind is Kind.WRITE:
            return self._overlap(footprint.writes + footprint.updates * (not target.is_run))
        return target.kind is Kind.FETCH and bool(footprint.contacts)

    def _overlap(self, globs: tuple[str, ...]) -> bool:
        if globs and globs not in self._overlaps:
            answer = search(self.target.kind, [paths_of(globs, self.places), self.target.members])
            self.queries += answer.queries if isinstance(answer, Absent) else ()
            self._overlaps[globs] = not isinstance(answer, Absent)
        return self._overlaps.get(globs, False)


def paths_of(globs: tuple[str, ...], places: Places) -> Pattern:
    return union(path_glob(glob, places) for glob in globs)
