"""What Gemini CLI consults for a line that is not one simple command, as data."""

import re
from collections.abc import Iterator, Sequence

from policylint.agents.entries import guarding_table
from policylint.agents.gemini.dialect import REDIRECTION
from policylint.agents.gemini.shell import ShellRule
from policylint.model.action import Decision, Kind
from policylint.model.command import spelt
from policylint.model.pattern import ANYTHING, NOTHING, union, without
from policylint.model.policy import FileCheck, LineRule
from policylint.model.rule import Origin


def redirection_checks(rules: Sequence[ShellRule], auto_edit: Origin | None) -> Iterator[FileCheck]:
    """A redirection asks whatever its file, unless the rule or the mode lets it pass."""
    passing = (r.lines.upper for r in rules if r.rule.redirects and r.rule.decision == "allow")
    freed = union(map(spelt, passing))
    commands = NOTHING if auto_edit else without(ANYTHING, freed)
    for kind in (Kind.READ, Kind.WRITE) if commands is not NOTHING else ():
        table = guarding_table(kind, ANYTHING, REDIRECTION)
        yield FileCheck(kind, commands, table, ("cat",), redirected=True)


def line_rules(rules: Sequence[ShellRule]) -> Iterator[LineRule]:
    """The whole line is matched before its commands are."""
    for rule, lines in rules:
        spans_commands = rule.regex is not None or re.search(r"[;&|<>()`\n]", rule.prefix or "")
        if rule.origin.span and (spans_commands or rule.redirects):
            key = (lines.lower, lines.upper, rule.decision, rule.rank, rule.redirects)
            start = rule.prefix or "ls"
            # A longer prefix may lack this rule's `allowRedirection`.
            longer = (r.prefix for r, _ in rules if r.prefix and r.prefix.startswith(f"{start} "))
            probes = (start, *(f"{own} > out.txt" for own in (start, *longer)), f"{start} | cat")
            yield LineRule(key, rule.origin, rule.decision is Decision.ALLOW, probes)
