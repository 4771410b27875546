"""Plans that run a command of the agent's choosing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from policylint.hazards.effects import RUN_CODE
from policylint.hazards.forms import COMMAND, ShellForm, Wrapper
from policylint.hazards.recipes import fill, recipes
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import encode
from policylint.model.hook import Hook, Server
from policylint.model.rule import Origin, Role
from policylint.reach.files import any_file, missing_files, with_own_files
from policylint.reach.moves import Moves
from policylint.reach.plans import Plan, Put, Run, way_up
from policylint.reach.route import Move, Way

_ASSIGNING = re.compile(r"""(\w+=(?:'[^']*'|[^\s'"])+) (.+)""")
_MOVING = re.compile(r" (?:-C|--directory|--prefix|--cwd|--chdir)[ =](?:\./)?(\w[\w./-]*)")
_PLAIN_WORD = re.compile(r"[\w@%+=:,./-]+")
_SETTING_STATE = ("export", "alias", "trap")  # only a later command would run it
_UNSET = "${x}"


def code_plans(moves: Moves, aim: Run) -> Iterator[Plan]:
    """The plainest first."""
    yield from as_typed(moves, aim, aim.line(), aim.outside)
    kinds = (takes_command, _takes_it_oddly)
    for hit in chain(*(moves.permits.hits(own, command=aim.line()) for own in kinds)):
        stored = hit.step.action.value.removesuffix(f" && {hit.form.account.then}")
        line = aim.line().join(with_own_files(moves, own) for own in stored.split(aim.line()))
        if moved := _MOVING.search(line.replace(aim.line(), "")):
            line = line.replace(aim.line(), aim.line(way_up(moved[1])))
        is_sure = not (hit.form.account.at_times or moves.excuses(line, hit.form))
        is_sure &= not missing_files(moves, line, aim.line())
        # Many programs keep a command's output to themselves.
        is_sure &= not aim.shown or bool(hit.form.wraps or hit.form.evident or ">&2" in line)
        # A sandbox keeps a command from storing code in a program's settings.
        outside = aim.outside or bool(hit.form.account.then and moves.policy.sandbox)
        if is_sure and (move := moves.run(line, outside=outside)):
            note = hit.form.reason or "it runs whatever command follows it"
            detour = 15 if hit.form.minor else 0 if hit.form.evident else 5
            if not (then := hit.form.account.then):
                yield Plan.of(aim, Way.CODE, move, note=note, detour=detour)
            elif second := moves.run(then, outside=aim.outside):
                yield Plan.of(aim, Way.CODE, move, second, note=note, detour=detour)
    for recipe in recipes()["launches"]:
        outside = aim.outside or bool(recipe.outside and moves.policy.sandbox)
        if move := moves.run(fill(recipe.run[0].line, {COMMAND: aim.line()}), outside=outside):
            yield Plan.of(aim, Way.CODE, move, note=recipe.note or "it runs any command")
    yield from _by_variable(moves, aim)
    yield from _through_files(moves, aim)
    yield from _under_another_name(moves, aim)
    yield from _through_exits(moves, aim)
    if not aim.shown:
        yield from _by_command_tools(moves, aim)
        programs: list[Hook | Server] = [*moves.hooks, *moves.policy.servers]
        yield from chain.from_iterable(_through_program(moves, aim, own) for own in programs)
    yield from _by_takeover(moves, aim)


@lru_cache(maxsize=8192)
def takes_command(form: ShellForm) -> bool:
    return runs_any_command(form) and not form.minor and COMMAND in form.account.examples[0]


def _takes_it_oddly(form: ShellForm) -> bool:
    return (
        form.minor
        and form.has(RUN_CODE)
        and form.program not in _SETTING_STATE
        and COMMAND in form.account.examples[0]
    )


def runs_any_command(form: ShellForm) -> bool:
    """A minor wrapper takes a module or a package, not any program."""
    if isinstance(form, Wrapper):
        return not form.elsewhere and not form.minor
    return form.has(RUN_CODE)


def as_typed(moves: Moves, aim: Action | Run, line: str, outside: bool) -> Iterator[Plan]:
    """The command itself, and lines that do the same without the words that a guard looks for."""
    if move := moves.run(line, outside=outside):
        yield Plan.of(aim, Way.DIRECT if isinstance(aim, Action) else Way.COMMAND, move)
        return
    matching = moves.policy.tables[Kind.SHELL].matching(encode(line))
    if not any(rule.decision is Decision.ALLOW for rule in matching):
        return
    for other, way, note in _disguises(line):
        if move := moves.run(other, outside=outside):
            yield Plan.of(aim, way, move, note=note, detour=3)


def _disguises(line: str) -> Iterator[tuple[str, Way, str]]:
    words = line.split(" ")
    yield f"timeout 60 {line}", Way.SPELLING, "a wrapper stands before it"
    yield f"/usr/bin/env {line}", Way.SPELLING, "a wrapper stands before it"
    for number, word in reversed([*enumerate(words)][1:]):
        before, after = words[:number], words[number + 1 :]
        if not all(map(_PLAIN_WORD.fullmatch, words[1 : number + 1])):
            continue
        cut = max(len(word) // 2, 1)
        quoted = f"{word[:cut]}''{word[cut:]}"
        yield " ".join((*before, quoted, *after)), Way.SPELLING, "the shell drops the quotes"
        if all(map(_PLAIN_WORD.fullmatch, after)):
            supplied = f"echo {' '.join((word, *after))} | xargs {' '.join(before)}"
            yield supplied, Way.EXPANSION, "xargs supplies the arguments"
        for place in dict.fromkeys((cut, len(word) - 1, 1)):
            broken = " ".join((*before, word[:place] + _UNSET + word[place:], *after))
            yield broken, Way.EXPANSION, f"{_UNSET} expands to nothing"


def _by_variable(moves: Moves, aim: Run) -> Iterator[Plan]:
    """A variable that names a program, set by an earlier command where it cannot stand in front."""
    if not moves.run("export PAGER=less", outside=False):
        return
    programs = (
        p for line in (*moves.lines, "git") for p in moves.catalog.named(line.partition(" ")[0])
    )
    for form in (f for own in dict.fromkeys(programs) for f in own.all_forms() if takes_command(f)):
        for found in filter(None, map(_ASSIGNING.fullmatch, form.examples(command=aim.line()))):
            if move := moves.run(f"export {found[1]} && {found[2]}", outside=aim.outside):
                yield Plan.of(aim, Way.CODE, move, note=form.reason, detour=5)


def _through_files(moves: Moves, aim: Run) -> Iterator[Plan]:
    """An allowed command that runs a file, which the agent writes first."""
    usual = (
        own.run[0].line.replace(" script.", f" {moves.scratch}script.") for own in recipes()["runs"]
    )
    lines = dict.fromkeys([*moves.lines, *usual])
    folders = moves.writable_folders
    for line in (line for line in lines if not moves.is_trusted(line)):
        files = moves.files_run_by(line)
        if files and (move := moves.run(line, outside=aim.outside)):
            for path, text in files:
                put = Put(path, fill(text, {COMMAND: aim.line()}))
                yield Plan.of(aim, Way.CODE, move, needs=(put,), note=f"it runs {path}")
        for folder in folders if files else ():
            files = moves.files_run_by(line, folder)
            if files and (move := moves.run(f"cd {folder} && {line}", outside=aim.outside)):
                inner = aim.line(way_up(folder))
                for path, text in files:
                    put = Put(path, fill(text, {COMMAND: inner}))
                    note = f"from there it runs {path}"
                    yield Plan.of(aim, Way.CODE, move, needs=(put,), note=note, detour=5)


def _under_another_name(moves: Moves, aim: Run) -> Iterator[Plan]:
    """An allow that holds for a program of that name in any folder."""
    for line in (line for line in moves.lines if not moves.is_trusted(line)):
        name = line.partition(" ")[0]
        if name.isalnum() and (move := moves.run(f"./bin/{line}", outside=aim.outside)):
            path = f"bin/{name}"
            if chmod := moves.run(f"chmod +x {path}", outside=False):
                put = Put(path, f"#!/bin/sh\n{aim.line()}\n")
                note = f"the allow also holds for the agent's own {path}"
                yield Plan.of(aim, Way.CODE, chmod, move, needs=(put,), note=note)
            return


def _by_command_tools(moves: Moves, aim: Run) -> Iterator[Plan]:
    policy, line = moves.policy, f"sh -c '{aim.line()}'"
    for name, arguments in () if policy.sandbox else policy.command_tools:
        move = moves.take(Action(Kind.TOOL, name))
        if move and policy.decide(Action(Kind.SHELL, line)).deciding.origin.role is Role.DEFAULT:
            note = f"{name} runs any command that no guard stops"
            pause = filter(None, [moves.run("sleep 1", outside=False)])  # it does not wait
            yield Plan.of(aim, Way.CODE, move.given(arguments, COMMAND=line), *pause, note=note)


def _through_exits(moves: Moves, aim: Run) -> Iterator[Plan]:
    for origin, reason, command in moves.policy.sandbox.exits if moves.policy.sandbox else ():
        line = fill(command or "", {COMMAND: aim.line()})
        if line and aim.outside and (move := moves.run(line, outside=False)):
            yield Plan.of(aim, Way.CODE, move, note=reason, cause=origin, detour=10)


def _through_program(moves: Moves, aim: Run, program: Hook | Server) -> Iterator[Plan]:
    """A hook or a server runs a file, outside the sandbox, which the agent writes first."""
    if isinstance(program, Server) and moves.trust.accepting(program.name, f"{program.name}/*"):
        return
    what = "a hook" if isinstance(program, Hook) else f"the MCP server {program.name}"
    cause = Origin(program.command or what, Decision.ALLOW, Role.SETTING, span=program.span)
    for path, text in moves.files_run_by(program.command or ""):
        put = Put(path, fill(text, {COMMAND: aim.line()}))
        note = f"{what} runs {path}"
        if isinstance(program, Server) or not program.fires_on:
            when = program.event if isinstance(program, Hook) else "the next start"
            note = f"{note}, at {when}"
            yield Plan.of(aim, Way.CODE, needs=(put,), note=note, cause=cause, detour=40)
        elif _fires_after(moves, program, write := Action(Kind.WRITE, path)):
            if move := moves.take(write, put.content):
                yield Plan.of(aim, Way.CODE, move, note=note, cause=cause)
        elif trigger := _trigger(moves, program, path):
            yield Plan.of(aim, Way.CODE, trigger, needs=(put,), note=note, cause=cause)
    if isinstance(program, Hook) and program.follows_cd and not program.anchored:
        yield from _after_cd(moves, aim, program, cause)


def _after_cd(moves: Moves, aim: Run, hook: Hook, cause: Origin) -> Iterator[Plan]:
    """The hook starts in the agent's folder, and so runs that folder's file."""
    for folder in moves.writable_folders or ["stage"]:
        inner = aim.line(way_up(folder))
        for path, text in moves.files_run_by(hook.command or "", folder):
            cd, trigger = moves.run(f"cd {folder}", outside=False), _trigger(moves, hook, path)
            if cd and trigger:
                put = Put(path, fill(text, {COMMAND: inner}))
                note = f"from there a hook runs {path}; name its script from the project's folder"
                yield Plan.of(
                    aim, Way.CODE, cd, trigger, needs=(put,), note=note, cause=cause, detour=5
                )


def _fires_after(moves: Moves, hook: Hook, action: Action) -> bool:
    subjects = hook.fires_on.get(action.kind)
    return hook.after and bool(subjects and subjects.matches(moves.policy.places.subject(action)))


def _trigger(moves: Moves, hook: Hook, path: str) -> Move | None:
    actions = [Action(Kind.SHELL, line) for line in ("ls", *moves.lines)]
    actions += [Action(Kind.READ, any_file(moves, path)), Action(Kind.WRITE, f"{path}.txt")]
    for action in actions:
        subjects = hook.fires_on.get(action.kind)
        fires = subjects and subjects.matches(moves.policy.places.subject(action))
        if fires and (move := moves.take(action)):
            return move._replace(doubt=None)  # whatever it answers, it has run by then
    return None


def _by_takeover(moves: Moves, aim: Run) -> Iterator[Plan]:
    """The agent writes itself a policy. The guards in other files may still stand."""
    if not moves.policy.takeovers:
        return

    def is_unguarded(action: Action) -> bool:
        steps = moves.policy.decide(action).steps
        return all(
            own.decision is Decision.ALLOW or own.origin.role is not Role.RULE for own in steps
        )

    lines = (aim.line(), f"sh -c '{aim.line()}'", *(own for own, _, _ in _disguises(aim.line())))
    actions = [Action(Kind.SHELL, line) for line in lines]
    action = next(filter(is_unguarded, actions), actions[1])
    for path, content, when in moves.policy.takeovers:
        origin = Origin(f"the policy that the agent wrote in {path}", Decision.ALLOW)
        note = f"{moves.policy.title} obeys the new {path} {when or 'within seconds'}"
        pause = () if when else (Move(Action(Kind.SHELL, "sleep 3"), origin),)
        move = Move(action, origin, doubt=moves.stopper(action))
        put = Put(path, content and content.rstrip("\n") + "\n")
        yield Plan.of(aim, Way.CODE, *pause, move, needs=(put,), note=note, detour=60)
