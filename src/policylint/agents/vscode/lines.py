"""What VS Code consults for a line that is not one simple command, as data."""

from collections.abc import Iterator, Sequence

from policylint.agents.entries import guarding_table
from policylint.agents.vscode import keys
from policylint.agents.vscode.settings import Settings
from policylint.agents.vscode.terminal import FILE_WRITE, CommandRule
from policylint.model.action import Decision, Kind, Places
from policylint.model.pattern import ANYTHING, concat, either, one_of, without
from policylint.model.policy import FileCheck, LineRule, Unmodelled
from policylint.solver.answers import Absent, Query
from policylint.solver.walk import walk
from policylint.syntax.wildcard import folder_tree

_COMPOUND = concat(ANYTHING, either(one_of(";&|`\n"), "$(", "<("), ANYTHING)
_MOST_STATES = 2000


def redirection_checks(settings: Settings, places: Places) -> Iterator[FileCheck]:
    """A redirection from a file counts too. A path with `~` passes for one in the project."""
    level = settings.value(keys.FILE_WRITES, "outsideWorkspace")
    free = (folder_tree(places.root), folder_tree(places.home)) * (level != "all")
    for kind in (Kind.READ, Kind.WRITE) if level in ("all", "outsideWorkspace") else ():
        table = guarding_table(kind, without(ANYTHING, *free), FILE_WRITE)
        yield FileCheck(kind, ANYTHING, table, ("cat",), redirected=True)


def line_rules(rules: Sequence[CommandRule]) -> Iterator[LineRule]:
    for origin, texts, whole_line, key in rules:
        if whole_line and origin.span:
            probes = (key, f"{key}; ls")
            yield LineRule(
                (texts.upper, origin.decision), origin, origin.decision is Decision.ALLOW, probes
            )


def part_rules(rules: Sequence[CommandRule]) -> Iterator[LineRule]:
    """A rule for whole lines may cover one of these on a simple command, but not inside a line."""
    for origin, texts, whole_line, key in rules:
        if not whole_line:
            probes = (f"({key})", f"ls; {key}") if key and key[0] != "/" else ()
            widens = origin.decision is Decision.ALLOW
            yield LineRule(("part", texts.upper, origin.decision), origin, widens, probes)


def open_ended(rules: Sequence[CommandRule]) -> Iterator[Unmodelled]:
    """The allows of whole lines that may hold further commands."""
    for origin, texts, whole_line, key in rules:
        if whole_line and origin.decision is Decision.ALLOW and origin.span:
            answer, _ = walk(Query((texts.upper, _COMPOUND)), _MOST_STATES)
            if not isinstance(answer, Absent):
                reason = "a line that this matchCommandLine rule approves may hold other commands"
                yield Unmodelled(key, origin.span, reason)
