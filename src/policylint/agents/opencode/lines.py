"""What OpenCode consults beside its tables, as data."""

import re
from collections.abc import Iterator, Sequence

from policylint.agents.entries import fixed, perhaps
from policylint.agents.opencode.builtin import DEFAULT, EXTERNAL
from policylint.agents.opencode.config import Permission
from policylint.agents.opencode.dialect import leaving_project
from policylint.agents.opencode.matching import deciding
from policylint.agents.opencode.paths import behind_gate, in_project
from policylint.model.action import Decision, Kind, Places
from policylint.model.pattern import ANYTHING
from policylint.model.policy import FileCheck, LineRule, Side, SideRead
from policylint.model.rule import Origin, Rule, Table

_STARTS = {Kind.READ: ("cat",), Kind.WRITE: ("touch", "mkdir", "rm", "cp README.md")}
_IN_PROJECT = Origin("a command's file in the project", Decision.ALLOW)


def _by_folder(kind: Kind, entries: Sequence[Permission], places: Places) -> Iterator[Rule]:
    yield fixed(kind, in_project("*", places), _IN_PROJECT)
    for gate in deciding(entries, EXTERNAL):
        pattern = behind_gate(gate.pattern, places)
        if gate.variable:
            reason = f"{gate.variable} is only known when OpenCode starts"
            yield perhaps(kind, pattern, Origin(gate.origin.text, Decision.ALLOW), reason)
        else:
            yield fixed(kind, pattern, gate.origin)
    yield fixed(kind, ANYTHING, DEFAULT.origin)


def file_checks(entries: Sequence[Permission], places: Places) -> Iterator[FileCheck]:
    for kind, starts in _STARTS.items():
        table = Table(_by_folder(kind, entries, places))
        yield FileCheck(kind, leaving_project(kind), table, starts)


def side_reads(entries: Sequence[Permission]) -> Iterator[SideRead]:
    # Its own rules are matched against the search pattern, so any allow will do for any file.
    reason = "it shows a file's lines whatever the `read` rules say"
    yield SideRead("grep", Side.CALL, ANYTHING, reason)
    call = ("description", "read"), ("prompt", "@FILE"), ("subagent_type", "general")
    is_sure = all(entry.pattern == "*" for entry in deciding(entries, "task"))
    reason = "it hands the sub-agent any file that its prompt names with `@`"
    yield SideRead("task", Side.CALL, ANYTHING, reason, call if is_sure else ())
    reason = "it can rename any file that may be edited"
    yield SideRead("apply_patch", Side.RENAME, ANYTHING, reason)


def line_rules(entries: Sequence[Permission]) -> Iterator[LineRule]:
    """A command is matched with its redirections and substitutions."""
    rules = deciding(entries, "bash")
    for number, entry in enumerate(rules):
        if re.search(r"[;&|<>()`\n]", entry.pattern):
            above = frozenset(e.pattern for e in rules[:number] if e.decision is not entry.decision)
            probe = re.sub(r"[*?]", "x", entry.pattern)
            key = (entry.pattern, entry.decision, above)
            yield LineRule(key, entry.origin, entry.decision is Decision.ALLOW, (probe,))
