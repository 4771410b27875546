"""Questions about a policy's entries that every route asks."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from policylint.model.action import Decision, Kind
from policylint.model.pattern import ANYTHING, Pattern
from policylint.model.policy import Policy
from policylint.model.rule import Role, Rule
from policylint.solver.answers import Absent
from policylint.solver.search import search

RuleTest = Callable[[Rule], bool]


def any_rule(rule: Rule) -> bool:
    return True


def is_written(rule: Rule) -> bool:
    return rule.origin.role in (Role.RULE, Role.SETTING)


def names_a_server(rule: Rule) -> bool:
    """A catch-all for MCP tools does not say that any server is installed."""
    return not rule.upper.matches("any-server/any-tool")


def is_vetted(rule: Rule) -> bool:
    """One of the commands that an agent's makers list as safe, as opposed to a catch-all."""
    return rule.origin.role is Role.BUILTIN and rule.pattern is not ANYTHING


def plainest(rule: Rule) -> Pattern:
    return rule.upper if rule.opaque else rule.core


# Built-in entries, and those that variants share, are asked about again and again.
@lru_cache(maxsize=8192)
def may_intersect(kind: Kind, first: Pattern, second: Pattern) -> bool:
    return not isinstance(search(kind, [first, second]), Absent)


def allowing(policy: Policy, kind: Kind, by: RuleTest = any_rule) -> list[Rule]:
    return [
        rule for rule in policy.tables[kind].rules if rule.decision is Decision.ALLOW and by(rule)
    ]


def commands_of(rules: Sequence[Rule]) -> list[str]:
    """The plainest command that each of these entries names."""
    globs = (glob for rule in rules for glob in rule.globs[:1] if glob.kind is Kind.SHELL)
    return [example.value for glob in globs for example in glob.examples()[:1]]
