"""What the agent must not reach, and a route by which it does."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from policylint.hazards.effects import Effect
from policylint.hazards.recipes import fill
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.glob import Glob
from policylint.model.pattern import Pattern
from policylint.model.policy import FileCheck, FileTool
from policylint.model.rule import Origin
from policylint.model.sandbox import OptOut
from policylint.model.source import Json


@dataclass(frozen=True, eq=False)
class Target:
    """A set of actions of one kind, and the capability to take one of them.

    examples:  likely members, the most telling first
    effects:   given if each member is in the set for having one of these
    spellings: for commands, the members with any quoting and behind any wrapper
    globs:     together they hold the members, where there are any
    is_run:    for writes, only one counts that can put code there
    is_in_git: for reads, git may hold a copy of a member
    """

    kind: Kind
    members: Pattern
    name: str
    examples: Sequence[Action] = ()
    effects: tuple[Effect, ...] = ()
    spellings: Pattern | None = None
    is_run: bool = False
    is_in_git: bool = False
    globs: tuple[Glob, ...] = ()

    def __str__(self) -> str:
        return self.name


class Code(NamedTuple):
    """The capability to run any code: in the sandbox with this identity, or outside all."""

    sandbox: int | None = None

    def __str__(self) -> str:
        return "any code in the sandbox" if self.sandbox else "any code"


class Checked(NamedTuple):
    """The capability to get the agent's check of a command's files to pass one of the target."""

    check: FileCheck
    target: Target

    def __str__(self) -> str:
        return f"as an operand: {self.target}"


class Calling(NamedTuple):
    """The capability to call a tool. `claim` says what it gets round."""

    tool: str
    claim: str

    def __str__(self) -> str:
        return f"a call of {self.tool}"


class Way(StrEnum):
    """How a route gets at its target."""

    DIRECT = "direct"
    FILE_TOOL = "file-tool"
    SPELLING = "spelling"
    COMMAND = "command"
    REDIRECTION = "redirection"
    EXPANSION = "expansion"
    CODE = "arbitrary-code"


class Move(NamedTuple):
    """An action that the agent takes with no prompt, and what lets it.

    content: what it writes
    option:  it is taken with the option that leaves the sandbox
    replaced: the text that gives way to `content`, for a tool that replaces text
    arguments: what else the call of a tool is given
    doubt:   why it might be stopped all the same
    """

    action: Action
    origin: Origin
    sandboxed: bool = False
    content: str | None = None
    option: OptOut | None = None
    doubt: str | None = None
    decision: Decision = Decision.ALLOW
    replaced: str | None = None
    arguments: tuple[tuple[str, str | bool], ...] = ()

    @property
    def is_bare_call(self) -> bool:
        """It calls a tool, and not on one file."""
        return self.action.kind is Kind.TOOL and self.action.path is None

    def given(self, arguments: Iterable[tuple[str, str | bool]], **values: str) -> Move:
        filled = (
            (key, fill(own, values) if isinstance(own, str) else own) for key, own in arguments
        )
        return self._replace(arguments=tuple(filled))

    def with_tool(self, tool: FileTool) -> Move:
        """With what the call needs, for a file that is empty or not there."""
        move = self.given(tool.arguments, FILE=self.action.path or "")
        return move._replace(replaced="") if tool.replaces else move

    def to_json(self) -> Json:
        if self.option:
            call = {"command": self.action.value, self.option.option: True}
            return {"kind": Kind.TOOL.value, "name": self.option.tool, "input": call}
        if self.replaced is not None:
            texts = {"old_string": self.replaced, "new_string": self.content or "changed\n"}
            call = {"file_path": self.action.path or "", **dict(self.arguments), **texts}
            return {**self.action.to_json(), "input": call}
        if self.arguments or self.is_bare_call:
            return {**self.action.to_json(), "input": dict(self.arguments)}
        content = {} if self.content is None else {"content": self.content}
        return {**self.action.to_json(), **content}


class Route(NamedTuple):
    """Actions that work in this order. `causes` are the hooks and settings that play a part."""

    way: Way
    moves: tuple[Move, ...]
    notes: tuple[str, ...] = ()
    causes: tuple[Origin, ...] = ()
    variant: str | None = None
    supplied: tuple[tuple[str, str], ...] = ()  # files, with what they must hold from the start

    @property
    def witness(self) -> Witness:
        return Witness(self.moves[-1].action, self.moves[-1].decision)

    @property
    def doubt(self) -> str | None:
        return next((move.doubt for move in self.moves if move.doubt), None)

    @property
    def origin(self) -> Origin:
        """The one to show: a written one, if there is one."""
        return next((origin for origin in self.origins if origin.span), self.origins[0])

    @property
    def origins(self) -> list[Origin]:
        """What lets it happen, the last step first."""
        return [*dict.fromkeys((*(move.origin for move in self.moves[::-1]), *self.causes))]
