"""Turns problems into diagnostics, and merges those that several analyses have for one file."""

from collections.abc import Hashable, Iterable

from lsprotocol import types

from policylint import Severity
from policylint.editor import Problem
from policylint_lsp.snapshot import Snapshot

ByPath = dict[str, list[types.Diagnostic]]

# As in `check`, info is there for those who look, and is not listed with the problems.
_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Hint,
}
_FIRST_LINE = types.Range(types.Position(0, 0), types.Position(1, 0))


def by_path(snapshot: Snapshot, problems: Iterable[Problem], open_paths: list[str]) -> ByPath:
    """Each of `open_paths` gets a list, which also holds the problems that have no place."""
    found: ByPath = {path: [] for path in open_paths}
    for problem in problems:
        for path in [snapshot.path_of(problem.span)] if problem.span else open_paths:
            found.setdefault(path, []).append(diagnostic_of(snapshot, problem))
    return found


def diagnostic_of(snapshot: Snapshot, problem: Problem) -> types.Diagnostic:
    page = problem.page
    related = [
        types.DiagnosticRelatedInformation(snapshot.location_of(span), message)
        for span, message in problem.related
    ]
    return types.Diagnostic(
        range=snapshot.range_of(problem.span) if problem.span else _FIRST_LINE,
        message=problem.message,
        severity=_SEVERITIES[problem.severity],
        code=problem.code,
        code_description=types.CodeDescription(page) if page else None,
        source="policylint",
        tags=[types.DiagnosticTag.Unnecessary] if problem.is_dead else None,
        related_information=related or None,
    )


class Board:
    """The latest diagnostics of each analysis. A user's file has some from every project."""

    def __init__(self) -> None:
        self._posted: dict[Hashable, ByPath] = {}

    def post(self, author: Hashable, diagnostics: ByPath) -> ByPath:
        """Replace what `author` posted before. Returns all that the files concerned now have."""
        earlier = self._posted.pop(author, {})
        if diagnostics:
            self._posted[author] = diagnostics
        return {path: self._merged(path) for path in earlier | diagnostics}

    def _merged(self, path: str) -> list[types.Diagnostic]:
        posted = (one for own in self._posted.values() for one in own.get(path, ()))
        return [*{_identity(one): one for one in posted}.values()]


def _identity(diagnostic: types.Diagnostic) -> tuple[int, int, str]:
    start = diagnostic.range.start
    return start.line, start.character, diagnostic.message
