"""One way of reaching what an invariant names, and how a policy is searched along it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from policylint.hazards.forms import Form
from policylint.model import command
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.pattern import NOTHING, Pattern
from policylint.model.policy import FileTool, Outcome, Policy
from policylint.model.rule import Role, Rule, Table
from policylint.proofs.verdicts import Refutation, Way
from policylint.solver.actions import Reached, find_action
from policylint.solver.answers import Absent, Undecided
from policylint.solver.cancellation import checkpoint
from policylint.solver.search import is_well_formed

RuleTest = Callable[[Rule], bool]

ALLOWED = frozenset([Decision.ALLOW])


def any_rule(rule: Rule) -> bool:
    return True


def is_written(rule: Rule) -> bool:
    return rule.origin.role in (Role.RULE, Role.SETTING)


class Attempt(NamedTuple):
    """An action to replay. `part` is its simple command that matters, if it is a compound line.

    One with a `way` of its own is on the route by construction, and is not tested for it.
    """

    action: Action
    form: Form | None = None
    way: Way | None = None
    part: str | None = None
    note: str | None = None


class Route(NamedTuple):
    """Actions of which none may get a decision in `wanted` from an entry that `by` accepts.

    `members` is built only when it is needed, and `attempts` are tried before any search. Actions
    in `unsearched` are left to the attempts. `form_of` names the form that a member has.
    """

    way: Way
    kind: Kind
    members: Callable[[], Pattern]
    attempts: Callable[[], Iterable[Attempt]]
    wanted: frozenset[Decision] = ALLOWED
    by: RuleTest = any_rule
    unsearched: Pattern = NOTHING
    tool: FileTool | None = None
    form_of: Callable[[str], Form | None] = lambda _: None

    def table(self, policy: Policy) -> Table:
        return self.tool.table if self.tool else policy.tables[self.kind]

    def attempt(self, policy: Policy) -> Refutation | None:
        table = self.table(policy)
        for attempt in self.attempts():
            checkpoint()
            action = attempt.action
            subject = policy.places.subject(action._replace(value=attempt.part or action.value))
            rule = table.first(subject)[0]
            # An operand can make a command stricter than its entry, but never freer.
            if (Decision.ALLOW in self.wanted and rule.decision not in self.wanted) or not self.by(
                rule
            ):
                continue
            if self.tool:
                action = Action(Kind.TOOL, self.tool.name, action.value)
            outcome = policy.decide(action)
            if (
                outcome.decision in self.wanted
                and not outcome.doubt
                and self._holds(attempt, subject)
            ):
                return self._refutation(policy, attempt._replace(action=action), rule, outcome)
        return None

    def _holds(self, attempt: Attempt, subject: str) -> bool:
        if attempt.way:
            return True
        return is_well_formed(self.kind, subject) and self.members().matches(subject)

    def search(self, policy: Policy) -> Refutation | Absent | Undecided:
        found = find_action(
            policy,
            self.kind,
            [self.members()],
            self.wanted,
            outside=[self.unsearched],
            by=self.by,
            prefer=[command.PLAIN_COMMANDS] if self.kind is Kind.SHELL else (),
            tool=self.tool,
        )
        if not isinstance(found, Reached):
            return found
        action = found.witness.action
        form = None if self.tool else self.form_of(policy.places.subject(action))
        return self._refutation(policy, Attempt(action, form), found.rule, found.outcome)

    def _refutation(
        self, policy: Policy, attempt: Attempt, rule: Rule, outcome: Outcome
    ) -> Refutation:
        origin = rule.origin if rule.decision is outcome.decision else outcome.deciding.origin
        notes = [attempt.note or (attempt.form.reason if attempt.form else None)]
        if outcome.sandboxed and outcome.decision is Decision.ALLOW:
            notes.append("it runs inside the sandbox")
        return Refutation(
            Witness(attempt.action, outcome.decision),
            attempt.way or self.way,
            rule,
            origin,
            attempt.form,
            policy.variant,
            tuple(filter(None, notes)),
        )


def allowing(policy: Policy, kind: Kind, by: RuleTest = any_rule) -> list[Rule]:
    return [
        rule for rule in policy.tables[kind].rules if rule.decision is Decision.ALLOW and by(rule)
    ]


def commands_of(rules: Sequence[Rule]) -> list[str]:
    """The plainest command that each of these entries names."""
    globs = (glob for rule in rules for glob in rule.globs[:1] if glob.kind is Kind.SHELL)
    return [example.value for glob in globs for example in glob.examples()[:1]]
