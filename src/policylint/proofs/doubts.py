"""Why an allow may have an effect, though none of its commands has one of the sure forms."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policylint.hazards.calls import Call, innermost_calls, tokens
from policylint.hazards.commands import Case, Command
from policylint.hazards.effects import NETWORK_ACCESS, RUN_CODE, RUN_PROJECT_CODE, Effect
from policylint.hazards.forms import FileForm, ShellForm, Spellings
from policylint.hazards.releases import unknown_options
from policylint.hazards.spellings import ONLY_PRINTS, called, having, wrapped
from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import are_exact, pieces
from policylint.model.pattern import ANYTHING, NOTHING, Pattern, concat, either, intersection
from policylint.model.rule import Role
from policylint.reach.commands import Allowed
from policylint.reach.concerns import paths_of
from policylint.reach.moves import Moves
from policylint.solver.actions import NATURAL
from policylint.solver.answers import Found
from policylint.solver.search import search

_PROJECT_SCRIPT = re.compile(r"(?![/~])(.*/)?(?!bin/|\.bin/)[^/]+/[^/]+")
_PRINTERS = frozenset(("echo", "printf"))
_VARIABLE = re.compile(r"\$\{?(?!(HOME|PWD|PATH|USER|SHELL|\w*_DIR)\b)[A-Za-z_!]")
_EXPANDS = command.containing_unquoted("$`*?[{")
_WITH_VARIABLE = concat(ANYTHING, "$", ANYTHING)


class Doubt(NamedTuple):
    """`why` is given where the doubt is about the whole allow, not about some of its commands."""

    commands: Pattern
    examples: Sequence[str] = ()
    why: str | None = None


def doubts(
    allowed: Allowed, effects: Sequence[Effect], moves: Moves, is_routed: bool
) -> Iterator[Doubt]:
    """For a routed invariant, only those that the bounds of its other steps leave out."""
    catalog, rule = moves.catalog, allowed.rule
    programs = [p for start in allowed.starts for word in start.words for p in catalog.named(word)]
    commands = [c for p in programs or catalog.reachable(allowed.commands) for c in p.walk()]
    if not is_routed:
        yield from _by_forms(commands, programs, effects, moves)
    # Where any command runs anyway, as in a sandbox, an allow adds nothing that is not known.
    is_any_allowed = moves.policy.lookup(Action(Kind.SHELL, "unlisted")).decision is Decision.ALLOW
    if not is_routed and (is_any_allowed or rule.origin.role is not Role.RULE):
        return
    is_strict = is_routed or are_exact(rule.globs)
    forms = [f for own in commands for f in own.bounding_forms if isinstance(f, FileForm)]
    forms = [f for f in forms if is_strict or (f in f.command.forms and not f.minor)]
    yield from _by_files(forms, effects, moves, is_routed)
    lines = [*_lines(allowed)]
    yield from () if is_routed else _by_footprints(commands, effects, moves)
    if any(effect.needs and "variables" in effect.needs.process for effect in effects):
        prints = any(program.names[0] in _PRINTERS for program in programs)
        # An error quotes its operand, so any program prints a variable that it is given.
        if is_routed or prints or any(_VARIABLE.search(line) for line, _ in lines):
            yield Doubt(_WITH_VARIABLE, [f"{line.strip()} $GITHUB_TOKEN" for line, _ in lines])
    for line, is_whole in () if is_routed else lines:
        calls = innermost_calls(catalog, tokens(line))
        reasons = [_unknown(call, is_whole, effects) for call in calls]
        if reasons and all(reasons):
            yield Doubt(ANYTHING, [line.strip()], reasons[0])
            return


def _by_forms(
    commands: Sequence[Command],
    programs: Sequence[Command],
    effects: Sequence[Effect],
    moves: Moves,
) -> Iterator[Doubt]:
    """`git checkout src` has its effect only at times, `npx prisma db push` behind a launcher."""
    forms: list[ShellForm] = []
    for own in commands:
        is_inner = own.lineage[0] in programs[1:] and own.lineage[0].names != programs[0].names
        every = own.bounding_forms[0 if is_inner else len(own.forms) :]
        forms += (form for form in every if _has(form, effects))
    if forms:
        members = having(moves.catalog, forms, launched=len(programs) > 1)
        yield Doubt(members, [line for form in forms for line in form.examples()])


def _by_footprints(
    commands: Sequence[Command], effects: Sequence[Effect], moves: Moves
) -> Iterator[Doubt]:
    """The calls that a bound leaves out, of a command that can have the effect; and contacts."""
    is_contact = any(effect.name == NETWORK_ACCESS for effect in effects)
    found = []
    for own in commands:
        is_able = is_contact or _is_able(own, effects)
        for when, unless, footprint in (Case(((),), (), own.footprint), *own.cases):
            if is_able if footprint is None else is_contact and footprint.contacts:
                arguments = own.arguments(when, unless)
                found.append(Spellings(concat(own.lineage[0].name, arguments), NOTHING))
    yield from [Doubt(wrapped(moves.catalog, called(found), launched=False))] if found else ()


def _by_files(
    forms: Sequence[FileForm], effects: Sequence[Effect], moves: Moves, is_routed: bool
) -> Iterator[Doubt]:
    """To read or write some files is to have the effect."""
    places = moves.policy.places
    for effect, kind in ((own, kind) for own in effects for kind in (Kind.READ, Kind.WRITE)):
        globs = effect.files.reads if kind is Kind.READ else effect.files.writes
        if own := [form for form in forms if form.access is kind and globs]:
            paths = paths_of(globs, places)
            named = called(form.spellings_for(paths, places) for form in own)
            expanded = intersection([called(form.spellings for form in own), _EXPANDS])
            members = wrapped(moves.catalog, either(named, *[expanded] * is_routed), launched=False)
            file = globs[0].replace("**", "self").replace("*", "a")
            yield Doubt(members, [line for form in own for line in form.examples(file=file)])


def _lines(allowed: Allowed) -> Iterator[tuple[str, bool]]:
    """What the allow spells out, and whether that is all of it."""
    globs = allowed.rule.globs
    yield from ((pieces(glob.text)[0], glob.is_exact) for glob in globs)
    if not globs:
        member = search(Kind.SHELL, [allowed.commands], prefer=[NATURAL[Kind.SHELL]])
        yield from [(command.decode(member.subject), False)] if isinstance(member, Found) else ()


def _unknown(call: Call, is_whole: bool, effects: Sequence[Effect]) -> str | None:
    """Why its lack of a form says nothing. What any code may do is another route."""
    known = call.command
    if known is None:
        return None if _PROJECT_SCRIPT.fullmatch(call.path[0]) else "a program that is not known"
    if known.evidence is None:
        return "a program whose entry is unverified"
    forms = [form for own in known.lineage for form in own.forms]
    if any(form.has(RUN_CODE) and not form.is_unconditional and call.has(form) for form in forms):
        return "code that is not analysed"
    if unknown_options(known, (option[0] for option in call.options)):
        return "an option that is not known"
    more = () if is_whole else ("app",)
    runs = any(form.has(RUN_PROJECT_CODE) and call.has(form, *more) for form in known.forms)
    if known.commands and (call.operands or not (is_whole or call.arguments)) and not runs:
        return "a sub-command that is not known"
    is_interpreter = not is_whole and any(form.has(RUN_CODE) and form.evident for form in forms)
    only_prints = any(option[0] in ONLY_PRINTS for option in call.options)
    if known.complete or is_interpreter or only_prints or (runs and known.parent):
        return None
    # With no sub-commands listed, its forms pick out a few of its verbs or statements.
    is_open_ended = not known.parent and any(
        form.effect and form.effect.is_grave and not form.has(RUN_CODE) for form in forms
    )
    return "a command that has no bound" if _is_able(known, effects) or is_open_ended else None


def _is_able(known: Command, effects: Sequence[Effect]) -> bool:
    """A family of commands with one way to have an effect may well have another."""
    is_common = any(effect.name in (RUN_CODE, NETWORK_ACCESS) for effect in effects)
    family = known.lineage[0] if is_common else known.lineage[:2][-1]
    return any(_has(form, effects) for own in family.walk() for form in own.bounding_forms)


def _has(form: ShellForm, effects: Sequence[Effect]) -> bool:
    return any(form.has(effect.name) for effect in effects)
