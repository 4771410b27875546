"""Rules that hold other characters than their author sees: mis-encoded, or pasted from a page."""

import re
from collections.abc import Iterator
from dataclasses import replace

from policylint.model.action import Decision, Kind
from policylint.model.finding import Finding, Severity
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.syntax.pasted import pasted_sign

# See `Source`. An agent that loads such a file reads U+FFFD for the byte.
_KEPT_BYTE = re.compile("[\udc80-\udcff]")


def with_stray_characters(policy: Policy) -> Policy:
    """The policy, with a defect for each such rule that has none yet."""
    reported = {defect.span for defect in policy.defects}
    found = tuple(finding for finding in _findings(policy) if finding.span not in reported)
    return replace(policy, defects=policy.defects + found) if found else policy


def _findings(policy: Policy) -> Iterator[Finding]:
    for origin, entries in policy.written.items():
        if origin.text.isascii() or not origin.span:
            continue
        is_guard = origin.decision is not Decision.ALLOW
        if _KEPT_BYTE.search(origin.span.text):
            cause, help = "it is not saved as UTF-8", "save the file as UTF-8"
        elif (sign := pasted_sign(origin.text)) and _is_typed_command(entries[0], is_guard):
            cause = f"it holds {sign}"
            help = "type the rule anew, with plain spaces and hyphens"
        else:
            continue
        severity = Severity.ERROR if is_guard else Severity.WARNING
        message = f"this {origin.decision} does not match what it names: {cause}"
        yield Finding("inert-rule", severity, message, origin.span, origin.text, help=help)


def _is_typed_command(rule: Rule, is_guard: bool) -> bool:
    """A file's name, or a saved approval of one command, may well hold any character."""
    return rule.kind is Kind.SHELL and (is_guard or not all(g.is_exact for g in rule.globs))
