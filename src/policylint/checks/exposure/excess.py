"""What each shell allow permits beyond its look."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.checks.exposure.permits import Hit, Permit, find_permits
from policylint.checks.exposure.stems import Stem
from policylint.hazards.effects import RUN_CODE, RUN_PROJECT_CODE, Effect
from policylint.hazards.forms import ShellForm, Wrapper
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


def find_excesses(context: Context) -> Excesses:
    excesses = Excesses({}, {})
    for permit in context.once(find_permits).all:
        found: dict[str, Excess] = {}
        for look, effect, stem, form in sorted(_prospects(context, permit), key=_rank):
            if effect.name in found or (look is Look.SLIGHT and found):
                continue
            hit = permit.example(stem, form)
            if hit is None and look is Look.SURPRISING and _is_worth_a_search(stem, form):
                answer = permit.search(stem, form)
                if isinstance(answer, Undecided):
                    excesses.undecided[permit] = answer
                else:
                    hit = answer
            if hit and not hit.step.sandboxed:
                found[effect.name] = Excess(look, effect, hit)
        if found:
            excesses.found[permit] = list(found.values())
    return excesses


_Prospect = tuple[Look, Effect, Stem, ShellForm]


def _rank(prospect: _Prospect) -> tuple[Look, int, bool]:
    look, effect, _, form = prospect
    return look, -effect.weight, isinstance(form, Wrapper)


def _prospects(context: Context, permit: Permit) -> Iterator[_Prospect]:
    for stem, form in permit.forms:
        effect = context.catalog.effects[RUN_CODE] if runs_any_command(form) else form.effect
        if effect and effect.is_grave:
            yield _look(stem, form, effect), effect, stem, form


def runs_any_command(form: ShellForm) -> bool:
    """A minor wrapper takes a module or a package, not any program."""
    if isinstance(form, Wrapper):
        return not form.elsewhere and not form.minor
    return form.has(RUN_CODE)


def _look(stem: Stem, form: ShellForm, effect: Effect) -> Look:
    if form.minor:
        return Look.SLIGHT
    unconditional = form.shape.when == ((),) and effect.name != RUN_CODE
    if stem.names(form) and (form.evident or unconditional or stem.holds(form)):
        return Look.CHOSEN
    if effect.name == RUN_CODE and _runs_project_code(stem):
        return Look.SLIGHT
    return Look.SURPRISING


def _runs_project_code(stem: Stem) -> bool:
    """An option that names a command adds little to a rule that runs the project's code anyway."""
    assert stem.call.command is not None
    forms = [form for command in stem.call.command.lineage for form in command.forms]
    forms += (f for c in stem.call.command.commands if stem.partial in c.names for f in c.forms)
    return not stem.any_program and any(
        form.has(RUN_PROJECT_CODE) and not form.minor for form in forms
    )


def _is_worth_a_search(stem: Stem, form: ShellForm) -> bool:
    """Where the examples fit the rule and are stopped, the agent or a guard knows the form."""
    return (
        not stem.any_program and not isinstance(form, Wrapper) and (stem.loose or not stem.is_bare)
    )
