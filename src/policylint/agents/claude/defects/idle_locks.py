"""Findings for managed settings that look like a limit, which a lower layer can undo."""

from collections.abc import Iterator

from policylint.agents.claude.settings import Setting, Settings
from policylint.model.finding import Finding, Severity
from policylint.model.rule import Scope

_NO_BYPASS = ("permissions", "disableBypassPermissionsMode")
_OWN_DOMAINS = ("sandbox", "network", "allowManagedDomainsOnly")
_OWN_READ_PATHS = ("sandbox", "filesystem", "allowManagedReadPathsOnly")
_OWN_SERVERS = ("allowManagedMcpServersOnly",)
_IN_THE_SANDBOX = (
    _OWN_DOMAINS,
    _OWN_READ_PATHS,
    ("sandbox", "failIfUnavailable"),
    ("sandbox", "filesystem", "denyRead"),
    ("sandbox", "filesystem", "denyWrite"),
    ("sandbox", "network", "deniedDomains"),
)
_LISTS = {
    ("sandbox", "network", "allowedDomains"): _OWN_DOMAINS,
    ("allowedMcpServers",): _OWN_SERVERS,
}
_SECTIONS = ((), ("permissions",), ("sandbox",), ("sandbox", "network"), ("sandbox", "filesystem"))


def idle_locks(settings: Settings) -> Iterator[Finding]:
    managed = Settings([layer for layer in settings.layers if layer.scope is Scope.MANAGED])
    if not managed.layers:
        return
    escape = managed.first("sandbox", "allowUnsandboxedCommands")
    limits = [own for keys in _IN_THE_SANDBOX if (own := managed.first(*keys)) and own.node.value]
    limits += [escape] if escape and escape.node.value is False else []
    if limits and not managed.turned_on("sandbox", "enabled"):
        why = "the managed settings do not turn the sandbox on"
        yield _idle(limits[0], why, 'set "sandbox.enabled" to true')
    for keys, lock in _LISTS.items():
        if (listed := managed.first(*keys)) and not managed.turned_on(*lock):
            yield _idle(listed, "any project can add to it", f'set "{".".join(lock)}" to true')
    mode = managed.first("permissions", "defaultMode")
    if mode and mode.node.value != "bypassPermissions" and not managed.first(*_NO_BYPASS):
        why = "it is only the first mode, and a developer can start in bypassPermissions"
        yield _idle(mode, why, f'set "{".".join(_NO_BYPASS)}" to "disable"')
    for *place, key in (_OWN_DOMAINS, _OWN_READ_PATHS, _OWN_SERVERS):
        for section in _SECTIONS:
            if [*section] != place and (stray := managed.turned_on(*section, key)):
                where = f'to "{".".join(place)}"' if place else "to the top level"
                yield _idle(stray, "Claude Code does not read it here", f"move it {where}")


def _idle(setting: Setting, why: str, help: str) -> Finding:
    return Finding(
        "misplaced-setting",
        Severity.WARNING,
        f'"{setting.keys[-1]}" locks nothing: {why}',
        setting.node.key_span or setting.node.span,
        label="no lock",
        help=help,
    )
