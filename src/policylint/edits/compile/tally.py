"""Says what became of each rule, and why."""

from __future__ import annotations

from policylint.compare.difference import Difference
from policylint.edits.compile.carrying import Carriage
from policylint.edits.compile.excess import WEB_SEARCH, named_by
from policylint.edits.compile.plain import named, ordinary
from policylint.edits.compile.result import Carried, Example, Fate
from policylint.edits.compile.target import TargetAgent
from policylint.edits.compile.tightening import Tightening
from policylint.model.action import Action, Kind
from policylint.model.glob import RuleSpec
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.solver.answers import Found


class Fidelity:
    """A rule is carried exactly if both agents decide alike all its plainly spelt actions."""

    def __init__(self, source: Policy, target: TargetAgent, work: Tightening) -> None:
        self._source, self._target, self._dropped = source, work.draft.policies[0], work.dropped
        guards = ((own, why) for own, why in work.plan.items() if isinstance(own, RuleSpec))
        self._added = {
            r.origin.text: why.reason for own, why in guards if why for r in target.entries(own)
        }

    def carried(self, carriage: Carriage) -> Carried:
        found = [self._difference(rule) for rule in carriage.entries]
        if all(each is None for each in found):
            return Carried(carriage.origin, Fate.EXACT)
        example = next((each for each in found if isinstance(each, Example)), None)
        drops = (self._dropped[spec].reason for spec in carriage.specs if spec in self._dropped)
        reason = next(drops, carriage.obstacle)
        if reason is None and example:
            decider = self._target.decide(example.action).deciding.origin.text
            reason = self._added.get(decider, f"in {self._target.title}, this decides: {decider}")
        is_partly = any(self._keeps_some(rule) for rule in carriage.entries)
        fate = Fate.PARTLY if is_partly else Fate.LOST
        return Carried(carriage.origin, fate, reason or "the search gave up", example)

    def _keeps_some(self, rule: Rule) -> bool:
        actions = named_by(rule) if rule.kind is not Kind.TOOL else []
        return any(self._decides(rule, a) and not self._replayed(a, a) for a in actions)

    def _difference(self, rule: Rule) -> Example | bool | None:
        """True where the agents may differ, but no action shows it."""
        if rule.kind is Kind.TOOL:
            own, other = WEB_SEARCH.get(self._source.agent), WEB_SEARCH.get(self._target.agent)
            if own and other and rule.pattern.matches(own):
                return self._replayed(Action(Kind.TOOL, own), Action(Kind.TOOL, other))
            return True
        examples, places = named_by(rule), self._source.places
        for action in examples:
            if self._decides(rule, action) and (found := self._replayed(action, action)):
                return found
        within = [named(rule, places), ordinary(rule.kind, places)]
        tables = self._source.tables[rule.kind], self._target.tables[rule.kind]
        answer = Difference(
            tables[0],
            rule,
            tables[1],
            lambda own: own.decision is not rule.decision or own.sandboxed,
        ).find(within)
        if isinstance(answer, Found):
            action = places.action(rule.kind, answer.subject)
            return self._replayed(action, action) or True
        return None if isinstance(answer, list) else True

    def _decides(self, rule: Rule, action: Action) -> bool:
        return self._source.decide(action).decision is rule.decision

    def _replayed(self, original: Action, action: Action) -> Example | None:
        before, after = self._source.decide(original), self._target.decide(action)
        confined = after.sandboxed and not before.sandboxed
        if before.decision is after.decision and not confined:
            return None
        return Example(action, before.decision, after.decision, confined)
