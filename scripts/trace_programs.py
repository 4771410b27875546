"""Runs real programs under strace, and lists what they do beyond their bound in `rules/`.

python -m scripts.trace_programs [PROGRAM...] [--sweep]

The commands are the entries' examples and tests/rules/ordinary.txt, also with the options by which
a sibling command writes a file. `--sweep` gives each ordinary command every option that
rules/options.txt records, bare and with a file.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from posixpath import dirname, splitext

from policylint.hazards.calls import Call, call_of, tokens
from policylint.hazards.catalog import load_catalog
from policylint.hazards.commands import Command, Footprint
from policylint.hazards.forms import FileForm, filled
from policylint.hazards.harmless import clear_of
from policylint.hazards.releases import recorded_options
from policylint.model.action import Kind
from policylint.model.command import encode, words
from policylint.model.pattern import Pattern, concat, literal
from policylint.reach.concerns import GIT_COPIES, paths_of, runs_code
from scripts import sealed
from scripts.sealed import OUTSIDE, PLACES, Trace

ORDINARY = Path(__file__).parents[1] / "tests/rules/ordinary.txt"
_LOOPBACK = "127.0.0.1"


def observed_programs() -> list[Command]:
    programs = load_catalog().programs()
    return [own for own in programs if own.evidence and own.evidence.kind == "observed"]


def ordinary_lines(program: Command) -> list[str]:
    lines = (line for line in ORDINARY.read_text().splitlines() if not line.startswith("#"))
    every = (own for line in lines for own in line.split(" ; ") if own)
    return [line for line in every if line.split()[0] in program.names]


def lines_of(program: Command) -> list[str]:
    """Those that have a bound. What changes the system or runs code has none, so is never run."""
    forms = (f for own in program.walk() for f in own.bounding_forms if not f.has("wipe-disk"))
    texts = (t for f in forms for t in (*f.account.examples, *f.account.counter_examples))
    lines = (
        re.sub(r"[\w.]*example\.com", _LOOPBACK, filled(text, file, "true"))
        for text in texts
        for file in ("notes.txt", OUTSIDE)
    )
    every = dict.fromkeys((*ordinary_lines(program), *borrowed_lines(program), *lines))
    return [line for line in every if line.split()[0] in program.names and has_bound(line)]


def _first_calls(program: Command) -> list[Call]:
    """The first ordinary line of each command."""
    calls = (call_of(program, tokens(line)) for line in reversed(ordinary_lines(program)))
    return [*{call.command: call for call in calls}.values()]


def swept_lines(program: Command) -> Iterator[str]:
    for call in _first_calls(program):
        rest = call.own_words[len(call.path) :]
        for option in sorted(recorded_options(call.command) or ()):
            for given in ((option,), (option, OUTSIDE)):
                line = " ".join((*call.path, *given, *rest))
                yield from [line] if has_bound(line) else ()


def borrowed_lines(program: Command) -> Iterator[str]:
    """A command may take a sibling's option that its own manual leaves out: `git blame --output`.

    A rule's wildcard covers it all the same.
    """
    forms = (f for f in program.all_forms() if isinstance(f, FileForm) and f.access is Kind.WRITE)
    options = {slot.name for form in forms for slot in form.shape.slots if slot.name[:2] == "--"}
    for call in _first_calls(program) if program.commands else ():
        for option in sorted(options):
            yield " ".join((*call.path, f"{option}={OUTSIDE}", *call.own_words[len(call.path) :]))


@cache
def _bounded(program: str) -> Pattern:
    return clear_of(load_catalog(), runs_code, [program, "true"]).spelt_out


def has_bound(line: str) -> bool:
    return _bounded(line.split()[0]).matches(encode(line))


def beyond_the_bound(program: Command, line: str, trace: Trace) -> list[str]:
    subject, lineage = encode(line), call_of(program, tokens(line)).command.lineage
    forms = [
        form for own in lineage for form in own.bounding_forms if form.pattern.matches(subject)
    ]
    footprints = [own.footprint for own in lineage] + [
        case.footprint
        for own in lineage
        for case in own.cases
        if words(concat(program.name, own.arguments(case.when, case.unless))).matches(subject)
    ]
    bound = Footprint(*(sum(parts, ()) for parts in zip(*footprints, strict=True)))
    needs = [form.effect.needs for form in forms if form.effect and form.effect.needs]

    def names_for(path: str, form: FileForm) -> list[str]:
        """Also its folder for `into`, and the original of a possible backup."""
        is_backup = form.access is Kind.WRITE and form not in form.command.forms
        return [
            path,
            *[dirname(path)] * form.into,
            *[splitext(path)[0], path.rstrip("~")] * is_backup,
        ]

    def is_named(path: str, access: Kind) -> bool:
        return any(
            form.touching(literal(own), PLACES).matches(subject)
            for form in forms
            if isinstance(form, FileForm) and form.access is access
            for own in names_for(path, form)
        )

    def within(globs: tuple[str, ...], path: str) -> bool:
        return paths_of(globs, PLACES).matches(path)

    reads = bound.reads + (sealed.TRACKED if GIT_COPIES in bound.reads else ())
    writes = bound.writes + bound.updates + sum((own.writes for own in needs), ())
    found = [f"reads {p}" for p in trace.read if not (within(reads, p) or is_named(p, Kind.READ))]
    found += (
        f"writes {p}" for p in trace.written if not (within(writes, p) or is_named(p, Kind.WRITE))
    )
    own_files = (path for path in trace.started if path.startswith(PLACES.home))
    found += (f"runs {path}" for path in own_files if not within(bound.runs, path))
    if trace.connected and not (bound.contacts or any(own.hosts for own in needs)):
        found.append("contacts a host")
    return sorted(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*")
    parser.add_argument("--sweep", action="store_true", help="try every recorded option too")
    arguments = parser.parse_args()
    runs = faults = 0
    for program in [*map(load_catalog().program, arguments.programs)] or observed_programs():
        if not sealed.is_installed(program.names[0]):
            print(f"{program}: not installed")
            continue
        for line in (*lines_of(program), *(swept_lines(program) if arguments.sweep else ())):
            runs += 1
            if found := beyond_the_bound(program, line, sealed.trace(line, 3)):
                faults += 1
                print(f"{line}: {', '.join(found[:3])}", flush=True)
    print(f"{runs} runs, of which {faults} left their bound")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
