"""The concrete things that a route brings about on its way, and a plan for one of them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from policylint.model.action import Action
from policylint.model.rule import Origin
from policylint.reach.graph import Edge
from policylint.reach.route import Move, Way

COPY = "copy.txt"  # where a route puts a file that it cannot show at once
LAST_RESORT = 200  # the detour of a plan that needs the project in a state that it is not in yet


class Put(NamedTuple):
    """A file holds this text."""

    path: str
    content: str

    def __str__(self) -> str:
        return f"write {self.path}"


class Run(NamedTuple):
    """A command of plain words has run.

    `paths` follow `start`, and are spelt from the project's root. It must run `outside` the
    sandbox, or have its output `shown` to the agent, if those are set.
    """

    start: str
    paths: tuple[str, ...]
    outside: bool
    shown: bool = False

    def line(self, up: str = "") -> str:
        """`up` leads from the working folder to the project's root."""
        paths = (path if path.startswith(("/", "~")) else up + path for path in self.paths)
        return " ".join((self.start, *paths))

    def __str__(self) -> str:
        return f"run {self.line()}{' outside the sandbox' * self.outside}"


def way_up(folder: str) -> str:
    """From a folder of the project to its root."""
    return "../" * len(folder.rstrip("/").split("/"))


Aim = Action | Put | Run


@dataclass(eq=False)
class Plan(Edge):
    """Once its needs are met, these moves give its aim. `detour` ranks it behind plainer plans."""

    way: Way
    moves: tuple[Move, ...]
    note: str | None = None
    cause: Origin | None = None
    detour: int = 0

    @classmethod
    def of(
        cls,
        aim: Aim,
        way: Way,
        *moves: Move,
        needs: tuple[Aim, ...] = (),
        note: str | None = None,
        cause: Origin | None = None,
        detour: int = 0,
    ) -> Plan:
        about = "; ".join(str(move.action) for move in moves) or note or str(aim)
        return cls(aim, needs, about, way, moves, note, cause, detour)

    @property
    def is_sure(self) -> bool:
        return not any(move.doubt for move in self.moves)

    @property
    def cost(self) -> int:
        awkward = sum(15 * bool(move.option) + 1000 * bool(move.doubt) for move in self.moves)
        awkward += sum(50 * move.is_bare_call for move in self.moves)
        return 10 * len(self.moves) + self.detour + awkward
