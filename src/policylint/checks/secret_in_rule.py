"""A credential is stored in a rule."""

from collections.abc import Iterator

from policylint.checks.context import Context
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.secrets import find_secrets
from policylint.model.source import Span


def run(context: Context) -> Iterator[Finding]:
    for origin in context.policy.written:
        if origin.span and find_secrets(origin.text):
            removal = Remedy("Remove the rule that holds the credential", (origin,))
            yield from _findings(origin.text, origin.span, (removal,))
    # A rule that the agent drops still stores what it holds.
    for defect in context.policy.defects:
        if defect.rule:
            yield from _findings(defect.rule, defect.span, ())


def _findings(rule: str, span: Span, remedies: tuple[Remedy, ...]) -> Iterator[Finding]:
    for secret in find_secrets(rule)[:1]:
        yield Finding(
            "secret-in-rule",
            Severity.ERROR,
            f"this rule stores {secret.description}",
            span,
            rule,
            label="anyone who can read this file has it",
            help="remove the rule and replace the credential; pass it in the environment",
            remedies=remedies,
        )
