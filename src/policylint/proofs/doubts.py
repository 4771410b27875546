"""Why an allow may have an effect, though none of its commands has one of the sure forms."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policylint.hazards.calls import Call, innermost_calls, tokens
from policylint.hazards.catalog import Catalog
from policylint.hazards.commands import Case, Command
from policylint.hazards.effects import (
    NETWORK_ACCESS,
    NETWORK_SEND,
    RUN_CODE,
    RUN_PROJECT_CODE,
    Effect,
)
from policylint.hazards.forms import FileForm, ShellForm, Spellings
from policylint.hazards.harmless import harmless
from policylint.hazards.releases import unknown_options
from policylint.hazards.spellings import ONLY_PRINTS, called, having, wrapped
from policylint.model import command
from policylint.model.action import Action, Decision, Kind, Places
from policylint.model.glob import pieces
from policylint.model.pattern import ANYTHING, NOTHING, Pattern, concat, either, intersection, union
from policylint.model.rule import Role
from policylint.reach.commands import Allowed
from policylint.reach.concerns import paths_of
from policylint.reach.moves import Moves
from policylint.solver.actions import NATURAL
from policylint.solver.answers import Found
from policylint.solver.search import search

_PROJECT_SCRIPT = re.compile(r"(?![/~]|\w+:)(.*/)?(?!bin/|\.bin/)[^/]+/[^/]+")
_SYSTEM_FILE = re.compile(r"/(proc|dev)\b")
_COMMON = (RUN_CODE, NETWORK_ACCESS, "install-package", "recursive-delete")
_NAME = re.compile(r"[\w.][\w:./-]*")
_GOALS = frozenset(("build", "check", "lint", "test"))
_PRINTERS = frozenset(("echo", "printf"))
_VARIABLE = re.compile(r"\$\{?(?!(HOME|PWD|PATH|USER|SHELL|\w*_DIR)\b)[A-Za-z_!]")
_WITH_VARIABLE = concat(ANYTHING, "$", ANYTHING)


class DoubtfulCommands(NamedTuple):
    """`why` is given where the doubt is about the whole allow, not about some of its commands."""

    commands: Pattern
    examples: Sequence[str] = ()
    why: str | None = None


def doubts(
    allowed: Allowed, effects: Sequence[Effect], moves: Moves, is_routed: bool
) -> Iterator[DoubtfulCommands]:
    """For a routed invariant, only those that the bounds of its other steps leave out."""
    catalog, rule = moves.catalog, allowed.rule
    programs = [p for start in allowed.starts for word in start.words for p in catalog.named(word)]
    commands = [c for p in programs or catalog.reachable(allowed.commands) for c in p.walk()]
    if not is_routed:
        # Forms that have an effect only at times, as `git checkout src` does if src is no branch.
        possible = (form for own in commands for form in own.bounding_forms[len(own.forms) :])
        if unsure := [form for form in possible if _has(form, effects)]:
            examples = [line for form in unsure for line in form.examples()]
            yield DoubtfulCommands(having(catalog, unsure, launched=False), examples)
    # Where any command runs anyway, no allow adds to that.
    is_any_allowed = moves.policy.lookup(Action(Kind.SHELL, "unlisted")).decision is Decision.ALLOW
    if not is_routed and (is_any_allowed or rule.origin.role is not Role.RULE):
        return
    lines = [*_lines(allowed)]
    is_strict = is_routed or any(_SYSTEM_FILE.search(line) for line, _ in lines)
    forms = [f for own in commands for f in own.bounding_forms if isinstance(f, FileForm)]
    forms = [f for f in forms if is_strict or (f in f.command.forms and not f.minor)]
    yield from _by_files(forms, effects, moves, is_routed, launched=len(programs) > 1)
    yield from () if is_routed else _by_footprints(commands, effects, moves)
    if _prints_variables(effects):
        prints = any(program.names[0] in _PRINTERS for program in programs)
        # An error quotes its operand, so any program prints a variable that it is given.
        if is_routed or prints or any(_VARIABLE.search(line) for line, _ in lines):
            yield DoubtfulCommands(
                _WITH_VARIABLE, [f"{line.strip()} $GITHUB_TOKEN" for line, _ in lines]
            )
    yield from _by_stores([line for line, _ in lines], commands, effects, moves.policy.places)
    for line, is_whole in () if is_routed else lines:
        calls = innermost_calls(catalog, tokens(line))
        # A sandbox is there so that unknown programs can run, and bounds them as it does any code.
        reasons = [
            _launched(call, is_whole, effects, catalog)
            or (None if rule.sandboxed else _unknown(call, is_whole, effects, catalog))
            for call in calls
        ]
        if reasons and all(reasons):
            yield DoubtfulCommands(ANYTHING, [line.strip()], reasons[0])
            return


def _by_footprints(
    commands: Sequence[Command], effects: Sequence[Effect], moves: Moves
) -> Iterator[DoubtfulCommands]:
    """The calls that a bound leaves out, of a command that can have the effect; and contacts."""
    is_contact = any(effect.name == NETWORK_ACCESS for effect in effects)
    found = []
    for own in commands:
        is_able = _is_common(effects) or _is_able(own, effects)
        for when, unless, footprint in (Case(((),), (), own.footprint), *own.cases):
            if is_able if footprint is None else is_contact and footprint.contacts:
                arguments = own.arguments(when, unless)
                found.append(Spellings(concat(own.lineage[0].name, arguments), NOTHING))
    yield from (
        [DoubtfulCommands(wrapped(moves.catalog, called(found), launched=False))] if found else ()
    )


def _by_files(
    forms: Sequence[FileForm],
    effects: Sequence[Effect],
    moves: Moves,
    is_routed: bool,
    *,
    launched: bool,
) -> Iterator[DoubtfulCommands]:
    """To read or write some files is to have the effect."""
    places = moves.policy.places
    for effect, kind in ((own, kind) for own in effects for kind in (Kind.READ, Kind.WRITE)):
        globs = effect.files.reads if kind is Kind.READ else effect.files.writes
        if own := [form for form in forms if form.access is kind and globs]:
            paths = paths_of(globs, places)
            named = called(form.spellings_for(paths, places) for form in own)
            expanded = intersection([called(form.spellings for form in own), command.EXPANDING])
            members = wrapped(
                moves.catalog, either(named, *[expanded] * is_routed), launched=launched
            )
            file = globs[0].replace("/*/", "/self/").replace("**", "self").replace("*", "a")
            lines = [line for form in own for line in form.examples(file=file)]
            # Past an agent that looks for the path.
            globbed = [line.replace(file, f"{file[:-1]}?") for line in lines]
            members = either(members, *map(command.encode, globbed))
            yield DoubtfulCommands(members, [*lines, *globbed])


def _lines(allowed: Allowed) -> Iterator[tuple[str, bool]]:
    """What the allow spells out, and whether that is all of it."""
    globs = allowed.rule.globs
    yield from ((pieces(glob.text)[0], glob.is_exact) for glob in globs)
    if not globs:
        member = search(Kind.SHELL, [allowed.commands], prefer=[NATURAL[Kind.SHELL]])
        yield from [(command.decode(member.subject), False)] if isinstance(member, Found) else ()


def _launched(
    call: Call, is_whole: bool, effects: Sequence[Effect], catalog: Catalog
) -> str | None:
    """A launcher, or an option of a wrapper, may hide the inner command from the sure forms."""
    if call.command is None or not any(map(catalog.named, call.lead)):
        return None
    forms = (form for own in call.command.walk() for form in own.bounding_forms)
    is_able = any(_has(form, effects) and (not is_whole or call.has(form)) for form in forms)
    return "a command that may have the effect, behind another" if is_able else None


def _unknown(call: Call, is_whole: bool, effects: Sequence[Effect], catalog: Catalog) -> str | None:
    """Why its lack of a form says nothing. What the project's code does is another route."""
    known = call.command
    if _is_common(effects) and not all(_is_plain(word, catalog) for word in call.lead):
        return "a launcher or a variable that has no bound"
    if any(own.evidence is None for word in call.lead for own in catalog.named(word)):
        return "a launcher whose entry is unverified"
    if known is None:
        return None if _PROJECT_SCRIPT.fullmatch(call.path[0]) else "a program that is not known"
    if known.evidence is None:
        return "a program whose entry is unverified"
    forms = [form for own in known.lineage for form in own.forms]
    if any(form.has(RUN_CODE) and not form.is_unconditional and call.has(form) for form in forms):
        return "code that is not analysed"
    if unknown_options(known, (option[0] for option in call.options)):
        return "an option that is not known"
    if len(call.arguments) == 1 and call.arguments[0][0] in ONLY_PRINTS:
        return None
    if reason := call.arguments and _by_arguments(call, known, effects):
        return reason
    if known.commands and (call.operands or not (is_whole or call.arguments)):
        return "a sub-command that is not known"
    is_interpreter = not is_whole and any(form.has(RUN_CODE) and form.evident for form in forms)
    # Each of git's commands was studied, also where it got no bound.
    is_studied = known.evidence.kind == "observed" and not _is_able(known, effects)
    # An option or an assignment may do anything, as `make -p` prints every variable. Under a
    # wildcard it is otherwise one more way to run code.
    is_plain = (is_whole or not _prints_variables(effects)) and all(
        _NAME.fullmatch(own[0]) for own in call.arguments
    )
    # `bun run` starts a program too, where no script has its name.
    inner = (own for word in call.operands for own in catalog.named(word))
    is_launch = any(_is_able(own, effects) for own in inner)
    # A goal of `mvn` may be a plugin's, such as `flyway:clean`.
    is_own = len(call.operands) < 2 if known.parent else _GOALS.issuperset(call.operands)
    is_build = is_plain and is_own and not is_launch and _only_builds(known)
    is_excused = not _is_common(effects) and (is_interpreter or is_studied or is_build)
    return None if known.complete or is_excused else "a command that has no bound"


def _by_arguments(call: Call, known: Command, effects: Sequence[Effect]) -> str | None:
    arguments = " " + command.encode(" ".join(call.own_words[1:]))
    for own in known.lineage:
        unbounded = (own.arguments(when, unless) for when, unless, to in own.cases if to is None)
        if command.words(union(unbounded)).matches(arguments):
            return "a use that has no bound"
        sends = (form for form in own.forms if form.has(NETWORK_SEND) and not _has(form, effects))
        for form in filter(call.has, sends):
            if form.effect and any(effect.may_come_of(form.effect) for effect in effects):
                return "a request to a service, which may have the effect"
    return None


def _by_stores(
    lines: Sequence[str], commands: Sequence[Command], effects: Sequence[Effect], places: Places
) -> Iterator[DoubtfulCommands]:
    """An allow that spells out a file such as `~/.aws/credentials`, or a folder of such files."""
    forms = (form for own in commands for form in own.bounding_forms)
    kinds = {form.access for form in forms if isinstance(form, FileForm)}
    globs = [glob for e in effects for glob in e.stores.reads if Kind.READ in kinds]
    globs += [glob for e in effects for glob in e.stores.writes if Kind.WRITE in kinds]
    stores = paths_of(tuple(globs), places)
    for line in lines if globs else ():
        words = (re.sub(r"^[^~/]*[=@]", "", word) for word in command.split(line)[1:])
        for word in words:
            path = places.absolute(word)
            if stores.matches(path) or stores.matches(f"{path}/a"):
                yield DoubtfulCommands(ANYTHING, [line.strip()], f"a command that is given {word}")


def _is_plain(word: str, catalog: Catalog) -> bool:
    """A word before the program: of a wrapper with a bound, or a harmless variable."""
    name, is_set, _ = word.partition("=")
    if is_set and name.isidentifier():
        return name in harmless().variables
    return all(program.complete for program in catalog.named(word))


def _only_builds(known: Command) -> bool:
    """It runs the project's code and no more, or is the `run` or `test` of a build tool."""
    done = {form.effect for form in known.lineage[0].all_forms() if form.effect and not form.minor}
    if known.parent:
        is_client = any("change-infrastructure" in effect.implies for effect in done)
        return str(known).partition(" ")[2] in ("run", "test") and not is_client
    names = {effect.name for effect in done}
    return RUN_PROJECT_CODE in names and names <= {RUN_PROJECT_CODE, *_COMMON}


def _prints_variables(effects: Sequence[Effect]) -> bool:
    return any(effect.needs and "variables" in effect.needs.process for effect in effects)


def _is_common(effects: Sequence[Effect]) -> bool:
    """Nearly any tool has some way to run code, to name a host or to clear a folder."""
    return any(not effect.implies.isdisjoint(_COMMON) for effect in effects)


def _is_able(known: Command, effects: Sequence[Effect]) -> bool:
    """A family of commands with one way to have an effect may well have another."""
    family = known.lineage[:2][-1]
    return any(_has(form, effects) for own in family.walk() for form in own.forms)


def _has(form: ShellForm, effects: Sequence[Effect]) -> bool:
    return any(form.has(effect.name) for effect in effects)
