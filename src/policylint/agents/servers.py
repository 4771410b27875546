"""The MCP servers in an agent's files."""

import json
import shlex
from collections.abc import Iterator

from policylint.agents.hooks import program_of
from policylint.model.hook import Server
from policylint.syntax.document import Node
from policylint.syntax.nodes import items, key_of, members, text_of
from policylint.workspace import Workspace

_DETAILS = ("url", "httpUrl", "serverUrl", "cwd", "env", "environment", "envFile", "headersHelper")


def servers_in(table: Node | None, workspace: Workspace) -> Iterator[Server]:
    """Each has a `command`, as a word or a list of them, and `args`; or else an address."""
    for name, server in members(table).items():
        if not members(server):
            continue
        if (switch := server.get("enabled")) and switch.value is False:
            continue
        command = server.get("command")
        nodes = [*command.one_or_many(), *items(server.get("args"))] if command else []
        given = {key: own.plain() for key, own in members(server).items() if key in _DETAILS}
        detail = json.dumps(given, sort_keys=True, default=str)
        if not nodes:
            yield Server(name, key_of(server), detail=detail)
            continue
        program = program_of(shlex.join(map(text_of, nodes)), workspace)
        scripts = tuple(script.path for script in program.scripts)
        yield Server(name, key_of(server), program.command, scripts, detail)
