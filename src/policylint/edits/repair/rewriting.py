"""Writes moves into an agent's files, in memory."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from policylint.agents.base import Agent, SandboxItem
from policylint.compare.changes import Change, Doubt
from policylint.compare.policies import allows_no_more, table_pairs
from policylint.edits.phrasing import Phrasing
from policylint.edits.repair.moves import (
    CONFINE,
    Allow,
    AskByDefault,
    Drop,
    GuardSet,
    Move,
    Removal,
    removal_of,
    specs_of,
)
from policylint.loaded import LoadedProject
from policylint.model.action import Action, Decision, Kind
from policylint.model.errors import ParseError
from policylint.model.glob import Glob, RuleSpec
from policylint.model.pattern import NOTHING
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role, Rule
from policylint.reach.commands import absence
from policylint.solver.budget import limited

_STATES = 40_000  # for what an edit frees; past it, the answer is a doubt


class Unwritable(Exception):
    """The agent's writer cannot make these moves in these files."""

    def __init__(self, moves: Collection[Move]) -> None:
        self.moves = moves


def policies_in_force(project: LoadedProject, agent: Agent) -> list[Policy]:
    """The main policy first, even where the agent has no files."""
    found = [policy for policy in project.policies_of(agent) if policy.in_force]
    return found or [agent.unconfigured(project.workspace)]


class Rewriter(Phrasing):
    """Every edit starts afresh from the unedited project, whose `policies` these are.

    `removable` has the entries that each removal would take away, each with its policy.
    """

    def __init__(self, project: LoadedProject, agent: Agent) -> None:
        super().__init__(project, agent)
        self.project = project
        self.policies = policies_in_force(project, agent)
        self.removable = _removable(self.policies)

    def can_write(self, move: Move) -> bool:
        if move is CONFINE or isinstance(move, SandboxItem):
            listings = [move] if isinstance(move, SandboxItem) else []
            rewrite = self.agent.confine(self.blank, listings)
            return rewrite is not None and not rewrite.unwritten
        if isinstance(move, Drop):
            rule, policy = self.removable[move][0]
            # Without its exclusion a command may need no rule, but it is confined like any other.
            is_exclusion = policy.sandbox is not None and rule.origin in policy.sandbox.exclusions
            return rule.origin.role is not Role.SETTING or is_exclusion or self._only_narrows(move)
        return all(map(self.entries, specs_of(move)))

    def binds(self, guard: GuardSet, tool: str) -> bool:
        """Whether one of the agent's other file tools heeds the guard."""
        tools = (t for spec in guard.specs if (p := self.alone(spec)) for t in p.file_tools)
        rules = [rule for own in tools if own.name == tool for rule in own.table.rules]
        return not rules or any(rule.origin.role is Role.RULE for rule in rules)

    def added(self, move: Move, origin: Origin) -> bool:
        if isinstance(move, SandboxItem):
            return origin.span is not None and origin.span.text.strip('"') == move.text
        own = (rule.origin for spec in specs_of(move) for rule in self.entries(spec))
        return any((o.text, o.decision) == (origin.text, origin.decision) for o in own)

    @cached_property
    def allows_leave_sandbox(self) -> bool:
        """Whether a new allow would run outside the sandbox that the project has."""
        move = Allow(RuleSpec(Decision.ALLOW, Glob(Kind.SHELL, "unlisted *")))
        try:
            policy = policies_in_force(self.edited([move]), self.agent)[0]
        except Unwritable:
            return True
        return not policy.lookup(Action(Kind.SHELL, "unlisted")).sandboxed

    def _only_narrows(self, removal: Move) -> bool:
        """What an agent does without a setting may run more than the setting lets it."""
        try:
            pairs = self.project.paired_with(self.edited([removal]), self.agent)
        except Unwritable:
            return False
        with limited(_STATES):
            return all(allows_no_more(*pair) for pair in pairs)

    def freed_in(self, edited: LoadedProject) -> list[Change | Doubt]:
        """Only this direction is searched: what an edit stops is costly to list."""
        policies = self.project.paired_with(edited, self.agent)
        entries = (own for pair in policies for table in table_pairs(*pair) for own in table.edited)
        with limited(_STATES):
            found = [entry.among(True) or entry.find(widens=True) for entry in entries]
        return [own for own in found if not isinstance(own, list)]

    def edited(self, moves: Sequence[Move]) -> LoadedProject:
        project = self._without_drops(moves)
        for move in moves:
            if isinstance(move, AskByDefault):
                project = self._asking_by_default(project, move)
        guards = [move for move in moves if isinstance(move, GuardSet)]
        allows = [m for m in moves if isinstance(m, Allow) and not isinstance(m.narrows, Drop)]
        # A writer lets a new guard beat the allows that it finds, so those go in first.
        project = self._rewritten(project, (), allows)
        project = self._rewritten(project, (), [*self._overridden(project, allows), *guards])
        return self._confined(project, moves) if CONFINE in moves else project

    def _confined(self, project: LoadedProject, moves: Sequence[Move]) -> LoadedProject:
        listings = sorted(move for move in moves if isinstance(move, SandboxItem))
        try:
            rewrite = self.agent.confine(project.workspace, listings)
        except ParseError:
            rewrite = None
        if rewrite is None or rewrite.unwritten:
            raise Unwritable(rewrite.unwritten if rewrite else [CONFINE])
        return project.with_edits(rewrite.edits)

    def _overridden(self, edited: LoadedProject, allows: Sequence[Allow]) -> list[GuardSet]:
        """The built-in guards that a new allow would beat, unlike the default that it narrows."""
        globs = [move.spec.glob for move in allows if isinstance(move.narrows, AskByDefault)]
        if not globs:
            return []
        places = edited.workspace.places
        guards = [
            GuardSet(tuple(RuleSpec(rule.decision, glob) for glob in rule.globs))
            for rule in self.policies[0].rules
            if rule.origin.role is Role.BUILTIN
            and rule.decision is not Decision.ALLOW
            and rule.globs
            if any(
                glob.kind is rule.kind
                and absence([glob.pattern(places), rule.pattern], kind=rule.kind) is None
                for glob in globs
            )
        ]
        return list(filter(self.can_write, guards))

    def _without_drops(self, moves: Sequence[Move]) -> LoadedProject:
        identity = self.project.workspace.identity
        drops = [move for move in moves if isinstance(move, Drop)]
        name = {identity(drop.path): drop.path for drop in drops}  # one for each linked file
        once = {drop: drop._replace(path=name[identity(drop.path)]) for drop in drops}
        heirs: dict[Drop, list[Move]] = {drop: [] for drop in once.values()}
        for move in moves:
            if isinstance(move, Allow) and isinstance(move.narrows, Drop):
                heirs[once[move.narrows]].append(move)
        project = self.project
        # A writer puts rules in the place of another only if that is the one removal.
        for added, own in groupby(
            sorted(heirs, key=lambda drop: bool(heirs[drop])), heirs.__getitem__
        ):
            project = self._rewritten(project, list(own), added)
        return project

    def _asking_by_default(self, project: LoadedProject, move: AskByDefault) -> LoadedProject:
        """A new guard overrides the rules that are there, so they are written again after it."""
        entries = policies_in_force(project, self.agent)[0].tables[move.kind].rules
        own = (r for r in entries if r.origin.role is Role.RULE and Drop.of(r.origin))
        again = [RuleSpec(r.decision, g) for r in own for g in r.globs if g != move.spec.glob]
        project = self._rewritten(project, (), [move])
        rewrite = self.agent.writer()(project.workspace, (), [*dict.fromkeys(reversed(again))])
        return project.with_edits(rewrite.edits)

    def _rewritten(
        self, project: LoadedProject, drops: Sequence[Drop], added: Sequence[Move]
    ) -> LoadedProject:
        if not drops and not added:
            return project
        entries = _removable(project.policies_of(self.agent)) if drops else {}
        origins = (rule.origin for drop in drops for rule, _ in entries.get(drop, ()))
        remove = [*{origin.span: origin for origin in origins}.values()]
        specs = [*dict.fromkeys(spec for move in added for spec in specs_of(move))]
        rewrite = self.agent.writer()(project.workspace, remove, specs)
        failed: list[Move] = [drop for drop in drops if drop in map(Drop.of, rewrite.unremoved)]
        failed += [move for move in added if set(specs_of(move)) & set(rewrite.unwritten)]
        if failed:
            raise Unwritable(failed)
        return project.with_edits(rewrite.edits)


def entries_of(policy: Policy) -> Iterator[Rule]:
    """Of all its tables. A way out of the sandbox is given as one that allows commands."""
    yield from policy.rules
    yield from (rule for tool in policy.file_tools for rule in tool.table.rules)
    if sandbox := policy.sandbox:
        listed = (rule for table in sandbox.tables.values() for rule in table.rules)
        yield from (replace(rule, implied=True) for rule in listed if rule.origin.span)
        exits = [own.origin for own in sandbox.exits if own.origin not in sandbox.settings]
        exits += sandbox.exclusions
        yield from (Rule(Kind.SHELL, NOTHING, own.decision, own, implied=True) for own in exits)
    for own in (own.origin for own in policy.line_rules if own.origin.role is Role.RULE):
        yield Rule(Kind.SHELL, NOTHING, own.decision, own, implied=True)


def _removable(policies: Sequence[Policy]) -> dict[Removal, list[tuple[Rule, Policy]]]:
    found: dict[Removal, list[tuple[Rule, Policy]]] = {}
    for policy in policies:
        for rule in entries_of(policy):
            if removal := removal_of(rule.origin, rule.kind):
                found.setdefault(removal, []).append((rule, policy))
    return found
