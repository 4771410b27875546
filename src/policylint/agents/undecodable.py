"""Rules in a file that was saved in a legacy encoding, such as Windows-1252."""

import re
from dataclasses import replace

from policylint.model.action import Decision
from policylint.model.finding import Finding, Severity
from policylint.model.policy import Policy

_KEPT_BYTE = re.compile("[\udc80-\udcff]")  # see `Source`


def with_undecodable_rules(policy: Policy) -> Policy:
    """An agent that loads such a file reads U+FFFD for each byte that is not UTF-8."""
    found = tuple(
        Finding(
            "inert-rule",
            Severity.WARNING if origin.decision is Decision.ALLOW else Severity.ERROR,
            f"this {origin.decision} does not match what it names: it is not saved as UTF-8",
            origin.span,
            origin.text,
            help="save the file as UTF-8",
        )
        for origin in policy.written
        if origin.span and _KEPT_BYTE.search(origin.span.text)
    )
    return replace(policy, defects=policy.defects + found) if found else policy
