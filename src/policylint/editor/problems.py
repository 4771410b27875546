"""What to underline: findings, and what kept them from being found."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from policylint.credentials import secrets_in_error
from policylint.data import PAGES_FOLDER
from policylint.editor.ignore import UNSTATED_REASON
from policylint.editor.projects import with_usable_config
from policylint.editor.text import plain_style
from policylint.model.errors import PolicylintError
from policylint.model.finding import Finding, Related, Severity
from policylint.model.forgetting import forget_if_grown
from policylint.model.source import Span
from policylint.project import Project
from policylint.report.style import HAPPENS, Style

_DEAD_RULE_CHECKS = (
    "invalid-rule",
    "inert-rule",
    "contradiction",
    "shadowed-rule",
    "redundant-rule",
)


class Problem(NamedTuple):
    """Its texts are plain, and safe to show. With no `span`, it is about the whole project.

    `is_dead`: the text has no effect, and may be faded.
    """

    span: Span | None
    severity: Severity
    message: str
    code: str | None = None
    related: tuple[Related, ...] = ()
    is_dead: bool = False

    @property
    def page(self) -> str | None:
        """The URI of its check's page, which is installed with the package."""
        return _page_of(self.code)


@cache
def _page_of(code: str | None) -> str | None:
    path = os.path.join(PAGES_FOLDER, f"{code}.md")
    return Path(path).as_uri() if os.path.isfile(path) else None


def policy_problems(project: Project) -> list[Problem]:
    """Those of the agents' files."""
    forget_if_grown()
    project = with_usable_config(project)
    plain = plain_style(project)
    try:
        report = project.check(fixes=False)
    except PolicylintError as error:
        return [error_problem(project, error)]
    return [
        *(finding_problem(finding, plain) for finding in report.findings),
        *(
            Problem(span, Severity.INFO, plain(f"undecided: {reason}"), check)
            for check, span, reason in report.undecided
        ),
        *(Problem(None, Severity.WARNING, plain(failure)) for failure in report.failures),
    ]


def ignore_problems(project: Project) -> Iterator[Problem]:
    """Raises a `PolicylintError` if `policylint.yaml` is wrong."""
    for ignore in project.config.ignore:
        if ignore.reason == UNSTATED_REASON:
            yield Problem(ignore.span, Severity.WARNING, "this ignore still needs its reason")
    for ignore in project.check(fixes=False).unused_ignores:
        message = "this ignore no longer matches any finding"
        yield Problem(ignore.span, Severity.INFO, message, is_dead=True)


def finding_problem(finding: Finding, plain: Style) -> Problem:
    lines = [finding.message]
    if finding.witness:
        lines.append(f"{HAPPENS[finding.witness.decision]}: {finding.witness.action}")
    if finding.also:
        lines.append(f"also: {' · '.join(map(str, finding.also))}")
    lines += [f"note: {note}" for note in finding.notes]
    if finding.help:
        lines.append(f"help: {finding.help}")
    return Problem(
        finding.span,
        finding.severity,
        plain_lines(lines, plain),
        finding.check,
        tuple(Related(span, plain(message)) for span, message in finding.related),
        is_dead=finding.check in _DEAD_RULE_CHECKS,
    )


def error_problem(project: Project, error: Exception) -> Problem:
    if not isinstance(error, PolicylintError):
        error = PolicylintError(f"internal error: {error!r}", help="this is a bug in policylint")
    secrets = secrets_in_error(error)
    with suppress(Exception):  # Loading the policies may be what failed.
        secrets = secrets.merged(plain_style(project).secrets)
    plain = Style(secrets=secrets)
    lines = [error.message, f"help: {error.help}"] if error.help else [error.message]
    return Problem(error.span, Severity.ERROR, plain_lines(lines, plain))


def plain_lines(lines: Iterable[str], plain: Style) -> str:
    return "\n".join([plain(line) for line in lines])
