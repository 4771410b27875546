"""One way of reaching what an invariant names, and how a policy is searched along it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, filterfalse, product
from typing import NamedTuple

from policylint.hazards.forms import Form, ShellForm
from policylint.hazards.grammar import Takes
from policylint.model import command
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    concat,
    either,
    intersection,
    none_of,
    optional,
    repeat,
    without,
)
from policylint.model.policy import FileTool, Outcome, Policy
from policylint.model.rule import Rule, Table
from policylint.proofs.alignment import is_exact
from policylint.proofs.entries import (
    RuleTest,
    allowing,
    any_rule,
    commands_of,
    is_vetted,
    is_written,
    may_intersect,
    plainest,
)
from policylint.proofs.quoting import WELL_SPACED
from policylint.proofs.verdicts import Refutation, Way
from policylint.solver.actions import Reached, find_action
from policylint.solver.answers import Absent, Query, Undecided
from policylint.solver.cancellation import checkpoint
from policylint.solver.search import is_well_formed
from policylint.solver.structure import factored

ALLOWED = frozenset([Decision.ALLOW])
_NAMED_FILE = concat(ANYTHING, "/", none_of("./"), optional(repeat(none_of("/")), none_of("./")))
# What a witness looks like, where there is a choice.
_NATURAL = {
    Kind.SHELL: without(command.PLAIN_COMMANDS, concat(ANYTHING, " =", ANYTHING)),
    Kind.READ: _NAMED_FILE,
    Kind.WRITE: _NAMED_FILE,
    Kind.FETCH: concat("https://", ANYTHING),
}


Answer = Refutation | Absent | Undecided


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

    members:    built only when it is needed
    attempts:   tried before any search
    unsearched: actions that are left to the attempts
    usual:      the usual spellings, to which the search of vetted commands keeps, since `rules/`
                errs on the wide side. Give it only if a member is one however it is wrapped:
                the wrappers that an agent looks through then make no new members
    form_of:    names the form that a member has
    note:       says what a member does, if its form does not
    """

    way: Way
    kind: Kind
    members: Callable[[], Pattern]
    attempts: Callable[[], Iterable[Attempt]]
    wanted: frozenset[Decision] = ALLOWED
    by: RuleTest = any_rule
    unsearched: Pattern = NOTHING
    usual: Callable[[], Pattern] | None = None
    note: str | None = None
    tool: FileTool | None = None
    form_of: Callable[[str], Form | None] = lambda _: None

    def table(self, policy: Policy) -> Table:
        return self.tool.table if self.tool else policy.tables[self.kind]

    def attempt(self, policy: Policy) -> Refutation | None:
        found = self.replay(policy)
        return found if isinstance(found, Refutation) else None

    def replay(self, policy: Policy) -> Refutation | Undecided | None:
        """The first attempt that gets through, or else why one might."""
        table, undecided = self.table(policy), None
        for attempt in self.attempts():
            checkpoint()
            action = attempt.action
            subject = policy.places.subject(action._replace(value=attempt.part or action.value))
            rule = table.first(subject)[0]
            # An operand can make a command stricter than its entry, but never freer.
            is_stopped = Decision.ALLOW in self.wanted and rule.decision not in self.wanted
            if is_stopped or not self.by(rule):
                continue
            if self.tool:
                action = Action(Kind.TOOL, self.tool.name, action.value)
            outcome = policy.decide(action)
            # An agent may confine a whole line although it would let its command out.
            if outcome.sandboxed and not (rule.sandboxed or self.by(replace(rule, sandboxed=True))):
                continue
            if outcome.decision in self.wanted and self._holds(attempt, subject):
                if not outcome.doubt:
                    return self._refutation(policy, attempt._replace(action=action), rule, outcome)
                undecided = undecided or Undecided(outcome.doubt)
        return undecided

    def _holds(self, attempt: Attempt, subject: str) -> bool:
        if attempt.way:
            return True
        return is_well_formed(self.kind, subject) and self.members().matches(subject)

    def search(self, policy: Policy) -> Answer:
        if self.usual is None:
            return self._search_among(policy, self.by)
        rules = [rule for rule in allowing(policy, self.kind, self.by) if self._is_searched(rule)]
        return joined(
            chain(
                self._search_each(policy, [*filterfalse(is_vetted, rules)]),
                self._narrowed(self.usual)._search_each(policy, [*filter(is_vetted, rules)]),
            )
        )

    def _narrowed(self, inside: Callable[[], Pattern]) -> Route:
        return self._replace(members=cache(lambda: intersection([inside(), self.members()])))

    def _search_each(self, policy: Policy, rules: list[Rule]) -> Iterator[Answer]:
        apart = []
        for rule in rules:
            if may_intersect(self.kind, plainest(rule), self.members()):
                yield self._search_near(policy, rule)
            else:
                apart.append(plainest(rule))
        if apart:
            yield Absent((Query((factored(apart), self.members())),))

    def _is_searched(self, rule: Rule) -> bool:
        # An exact rule leaves no choice of code; nor does a shell's call of a vetted command.
        if (self.way is Way.CODE and is_exact(rule)) or (is_vetted(rule) and rule.implied):
            return False
        lines = [f"{line} notes.txt" for line in commands_of([rule])]
        return not (lines and self.unsearched.matches(command.encode(lines[0])))

    def _search_near(self, policy: Policy, rule: Rule) -> Answer:
        def by(other: Rule) -> bool:
            return other is rule

        answer = self._search_among(policy, by, bare=True)
        if isinstance(answer, Undecided) and self.way is Way.CODE:
            # The operand check stopped each command that was tried. The rest are assumptions.
            unchecked = self._replace(
                unsearched=either(policy.reads_checked, policy.writes_checked)
            )
            if unchecked.unsearched is not self.unsearched:
                return unchecked._search_near(policy, rule)
        # A guard may stop the bare command, yet miss it behind a wrapper that the allow strips.
        if isinstance(answer, Absent) and rule.core is not rule.pattern and not is_vetted(rule):
            return self._narrowed(lambda: WELL_SPACED)._search_among(policy, by)
        return answer

    def _search_among(self, policy: Policy, by: RuleTest, *, bare: bool = False) -> Answer:
        wishes = [_NATURAL[self.kind]] if self.kind in _NATURAL else []
        found = find_action(
            policy,
            self.kind,
            [self.members()],
            self.wanted,
            outside=[self.unsearched],
            by=by,
            bare=bare,
            prefer=[*wishes, self.usual()] if self.usual else wishes,
            tool=self.tool,
        )
        if not isinstance(found, Reached):
            return found
        action = found.witness.action
        form = None if self.tool else self.form_of(policy.places.subject(action))
        if isinstance(form, ShellForm) and _awaits_value(action.value, form):
            completed = Attempt(Action(Kind.SHELL, f"{action.value} example"), form)
            if better := self._replace(attempts=lambda: [completed]).attempt(policy):
                return better
        return self._refutation(policy, Attempt(action, form), found.rule, found.outcome)

    def _refutation(
        self, policy: Policy, attempt: Attempt, rule: Rule, outcome: Outcome
    ) -> Refutation:
        origin = rule.origin if rule.decision is outcome.decision else outcome.deciding.origin
        notes = [attempt.note or (attempt.form and attempt.form.reason) or self.note]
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


def _awaits_value(line: str, form: ShellForm) -> bool:
    option = form.command.grammar.options.get(line.rpartition(" ")[2])
    return option is not None and option.takes is Takes.VALUE


def joined(answers: Iterable[Answer]) -> Answer:
    """The first refutation, or else the first doubt, or else all the queries."""
    queries: list[Query] = []
    undecided = None
    for answer in answers:
        if isinstance(answer, Refutation):
            return answer
        if isinstance(answer, Undecided):
            undecided = undecided or answer
        else:
            queries += answer.queries
    return undecided or Absent(tuple(queries))


def behind_allows(policy: Policy, attempts: Sequence[Attempt]) -> Iterator[Attempt]:
    """Each attempt after each open-ended allow, in case that names a wrapper such as `sudo`."""
    rules = [rule for rule in allowing(policy, Kind.SHELL, is_written) if not is_exact(rule)]
    for start, gap, attempt in product(commands_of(rules), (" ", " example "), attempts):
        yield attempt._replace(action=Action(Kind.SHELL, start + gap + attempt.action.value))
