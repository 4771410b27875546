"""Checks several projects, each on its own, and reports on them together."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from policylint.checks.report import CheckReport
from policylint.checks.runner import rank
from policylint.edits.files import FileChange
from policylint.model.errors import PolicylintError
from policylint.model.finding import Finding, Severity
from policylint.model.secrets import Secrets
from policylint.project import Project
from policylint.survey.discovery import base_of
from policylint.survey.relocation import Relocation
from policylint.targets import Target

_FEWEST_FOR_WORKERS = 4


class Request(NamedTuple):
    """What to do with each project.

    `verify`: give the findings down to `lowest` their fixes. `fix`: work out the fixed files, and
    report what is then left. Unsafe fixes reach down to `lowest` only.
    """

    checks: Collection[str]
    lowest: Severity
    home: str | None = None
    agents: Collection[str] | None = None
    verify: bool = False
    fix: bool = False
    unsafe: bool = False


class Surveyed(NamedTuple):
    """Paths start from `base_of` the targets. `fixed` is a line of text for each fix."""

    report: CheckReport
    changes: tuple[FileChange, ...] = ()
    fixed: tuple[str, ...] = ()


def survey(
    targets: Sequence[Target], request: Request, progress: Callable[[int, int], None]
) -> Surveyed:
    results = []
    for result in _each(partial(_survey_one, request, base_of(targets)), targets):
        results.append(result)
        progress(len(results), len(targets))
    return Surveyed(
        _merged([result.report for result in results]),
        tuple(dict.fromkeys(change for result in results for change in result.changes)),
        tuple(line for result in results for line in result.fixed),
    )


def _each(job: Callable[[Target], Surveyed], targets: Sequence[Target]) -> Iterator[Surveyed]:
    workers = min(os.cpu_count() or 1, len(targets) // 2)
    if len(targets) < _FEWEST_FOR_WORKERS or workers < 2:
        yield from map(job, targets)
        return
    import signal
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import active_children

    yield job(targets[0])  # workers that fork from here start with its imports and caches
    with ProcessPoolExecutor(workers, None, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        try:
            yield from (done.result() for done in [pool.submit(job, t) for t in targets[1:]])
        except BrokenExecutor:
            raise PolicylintError("a worker process was killed, perhaps for memory") from None
        except BaseException:  # or the pool would first finish every project
            for worker in active_children():
                worker.terminate()
            raise


def _survey_one(request: Request, base: str, target: Target) -> Surveyed:
    folder = os.path.relpath(target.root, base)
    prefix = "" if folder == "." else f"{folder}/"
    try:
        result = _analyse(request, target, target.project(request.home, request.agents))
    except PolicylintError as error:
        if not prefix:
            raise
        secrets = Secrets.found_in([str(error), error.span.source.text if error.span else ""])
        return Surveyed(CheckReport(failures=(f"in {folder}: {error}",), secrets=secrets))
    moved = Relocation(prefix)
    return Surveyed(moved.report(result.report), moved.changes(result.changes), result.fixed)


def _analyse(request: Request, target: Target, project: Project) -> Surveyed:
    def is_asked_for(path: str) -> bool:
        return target.files is None or project.workspace.on_disk(path) in target.files

    def wanted(finding: Finding) -> bool:
        return finding.check in request.checks and is_asked_for(finding.span.source.path)

    def listed(finding: Finding) -> bool:
        return finding.severity.rank <= request.lowest.rank

    secrets, result = project.secrets, Surveyed(CheckReport())
    if request.fix:
        done = project.fix_all(unsafe=request.unsafe and listed, only=wanted)
        lines = (
            "; ".join(
                (f"{finding.check}: {fix.title}", *filter(None, [finding.rule]), *fix.changes)
            )
            for finding, fix in done.applied
        )
        project, result = done.project, Surveyed(result.report, done.sources, tuple(lines))
    report = project.check(checks=request.checks, fixes=False).keeping(wanted)
    if request.verify:
        unlisted = tuple(finding for finding in report.findings if not listed(finding))
        report = project.with_fixes(report.keeping(listed))
        report = replace(report, findings=report.findings + unlisted)
    report = replace(
        report,
        files=tuple(file for file in report.files if is_asked_for(file.path)),
        undecided=tuple(u for u in report.undecided if is_asked_for(u.span.source.path)),
        ignored=tuple(filter(wanted, report.ignored)),
        unused_ignores=report.unused_ignores if target.files is None else (),
        secrets=secrets,
    )
    return result._replace(report=report)


def _merged(reports: Sequence[CheckReport]) -> CheckReport:
    """A personal file is part of every project, and its findings are listed once."""
    findings = {finding.fingerprint: finding for report in reports for finding in report.findings}
    return CheckReport(
        files=tuple(dict.fromkeys(file for report in reports for file in report.files)),
        findings=tuple(sorted(findings.values(), key=rank)),
        undecided=tuple(dict.fromkeys(u for report in reports for u in report.undecided)),
        ignored=tuple(finding for report in reports for finding in report.ignored),
        unused_ignores=tuple(ignore for report in reports for ignore in report.unused_ignores),
        failures=tuple(failure for report in reports for failure in report.failures),
        secrets=Secrets().merged(*(report.secrets for report in reports)),
    )
