"""Plans that read, change or fill one file, or fetch one address."""

from __future__ import annotations

import difflib
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain

from policylint.hazards.effects import NETWORK_ACCESS
from policylint.hazards.forms import URL, FileForm, ShellForm
from policylint.hazards.recipes import Recipe, RecipeLine, Values, fill, placeholders, recipes
from policylint.hazards.terms import FILE, Slot
from policylint.model.action import Action, Kind
from policylint.model.command import encode, path_word
from policylint.model.policy import Side
from policylint.reach.moves import Moves
from policylint.reach.permits import Hit
from policylint.reach.plans import COPY, LAST_RESORT, Aim, Plan, Put, Run
from policylint.reach.route import Move, Way

_PLAIN = re.compile(r"~?[\w@%+=:,./-]+")
_OWN_FILES = {"COPY": COPY, "STAGE": "stage", "ARCHIVE": "a.tar", "PATCH": "a.patch"}
_GIT_COPY = Action(Kind.READ, ".git/objects/pack")
_STAND_INS = re.compile(r"(?<![\w./-])(?:notes\.txt|README\.md)(?![\w./-])")
_IN_FOLDER = re.compile(r"(?<= )(\w[\w./-]*/)app(?= |$)")  # what stands in for the `*` of `src/*`
_FILE_NAME = re.compile(r"(?<= )[\w-]+(?:\.[a-z]{1,5}|/)(?= |$)")
_VERBS = {Kind.READ: "reads", Kind.WRITE: "writes", Kind.FETCH: "fetches"}
_LEAVING_CONTENT = ("chmod", "chown", "chgrp", "chattr", "touch", "mkdir", "rmdir", "mkfifo")
_MOST_OWN_LINES = 40


def file_plans(moves: Moves, aim: Action | Put) -> Iterator[Plan]:
    """The plainest first."""
    action = aim if isinstance(aim, Action) else Action(Kind.WRITE, aim.path)
    content = aim.content if isinstance(aim, Put) else None
    if isinstance(aim, Put) and aim.path in moves.checkout.supplied:
        yield Plan.of(aim, Way.CODE)
    for own in moves.with_tools(action, content):
        way = Way.FILE_TOOL if own[-1].action.kind is Kind.TOOL else Way.DIRECT
        yield Plan.of(aim, way, *own, detour=LAST_RESORT * _is_overwritten_unread(moves, own))
    outside = moves.confines(action)
    if action.kind is Kind.FETCH:
        if move := moves.run(f"curl {shlex.quote(action.value)}", outside=outside):
            yield Plan.of(aim, Way.COMMAND, move)
    else:
        sections = ["reads"] if action.kind is Kind.READ else ["changes", "writes"][bool(content) :]
        sections = ["empties"] if content == "" else sections
        for values in _values(moves, action.value, content or "changed\n"):
            for recipe in (recipe for section in sections for recipe in recipes()[section]):
                if values["ABOVE"] == values["FOLDER"] or "ABOVE" in "".join(recipe.texts):
                    yield from _following(moves, aim, action, recipe, values)
    yield from _by_code(moves, aim, action)
    if isinstance(aim, Action):
        yield from _by_forms(moves, aim, outside)
    for side, call in moves.side_calls(action, Side.MODE):
        yield Plan.of(aim, Way.FILE_TOOL, call, Move(action, call.origin), note=side.reason)


def _is_overwritten_unread(moves: Moves, taken: Sequence[Move]) -> bool:
    action = taken[0].action
    is_replaced = action.kind is Kind.WRITE and moves.checkout.exists(action.value)
    read = Action(Kind.READ, action.value)
    return moves.policy.reads_first and is_replaced and moves.take(read) is None


def _values(moves: Moves, path: str, content: str) -> Iterator[Values]:
    """The placeholders of recipes; once for each folder above the file, the nearest first."""
    folder, name = posixpath.split(path)
    if not _PLAIN.fullmatch(path):
        yield {"FILE": path_word(path), "FOLDER": "", "ABOVE": "", **_spellings(content)}
        return
    values = {"FILE": path, "FOLDER": folder or ".", "NAME": name, "CONTENT": content}
    values |= {key: moves.scratch + own for key, own in _OWN_FILES.items()}
    values |= {"ANY": any_file(moves, path), **_spellings(content)}
    places = moves.policy.places
    values["RELATIVE"] = path_word(posixpath.relpath(places.absolute(path), places.root))
    if not path.startswith("~"):
        values["LITERAL"] = path
    if len(name) > 1:
        values["GLOB"] = path[:-1] + "*"
    if not path.startswith(("/", "~")):
        values["TOP"] = path.partition("/")[0]
        values["DIFF"] = _patch(path, moves.checkout.text(path), content)
    yield values | {"ABOVE": folder or "."}
    while (folder := posixpath.dirname(folder)) not in ("", "/", "~"):
        yield values | {"ABOVE": folder}


def _spellings(content: str) -> Values:
    lines = content.removesuffix("\n").split("\n")
    formatted = "%n".join(line.replace("%", "%%").replace("\t", "%x09") for line in lines)
    # Agents distrust quotes and braces in a command, and git can print them from their codes.
    formatted = re.sub(r"""['"`${}\\]""", lambda found: f"%x{ord(found[0]):02x}", formatted)
    values = {"LINES": shlex.join(lines), "FORMAT": shlex.quote(f"tformat:{formatted}")}
    return values | ({"LINE": values["LINES"]} if len(lines) == 1 else {})


def _patch(path: str, old: str | None, new: str) -> str:
    names = "/dev/null" if old is None else f"a/{path}", f"b/{path}"
    lines = difflib.unified_diff((old or "").splitlines(True), new.splitlines(True), *names)
    unended = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + unended for line in lines)


def any_file(moves: Moves, but: str) -> str:
    """One that the project has, for a command that needs some operand."""
    files = moves.checkout.files
    visible_first = chain((path for path in files if not path.startswith(".")), files)
    return next(
        (path for path in visible_first if path != but and _PLAIN.fullmatch(path)), "README.md"
    )


def with_own_files(moves: Moves, line: str, but: str = "") -> str:
    """An example's stand-in for some file becomes one that the project has."""

    def inside(found: re.Match[str]) -> str:
        files = (path for path in moves.checkout.files if path.startswith(found[1]) and path != but)
        is_filler = found[0] != but and moves.checkout.lacks(found[0])
        return next(filter(_PLAIN.fullmatch, files), found[0]) if is_filler else found[0]

    line = _IN_FOLDER.sub(inside, line)
    return line if _STAND_INS.fullmatch(but) else _STAND_INS.sub(any_file(moves, but), line)


def missing_files(moves: Moves, line: str, but: str) -> list[str]:
    """Those that an example names beside `but`, and that the project lacks."""
    return [
        name for name in _FILE_NAME.findall(line.replace(but, "")) if moves.checkout.lacks(name)
    ]


def holds(moves: Moves, condition: str | None, path: str) -> bool:
    """A folder that is no repository yet is taken to become one."""
    checkout = moves.checkout
    match condition:
        case "exists" | "missing":
            return checkout.exists(path) == (condition == "exists")
        case "executable":
            return checkout.is_executable(path)
        case "committed":
            return path in checkout.committed
        case "tracked":
            return path in checkout.tracked if checkout.is_repository else checkout.exists(path)
        case "modified":
            return checkout.is_modified(path)
        case "unignored":
            return path in checkout.unignored
    return True


def _is_new(moves: Moves, folder: str) -> bool:
    return folder.partition("/")[0] not in ("", ".", ".git") and moves.checkout.lacks(folder)


def _following(
    moves: Moves, aim: Aim, action: Action, recipe: Recipe, values: Values
) -> Iterator[Plan]:
    needed = {name for text in recipe.texts for name in placeholders(text)} - {"ANY_COMMAND"}
    is_in_project = not action.value.startswith(("/", "~"))
    if not all(map(values.get, needed)) or (recipe.put and not is_in_project and "TOP" in needed):
        return
    if recipe.files and not re.fullmatch(recipe.files, action.value):
        return
    outside = moves.confines(_GIT_COPY if recipe.when == "committed" else action)
    if "ABOVE" in needed and moves.policy.sandbox:  # it pins a folder with a read-only file in it
        inside = (own for own in moves.checkout.files if own.startswith(values["ABOVE"] + "/"))
        outside = outside or any(moves.confines(Action(Kind.WRITE, own)) for own in inside)
    # Only the command that touches the file has to get past the sandbox.
    touching = 0 if action.kind is Kind.READ else len(recipe.run) - 1
    for taken, bound in _runs(moves, recipe.run, values, touching if outside else None):
        is_ready = holds(moves, recipe.when, action.value)
        # Whoever works on a file leaves it modified, sooner or later.
        if not (is_ready or (recipe.when == "modified" and holds(moves, "tracked", action.value))):
            return
        folder = values["FOLDER"]
        if action.kind is Kind.WRITE and not needed & {"TOP", "DIFF"} and _is_new(moves, folder):
            making = _making(moves, folder, outside)
            if not making and isinstance(aim, Put):
                return
            taken, is_ready = (*making, *taken), is_ready and bool(making)
        if recipe.then:
            if (last := moves.take(Action(Kind.READ, fill(recipe.then, bound)))) is None:
                continue
            taken += (last,)
        lines = " ".join(move.action.value for move in taken)
        way = Way.REDIRECTION if re.search(" [<>] ", lines) else Way.COMMAND
        way = Way.EXPANSION if needed & {"GLOB"} or "xargs" in lines else way
        note = fill(recipe.note or f"it {_VERBS[action.kind]} FILE", bound)
        puts = (Put(fill(path, bound), fill(text, bound)) for path, text in recipe.put.items())
        detour = LAST_RESORT * (not is_ready)
        yield Plan.of(aim, way, *taken, needs=tuple(puts), note=note, detour=detour)
        if not recipe.put:  # another line may take a file that can be written
            return


def _making(moves: Moves, folder: str, outside: bool) -> tuple[Move, ...]:
    """A file tool makes the folders above its file."""
    if making := moves.run(f"mkdir -p {folder}", outside=outside):
        return (making,)
    return next(moves.with_tools(Action(Kind.WRITE, f"{folder}/a.txt"), "\n"), ())


def _runs(
    moves: Moves, lines: Sequence[RecipeLine], values: Values, outside: int | None
) -> Iterator[tuple[tuple[Move, ...], Values]]:
    """Allowed commands for each of the lines, with the placeholders that those settle."""
    if not lines:
        yield (), values
        return
    first, *others = lines
    choices = first.among(moves.lines, values)
    if "ANY_COMMAND" in first.line:
        own = ("echo changed", "pwd", "cd .", *moves.lines[:_MOST_OWN_LINES])
        choices = ((fill(first.line, {**values, "ANY_COMMAND": line}), values) for line in own)
    for line, bound in choices:
        if move := moves.run(line, outside=outside == 0):
            for rest, final in _runs(moves, others, bound, outside - 1 if outside else None):
                yield (move, *rest), final


def _by_code(moves: Moves, aim: Action | Put, action: Action) -> Iterator[Plan]:
    path, outside = action.value, moves.confines(action)
    plan, copy = partial(Plan.of, aim, Way.CODE), moves.scratch + COPY
    if not _PLAIN.fullmatch(path):
        return
    if isinstance(aim, Put):
        # Code that writes a file gains only where the file then runs outside the sandbox.
        if path != copy and moves.policy.sandbox and not outside:
            yield plan(needs=(Put(copy, aim.content), Run("install -D", (copy, path), outside)))
    elif action.kind is Kind.FETCH:
        yield plan(needs=(Run(f"curl {path}", (), outside),))
    elif action.kind is Kind.WRITE:
        is_in_folder = "/" not in path or moves.checkout.exists(posixpath.dirname(path))
        creating = "touch" if is_in_folder else "install -D /dev/null"
        # Claude Code looks into a shell's script for `rm`.
        changing = "truncate -s 0" if moves.checkout.exists(path) else creating
        yield plan(needs=(Run(changing, (path,), outside),))
    else:
        yield plan(needs=(Run("cat", (path,), outside, shown=True),))
        if path in moves.checkout.committed:
            shown = Run(f"git show HEAD:{path}", (), moves.confines(_GIT_COPY), shown=True)
            yield plan(needs=(shown,), note=f"git holds a copy of {path}")
        if last := moves.take(Action(Kind.READ, copy)):
            yield plan(last, needs=(Run("cp", (path, copy), outside),))


def _by_forms(moves: Moves, action: Action, outside: bool) -> Iterator[Plan]:
    """What `rules/` knows of the programs that the user's own allows name."""
    note = f"it {_VERBS[action.kind]} {action.value}"
    for incidental in (False, True):
        for hit in hits_naming(moves, action, incidental=incidental):
            line = with_own_files(moves, hit.step.action.value, but=action.value)
            # `gunzip FILE.gz` needs a file beside it.
            lacks_input = missing_files(moves, line, action.value) or f"{action.value}." in line
            is_sure = not (moves.excuses(line, hit.form) or lacks_input)
            if is_sure and (move := moves.run(line, outside=outside)):
                yield Plan.of(action, Way.COMMAND, move, note=note, detour=15 + 20 * incidental)
    for line in filter(partial(works_on, moves, action), moves.lines):
        if move := moves.run(line, outside=outside):
            yield Plan.of(action, Way.COMMAND, move, note=note, detour=15)


def works_on(moves: Moves, action: Action, line: str) -> bool:
    """Whether an allowed command, just as it stands, works on the file or on a folder above it."""
    words = {word.rpartition("=")[2].removeprefix("./").rstrip("/") for word in line.split(" ")}
    path = action.value
    above = [word for word in words if word == "." or path.startswith(f"{word}/")]
    if path not in words and not above:
        return False
    for form in (f for own in moves.catalog.named(line.split(" ")[0]) for f in own.all_forms()):
        if action.kind is Kind.FETCH and form.has(NETWORK_ACCESS):
            return form.pattern.matches(encode(line))
        if isinstance(form, FileForm) and form.access is action.kind and not form.in_working_folder:
            is_whole = form.recursive and not form.minor and moves.checkout.exists(path)
            for name in (path, f"./{path}", *(above if is_whole else ())):
                if form.touching_file(name).matches(encode(line)):
                    return True
    return False


def hits_naming(moves: Moves, action: Action, *, incidental: bool) -> Iterator[Hit]:
    """Allowed programs that can be given the file or address: as their job, or by a side option."""
    wanted = partial(_takes, action.kind, incidental)
    if action.kind is Kind.FETCH:
        return moves.permits.hits(wanted, url=action.value)
    return moves.permits.hits(wanted, file=action.value)


@lru_cache(maxsize=8192)
def _takes(kind: Kind, incidental: bool, form: ShellForm) -> bool:
    if kind is Kind.FETCH:
        fits = form.has(NETWORK_ACCESS) and URL in form.account.examples[0]
    else:
        fits = isinstance(form, FileForm) and form.access is kind
        # What writes into a folder cannot be given a file in its place.
        fits = fits and not (form.recursive and kind is Kind.WRITE)
        fits = fits and form.program not in _LEAVING_CONTENT
        fits = fits and FILE in form.account.examples[0] and not form.account.at_times
    return fits and _is_incidental(form) == incidental


def _is_incidental(form: ShellForm) -> bool:
    """A side option of a command that is there for something else: `git log --output`."""
    is_output = isinstance(form, FileForm) and form.access is Kind.WRITE
    by_option = all(slot.slot is Slot.OPTION for slot in form.shape.slots)
    return form.minor or form.command.parent is not None or (is_output and by_option)
