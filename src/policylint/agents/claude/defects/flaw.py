"""Why a rule does not do what it says."""

from typing import NamedTuple

from policylint.agents.claude.rule_text import Written
from policylint.model.action import Action
from policylint.model.finding import Severity


class Flaw(NamedTuple):
    """Flaws of one list with one `cause` become one finding.

    cause:             ends a sentence such as "this deny never matches: …"
    meant:             rules that say what the author most likely meant
    example:           an action that was meant, where `meant` does not give one
    matches_something: the rule keeps its entry, although it misses what it names
    at_most:           the highest severity, for a flaw that may be no mistake; None for no finding
    conditional:       it is a flaw only if an example does not get the rule's decision
    """

    rule: Written
    cause: str
    meant: tuple[str, ...] = ()
    help: str | None = None
    check: str = "inert-rule"
    example: Action | None = None
    matches_something: bool = False
    at_most: Severity | None = Severity.ERROR
    conditional: bool = False
