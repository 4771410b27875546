"""A setting or file bears on permissions, and policylint does not follow it."""

from collections.abc import Iterator

from policylint.checks.context import Context
from policylint.model.finding import Finding, Severity


def run(context: Context) -> Iterator[Finding]:
    """What has no text is the agent's own way, and no setting."""
    for name, span, reason, *_ in (own for own in context.policy.unmodelled if own.span.text):
        yield Finding(
            "not-modelled",
            Severity.INFO,
            f"policylint does not read this: {reason}",
            span,
            label="not read",
            help=f'proofs that it could break stay undecided, unless `trust` lists "{name}"',
            topic=name,
        )
