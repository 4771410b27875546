"""The denies and asks that a user wrote."""

from __future__ import annotations

from functools import cached_property, lru_cache

from policylint.checks.context import Context
from policylint.checks.exposure.intents import Intent, intent_of
from policylint.hazards.catalog import Catalog
from policylint.model.action import Action, Decision, Kind, Places
from policylint.model.pattern import NOTHING, Pattern
from policylint.model.policy import Policy
from policylint.model.rule import Role, Rule
from policylint.model.source import Span

# What only a catch-all matches.
UNLISTED = {
    Kind.SHELL: "unlisted-program",
    Kind.READ: "unlisted/file",
    Kind.WRITE: "unlisted/file",
    Kind.FETCH: "https://unlisted.example/",
    Kind.MCP: "unlisted-server/unlisted_tool",
    Kind.TOOL: "UnlistedTool",
}


class Guard:
    """One entry of a written deny or ask."""

    def __init__(self, policy: Policy, catalog: Catalog, rule: Rule, span: Span) -> None:
        self.policy = policy
        self._catalog = catalog
        self.rule = rule
        self.kind = rule.kind
        self.origin = rule.origin
        self.decision = rule.origin.decision
        self.span = span

    def matches(self, action: Action) -> bool:
        return _matches(self.rule.pattern, self.policy.places, action)

    @property
    def is_default(self) -> bool:
        """It sets what happens to all that no other rule names, and singles nothing out."""
        is_ask_or_shell = self.decision is Decision.ASK or self.kind is Kind.SHELL
        return is_ask_or_shell and self.matches(Action(self.kind, UNLISTED[self.kind]))

    @cached_property
    def intent(self) -> Intent:
        """An empty one if an allow beats the guard on the action that it most plainly names."""
        rule, places = self.rule, self.policy.places
        own = intent_of(self.kind, rule.pattern, rule.core, rule.globs, places, self._catalog)
        if own.sample and self.policy.lookup(own.sample).decision is Decision.ALLOW:
            return intent_of(self.kind, NOTHING, NOTHING, (), places, self._catalog)
        return own


@lru_cache(maxsize=4096)
def _matches(pattern: Pattern, places: Places, action: Action) -> bool:
    return pattern.matches(places.subject(action))


def find_guards(context: Context) -> list[Guard]:
    """In the order that they are written. One that has a defect means something else."""
    policy = context.policy
    defective = {defect.rule for defect in policy.defects}
    alike = {span for own in policy.defects for span, label in own.related if label == "likewise"}
    guards = [
        Guard(policy, context.catalog, rule, rule.origin.span)
        for rule in policy.rules
        if rule.origin.role is Role.RULE and rule.origin.span and not rule.implied
        if Decision.ALLOW not in (rule.decision, rule.origin.decision)
        if rule.origin.text not in defective and rule.origin.span not in alike
    ]
    defaults = {guard for guard in guards if guard.is_default}
    asking = {guard.origin for guard in defaults if guard.decision is Decision.ASK}
    guards = [guard for guard in guards if guard not in defaults and guard.origin not in asking]
    return sorted(guards, key=lambda guard: (guard.span.source.path, guard.span.start))
