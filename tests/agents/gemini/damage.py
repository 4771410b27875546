"""Seeded damage to policy files, and all that an agent's package is then asked to do with them."""

import json
import re

from policylint.agents import agent_named
from policylint.model.action import Action, Decision, Kind
from policylint.model.errors import LimitError
from policylint.model.glob import Glob, RuleSpec
from tests.support.projects import workspace_of

_VALUES = [
    "null",
    "true",
    "0",
    "1.5",
    '""',
    '"*"',
    '"\\u0000"',
    '"\\ud800"',
    "[]",
    "{}",
    "[1]",
    '[""]',
]
_VALUE = r'"(?:[^"\\]|\\.)*"(?!:)|\[[^][]*\]|\{[^{}]*\}|\b(?:true|false|\d+)\b'
_GUARD = RuleSpec(Decision.ASK, Glob(Kind.SHELL, "ssh *"))


def damaged(rng, content):
    """One value gets another type, or a few characters change."""
    text = content if isinstance(content, str) else json.dumps(content, indent=1)
    for _ in range(rng.randint(1, 2)):
        start = rng.randrange(len(text) + 1)
        value = re.compile(_VALUE).search(text, start)
        if value and rng.random() < 0.5:
            text = text[: value.start()] + rng.choice(_VALUES) + text[value.end() :]
        else:
            piece = rng.choice(["", "\\\\", *"*?{}[]()|^$/.,:_ é\n"])
            text = text[:start] + piece + text[start + rng.randrange(3) :]
    return text


def load_and_mend(name, files):
    """Whether the files held a policy. Anything but a `LimitError` fails the test."""
    agent, workspace = agent_named(name), workspace_of(files)
    try:
        policies = agent.load(workspace)
    except LimitError:
        return False
    for policy in policies:
        for kind in Kind:
            policy.decide(Action(kind, "git a && b/c"))
        for finding in policy.defects:
            finding.to_json()
            for remedy in finding.remedies:
                workspace.with_edits(remedy.edits)
        rewrite = agent.writer()(workspace, list(policy.written)[:2], [_GUARD])
        workspace.with_edits(rewrite.edits)
    return bool(policies)
