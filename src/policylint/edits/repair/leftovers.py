"""Guards the counterexamples that were shown, and that the agent's built-in commands still run.

A proof takes those commands for harmless, so the rounds end without them. But whoever was shown an
action, and then told that it is repaired, will try that action.
"""

import re
from collections.abc import Iterable

from policylint.edits.repair.moves import Guard
from policylint.edits.repair.rounds import Rounds
from policylint.edits.repair.steps import Reason
from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob, RuleSpec

# Up to the first option or unspelt word: that is what takes a harmless command to other files.
_HEAD = re.compile(r".*?(?: -[\w-]+|[*?$])|.*")


def leftover_guards(rounds: Rounds, shown: Iterable[Reason]) -> dict[Guard, Reason]:
    guards: dict[Guard, Reason] = {}
    for reason in shown:
        outcome = rounds.edited_policies[0].decide(reason.action)
        commands = [step.action.value for step in outcome.steps if step.action.kind is Kind.SHELL]
        if commands and outcome.decision is Decision.ALLOW and not outcome.sandboxed:
            head = _HEAD.findall(commands[-1])[0].rstrip("*?")
            guard = Guard((RuleSpec(Decision.ASK, Glob(Kind.SHELL, f"{head}*")),))
            if rounds.rewriter.can_write(guard):
                guards.setdefault(guard, reason._replace(stopped=True))
    return guards
