"""The verified fixes that an editor offers."""

import re
from functools import cache
from typing import NamedTuple

from policylint.editor.text import plain_style
from policylint.model.finding import Finding
from policylint.model.source import Edit, Source
from policylint.project import Project
from policylint.report.style import counted

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class QuickFix(NamedTuple):
    """`title` is plain text, and says what an unsafe repair changes."""

    title: str
    safe: bool
    edits: tuple[Edit, ...]


def repair_of(project: Project, finding: Finding) -> QuickFix | None:
    fix = project.fix_for(finding)
    if fix is None:
        return None
    title = fix.title
    if not fix.safe:
        first, *others = fix.changes or ("changes decisions",)
        title += f" ({first}{f'; and {len(others)} more' if others else ''})"
    return QuickFix(plain_style(project)(title), fix.safe, fix.edits)


def repair_all(project: Project, path: str) -> QuickFix | None:
    """Every safe fix for one file's findings."""
    identity = cache(project.workspace.identity)
    fixed = project.fix_all(only=lambda own: identity(own.span.source.path) == identity(path))
    edits = tuple(edit for old, new in fixed.sources for edit in line_edits(old, new))
    title = f"Apply {counted(len(fixed.applied), 'safe fix', 'safe fixes')} in this file"
    return QuickFix(title, safe=True, edits=edits) if edits else None


def line_edits(old: Source, new: Source) -> list[Edit]:
    """Only the lines that differ, so that the editor keeps its cursor and marks."""
    from difflib import SequenceMatcher

    before, after = _LINE.findall(old.text), _LINE.findall(new.text)
    starts = (*old.line_starts, len(old.text))
    return [
        Edit(old.span(starts[start], starts[end]), "".join(after[first:last]))
        for change, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes()
        if change != "equal"
    ]
