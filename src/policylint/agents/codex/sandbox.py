"""What a command can reach from inside Codex's sandbox, and the ways out of it."""

from collections.abc import Iterator

from policylint.agents.codex.config import Config
from policylint.agents.codex.network import Network
from policylint.agents.codex.paths import moved_entries, path_entries
from policylint.agents.codex.settings import Approval, Settings
from policylint.model.action import Decision, Kind
from policylint.model.rule import Origin, Table
from policylint.model.sandbox import Exit, Sandbox

_SOCKET = "with the network open, a program outside does what is asked of it over a Unix socket"


def sandbox_of(config: Config, settings: Settings, network: Network) -> Sandbox | None:
    """The commands that an allow rule lets out are the entries that are not `sandboxed`."""
    if settings.profile.is_unconfined:
        return None
    entries = [
        *moved_entries(settings),
        *path_entries(settings._replace(approval=Approval())),
        *network.entries,
    ]
    kinds = (Kind.READ, Kind.WRITE, Kind.FETCH)
    return Sandbox(
        {kind: Table(entry for entry in entries if entry.kind is kind) for kind in kinds},
        (settings.profile.origin,),
        tuple(_exits(config, settings, network)),
        environment=_bare_environment(config),
    )


def _exits(config: Config, settings: Settings, network: Network) -> Iterator[Exit]:
    opened, table = settings.profile.network, settings.profile.table
    if opened is None:
        return
    if network.entries[0].origin is opened:  # no proxy stands in between
        yield Exit(opened, _SOCKET)
    for own in (table and table.get("network"), config.merged.get("features", "network_proxy")):
        for key in ("unix_sockets", "dangerously_allow_all_unix_sockets", "allow_local_binding"):
            if own and (node := own.get(key)) and node.value:
                reason = "commands may use the servers that listen on this machine"
                yield Exit(config.origin(node, Decision.ALLOW), reason)


def _bare_environment(config: Config) -> Origin | None:
    inherit = config.merged.get("shell_environment_policy", "inherit")
    return config.origin(inherit, Decision.DENY) if inherit and inherit.value != "all" else None
