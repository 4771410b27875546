"""Removing the rule changes no decision."""

from collections.abc import Iterator

from policylint.checks.context import Context
from policylint.checks.dead_rules import DeadRule, find_dead_rules
from policylint.checks.wording import VERB
from policylint.model.finding import Finding, Remedy, Severity


def run(context: Context) -> Iterator[Finding]:
    for dead in context.once(find_dead_rules).redundant:
        origin = dead.origin
        yield Finding(
            "redundant-rule",
            Severity.INFO,
            f"this {origin.decision} changes no decision: {_cause(dead, context.policy.title)}",
            dead.span,
            origin.text,
            label="not needed",
            related=dead.related(f"already {VERB[origin.decision]} it"),
            help="remove it",
            remedies=(Remedy("Remove the redundant rule", (origin,)),),
        )


def _cause(dead: DeadRule, agent: str) -> str:
    first, *others = dead.covering
    if all(origin.span is None for origin in dead.covering):
        return f"{agent} already {VERB[dead.origin.decision]} it ({first.text})"
    if others:
        return f"{len(others) + 1} other rules together cover it"
    return "it is written twice" if first.text == dead.origin.text else "another rule covers it"
