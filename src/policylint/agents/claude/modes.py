"""The permission mode that a session starts in."""

import re
from typing import NamedTuple

from policylint.agents.claude.rule_text import Written
from policylint.agents.claude.settings import Setting, Settings
from policylint.model.action import Decision, Kind
from policylint.model.rule import Origin, Scope

# A repository's files cannot turn these on, and any file can rule them out with this key.
_SWITCHES = {"bypassPermissions": "disableBypassPermissionsMode", "auto": "disableAutoMode"}
_JUDGED_WHILE_PLANNING = (Kind.SHELL, Kind.FETCH)
_HELD_WHILE_PLANNING = ("Edit", "Write", "NotebookEdit", "mcp__")
_INTERPRETERS = (
    "python python2 python3 node deno bun tsx ruby perl php lua npx bunx osascript"
    " bash sh zsh dash fish pwsh ssh eval exec env xargs sudo"
)
_RUNNERS = r"(?:npm|yarn|pnpm|bun|deno) (?:run|exec|dlx)"
_WRAPPED = (
    r"(?:(?:\w+=[^\s:]*|env|timeout|time|nice|nohup|stdbuf|command)"
    r"(?: -[^\s:]+| \d[\w.]*)*[ :])*"
)
_RUNS_ANY_CODE = (
    rf"{_WRAPPED}(?:\*.*|{_RUNNERS} [\w-]+\*|(?:\S*/)?"
    rf"(?:{_INTERPRETERS.replace(' ', '|')}|python[\d.]+|{_RUNNERS})(?:[ :]?\*| -.*\*)?)"
)


class PermissionMode(NamedTuple):
    """`unattended` says why nobody answers a prompt, where that is so.

    `plans_on_auto`: while it plans, the session borrows auto mode's judge and its free reads.
    """

    name: str = "default"
    origin: Origin | None = None
    unattended: Origin | None = None
    plans_on_auto: bool = True

    @property
    def refusing(self) -> Origin | None:
        return self.origin_if("dontAsk") or self.unattended

    @property
    def after_planning(self) -> "PermissionMode":
        return self._replace(name="default", origin=None) if self.name == "plan" else self

    @property
    def prompt(self) -> Decision:
        """What a prompt comes to."""
        return Decision.DENY if self.refusing else Decision.ASK

    @property
    def accepting_edits(self) -> Origin | None:
        return self.origin_if("acceptEdits", "auto")

    @property
    def on_auto(self) -> Origin | None:
        return self.origin_if("auto", "plan" if self.plans_on_auto else "auto")

    def origin_if(self, *names: str) -> Origin | None:
        return self.origin if self.name in names else None

    def judging(self, kind: Kind) -> Origin | None:
        """The setting, if it has a model judge actions of this kind."""
        return self.on_auto if kind in _JUDGED_WHILE_PLANNING else self.origin_if("auto")

    def suspends(self, rule: Written) -> bool:
        """Allows that would let any code past a judging model, or change things during planning."""
        if self.name not in ("auto", "plan") or rule.is_guard:
            return False
        if rule.tool != "Bash":
            return self.name == "plan" and rule.tool.startswith(_HELD_WHILE_PLANNING)
        return bool(self.on_auto) and _runs_any_code(rule.specifier or "*")


def _runs_any_code(specifier: str) -> bool:
    begun = re.fullmatch(r"(\w+)\*", specifier)
    may_name_one = begun and f" {begun[1]}" in f" {_INTERPRETERS}"
    return bool(may_name_one or re.fullmatch(_RUNS_ANY_CODE, specifier))


def is_ignored(setting: Setting) -> bool:
    return setting.layer.is_in_repository and setting.node.value in _SWITCHES


def is_ruled_out(name: str, settings: Settings) -> bool:
    key = _SWITCHES.get(name)
    return bool(
        key and (settings.first("permissions", key) or (name == "auto" and settings.first(key)))
    )


def mode_of(settings: Settings) -> PermissionMode:
    given = settings.each("permissions", "denyInsteadOfPrompting")
    refusing = next(
        (s for s in given if s.node.value is True and not s.layer.is_in_repository), None
    )
    during = (
        s for s in settings.each("useAutoModeDuringPlan") if s.layer.scope is not Scope.PROJECT
    )
    is_off = is_ruled_out("auto", settings) or any(s.node.value is False for s in during)
    return _named_mode(settings)._replace(
        unattended=refusing and refusing.origin(Decision.DENY), plans_on_auto=not is_off
    )


def _named_mode(settings: Settings) -> PermissionMode:
    choices = settings.each("permissions", "defaultMode")
    chosen = next(choices, None)
    if chosen and is_ignored(chosen):
        chosen = next((other for other in choices if other.layer.scope is Scope.USER), None)
    if chosen is None:
        return PermissionMode()
    name = chosen.node.value
    if is_ruled_out(name, settings):
        return PermissionMode()
    decision = Decision.DENY if name == "dontAsk" else Decision.ALLOW
    return PermissionMode(name, chosen.origin(decision))
