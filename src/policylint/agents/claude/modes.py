"""The permission mode that a session starts in."""

from typing import NamedTuple

from policylint.agents.claude.settings import Setting, Settings
from policylint.model.action import Decision
from policylint.model.rule import Origin, Role, Scope

# A repository's files cannot turn these on.
USER_ONLY_MODES = ("bypassPermissions", "auto")
_SWITCHES = {"bypassPermissions": "disableBypassPermissionsMode", "auto": "disableAutoMode"}


class Mode(NamedTuple):
    name: str
    origin: Origin | None = None

    @property
    def prompt(self) -> Decision:
        return Decision.DENY if self.name == "dontAsk" else Decision.ASK

    def origin_if(self, *names: str) -> Origin | None:
        return self.origin if self.name in names else None


def is_ignored(setting: Setting) -> bool:
    in_repository = setting.layer.scope in (Scope.PROJECT, Scope.LOCAL)
    return in_repository and setting.node.value in USER_ONLY_MODES


def mode_of(settings: Settings) -> Mode:
    chosen = settings.first("permissions", "defaultMode")
    if chosen is None or is_ignored(chosen):
        return Mode("default")
    name = chosen.node.value
    if (key := _SWITCHES.get(name)) and (
        settings.first("permissions", key) or (name == "auto" and settings.first(key))
    ):
        return Mode("default")
    decision = Decision.DENY if name == "dontAsk" else Decision.ALLOW
    return Mode(name, setting_origin(chosen, f"defaultMode: {name}", decision))


def setting_origin(setting: Setting, text: str, decision: Decision = Decision.ALLOW) -> Origin:
    return Origin(text, decision, Role.SETTING, setting.layer.scope, setting.node.member_span)
