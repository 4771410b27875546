"""Puts written and built-in entries in the order in which Claude Code consults them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from policylint.agents.claude import builtins, read_only, unchecked
from policylint.agents.claude.confinement import Confinement
from policylint.agents.claude.entries import Entries
from policylint.agents.claude.hooks import Hooks
from policylint.agents.claude.modes import PermissionMode
from policylint.agents.claude.settings import Settings
from policylint.agents.claude.tools import SILENT
from policylint.agents.entries import fixed, perhaps
from policylint.model.action import Decision, Kind, Places
from policylint.model.aliases import WINDOWS_ALIASES
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    concat,
    either,
    intersection,
    optional,
    without,
)
from policylint.model.policy import FileTool, Side, SideRead
from policylint.model.rule import Origin, Role, Rule, Table

_OTHER_WRITING_TOOLS = ("Edit", "NotebookEdit")
_SEARCH = (("pattern", "."), ("output_mode", "content"))
_NEW_CELL = (("edit_mode", "insert"), ("cell_type", "code"), ("new_source", "changed"))
_ARGUMENTS = {
    "Grep": (("path", "FILE"), *_SEARCH),
    "NotebookEdit": (("notebook_path", "FILE"), *_NEW_CELL),
}
_INSTRUCTIONS = ("**/CLAUDE.md", "**/CLAUDE.local.md", "**/AGENTS.md")
_BLOCKS = {
    Kind.READ: "blockReadsOutsideWorkingDirectories",
    Kind.WRITE: "blockWritesOutsideWorkingDirectories",
}
_SILENT_TOOLS = concat(either(*SILENT), optional("(", ANYTHING))


class Precedence:
    """`folders` are the working folders, each with the reason that it is one."""

    def __init__(
        self,
        settings: Settings,
        mode: PermissionMode,
        folders: Sequence[tuple[str, Origin]],
        confinement: Confinement,
        hooks: Hooks,
        places: Places,
    ) -> None:
        self.settings = settings
        self.mode = mode
        self.hooks = hooks
        self.answers = () if mode.name == "dontAsk" else hooks.answers
        self.folders = folders
        self.confinement = confinement
        self.places = places
        self.working = builtins.inside(folder for folder, _ in folders)

    def rules(self, entries: Entries) -> list[Rule]:
        rules: list[Rule] = []
        for kind in Kind:
            written = _with_implied(kind, entries)
            written += _unreadable(entries) if kind is Kind.WRITE else ()
            rules += self._table(
                kind,
                written,
                entries,
                _of_kind(self.hooks.approvals, kind),
                _of_kind(self.answers, kind),
            )
        return rules

    def for_operands(self, entries: Entries) -> dict[Kind, list[Rule]]:
        """The entries that bind a command's files: not asks, hooks or rules for a whole tool."""
        found = {}
        for kind in (Kind.READ, Kind.WRITE):
            by_path = (r for r in _with_implied(kind, entries) if r.origin not in entries.whole)
            binding = [rule for rule in by_path if rule.decision is not Decision.ASK]
            found[kind] = list(self._table(kind, binding, entries))
        return found

    def file_tools(self, entries: Entries) -> Iterator[FileTool]:
        """A bare name stands for that tool alone, so another file tool may have its own table."""
        tools = dict.fromkeys(_OTHER_WRITING_TOOLS, Kind.WRITE)
        for name, kind in (tools | {"Grep": Kind.READ} if _has_grep(entries) else tools).items():
            written = _with_implied(kind, entries)
            by_path = [r for r in written if r.origin not in entries.whole]
            whole, approvals, answers = (
                [
                    entries.on_files(r, kind)
                    for r in _of_kind(own, Kind.TOOL)
                    if r.pattern.matches(name)
                ]
                for own in (entries.rules, self.hooks.approvals, self.answers)
            )
            by_hook = _of_kind((*self.hooks.approvals, *self.answers), kind)
            if whole or approvals or answers or by_hook or by_path != written:
                own = by_path + whole + (_unreadable(entries) if name == "Edit" else [])
                table = Table(self._table(kind, own, entries, approvals, answers))
                suffix = ".ipynb" * (name == "NotebookEdit")
                yield FileTool(name, kind, table, name == "Edit", _ARGUMENTS.get(name, ()), suffix)

    def side_reads(self, entries: Entries) -> Iterator[SideRead]:
        guards = [rule for rule in entries.of(Kind.READ) if rule.decision is not Decision.ALLOW]
        if self.mode.plans_on_auto:
            guarded = (self.working, WINDOWS_ALIASES, *(rule.pattern for rule in guards))
            is_blocked = self.settings.anywhere_on("permissions", _BLOCKS[Kind.READ])
            files = NOTHING if is_blocked else without(ANYTHING, *guarded)
            reason = "while it plans, the agent reads any file that no rule guards"
            yield SideRead("EnterPlanMode", Side.MODE, files, reason)
        # The others heed a deny with a path, and no other guard.
        denies = [r for r in _deciding(guards, Decision.DENY) if r.origin not in entries.whole]
        if denies != guards:
            files = without(self.working, *(rule.pattern for rule in denies))
            reason = "an `@` line in it loads any file that no `Read` deny with a path guards"
            yield SideRead("CLAUDE.md", Side.IMPORT, files, reason, written=_INSTRUCTIONS)
            if _has_grep(entries):
                reason = "a search of a folder shows a file that only an ask guards"
                # `*/` lets it into the folders that git ignores.
                yield SideRead("Grep", Side.CALL, files, reason, (*_SEARCH, ("glob", "*/ FILE")))

    def _table(
        self,
        kind: Kind,
        written: list[Rule],
        entries: Entries,
        approvals: Sequence[Rule] = (),
        answers: Sequence[Rule] = (),
    ) -> Iterator[Rule]:
        """`approvals` and `answers` are as in `Hooks`."""
        prompt = self.mode.prompt
        yield from _deciding(written, Decision.DENY)
        if kind.is_path and (block := self.settings.anywhere_on("permissions", _BLOCKS[kind])):
            notes = builtins.own_notes(self.places, writing=kind is Kind.WRITE)
            yield fixed(kind, without(ANYTHING, self.working, notes), block.origin(Decision.DENY))
        is_confined = kind is Kind.SHELL and self.confinement.settings
        yield from self._confined(answers) if is_confined else answers
        for rule in _deciding(written, Decision.ASK):
            yield replace(rule, decision=prompt, pattern=self._asked(rule))
        if kind is Kind.SHELL:
            critical = unchecked.critical_removals(self.places)
            yield Rule(kind, critical, prompt, unchecked.CRITICAL_REMOVAL)
        allows = [*approvals, *_deciding(written, Decision.ALLOW)]
        rest = self._shell(allows, entries) if kind is Kind.SHELL else self._other(kind, allows)
        if bypass := self.mode.origin_if("bypassPermissions"):
            rest = iter([Rule(kind, ANYTHING, Decision.ALLOW, bypass), *rest])
        yield from self._confined(rest) if is_confined else rest
        if judged := self.mode.judging(kind):
            reason = f"in {self.mode.name} mode, a model judges what no rule decides"
            yield perhaps(kind, ANYTHING, judged, reason)
        yield Rule(kind, ANYTHING, prompt, builtins.NO_RULE)

    @property
    def unconditional(self) -> list[Origin | None]:
        """What lets the agent leave the sandbox with any command."""
        return [self.mode.origin_if("bypassPermissions"), *(own.origin for own in self.answers)]

    def _confined(self, rules: Iterable[Rule]) -> Iterator[Rule]:
        for rule in rules:
            is_out = self.confinement.lets_out(rule, self.unconditional)
            if rule.decision is Decision.ALLOW and not is_out:
                yield from self.confinement.confined(rule)
            else:
                yield rule

    def _asked(self, rule: Rule) -> Pattern:
        """The sandbox stands in for an ask of the whole shell tool."""
        sandbox = self.confinement.auto_allow
        if sandbox and rule.kind is Kind.SHELL and rule.pattern is ANYTHING:
            return without(ANYTHING, sandbox.pattern)
        return rule.pattern

    def _shell(self, allows: list[Rule], entries: Entries) -> Iterator[Rule]:
        """A whole-tool allow keeps the agent in its sandbox, so other allows must show past it."""
        blankets = [rule for rule in allows if rule.upper is ANYTHING]
        named = self._named([rule for rule in allows if rule.upper is not ANYTHING], entries)
        if (
            blankets
            and blankets[0].pattern is ANYTHING
            and self.confinement.open_by
            and len(blankets) < len(allows)
        ):
            for rule in named:
                is_own = rule.origin.role is Role.RULE
                yield rule if is_own else _part_of(blankets[0], rule.pattern)
            yield from blankets
        else:
            yield from (*blankets, *named)
        if entries.guards_reads:
            unnamed = [read_only.reading_unnamed_files()]
            yield from self._unless_sandboxed(unnamed, read_only.UNNAMED_FILES)
        yield from read_only.read_only_entries()
        if accepting := self.mode.accepting_edits:
            yield from read_only.editing_entries(accepting)
        if self.confinement.auto_allow:
            yield self.confinement.auto_allow
        if self.confinement.settings:
            yield from map(self.confinement.unless_excluded, read_only.confined_entries(accepting))

    def _named(self, allows: list[Rule], entries: Entries) -> Iterator[Rule]:
        """The allows that name commands, among the prompts that they do not all answer."""
        yield from self._unless_sandboxed(unchecked.copies_with_options(), unchecked.UNKNOWN_FILES)
        yield from (rule for rule in allows if rule.origin in entries.exact)
        yield from _running_commands(self.mode.prompt)
        yield from self._unless_sandboxed(unchecked.uncheckable_syntax(), unchecked.UNCHECKABLE)
        yield from (rule for rule in allows if rule.origin not in entries.exact)

    def _unless_sandboxed(self, patterns: Sequence[Pattern], origin: Origin) -> Iterator[Rule]:
        for pattern in patterns:
            if sandbox := self.confinement.auto_allow:
                yield _part_of(sandbox, pattern)
            yield Rule(Kind.SHELL, pattern, self.mode.prompt, origin)

    def _other(self, kind: Kind, allows: list[Rule]) -> Iterator[Rule]:
        prompt = self.mode.prompt
        if kind.is_path:
            yield Rule(kind, WINDOWS_ALIASES, prompt, builtins.MISLEADING)
            notes = builtins.own_notes(self.places, writing=kind is Kind.WRITE)
            yield Rule(kind, notes, Decision.ALLOW, builtins.OWN_NOTES)
        if kind is Kind.WRITE:
            yield Rule(kind, builtins.protected_paths(), prompt, builtins.PROTECTED)
        yield from allows
        for pattern, origin in self._free(kind):
            yield Rule(kind, pattern, Decision.ALLOW, origin)

    def _free(self, kind: Kind) -> Iterator[tuple[Pattern, Origin]]:
        if kind is Kind.READ:
            yield from ((builtins.inside([folder]), origin) for folder, origin in self.folders)
            if anywhere := self.mode.on_auto:
                yield ANYTHING, anywhere
        elif kind is Kind.WRITE and (accepting := self.mode.accepting_edits):
            yield self.working, accepting
        elif kind is Kind.FETCH:
            yield builtins.documentation_sites(), builtins.DOCUMENTATION
        elif kind is Kind.TOOL:
            yield _SILENT_TOOLS, builtins.SILENT_TOOL


@cache
def _running_commands(prompt: Decision) -> list[Rule]:
    patterns = unchecked.running_commands()
    origin = unchecked.RUNS_COMMANDS
    return [Rule(Kind.SHELL, pattern, prompt, origin, past_wrappers=True) for pattern in patterns]


def _has_grep(entries: Entries) -> bool:
    """The Grep tool takes the place of a shell that is denied."""
    denies = [r for r in _deciding(entries.rules, Decision.DENY) if r.origin in entries.whole]
    is_denied = any(rule.pattern.matches("Grep") for rule in _of_kind(denies, Kind.TOOL))
    return bool(_of_kind(denies, Kind.SHELL)) and not is_denied


def _part_of(rule: Rule, pattern: Pattern) -> Rule:
    return replace(rule, pattern=intersection([pattern, rule.pattern]), globs=(), implied=True)


def _of_kind(rules: Iterable[Rule], kind: Kind) -> list[Rule]:
    return [rule for rule in rules if rule.kind is kind]


def _with_implied(kind: Kind, entries: Entries) -> list[Rule]:
    """A file that may be edited may be read."""
    edits = _deciding(entries.of(Kind.WRITE), Decision.ALLOW) if kind is Kind.READ else []
    return entries.of(kind) + _implied((r for r in edits if r.origin not in entries.whole), kind)


def _deciding(rules: Iterable[Rule], decision: Decision) -> list[Rule]:
    return [rule for rule in rules if rule.decision is decision]


def _unreadable(entries: Entries) -> list[Rule]:
    """A file that may not be read may not be written either."""
    stopped = {rule.origin for rule in entries.of(Kind.WRITE)}
    denies = _deciding(entries.of(Kind.READ), Decision.DENY)
    written = (rule for rule in denies if rule.origin.role is Role.RULE)  # not a withheld tool
    return _implied((rule for rule in written if rule.origin not in stopped), Kind.WRITE)


def _implied(rules: Iterable[Rule], kind: Kind) -> list[Rule]:
    return [
        replace(
            rule, kind=kind, implied=True, globs=tuple(g._replace(kind=kind) for g in rule.globs)
        )
        for rule in rules
    ]
