"""Puts written and built-in entries in the order in which Claude Code consults them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from policylint.agents.claude import builtins, read_only, unchecked
from policylint.agents.claude.entries import Entries
from policylint.agents.claude.modes import Mode
from policylint.agents.claude.tools import SILENT
from policylint.model.action import Decision, Kind, Places
from policylint.model.pattern import ANYTHING, NOTHING, Pattern, concat, either, optional
from policylint.model.policy import FileTool
from policylint.model.rule import Opaque, Origin, Role, Rule, Table

_WRITING_TOOLS = ("Edit", "NotebookEdit")


class Precedence:
    """`folders` are the working folders, each with the reason that it is one."""

    def __init__(
        self, entries: Entries, mode: Mode, folders: Sequence[tuple[str, Origin]], places: Places
    ) -> None:
        self.entries = entries
        self.mode = mode
        self.folders = folders
        self.places = places
        self.working = builtins.inside(folder for folder, _ in folders)

    def rules(self) -> Iterator[Rule]:
        yield from self._table(Kind.SHELL, self._written(Kind.SHELL))
        edits = [r for r in self._written(Kind.WRITE) if _is_allow(r) and r.pattern is not ANYTHING]
        yield from self._table(Kind.READ, self._written(Kind.READ) + _implied(edits, Kind.READ))
        yield from self._table(Kind.WRITE, self._written(Kind.WRITE) + self._unreadable())
        for kind in (Kind.FETCH, Kind.MCP, Kind.TOOL):
            yield from self._table(kind, self._written(kind))

    def file_tools(self) -> Iterator[FileTool]:
        """A bare name stands for that tool alone, so each tool that writes may have its own table."""
        by_path = [rule for rule in self._written(Kind.WRITE) if rule.pattern is not ANYTHING]
        for name in _WRITING_TOOLS:
            named = [rule for rule in self._written(Kind.TOOL) if rule.pattern.matches(name)]
            whole = [replace(rule, kind=Kind.WRITE, pattern=ANYTHING, globs=()) for rule in named]
            if whole or by_path != self._written(Kind.WRITE):
                own = by_path + whole + (self._unreadable() if name == "Edit" else [])
                yield FileTool(name, Kind.WRITE, Table(self._table(Kind.WRITE, own)))

    def _written(self, kind: Kind) -> list[Rule]:
        return [rule for rule in self.entries.rules if rule.kind is kind]

    def _unreadable(self) -> list[Rule]:
        written = self._written(Kind.WRITE)
        stopped = {rule.origin for rule in written}
        denies = [r for r in self._written(Kind.READ) if r.decision is Decision.DENY]
        return _implied([rule for rule in denies if rule.origin not in stopped], Kind.WRITE)

    def _table(self, kind: Kind, written: list[Rule]) -> Iterator[Rule]:
        prompt = self.mode.prompt
        yield from (rule for rule in written if rule.decision is Decision.DENY)
        yield from (replace(r, decision=prompt) for r in written if r.decision is Decision.ASK)
        if kind is Kind.SHELL:
            critical = unchecked.critical_removals(self.places)
            yield Rule(kind, critical, prompt, unchecked.CRITICAL_REMOVAL)
        if bypass := self.mode.origin_if("bypassPermissions"):
            yield Rule(kind, ANYTHING, Decision.ALLOW, bypass)
        allows = list(filter(_is_allow, written))
        yield from self._shell(allows) if kind is Kind.SHELL else self._allowed(kind, allows)
        judged = self.mode.origin_if("auto", "plan" if kind is Kind.SHELL else "auto")
        if judged:
            reason = f"in {self.mode.name} mode, a model judges what no rule decides"
            yield Rule(kind, NOTHING, Decision.ALLOW, judged, opaque=Opaque(ANYTHING, reason))
        yield Rule(kind, ANYTHING, prompt, builtins.NO_RULE)

    def _shell(self, allows: list[Rule]) -> Iterator[Rule]:
        prompt, exact = self.mode.prompt, self.entries.exact
        yield from (rule for rule in allows if rule.pattern is ANYTHING)
        for pattern in unchecked.copies_with_options():
            yield Rule(Kind.SHELL, pattern, prompt, unchecked.UNKNOWN_FILES)
        yield from (rule for rule in allows if rule.origin in exact)
        for origin, pattern in unchecked.uncheckable_commands():
            yield Rule(Kind.SHELL, pattern, prompt, origin)
        yield from (r for r in allows if r.pattern is not ANYTHING and r.origin not in exact)
        yield from read_only.read_only_entries()
        if accepting := self.mode.origin_if("acceptEdits"):
            yield from read_only.editing_entries(accepting)

    def _allowed(self, kind: Kind, allows: list[Rule]) -> Iterator[Rule]:
        if kind is Kind.WRITE:
            yield Rule(kind, builtins.protected_paths(), self.mode.prompt, builtins.PROTECTED)
        yield from allows
        for pattern, origin in self._free(kind):
            yield Rule(kind, pattern, Decision.ALLOW, origin)

    def _free(self, kind: Kind) -> Iterator[tuple[Pattern, Origin]]:
        if kind is Kind.READ:
            yield from ((builtins.inside([folder]), origin) for folder, origin in self.folders)
        elif kind is Kind.WRITE and (accepting := self.mode.origin_if("acceptEdits")):
            yield self.working, accepting
        elif kind is Kind.FETCH:
            yield builtins.documentation_sites(), builtins.DOCUMENTATION
        elif kind is Kind.TOOL:
            yield concat(either(*SILENT), optional("(", ANYTHING)), builtins.SILENT_TOOL


def _is_allow(rule: Rule) -> bool:
    return rule.decision is Decision.ALLOW and rule.origin.role is Role.RULE


def _implied(rules: list[Rule], kind: Kind) -> list[Rule]:
    return [
        replace(
            rule, kind=kind, implied=True, globs=tuple(g._replace(kind=kind) for g in rule.globs)
        )
        for rule in rules
    ]
