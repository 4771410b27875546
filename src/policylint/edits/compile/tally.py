"""Says what became of each rule, and why."""

from __future__ import annotations

from collections.abc import Mapping

from policylint.edits.compile.carrying import Carriage
from policylint.edits.compile.difference import Counterpart, find_difference, named, ordinary
from policylint.edits.compile.excess import WEB_SEARCH, Excess, Extent
from policylint.edits.compile.result import Carried, Cause, Difference, Fate
from policylint.edits.compile.samples import examples_of
from policylint.edits.compile.target import Target
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import RuleSpec
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.solver.answers import Absent, Found

_VARIANTS = {
    Cause.WRAPPER: "behind a wrapper",
    Cause.ASSIGNMENT: "after a variable is set",
    Cause.PROGRAM_PATH: "from another folder",
    Cause.QUOTES: "with quotes in its words",
    Cause.BLANKS: "with other blanks between its words",
    Cause.EXPANSION: "with a variable or braces",
    Cause.WILDCARD: "with a wildcard",
    Cause.REDIRECTION: "with a redirection",
    Cause.SUBSTITUTION: "with a command substitution",
    Cause.BACKGROUND: "in the background",
    Cause.SUBSHELL: "in a sub-shell",
    Cause.CHAIN: "in a chain with others",
}


def reason_for(source: Policy, excess: Excess) -> str:
    rule, title = excess.entry.rule, excess.entry.policy.title
    if excess.cause is Cause.BUILT_IN:
        return f"{'a setting of' if rule.origin.span else 'built into'} {title}: {rule.origin.text}"
    if excess.cause is Cause.HIDDEN:
        means = "quotes hide" if excess.reach is Extent.QUOTED else "shell syntax hides"
        return f"{means} a command from the guards of {title}"
    if excess.reach is Extent.OPERANDS:
        return f"only {source.title} checks the files that such a command names"
    if excess.variant:
        return f"{title} also runs an allowed command {_VARIANTS[excess.cause]}"
    if excess.reach is Extent.SPELLINGS:
        things = {Kind.SHELL: "command", Kind.FETCH: "URL", Kind.MCP: "MCP tool"}
        return f"the agents differ on unusual spellings of a {things.get(rule.kind, 'path')}"
    if excess.original is None:
        return "it could not be proved no wider"
    outcome = source.decide(excess.original)
    if outcome.sandboxed:
        return f"{source.title} runs `{excess.original}` only in its sandbox"
    return f"it would also let `{excess.original}` through ({outcome.deciding.origin.text})"


class Tally:
    """A rule is carried exactly if both agents decide alike all its plainly spelt actions."""

    def __init__(
        self, source: Policy, compiled: Policy, target: Target, causes: Mapping[RuleSpec, Excess]
    ) -> None:
        self._source, self._target, self._causes = source, compiled, causes
        guards = (spec for spec in causes if spec.decision is not Decision.ALLOW)
        self._added = {r.origin.text: causes[spec] for spec in guards for r in target.entries(spec)}
        self._counterparts: dict[tuple[Kind, Decision], Counterpart] = {}

    def carried(self, carriage: Carriage) -> Carried:
        found = [self._difference(rule) for rule in carriage.entries]
        if all(each is None for each in found):
            return Carried(carriage.origin, Fate.EXACT)
        example = next((each for each in found if isinstance(each, Difference)), None)
        drops = [self._causes[spec] for spec in carriage.specs if spec in self._causes]
        reason = reason_for(self._source, drops[0]) if drops else carriage.obstacle
        if reason is None and example:
            decider = self._target.decide(example.action).deciding.origin
            reason = f"in {self._target.title}, this decides: {decider.text}"
            if decider.text in self._added:
                reason = reason_for(self._source, self._added[decider.text])
        is_partly = any(self._keeps_some(rule) for rule in carriage.entries)
        fate = Fate.PARTLY if is_partly else Fate.LOST
        return Carried(carriage.origin, fate, reason or "the search gave up", example)

    def _keeps_some(self, rule: Rule) -> bool:
        actions = examples_of(rule) if rule.kind is not Kind.TOOL else []
        return any(self._decides(rule, a) and not self._replayed(a, a) for a in actions)

    def _difference(self, rule: Rule) -> Difference | bool | None:
        """True where the agents may differ, but no action shows it."""
        if rule.kind is Kind.TOOL:
            own, other = WEB_SEARCH.get(self._source.agent), WEB_SEARCH.get(self._target.agent)
            if own and other and rule.pattern.matches(own):
                return self._replayed(Action(Kind.TOOL, own), Action(Kind.TOOL, other))
            return True
        examples, places = examples_of(rule), self._source.places
        for action in examples:
            if self._decides(rule, action) and (found := self._replayed(action, action)):
                return found
        within = [named(rule, places), ordinary(rule.kind, places)]
        table = self._source.tables[rule.kind]
        answer = find_difference(table, rule, self._counterpart(rule), within)
        if isinstance(answer, Found):
            action = places.action(rule.kind, answer.subject)
            return self._replayed(action, action) or True
        return None if isinstance(answer, Absent) else True

    def _decides(self, rule: Rule, action: Action) -> bool:
        return self._source.decide(action).decision is rule.decision

    def _replayed(self, original: Action, action: Action) -> Difference | None:
        before, after = self._source.decide(original), self._target.decide(action)
        confined = after.sandboxed and not before.sandboxed
        if before.decision is after.decision and not confined:
            return None
        return Difference(action, before.decision, after.decision, confined)

    def _counterpart(self, rule: Rule) -> Counterpart:
        def agrees(other: Rule) -> bool:
            return other.decision is rule.decision and not other.sandboxed

        key = rule.kind, rule.decision
        if key not in self._counterparts:
            self._counterparts[key] = Counterpart(self._target.tables[rule.kind], agrees)
        return self._counterparts[key]
