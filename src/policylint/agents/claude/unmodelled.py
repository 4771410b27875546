"""The settings that may widen Claude Code's policy in ways that the model does not follow."""

import re
from collections.abc import Collection, Iterator

from policylint.agents.claude.defects.misplaced import proper_place
from policylint.agents.claude.known_keys import REMARK, UNDERSTOOD
from policylint.agents.claude.plugins import enabled_plugins
from policylint.agents.claude.settings import Settings
from policylint.agents.environment import steering_variables
from policylint.model.action import Decision, Kind
from policylint.model.policy import Unmodelled
from policylint.model.rule import Origin
from policylint.syntax.nodes import key_of, members

_FREE_FOLDERS = ("autoMemoryDirectory", "plansDirectory")
_LOCKS = """
    disableAutoMode permissions.disableAutoMode permissions.disableBypassPermissionsMode
    allowManagedHooksOnly allowManagedPermissionRulesOnly allowManagedMcpServersOnly
"""


def switches_in(settings: Settings) -> Iterator[Origin]:
    for name in _LOCKS.split():
        if (lock := settings.first(*name.split("."))) and lock.node.value:
            yield lock.origin(Decision.DENY)
    every = settings.turned_on("enableAllProjectMcpServers")
    yield from (
        own.origin() for own in ([every] if every else settings.strings("enabledMcpjsonServers"))
    )


def unmodelled_in(settings: Settings, held: Collection[str]) -> Iterator[Unmodelled]:
    for name, setting in enabled_plugins(settings).items():
        if name not in held:
            reason = "a plugin that the project does not hold may bring hooks, skills and servers"
            yield Unmodelled(f"plugin {name}", key_of(setting.node), reason)
    for section, known in UNDERSTOOD.items():
        if section == ("permissions",) or settings.turned_on("sandbox", "enabled"):
            for key, node in (
                own for s in settings.each(*section) for own in members(s.node).items()
            ):
                is_known = key in known or re.fullmatch(REMARK, key)
                if node.value and not is_known and not proper_place(section, key):
                    name = ".".join((*section, key))
                    yield Unmodelled(
                        name, key_of(node), f"{name} is a setting that is not modelled"
                    )
    for setting in settings.each("env"):
        yield from steering_variables(setting.node)
    if (wrapper := settings.first("processWrapper")) and wrapper.node.value:
        reason = "processWrapper starts Claude Code's processes through another program"
        yield Unmodelled("processWrapper", key_of(wrapper.node), reason)
    for key in _FREE_FOLDERS:
        if (folder := settings.first(key)) and folder.node.value:
            reason = f"notes may be read and written in {key} with no prompt"
            yield Unmodelled(key, key_of(folder.node), reason, frozenset((Kind.READ, Kind.WRITE)))
