"""Turns the rules that were written into entries, in no order of precedence yet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from policylint.agents.claude import tool_rules
from policylint.agents.claude.builtins import inside
from policylint.agents.claude.path_rules import PATH_TOOLS, path_entries
from policylint.agents.claude.rule_text import Written
from policylint.agents.claude.shell_rules import ShellSpecifier, shell_entry
from policylint.agents.claude.unchecked import is_prompted
from policylint.model.action import Decision, Kind, Places
from policylint.model.glob import Glob
from policylint.model.pattern import ANYTHING
from policylint.model.rule import Origin, Rule

_SHELL_PARAMETER = re.compile(r"(?:run_in_background|dangerouslyDisableSandbox) *:")


class Entries:
    """The entries of some written rules.

    specifiers:   those of the shell rules
    exact:        the allows of one command that no wildcard would let through
    whole:        the rules for a whole tool
    reads_denied: a deny of a path, for which a command prompts after a `cd`
    guards_reads: whether a deny or an ask makes a reader prompt if xargs supplies its files
    """

    def __init__(self, places: Places) -> None:
        self.places = places
        self.written: list[Written] = []
        self.rules: list[Rule] = []
        self.specifiers: list[tuple[Origin, ShellSpecifier]] = []
        self.exact: set[Origin] = set()
        self.whole: set[Origin] = set()
        self.reads_denied: Origin | None = None
        self.guards_reads = False

    @property
    def exact_lines(self) -> dict[str, list[Origin]]:
        """The shell rules, by the whole line that they match as it is spelt."""
        found: dict[str, list[Origin]] = {}
        for origin, specifier in self.specifiers:
            if specifier.exactly is not None:
                found.setdefault(specifier.exactly, []).append(origin)
        return found

    def of(self, kind: Kind) -> list[Rule]:
        return [rule for rule in self.rules if rule.kind is kind]

    def with_rules(self, written: Sequence[Written]) -> "Entries":
        more = Entries(self.places)
        more.specifiers = [*self.specifiers]
        more.exact, more.whole = {*self.exact}, {*self.whole}
        by_path = [rule for rule in written if rule.tool in PATH_TOOLS and rule.specifier]
        paths = {entry.origin: entry for entry in path_entries(by_path, self.places)}
        more.written, more.rules = [*self.written, *written], [*self.rules]
        reads = (entry for entry in paths.values() if entry.kind is Kind.READ)
        denies = (entry.origin for entry in reads if entry.decision is Decision.DENY)
        more.reads_denied = self.reads_denied or next(denies, None)
        more.guards_reads = any(own.tool == "Read" and own.is_guard for own in more.written)
        for rule in written:
            more.rules += [paths[rule.origin]] if rule.origin in paths else more._lowered(rule)
        return more

    def on_files(self, rule: Rule, kind: Kind) -> Rule:
        """A rule for a whole file tool. As an allow, `Tool(*)` stays inside the project."""
        if rule.decision is Decision.ALLOW and rule.origin.text.endswith("(*)"):
            pattern, text = inside([self.places.root]), "**"
        else:
            pattern, text = ANYTHING, "/**"
        return replace(rule, kind=kind, pattern=pattern, globs=(Glob(kind, text),))

    def _lowered(self, rule: Written) -> Iterator[Rule]:
        if rule.specifier is None:
            self.whole.add(rule.origin)
            for entry in tool_rules.whole_tool_entries(rule):
                yield self.on_files(entry, entry.kind) if entry.kind.is_path else entry
        elif rule.tool == "Bash" and not (rule.is_guard and _SHELL_PARAMETER.match(rule.specifier)):
            specifier = ShellSpecifier.parse(rule.specifier)
            self.specifiers.append((rule.origin, specifier))
            entry = shell_entry(rule, specifier, guards_reads=self.guards_reads)
            if specifier.is_exact and not rule.is_guard and is_prompted(rule.specifier):
                self.exact.add(rule.origin)
                entry = replace(entry, pattern=entry.core)  # no wrapper is looked through
            yield entry
        elif rule.tool == "WebFetch" and rule.specifier.startswith("domain:"):
            yield tool_rules.domain_entry(rule, rule.specifier.removeprefix("domain:"))
        elif rule.tool not in PATH_TOOLS:
            yield tool_rules.named_entry(rule, rule.specifier)
