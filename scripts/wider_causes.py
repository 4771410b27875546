"""Tells which of the exceptions that `compile` listed lets an action through, if any does.

A cause counts only if the action is no wider once that cause is undone. The catch-all for unusual
spellings covers its own example, and nothing else.
"""

import re

from policylint import Action, Decision, Kind
from policylint.edits.compile.result import Cause, Compiled
from policylint.model.policy import Policy

_UNDONE = {
    Cause.WRAPPER: (r"^(?:timeout \d+|nohup|nice|time|command|xargs) ", ""),
    Cause.ASSIGNMENT: (r"^\w+=\S* ", ""),
    Cause.QUOTES: (r"""(["'])([\w./:-]+)\1""", r"\2"),
    Cause.BLANKS: (r"[ \t]+", " "),
    Cause.EXPANSION: (r"\$\w+", "word"),
    Cause.WILDCARD: (r"(?<= )\*(?=\.\w+$)", "word"),
    Cause.REDIRECTION: (r" (?:2>&1|[<>] \S+)$", ""),
    Cause.BACKGROUND: (r" &$", ""),
    Cause.SUBSHELL: (r"^\((.*)\)$", r"\1"),
}


def listed_cause(result: Compiled, source: Policy, target: Policy, action: Action) -> Cause | None:
    listed = {gap.cause for gap in result.unrestrained}
    built_in = {gap.origin.text for gap in result.unrestrained if gap.cause is Cause.BUILT_IN}

    def runs(policy: Policy, own: Action) -> bool:
        return policy.decide(own).decision is Decision.ALLOW

    def is_built_in(own: Action) -> bool:
        return all(step.origin.text in built_in for step in target.decide(own).steps)

    if runs(source, action) or not runs(target, action):
        return None  # an engine and our model of it differ, so `compile` cannot have known
    if is_built_in(action):
        return Cause.BUILT_IN
    if action.kind is Kind.SHELL:
        for cause, undoing in _UNDONE.items():
            undone = action._replace(value=re.sub(*undoing, action.value))
            if cause in listed and runs(source, undone):
                return cause
            if Cause.HIDDEN in listed and not runs(source, undone) and not runs(target, undone):
                return Cause.HIDDEN
        parts = [action._replace(value=own) for own in re.split(r" (?:&&|\|\|?) ", action.value)]
        rest = [part for part in parts if not is_built_in(part)]
        if all(runs(source, part) for part in rest):
            if len(rest) < len(parts):
                return Cause.BUILT_IN
            if Cause.CHAIN in listed:
                return Cause.CHAIN
    shown = (gap for gap in result.unrestrained if gap.example and gap.example.action == action)
    return next((gap.cause for gap in shown), None)
