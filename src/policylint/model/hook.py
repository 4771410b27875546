"""The user's own programs that an agent runs, outside any sandbox."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from policylint.model.action import Kind
from policylint.model.pattern import Pattern
from policylint.model.source import Span


class Hook(NamedTuple):
    """A hook that can fire, a status line or a helper.

    kinds:    the kinds of action whose decision it may change
    scripts:  the absolute paths that it names as programs or scripts
    command:  the shell line, with the project's variable resolved; None if it is not a command
    event:    the agent's name for when it runs
    fires_on: the subjects that surely make it run; empty if it runs at some other time
    after:    it runs once the action is done, not before
    may_stop, may_approve: what it might answer, as far as its text tells. One that surely
              approves is also an entry of the table
    follows_cd: it starts in whichever folder the agent has changed to
    anchored: those of `scripts` that it finds from any folder
    detail:   what else its behaviour hangs on: its scripts' code, and its time limit
    """

    span: Span
    kinds: frozenset[Kind]
    scripts: tuple[str, ...] = ()
    command: str | None = None
    event: str = ""
    fires_on: Mapping[Kind, Pattern] = MappingProxyType({})
    after: bool = False
    may_stop: bool = False
    may_approve: bool = False
    follows_cd: bool = False
    anchored: tuple[str, ...] = ()
    detail: str = ""


class Server(NamedTuple):
    """A configured MCP server. `command` is the shell line that starts a local one.

    `detail` is what else decides which code runs: its address, folder and variables.
    """

    name: str
    span: Span
    command: str | None = None
    scripts: tuple[str, ...] = ()
    detail: str = ""
