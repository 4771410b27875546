"""Respells a nested project's paths from the folder above it."""

from collections.abc import Iterable
from dataclasses import replace

from policylint.checks.report import CheckReport
from policylint.checks.runner import digest
from policylint.edits.files import FileChange
from policylint.model.finding import Finding
from policylint.model.source import Edit, Source, Span


class Relocation:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._sources: dict[Source, Source] = {}

    def report(self, report: CheckReport) -> CheckReport:
        return replace(
            report,
            files=tuple(file._replace(path=self._path(file.path)) for file in report.files),
            findings=tuple(map(self._finding, report.findings)),
            ignored=tuple(map(self._finding, report.ignored)),
            undecided=tuple(u._replace(span=self._span(u.span)) for u in report.undecided),
            unused_ignores=tuple(
                i._replace(span=self._span(i.span)) for i in report.unused_ignores
            ),
        )

    def changes(self, changes: Iterable[FileChange]) -> tuple[FileChange, ...]:
        return tuple(FileChange(*map(self._source, change)) for change in changes)

    def _path(self, path: str) -> str:
        return path if path.startswith(("/", "~/")) else self._prefix + path

    def _source(self, source: Source) -> Source:
        if source not in self._sources:
            self._sources[source] = replace(source, path=self._path(source.path))
        return self._sources[source]

    def _span(self, span: Span) -> Span:
        return span._replace(source=self._source(span.source))

    def _finding(self, finding: Finding) -> Finding:
        fix, span, fingerprint = finding.fix, self._span(finding.span), finding.fingerprint
        if fix:
            fix = fix._replace(edits=tuple(Edit(self._span(e.span), e.text) for e in fix.edits))
        if span.source.path != finding.span.source.path:
            fingerprint = digest(self._prefix + fingerprint)
        related = tuple(r._replace(span=self._span(r.span)) for r in finding.related)
        return replace(
            finding, span=span, related=related, fix=fix, fingerprint=fingerprint, remedies=()
        )
