"""What confines an agent's commands, and the ways out of it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from policylint.model.action import Kind
from policylint.model.pattern import Pattern
from policylint.model.rule import Origin, Table


class Exit(NamedTuple):
    """A setting by which a confined command may come to run unconfined.

    `command` surely does so, with COMMAND in place of a shell line to run outside. It is None
    where that depends on the machine.
    """

    origin: Origin
    reason: str
    command: str | None = None


class OptOut(NamedTuple):
    """The agent itself may set `option` in its call of `tool`, to leave the sandbox.

    `commands` run confined without the option, although their entries are not `sandboxed`.
    """

    origin: Origin
    tool: str
    option: str
    commands: Pattern


class Sandbox(NamedTuple):
    """What a confined command can still do.

    tables:      for reads, writes and fetches; `allow` lets it, and any other decision stops it
                 An opaque entry holds on only some systems, or only for files that exist
    settings:    what turns the sandbox on and keeps commands inside; a proof rests on these
    environment: the setting that keeps the user's credentials out of its variables, if any does
    exclusions:  the settings that take commands out of it
    may_stay:    whether the agent may keep a line inside although one of those names it
    keeps_redirections: a line that redirects to or from a file never leaves it
    """

    tables: Mapping[Kind, Table]
    settings: tuple[Origin, ...] = ()
    exits: tuple[Exit, ...] = ()
    opt_out: OptOut | None = None
    environment: Origin | None = None
    exclusions: tuple[Origin, ...] = ()
    may_stay: Callable[[str], bool] = lambda line: False
    keeps_redirections: bool = False
