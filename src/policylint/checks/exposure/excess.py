"""What each shell allow permits beyond its look."""

from __future__ import annotations

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.hazards.effects import RUN_CODE, RUN_PROJECT_CODE, Effect
from policylint.hazards.forms import ShellForm, Wrapper
from policylint.reach.code import runs_any_command
from policylint.reach.openings import Opening
from policylint.reach.permits import Hit, Permit
from policylint.reach.stems import Stem
from policylint.solver.answers import Undecided


class Look(IntEnum):
    """How an effect looks to the author of an allow; the most notable first."""

    SURPRISING = 0
    CHOSEN = 1
    SLIGHT = 2


class Excess(NamedTuple):
    look: Look
    effect: Effect
    hit: Hit


class Excesses(NamedTuple):
    """Per permit, one for each grave effect that it reaches; the most notable first."""

    found: dict[Permit, list[Excess]]
    undecided: dict[Permit, Undecided]

    def is_open_on_purpose(self, permit: Permit | None = None) -> bool:
        """Whether that allow, or else any, is plainly meant to run any command."""
        lists = [self.found.get(permit, [])] if permit else self.found.values()
        return any(
            e.effect.name == RUN_CODE and e.look is Look.CHOSEN for own in lists for e in own
        )


def find_excesses(context: Context) -> Excesses:
    excesses = Excesses({}, {})
    for permit in context.permits.all:
        found: list[Excess] = []
        settled: set[str] = set()
        for look, effect, stem, form in _prospects(permit.opening):
            if effect.name in settled or (found and look is Look.SLIGHT):
                continue
            answer: Hit | Undecided | None = permit.example(stem, form)
            if (
                answer is None
                and look is Look.SURPRISING
                and _is_worth_a_search(permit, stem, form)
            ):
                answer = permit.search(stem, form)
            if isinstance(answer, Undecided):
                excesses.undecided[permit] = answer
            elif answer and not answer.step.sandboxed:
                found.append(Excess(look, effect, answer))
                settled |= effect.implies if look is Look.CHOSEN else {effect.name}
        if found:
            excesses.found[permit] = sorted(found, key=lambda excess: excess.look)
    return excesses


_Prospect = tuple[Look, Effect, Stem, ShellForm]


def _rank(prospect: _Prospect) -> tuple[int, ...]:
    """What was chosen comes first, as it is no surprise by another form. Then the nearest form."""
    look, effect, stem, form = prospect
    assert stem.call.command is not None
    below = len(form.command.lineage) - len(stem.call.command.lineage)
    plainest = isinstance(form, Wrapper) and below == 0
    return look is not Look.CHOSEN, look, -effect.weight, below < 0, abs(below), not plainest


@lru_cache(maxsize=4096)
def _prospects(opening: Opening) -> list[_Prospect]:
    found: list[_Prospect] = []
    for stem, form in opening.forms:
        effect = opening.catalog.effects[RUN_CODE] if runs_any_command(form) else form.effect
        if effect and effect.is_grave:
            look = _look(stem, form, effect)
            if look is not Look.SLIGHT or _is_its_own(stem, form):
                found.append((look, effect, stem, form))
    return sorted(found, key=_rank)


def _look(stem: Stem, form: ShellForm, effect: Effect) -> Look:
    if form.minor or (effect.name == RUN_CODE and not form.evident and _runs_project_code(stem)):
        return Look.SLIGHT
    is_in_named_group = len(stem.call.path) > 1 and stem.is_bare and not stem.names(form)
    if form.evident and is_in_named_group and effect.name != RUN_CODE:
        return Look.SLIGHT  # `gh issue *` is meant to create issues
    if stem.takes_other_targets(form) and not form.is_unconditional:
        return Look.SURPRISING
    evident = form.evident and stem.is_prefix and not stem.takes_other_targets(form)
    spelt_out = effect.name != RUN_CODE and (form.is_unconditional or stem.holds(form))
    return Look.CHOSEN if stem.names(form) and (evident or spelt_out) else Look.SURPRISING


def _runs_project_code(stem: Stem) -> bool:
    """An option that names a command adds little to a rule that runs the project's code anyway."""
    command = stem.call.command
    if command is None or stem.any_program:
        return False
    named = [*command.lineage, *(c for c in command.commands if stem.partial in c.names)]
    forms = (form for own in named for form in own.forms if not form.minor)
    project_code = (form for form in forms if form.has(RUN_PROJECT_CODE))
    return any(form.is_unconditional or stem.holds(form) for form in project_code)


def _is_its_own(stem: Stem, form: ShellForm) -> bool:
    """The rule names just a command, and the form is not one that all its siblings have too."""
    return stem.is_bare and stem.call.command in form.command.lineage


def _is_worth_a_search(permit: Permit, stem: Stem, form: ShellForm) -> bool:
    """Not where examples fit the rule and are stopped: the agent or a guard knows the form."""
    if stem.any_program or isinstance(form, Wrapper) or stem.is_aimed or not stem.is_prefix:
        return False
    return (stem.loose or not stem.is_bare) and not any(permit.opening.candidates(stem, form))
