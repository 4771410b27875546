"""What every agent's package provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from policylint.model.glob import RuleSpec
from policylint.model.policy import Policy
from policylint.model.rule import Origin
from policylint.model.source import Edit
from policylint.workspace import Workspace

if TYPE_CHECKING:
    from policylint.agents.ci.launch import Launch


class Rewrite(NamedTuple):
    """Edits that do not overlap, and what they leave undone."""

    edits: tuple[Edit, ...]
    unwritten: tuple[RuleSpec, ...] = ()
    unremoved: tuple[Origin, ...] = ()


class Listed(StrEnum):
    HIDDEN = "hidden"
    READ_ONLY = "read-only"
    WRITABLE = "writable"
    OPEN_HOST = "open host"
    CLOSED_HOST = "closed host"
    SHOWN = "shown"  # a file that is excepted from those that are hidden or denied
    ANCHORED = "anchored"  # a script that hooks find from the project's root, wherever they start
    NO_VARIABLES = "no variables"  # but those that every program needs


class SandboxItem(NamedTuple):
    """An entry for one of a sandbox's lists: a glob of paths, or a host."""

    role: Listed
    text: str


class SandboxRewrite(NamedTuple):
    """`needs` says what a machine must have for the sandbox to start."""

    edits: tuple[Edit, ...]
    unwritten: tuple[SandboxItem, ...] = ()
    needs: str | None = None


class Pin(NamedTuple):
    """A managed setting."""

    keys: tuple[str, ...]
    value: Any


class Lever(NamedTuple):
    """One thing that the layers below the managed one can add, and the `locks` against it.

    files:   by path, a file's text or a piece of its JSON
    script:  a file that it runs, whose content the project chooses too
    unknown: why no proof can cover it; it then has no files
    choice:  of the levers that share it, only one is in force at a time
    stops:   it can only stop actions, and so break an `always`
    is_code: it runs code, and changes no decision
    """

    name: str
    files: Mapping[str, Any]
    locks: tuple[Pin, ...] = ()
    script: str | None = None
    unknown: str | None = None
    choice: str | None = None
    stops: bool = False
    is_code: bool = False


class Writer(Protocol):
    def __call__(
        self, workspace: Workspace, remove: Sequence[Origin], add: Sequence[RuleSpec]
    ) -> Rewrite:
        """Remove and add rules with minimal edits that keep the files' layout.

        `remove` holds rules and settings loaded from this workspace. With exactly one, added rules
        of its decision take its place; the others go to the project's main file, which is created
        if need be. A guard is placed so that it beats the allows. An allow is written no wider than
        its glob, and a guard no narrower, or else not at all. Callers verify by loading again.
        """


class Vocabulary(NamedTuple):
    """What an editor may complete, each with a one-line description."""

    tools: Mapping[str, str]
    keys: Mapping[str, str]


class Agent(ABC):
    """Importing an agent's package must stay cheap: its methods import what they need.

    `project_files` and `user_files` are the globs, for `Workspace.find`, of every file that can
    make `load` return a policy. `user_files` includes the managed ones. Of each format, the main
    file comes first.
    """

    name: str
    title: str
    confines_tools = False  # its sandbox binds its own file tools too
    project_files: tuple[str, ...]
    user_files: tuple[str, ...]
    local_files: tuple[
        str, ...
    ] = ()  # those of `project_files` that each person has for themselves

    @abstractmethod
    def load(self, workspace: Workspace) -> Sequence[Policy]:
        """The main policy, then its variants. Nothing if no file holds a policy."""

    def launched(self, workspace: Workspace, launch: "Launch") -> Policy:
        """The policy of one start in CI. `workspace` has the project's files alone."""
        policy: Policy = import_module(f"{type(self).__module__}.launches").lower(workspace, launch)
        return policy

    @abstractmethod
    def unconfigured(self, workspace: Workspace) -> Policy:
        """What the agent does with no files at all."""

    @abstractmethod
    def writer(self) -> Writer: ...

    def levers(self, workspace: Workspace, servers: Sequence[str]) -> Iterable[Lever]:
        """All that lower layers can add to the managed files, with allows for these `servers`."""
        reason = f"what {self.title}'s managed files lock is not modelled in full"
        opened = (
            Lever(own.path, {own.path: own.content})
            for own in self.unconfigured(workspace).takeovers
        )
        return [
            *opened,
            *(Lever("other settings", {}, unknown=reason, stops=own) for own in (False, True)),
        ]

    def confine(
        self, workspace: Workspace, listings: Sequence[SandboxItem]
    ) -> SandboxRewrite | None:
        """Turn the sandbox on and close its ways out. None if the project's files cannot."""
        return None

    @abstractmethod
    def vocabulary(self) -> Vocabulary: ...
