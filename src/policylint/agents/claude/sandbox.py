"""What a command can reach from inside Claude Code's sandbox: files, hosts, and the ways out."""

import re
from collections.abc import Iterator, Sequence

from policylint.agents.claude.confinement import Confinement, is_required, may_stay_inside
from policylint.agents.claude.modes import PermissionMode
from policylint.agents.claude.rule_text import Written
from policylint.agents.claude.sandbox_files import SandboxFiles
from policylint.agents.claude.settings import Settings
from policylint.agents.entries import fixed, host_entry, perhaps
from policylint.model.action import Decision, Kind
from policylint.model.pattern import ANYTHING
from policylint.model.rule import Origin, Role, Rule, Scope, Table
from policylint.model.sandbox import Exit, OptOut, Sandbox

OTHER_HOSTS = Origin("the sandbox asks before any other host", Decision.ASK, Role.DEFAULT)

_SOCKET = "a program outside the sandbox does what is asked of it over a Unix socket"
_LOCAL = "on macOS, commands may use the servers that listen on this machine"
EXITS = {
    ("network", "allowAllUnixSockets"): _SOCKET,
    ("network", "allowUnixSockets"): _SOCKET,
    ("network", "allowLocalBinding"): _LOCAL,
    ("network", "allowLocalPorts"): _LOCAL,
    ("network", "allowMachLookup"): "on macOS, a system service acts for the command",
    ("allowAppleEvents",): "on macOS, commands may start and direct other applications",
    ("enableWeakerNestedSandbox",): "commands see the processes outside the sandbox",
    ("enableWeakerNetworkIsolation",): "on macOS, a system service reaches the network for them",
    ("allowNestedUserNamespaces",): "commands can get round the sandbox's file denies",
}


def sandbox_of(
    files: SandboxFiles, confinement: Confinement, opt_out: OptOut | None, mode: PermissionMode
) -> Sandbox:
    settings = files.settings
    tables = {**files.tables(), Kind.FETCH: list(_hosts(settings, files.written, mode))}
    return Sandbox(
        {kind: Table(rules) for kind, rules in tables.items()},
        confinement.settings,
        tuple(_exits(settings, confinement)),
        opt_out,
        exclusions=tuple(own.setting.origin() for own in confinement.exclusions),
        may_stay=may_stay_inside,
        keeps_redirections=opt_out is None,
    )


def _hosts(settings: Settings, written: Sequence[Written], mode: PermissionMode) -> Iterator[Rule]:
    managed_only = settings.managed_switch("sandbox", "network", "allowManagedDomainsOnly")
    strict = (s for s in settings.each("sandbox", "network", "strictAllowlist") if s.node.value)
    lock = managed_only or next((s for s in strict if not s.layer.is_in_repository), None)

    def counts(origin: Origin) -> bool:
        if origin.decision is Decision.DENY:
            return True
        if managed_only:
            return origin.scope is Scope.MANAGED
        return not (origin.scope.is_in_repository and (lock or is_required(settings)))

    for key, decision in (("deniedDomains", Decision.DENY), ("allowedDomains", Decision.ALLOW)):
        listed = [
            (s.node.value, s.origin(decision)) for s in settings.strings("sandbox", "network", key)
        ]
        for rule in written:
            named = rule.tool == "WebFetch" and re.fullmatch(r"domain:(.*)", rule.specifier or "")
            if named and rule.origin.decision is decision:
                listed.append((named[1], rule.origin))
        yield from (host_entry(host, origin) for host, origin in listed if counts(origin))
    for key in ("httpProxyPort", "socksProxyPort"):
        if proxy := settings.first("sandbox", "network", key):
            yield perhaps(Kind.FETCH, ANYTHING, proxy.origin(), "your own proxy decides")
    if lock:
        yield fixed(Kind.FETCH, ANYTHING, lock.origin(Decision.DENY))
    elif bypass := mode.origin_if("bypassPermissions"):
        yield fixed(Kind.FETCH, ANYTHING, bypass)
    else:
        if judged := mode.origin_if("auto"):
            yield perhaps(Kind.FETCH, ANYTHING, judged, "in auto mode, a model judges other hosts")
        yield Rule(Kind.FETCH, ANYTHING, mode.prompt, OTHER_HOSTS)


def _exits(settings: Settings, confinement: Confinement) -> Iterator[Exit]:
    if not settings.turned_on("sandbox", "failIfUnavailable"):
        reason = "without failIfUnavailable, a sandbox that cannot start confines nothing"
        yield Exit(confinement.settings[0], reason)
    platforms = settings.first("sandbox", "enabledPlatforms")
    if platforms and platforms.layer.scope is Scope.MANAGED:
        yield Exit(platforms.origin(), "on other platforms nothing is confined")
    for keys, reason in EXITS.items():
        switch = settings.turned_on("sandbox", *keys)
        for setting in [switch] if switch else settings.items("sandbox", *keys):
            yield Exit(setting.origin(), reason)
