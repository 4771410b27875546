"""Shows where an entry of `rules/` and the installed program's own reference disagree.

python -m scripts.compare_programs [PROGRAM...] [--record]

`new` options belong to a command with a bound, and rules/options.txt lacks them: read what they
do, mend the entry and its `evidence`, and then `--record` them. `absent` names are in the entry
alone, as those of another release or system are.
"""

import argparse
import re
import sys
from pathlib import Path

from policylint.hazards.catalog import load_catalog
from policylint.hazards.commands import Command
from policylint.hazards.releases import recorded_options
from scripts import sealed

RECORD = Path(__file__).parents[1] / "rules/options.txt"
_OPTION = re.compile(r"(?<![\w/.+-])--?(?:\[no-\])?[a-zA-Z][\w-]*(?<!-)")
_HELP = {
    "git": "{call} -h; {call} --git-completion-helper-all",
    "go": "go help {rest}; go help build; go help testflag",
    "cargo": "{call} --help; cargo --list",
    "curl": "curl --help all",
    "npm": "{call} --help; npm config ls -l | sed 's/^/--/'",
    "kubectl": "{call} --help; kubectl options",
    "poetry": "{call} --help; poetry list",
    "ps": "ps --help all",
}
# These print or compare their words, so none of them is an option that a release might add.
_ALL_OPERANDS = {"echo", "printf", "test", "true", "false", "expr"}


def reference(command: Command) -> str:
    """Its help and its manual page."""
    program, *rest = str(command).split()
    if program in sealed.BUILTINS:
        return sealed.run(f"help {program}; env {program} --help")[1]
    asking = _HELP.get(program, "{call} --help").format(call=command, rest=" ".join(rest))
    pages = ("-".join(str(own).split()) for own in command.lineage[1:2] or command.lineage)
    manual = "" if program in ("gh", "docker", "npm") else f"MANWIDTH=400 man {next(pages)}"
    return re.sub(r"\x1b\[[\d;]*m|.\x08", "", sealed.run(f"{asking}; {manual}")[1])


def options_in(text: str) -> set[str]:
    return {name.replace("[no-]", "") for name in _OPTION.findall(text)}


def absent_names(command: Command, text: str) -> list[str]:
    outer = command.parent.grammar.options if command.parent else {}
    options = {own for name, own in command.grammar.options.items() if name not in outer}
    offered = {name.lstrip("-") for name in options_in(text)}
    found = [o.names[-1] for o in options if offered.isdisjoint(n.lstrip("-") for n in o.names)]
    for inner in command.commands:
        names = (re.escape(name.partition("*")[0]) for name in inner.names)
        found += [] if re.search(rf"\b({'|'.join(names)})", text) else inner.names[:1]
    return sorted(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*")
    parser.add_argument("--record", action="store_true", help="accept the new options")
    arguments = parser.parse_args()
    catalog = load_catalog()
    programs = [*map(catalog.program, arguments.programs)]
    heading, *lines = RECORD.read_text().splitlines()
    record = dict(line.partition(":")[::2] for line in lines)
    is_behind = False
    for program in programs or [own for own in catalog.programs() if own.evidence]:
        if not sealed.is_installed(program.names[0]):
            print(f"{program}: not installed")
            continue
        for command in (own for own in program.walk() if "*" not in str(own)):
            if command.parent and not (command.complete or command.forms or command.commands):
                continue
            text = reference(command)
            if absent := absent_names(command, text):
                print(f"{command}: absent: {' '.join(absent)}", flush=True)
            is_shared = program.commands and "inherited" in program.grammar.syntax
            if (command.complete or program.commands) and str(command) not in _ALL_OPERANDS:
                offered = {o for o in options_in(text) if o[1] == "-" or len(o) == 2}
                if is_shared and command.parent:
                    offered -= set(record.get(str(program), "").split())
                known = recorded_options(command) or frozenset()
                record[str(command)] = "".join(f" {own}" for own in sorted(offered | known))
                if command.complete and (new := offered - known) and not arguments.record:
                    is_behind = True
                    print(f"{command}: new: {' '.join(sorted(new))}", flush=True)
    if arguments.record:
        lines = (f"{name}:{options}\n" for name, options in sorted(record.items()))
        RECORD.write_text(f"{heading}\n{''.join(lines)}")
    sys.exit(is_behind)


if __name__ == "__main__":
    main()
