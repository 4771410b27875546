"""What the agents' findings about their own files have in common."""

from collections.abc import Sequence
from dataclasses import replace

from policylint.model.action import Decision
from policylint.model.finding import Finding, Related, Severity


def severity_of(decision: Decision) -> Severity:
    """Of a rule that does not do what it says."""
    return Severity.WARNING if decision is Decision.ALLOW else Severity.ERROR


def as_one(findings: Sequence[Finding]) -> Finding:
    """One habit is one cause, however many rules show it. The fix mends them all."""
    first, *others = sorted(findings, key=lambda finding: finding.severity.rank)
    edits = tuple(edit for own in findings for remedy in own.remedies for edit in remedy.edits)
    return replace(
        first,
        related=tuple(Related(other.span, "here too") for other in others),
        remedies=tuple(remedy._replace(edits=edits) for remedy in first.remedies),
    )
