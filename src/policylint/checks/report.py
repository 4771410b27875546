"""The result of `check`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from policylint.config import Ignore
from policylint.model.finding import Finding, Severity, Unsettled
from policylint.model.secrets import Secrets
from policylint.model.source import Json


class PolicyFile(NamedTuple):
    path: str
    agent: str


@dataclass(frozen=True)
class CheckReport:
    """Findings, the worst first.

    `ignored` are those that `policylint.yaml` suppresses, and `failures` are errors that cost the
    findings of one check, or of one nested project.
    """

    files: tuple[PolicyFile, ...] = ()
    findings: tuple[Finding, ...] = ()
    undecided: tuple[Unsettled, ...] = ()
    ignored: tuple[Finding, ...] = ()
    unused_ignores: tuple[Ignore, ...] = ()
    failures: tuple[str, ...] = ()
    secrets: Secrets = Secrets()  # noqa: RUF009 (an immutable tuple)

    def keeping(self, wanted: Callable[[Finding], bool]) -> CheckReport:
        return replace(self, findings=tuple(filter(wanted, self.findings)))

    def at_least(self, severity: Severity | str) -> CheckReport:
        return self.keeping(lambda finding: finding.severity.rank <= Severity(severity).rank)

    def to_json(self) -> Json:
        data = {
            "version": 1,
            "files": [file._asdict() for file in self.files],
            "findings": [finding.to_json() for finding in self.findings],
            "undecided": [question.to_json() for question in self.undecided],
            "unused_ignores": [
                {"check": i.check, "rule": i.rule, "location": i.span.location.to_json()}
                for i in self.unused_ignores
            ],
            "failures": list(self.failures),
        }
        masked: Json = self.secrets.mask_json(data)
        return masked
