"""The options that a command had in the release which its evidence names: `rules/options.txt`."""

import re
from collections.abc import Iterable
from functools import cache

from policylint.hazards.commands import Command
from policylint.hazards.grammar import Takes
from policylint.hazards.shelf import bundled

_OPTION = re.compile(r"(---?[a-zA-Z][\w.-]*)(?:=.*)?|(-[a-zA-Z]+)", re.DOTALL)


@cache
def _recorded() -> dict[str, str]:
    lines = bundled("options.txt").text.splitlines()
    return dict(line.partition(":")[::2] for line in lines if not line.startswith("#"))


def recorded_options(command: Command) -> frozenset[str] | None:
    """None where no word is taken for an option, or the entry is a team's own."""
    is_bundled = command.evidence is not None and command.evidence.kind != "own"
    options = _recorded().get(str(command)) if is_bundled else None
    return None if options is None else frozenset(options.split())


def unknown_options(command: Command, words: Iterable[str]) -> list[str]:
    """A rule that spells one was written for another release, of which nothing is known."""
    names = [found[1] or found[2] for found in map(_OPTION.fullmatch, words) if found]
    if not names or recorded_options(command) is None:
        return []
    known = {
        name
        for own in command.lineage
        for name in (*own.grammar.options, *(recorded_options(own) or ()))
    }
    grammar = command.grammar

    def is_known(name: str) -> bool:
        if {name, name.replace("--no-", "--", 1)} & known:
            return True
        if name[1] == "-" or not grammar.bundles:
            return name[1] != "-" and len(name) > 2
        for letter in (f"-{own}" for own in name[1:]):
            if letter not in known:
                return False
            if letter in grammar.options and grammar.options[letter].takes is not Takes.NOTHING:
                break
        return True

    return [name for name in names if not is_known(name)]
