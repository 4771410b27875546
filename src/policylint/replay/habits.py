"""Groups like prompts, and keeps the narrowest glob that holds all of a group."""

from __future__ import annotations

import re
from collections.abc import Hashable
from itertools import takewhile

from policylint.model import command
from policylint.model.action import Action, Kind, Places
from policylint.model.glob import Glob, escape
from policylint.model.policy import Step

_MOST_SAMPLES = 3
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:_-]*")
_VARIABLE = re.compile(r"\w+=")
# After these, the next word still says what runs.
_LEADING_WORDS = ("run", "exec", "-m", "pr", "issue", "compose")


def habit_of(step: Step, places: Places) -> Hashable:
    """Prompts are alike if one rule causes them for one sub-command, top folder, site or tool."""
    action = _plain(step.action, places)
    parts = _parts(action)
    if action.kind is Kind.SHELL:
        count = 1 + sum(1 for _ in takewhile(_VARIABLE.match, parts))
        while count < len(parts) and (_SUBCOMMAND.fullmatch(parts[count]) or parts[count] == "-m"):
            count += 1
            if parts[count - 1] not in _LEADING_WORDS:
                break
    else:
        outside = action.value.startswith(("/", "~"))
        count = {Kind.FETCH: 3, Kind.MCP: 2}.get(action.kind, 2 if outside else 1)
    return action.kind, tuple(parts[:count]), step.origin


def _plain(action: Action, places: Places) -> Action:
    """With its path or URL in one spelling."""
    return places.action(action.kind, places.subject(action))


def _parts(action: Action) -> list[str]:
    if action.kind is Kind.SHELL:
        return [command.decode(word) for word in command.encode(action.value).split(" ")]
    return [action.value] if action.kind is Kind.TOOL else action.value.split("/")


class RepeatedPrompt:
    """`step` is the first of the prompts, and `samples` a few that differ."""

    def __init__(self, agent: str, step: Step, places: Places) -> None:
        self.agent = agent
        self.step = step
        self.samples: list[Action] = []
        self._places = places
        self._shared = _parts(_plain(step.action, places))
        self._varies = False

    def see(self, action: Action) -> None:
        action = _plain(action, self._places)
        parts = _parts(action)
        if parts != self._shared:
            pairs = takewhile(
                lambda pair: pair[0] == pair[1], zip(self._shared, parts, strict=False)
            )
            self._shared, self._varies = [own for own, _ in pairs], True
        if len(self.samples) < _MOST_SAMPLES and action not in self.samples:
            self.samples.append(action)

    def globs(self) -> list[Glob]:
        """The narrowest, then one for agents that cannot say it."""
        kind = self.step.action.kind
        text = escape((" " if kind is Kind.SHELL else "/").join(self._shared))
        if kind is Kind.SHELL:
            texts = [text, f"{text} *"][self._varies :]
        elif kind is Kind.FETCH:
            site = escape("/".join(self._shared[:3]))
            texts = [f"{text}/*" if self._varies else text, f"{site}/*"]
        else:
            texts = [f"{text}/**" if self._varies else text]
        return [Glob(kind, each) for each in dict.fromkeys(texts)]
