"""Two rules give the very same actions different decisions."""

from collections.abc import Iterator

from policylint.checks.context import Context
from policylint.checks.dead_rules import find_dead_rules
from policylint.checks.shadowed_rule import severity_of
from policylint.model.finding import Finding, Remedy


def run(context: Context) -> Iterator[Finding]:
    for dead in context.once(find_dead_rules).contradicted:
        loser, winner = dead.origin, dead.covering[0]
        remedies = [Remedy(f"Remove the {loser.decision}", (loser,))]
        # The stricter of the two is the one to keep.
        if winner.decision.strictness < loser.decision.strictness:
            remedies = [Remedy(f"Remove the {winner.decision}", (winner,))]
        yield Finding(
            "contradiction",
            severity_of(dead),
            f"the same actions are given both {loser.decision} and {winner.decision}; "
            f"the {winner.decision} wins",
            dead.span,
            loser.text,
            label="never decides",
            related=dead.related(f"this {winner.decision} wins"),
            witness=dead.witness,
            help="remove the one that you did not mean",
            remedies=tuple(remedies),
        )
