"""What each move costs, and what it is worth that an action goes on running with no prompt."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from policylint.edits.repair.evidence import Case
from policylint.edits.repair.moves import Drop, Removal
from policylint.edits.repair.narrowing import routine_commands
from policylint.hazards.everyday import everyday
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from policylint.model.policy import Policy
from policylint.model.rule import Role, Rule

_RULE, _DENY, _WILDCARD_FOR_A_NAME, _CRYPTIC = 10, 3, 2, 6
_ALLOW_DROPPED = 1  # the work that it allowed is counted apart
_GUARD_DROPPED = 200  # this opens more than was asked for
_WANTED_USE, _WRITTEN_USE, _NARROWER_USE, _COMMON_USE = 200, 30, 12, 6
_STANDING_FOR_MANY = {
    Action(Kind.READ, "README.md"): 200,
    Action(Kind.READ, "src/main.py"): 200,
    Action(Kind.WRITE, "README.md"): 200,
    Action(Kind.WRITE, "src/main.py"): 200,
    Action(Kind.FETCH, "https://example.org/"): 100,
    Action(Kind.MCP, "server/tool"): 100,
}
_ABBREVIATED = re.compile(r"\*--\w{1,3}\*")


def rule_cost(spec: RuleSpec) -> int:
    """Of two guards that stop the same known work, the one that names more stops less else."""
    if spec.decision is Decision.ALLOW:
        return _RULE
    kind, text = spec.glob
    names = sum(bool(name.strip("*")) for name in text.split(" " if kind is Kind.SHELL else "/"))
    return (
        _RULE
        + _DENY * (spec.decision is Decision.DENY)
        + _WILDCARD_FOR_A_NAME * max(0, 3 - names)
        + _CRYPTIC * bool(_ABBREVIATED.search(text))
    )


def removal_cost(removal: Removal, rule: Rule) -> int:
    if not isinstance(removal, Drop):
        return _RULE
    return _ALLOW_DROPPED if rule.decision is Decision.ALLOW else _GUARD_DROPPED


class Work:
    """Sample actions that the unedited policy allows. `wanted` are globs that invariants name."""

    def __init__(self, policies: Sequence[Policy], wanted: Iterable[Glob]) -> None:
        self.worth: dict[Case, int] = {}
        main, seen = policies[0], set()
        for policy in policies:
            for rule in policy.rules:
                is_written = rule.origin.role is Role.RULE
                key = rule.origin.span, rule.globs
                if rule.decision is Decision.ALLOW and not rule.implied and key not in seen:
                    seen.add(key)
                    self._add_uses(rule.globs, _WRITTEN_USE if is_written else _COMMON_USE, policy)
        for action in (action for glob in wanted for action in uses_of(glob)):
            for own in by_every_tool(action, main):
                self._add(own, _WANTED_USE, main)
        self._add_uses(routine_commands(), _COMMON_USE, main)
        for line in everyday().commands:
            self._add(Action(Kind.SHELL, line), _COMMON_USE, main)
        for action, worth in _STANDING_FOR_MANY.items():
            self._add(action, worth, main)

    def add_narrower(self, glob: Glob, policy: Policy) -> None:
        """Each use is worth a little more than the rule that it takes to keep it."""
        self._add_uses([glob], _NARROWER_USE, policy)

    def _add_uses(self, globs: Iterable[Glob], worth: int, policy: Policy) -> None:
        for glob in globs:
            for action in uses_of(glob):
                self._add(action, worth, policy)

    def _add(self, action: Action, worth: int, policy: Policy) -> None:
        case = Case(action, action.kind, policy.places.subject(action), policy.variant)
        for tool in policy.file_tools if action.path else ():
            if tool.name == action.value:
                subject = policy.places.absolute(action.path or "")
                case = case._replace(kind=tool.kind, subject=subject, tool=tool.name)
        if policy.lookup(action).decision is Decision.ALLOW:
            self.worth[case] = max(worth, self.worth.get(case, 0))


def by_every_tool(action: Action, policy: Policy) -> list[Action]:
    """A second tool for files may have an allow of its own."""
    tools = (tool.name for tool in policy.file_tools if tool.kind is action.kind)
    return [action, *(Action(Kind.TOOL, name, action.value) for name in tools)]


def uses_of(glob: Glob) -> list[Action]:
    """Whoever writes `git log*` means more words, not a longer one."""
    if glob.kind is Kind.SHELL:
        glob = glob._replace(text=re.sub(r"(?<=\w)\*$", " *", glob.text))
    return glob.examples()
