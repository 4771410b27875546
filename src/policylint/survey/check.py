"""`check` over several projects: each on its own, and one report."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from policylint.checks.report import CheckReport
from policylint.checks.runner import rank
from policylint.edits.files import FileChange
from policylint.model.errors import PolicylintError
from policylint.model.finding import Finding, Severity
from policylint.model.secrets import Secrets
from policylint.project import Project
from policylint.survey.each import Progress, Survey, survey
from policylint.survey.relocation import is_shared, moved, moved_fingerprint, moved_path
from policylint.targets import Reading, Selection
from policylint.workspace import Workspace

if TYPE_CHECKING:
    from policylint.edits.fixes import Sharing
    from policylint.survey.baseline import Baseline

_Readers = Mapping[Hashable, Sequence[Selection]]


class Request(NamedTuple):
    """A run lists the findings of `checks` down to `lowest`, but for those in the `baseline`.

    `verify`: give those their fixes. `fix`: work out the files with those fixed.
    """

    reading: Reading
    checks: Collection[str]
    lowest: Severity
    baseline: Baseline | None = None
    verify: bool = False
    fix: bool = False
    unsafe: bool = False

    def accepts(self, target: Selection, finding: Finding) -> bool:
        return self.baseline is not None and self.baseline.accepts(target.root, finding)


class CheckedProject(NamedTuple):
    """`report` is of the files as they are. `fixed` and `left` hold a line for each finding."""

    report: CheckReport
    changes: tuple[FileChange, ...] = ()
    fixed: tuple[str, ...] = ()
    left: tuple[str, ...] = ()


def check_each(
    targets: Sequence[Selection], request: Request, progress: Progress
) -> Survey[CheckedProject]:
    is_needed = len(targets) > 1 and (request.fix or request.verify)
    readers = _shared_files(targets, request.reading) if is_needed else {}
    return survey(targets, partial(_check, request, readers), progress)


def _shared_files(targets: Sequence[Selection], reading: Reading) -> _Readers:
    readers: dict[Hashable, list[Selection]] = {}
    for target in targets:
        project = reading._replace(agents=None).project(target)
        with suppress(PolicylintError):  # its own check will report that
            for file in {*map(project.workspace.identity, project.files)}:
                readers.setdefault(file, []).append(target)
    return {file: own for file, own in readers.items() if len(own) > 1}


def _check(request: Request, readers: _Readers, target: Selection, _: str) -> CheckedProject:
    project = request.reading.project(target)
    identity = cache(project.workspace.identity)
    named = {*map(identity, target.files or ())}

    def is_asked_for(path: str) -> bool:
        return target.files is None or bool(target.stand_ins) or identity(path) in named

    def wanted(finding: Finding) -> bool:
        return finding.check in request.checks and is_asked_for(finding.span.source.path)

    def listed(finding: Finding) -> bool:
        is_serious = finding.severity.rank <= request.lowest.rank
        return wanted(finding) and is_serious and not request.accepts(target, finding)

    report = project.report(request.checks).keeping(wanted)
    fixable = report.keeping(lambda finding: bool(finding.remedies) and listed(finding))
    if request.verify and fixable.findings:
        from policylint.edits.fixes import with_fixes

        sharing = _sharing(request, readers, target)._replace(theirs=())
        fixed = {f.fingerprint: f for f in with_fixes(project, fixable, sharing).findings}
        report = replace(
            report, findings=tuple(fixed.get(f.fingerprint, f) for f in report.findings)
        )
    report = replace(
        report,
        files=tuple(file for file in report.files if is_asked_for(file.path)),
        findings=tuple(finding.but(remedies=()) for finding in report.findings),
        undecided=tuple(u for u in report.undecided if is_asked_for(u.span.source.path)),
        ignored=tuple(finding.but(remedies=()) for finding in filter(wanted, report.ignored)),
        unused_ignores=report.unused_ignores if target.files is None else (),
    )
    if not (request.fix and (fixable.findings or request.unsafe)):
        return CheckedProject(report)
    from policylint.edits.fix_all import fix_all

    done = fix_all(project, listed, lambda _: request.unsafe, _sharing(request, readers, target))
    lines = (
        "; ".join((f"{finding.check}: {fix.title}", *filter(None, [finding.rule]), *fix.changes))
        for finding, fix in done.applied
    )
    left = (
        "; ".join((f"{finding.check}: {finding.rule or finding.message}", done.why_left(finding)))
        for finding in (filter(listed, done.project.report().findings) if request.unsafe else ())
    )
    return CheckedProject(report, done.sources, tuple(lines), tuple(left))


def _sharing(request: Request, readers: _Readers, target: Selection) -> Sharing:
    """The first project that reads a file is the one to fix it."""
    from policylint.edits.fixes import Sharing

    open_project = cache(request.reading._replace(agents=None).project)
    others: dict[Hashable, list[Project]] = {
        file: [open_project(other) for other in own if other != target]
        for file, own in readers.items()
        if target in own
    }
    return Sharing(others, {file for file in others if readers[file][0] != target})


def merged_changes(checked: Survey[CheckedProject], top: str) -> tuple[FileChange, ...]:
    """With paths from `top`, and through no symbolic link, which a patch cannot follow."""
    changes = []
    for target, _, (_, own, *_) in checked.done:
        for old, new in own:
            real = os.path.realpath(Workspace.at(target.root, None).on_disk(old.name))
            path = os.path.relpath(real, os.path.realpath(top))
            if path.startswith(("../", "~")):
                path = moved_path(old.name, os.path.relpath(target.root, top))
            changes.append(FileChange(*(replace(s, path=path, given=None) for s in (old, new))))
    return tuple(changes)


def merged_report(checked: Survey[CheckedProject], request: Request) -> tuple[CheckReport, int]:
    """With paths from the survey's base; and how many findings the baseline hides.

    A personal file is part of every project, and its findings are listed once.
    """
    reports = []
    everything: set[str] = set()
    for target, folder, (own, *_) in checked.done:
        files = tuple(file._replace(path=moved_path(file.path, folder)) for file in own.files)
        everything.update(moved_fingerprint(finding, folder) for finding in own.findings)
        new = tuple(finding for finding in own.findings if not request.accepts(target, finding))
        reports.append(moved(replace(own, files=files, findings=new), folder))
    findings = {(f.fingerprint, f.span.source.given): f for own in reports for f in own.findings}
    unused = Counter(ignore for report in reports for ignore in report.unused_ignores)
    readers = len(reports) if request.reading.config else 1
    merged = CheckReport(
        files=tuple(dict.fromkeys(file for report in reports for file in report.files)),
        findings=tuple(sorted(findings.values(), key=rank)),
        undecided=tuple(dict.fromkeys(u for report in reports for u in report.undecided)),
        ignored=tuple(finding for report in reports for finding in report.ignored),
        unused_ignores=tuple(ignore for ignore, count in unused.items() if count >= readers),
        failures=(*(failure for own in reports for failure in own.failures), *checked.failures),
        secrets=Secrets().merged(*(report.secrets for report in reports)),
    )
    return merged, len(everything - {fingerprint for fingerprint, _ in findings})


def by_project(checked: Survey[CheckedProject], merged: CheckReport) -> dict[str, CheckReport]:
    """The merged report taken apart. What all projects share goes under the name of its file."""
    parts: dict[str, CheckReport] = {}
    left = {(own.fingerprint, own.span.source.given): own for own in merged.findings}
    shared: dict[str, list[Finding]] = {}
    for target, folder, (report, *_) in checked.done:
        findings: list[Finding] = []
        for own in report.findings:
            given = own.span.source.given
            key = moved_fingerprint(own, folder), given and moved_path(given, folder)
            if listed := left.pop(key, None):
                is_apart = is_shared(own) and not target.stand_ins
                home = shared.setdefault(listed.span.source.name, []) if is_apart else findings
                home.append(listed)
        if report.files or findings or report.failures:
            rest = moved(CheckReport(undecided=report.undecided), folder)
            parts[checked.name_of(target)] = replace(
                rest, findings=tuple(findings), failures=report.failures, secrets=report.secrets
            )
    for name, listed_there in shared.items():
        parts[name] = CheckReport(findings=tuple(listed_there), secrets=merged.secrets)
    return parts
