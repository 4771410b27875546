"""An agent's effective policy, and the one way to decide an action with it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, Protocol

from policylint.model.action import Action, Decision, Kind, Places
from policylint.model.command import PLAIN_COMMANDS
from policylint.model.finding import Finding, Related
from policylint.model.glob import RuleSpec
from policylint.model.hook import Hook, Server
from policylint.model.pattern import ANYTHING, NOTHING, Pattern, concat
from policylint.model.rule import Origin, Role, Rule, Table
from policylint.model.sandbox import Sandbox
from policylint.model.source import Source, Span

_SANDBOXED, _DOUBT = attrgetter("sandboxed"), attrgetter("doubt")


class Step(NamedTuple):
    """The decision on one part of an action. `doubt` says why the agent might decide otherwise."""

    action: Action
    decision: Decision
    origin: Origin
    sandboxed: bool = False
    doubt: str | None = None


class Outcome(NamedTuple):
    steps: tuple[Step, ...]

    @property
    def deciding(self) -> Step:
        """The strictest step. A line is allowed by rule only if every part of it is."""

        if len(self.steps) == 1:
            return self.steps[0]

        def weight(step: Step) -> tuple[int, bool]:
            written = step.origin.role is Role.RULE
            return step.decision.strictness, written != (step.decision is Decision.ALLOW)

        return max(self.steps, key=weight)

    def deciding_for(self, action: Action) -> Step:
        """The deciding step, as one on the whole action."""
        if len(self.steps) == 1 and self.steps[0].action == action:
            return self.steps[0]
        step = self.deciding
        return Step(action, step.decision, step.origin, self.sandboxed, self.doubt)

    @property
    def decision(self) -> Decision:
        return self.deciding.decision

    @property
    def sandboxed(self) -> bool:
        """It runs, and confined. A line leaves the sandbox only if every part of it does."""
        return any(map(_SANDBOXED, self.steps)) and self.decision is Decision.ALLOW

    @property
    def doubt(self) -> str | None:
        return next(filter(None, map(_DOUBT, self.steps)), None)


class Dialect(Protocol):
    """What a table cannot hold of an agent."""

    def steps(self, policy: Policy, action: Action) -> Sequence[Step]:
        """Split the action as the agent does, and decide each part; at least one step.

        For a subject in `SUBJECTS`, the result must be that of `policy.lookup`, or the solver's
        proofs would be false. Only a command that a `FileCheck` covers may come out
        stricter, and one that an opaque entry may match may be settled here.
        """

    def spell(self, spec: RuleSpec) -> str | None:
        """The rule in the agent's syntax, for messages; None if the agent cannot say it."""


class FileCheck(NamedTuple):
    """The agent also decides the files that these commands name, by a table of absolute paths.

    `starts` are the first words of such commands, to which a path can be added: `cat`, `git diff`.
    With `redirected`, the files are the targets of redirections, and not operands. A file that no
    check covers is free.
    """

    kind: Kind
    commands: Pattern
    table: Table
    starts: tuple[str, ...] = ()
    redirected: bool = False


class LineRule(NamedTuple):
    """Anything else that the dialect consults, for lines that are not one simple command.

    Two policies with equal tables, file checks and `key`s decide every line alike. `widens` says
    whether having it can only free lines (True), only stop them (False), or either (None).
    `probes` are lines on which it is likely to tell. `under` is the key of another, without
    which it has no say.
    """

    key: Hashable
    origin: Origin
    widens: bool | None
    probes: tuple[str, ...] = ()
    under: Hashable = None


class Unmodelled(NamedTuple):
    """A setting or file that may let the agent take actions of `kinds` which the tables stop.

    `name` accepts it under `trust`.
    """

    name: str
    span: Span
    reason: str
    kinds: frozenset[Kind] = frozenset(Kind)


class Side(Enum):
    """What a side read takes."""

    CALL = auto()  # a call of the tool
    MODE = auto()  # a call of the tool, and then a read
    IMPORT = auto()  # writing a file of instructions
    RENAME = auto()  # writing the file itself, which then has a name that no guard covers


class SideRead(NamedTuple):
    """A way in which these absolute paths reach the model, whatever the table for reads says.

    arguments: of a call that surely shows FILE, which is NAME in FOLDER, if one does
    written:   for an import, the globs of the files that may hold it
    """

    name: str
    takes: Side
    files: Pattern
    reason: str
    arguments: tuple[tuple[str, str | bool], ...] = ()
    written: tuple[str, ...] = ()


class Takeover(NamedTuple):
    """A file that, with this content, lets every command run unconfined.

    `when` says when the agent reads it, if not at once.
    """

    path: str
    content: str
    when: str | None = None


class Started(NamedTuple):
    """Where a CI job starts the agent.

    `advice` says how to narrow it, and `outsiders` why anyone can start it, if they can.
    """

    span: Span
    advice: str
    outsiders: Related | None = None


class FileTool(NamedTuple):
    """Another tool that reads or writes files, where its rules differ from its kind's."""

    name: str
    kind: Kind
    table: Table
    replaces: bool = False  # it replaces a piece of a file, which must have been read
    arguments: tuple[tuple[str, str], ...] = ()  # of a call, in which FILE is the path
    suffix: str = ""  # it then changes only such files, which must exist and have been read

    @property
    def files(self) -> Pattern:
        return concat(ANYTHING, self.suffix)


class CommandTool(NamedTuple):
    """Another tool that runs any command which no guard stops. COMMAND stands for that."""

    name: str
    arguments: tuple[tuple[str, str], ...]


class Worktrees(NamedTuple):
    """Copies of the project that the agent's own tools make, each in a sub-folder of `folder`.

    listing:  the file that names the ignored files to copy too
    enter:    the tool that makes one and moves the session there, until `leave`
    others:   the other calls that make one
    confined: the sandbox's tables once the session is in the worktree at this absolute path
    """

    folder: str
    listing: str
    enter: str
    leave: str
    others: tuple[str, ...]
    confined: Callable[[str], Mapping[Kind, Table]]
    name: str = "copy"  # of the one that a route makes


@dataclass(frozen=True, eq=False)
class Policy:
    """All layers of one agent's files, merged with its built-in behaviour.

    rules:          in order of precedence; per kind, the last matches everything
    defects:        what lowering noticed: dropped files and rules, inert rules, misplaced settings
    loads:          false where the agent would refuse to start
    variant:        the sub-agent, skill or CI job that this policy is for; None for the main one
    in_force:       false for files that the agent does not read, lowered as they would act
    own_files:      absolute paths whose content changes this policy
    gated_files:    absolute paths whose content changes it only through that allow
    switches:       settings that decide no action, and yet free (allow) or bind (deny) the agent
    ignores_case:   its rules for paths cannot tell `docs` from `DOCS`
    reads_first:    its tool replaces only a file that it has read
    for_windows:    the rules and settings that hold a path for Windows, which is not modelled
    to_prevail:     for help, what makes a rule beat another
    """

    agent: str
    title: str
    places: Places
    dialect: Dialect
    sources: tuple[Source, ...]
    rules: tuple[Rule, ...]
    defects: tuple[Finding, ...] = ()
    loads: bool = True
    variant: str | None = None
    started: Started | None = None
    in_force: bool = True
    own_files: Pattern = NOTHING
    hooks: tuple[Hook, ...] = ()
    servers: tuple[Server, ...] = ()
    sandbox: Sandbox | None = None
    file_checks: tuple[FileCheck, ...] = ()
    line_rules: tuple[LineRule, ...] = ()
    # Entries that the table says all about, unless a line rule stands in for one of them there.
    part_rules: tuple[LineRule, ...] = ()
    unmodelled: tuple[Unmodelled, ...] = ()
    takeovers: tuple[Takeover, ...] = ()
    file_tools: tuple[FileTool, ...] = ()
    command_tools: tuple[CommandTool, ...] = ()
    switches: tuple[Origin, ...] = ()
    side_reads: tuple[SideRead, ...] = ()
    worktrees: Worktrees | None = None
    gated_files: tuple[tuple[Origin, Pattern], ...] = ()
    ignores_case: bool = False
    reads_first: bool = False
    for_windows: tuple[Origin, ...] = ()
    to_prevail: str = "move it so that it takes precedence"

    @cached_property
    def tables(self) -> Mapping[Kind, Table]:
        by_kind: dict[Kind, list[Rule]] = {kind: [] for kind in Kind}
        for rule in self.rules:
            by_kind[rule.kind].append(rule)
        return {kind: Table(rules) for kind, rules in by_kind.items()}

    @cached_property
    def written(self) -> Mapping[Origin, Sequence[Rule]]:
        """Each rule that a user wrote and the agent kept, with its entries."""
        found: dict[Origin, list[Rule]] = {}
        for rule in self.rules:
            if rule.origin.role is Role.RULE:
                found.setdefault(rule.origin, []).append(rule)
        return found

    def lookup(self, action: Action) -> Step:
        """The first match for an action that needs no splitting."""
        table, subject = self.tables[action.kind], self.places.subject(action)
        if action.path is not None:
            for tool in self.file_tools:
                if tool.name == action.value:
                    table, subject = tool.table, self.places.absolute(action.path)
        rule, doubted = table.first(subject)
        doubt = doubted.opaque.reason if doubted and doubted.opaque else None
        return Step(action, rule.decision, rule.origin, rule.sandboxed, doubt)

    def decide(self, action: Action) -> Outcome:
        return Outcome(tuple(self.dialect.steps(self, action)))

    def hooks_seeing(self, action: Action) -> list[Hook]:
        """Those that may decide it. A condition is matched against each command of a line."""
        tools = {tool.name: tool.kind for tool in self.file_tools}
        kind = tools.get(action.value, action.kind) if action.path else action.kind

        def is_spared(hook: Hook, part: Action) -> bool:
            subjects, subject = hook.fires_on.get(part.kind), self.places.subject(part)
            is_plain = part.kind is not Kind.SHELL or PLAIN_COMMANDS.matches(subject)
            return subjects is not None and is_plain and not subjects.matches(subject)

        hooks = [hook for hook in self.hooks if kind in hook.kinds]
        if action.path or all(hook.fires_on.get(kind, ANYTHING) is ANYTHING for hook in hooks):
            return hooks
        steps = self.decide(action).steps
        parts = [step.action for step in steps if step.action.kind is kind] or [action]
        return [hook for hook in hooks if not all(is_spared(hook, part) for part in parts)]
