"""What the agents' findings about their own files have in common."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from policylint.model.action import Decision
from policylint.model.finding import Finding, Related, Severity
from policylint.model.rule import Origin
from policylint.model.source import Span

REFUSED = "are refusals, and reach nobody"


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


def unheard(asks: Sequence[Origin], setting: Span, fate: str, help: str) -> Iterator[Finding]:
    """For rules that are meant to ask a person, and the setting by which they do not."""
    spans = [origin.span for origin in asks if origin.span]
    if spans:
        others = (Related(span, "here too") for span in spans[1:])
        yield Finding(
            "contradiction",
            Severity.WARNING,
            f"this rule's prompts {fate}",
            spans[0],
            asks[0].text,
            label="asks nobody",
            related=(Related(setting, "because of this"), *others),
            help=help,
            topic="unheard",
        )


def whole_server(name: str, span: Span, list_key: str) -> Finding:
    return Finding(
        "overbroad-allow",
        Severity.WARNING,
        f"every tool that the server {name} has, or comes to have, runs with no prompt",
        span,
        label="approves the whole server",
        help=f"remove it, or list the tools that you use in `{list_key}`",
    )
