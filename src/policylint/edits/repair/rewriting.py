"""Writes moves into an agent's files, in memory."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import groupby

from policylint.agents.base import Agent
from policylint.edits.repair.moves import Allow, AskByDefault, Drop, Guard, Move, specs_of
from policylint.loaded import LoadedProject
from policylint.model.action import Decision
from policylint.model.glob import RuleSpec
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role, Rule
from policylint.proofs.changes import Change
from policylint.proofs.comparison import compare, table_pairs
from policylint.proofs.entries import may_intersect


class Unwritable(Exception):
    """The agent's writer cannot make these moves in these files."""

    def __init__(self, moves: Collection[Move]) -> None:
        self.moves = moves


def policies_in_force(project: LoadedProject, agent: Agent) -> list[Policy]:
    """The main policy first, even where the agent has no files."""
    found = [policy for policy in project.policies_of(agent) if policy.in_force]
    return found or [agent.unconfigured(project.workspace)]


class Rewriter:
    """Every edit starts afresh from the unedited project."""

    def __init__(self, project: LoadedProject, agent: Agent) -> None:
        self._project = project
        self._agent = agent
        sources = (source for policy in project.policies_of(agent) for source in policy.sources)
        self._blank = project.workspace.with_files({source.path: None for source in sources})
        self._previews: dict[RuleSpec, Sequence[Rule]] = {}

    def preview(self, spec: RuleSpec) -> Sequence[Rule]:
        """The entries that this rule becomes; none if the agent cannot say it.

        They may match more than the glob: an agent looks through wrappers, and a writer widens a
        guard that it cannot spell.
        """
        if spec not in self._previews:
            rewrite = self._agent.writer()(self._blank, (), [spec])
            loaded = self._agent.load(self._blank.with_edits(rewrite.edits))
            written = next((p.written for p in loaded if p.written), {})
            entries = [rule for own in written.values() for rule in own]
            self._previews[spec] = () if rewrite.unwritten else entries
        return self._previews[spec]

    def can_write(self, move: Move) -> bool:
        return all(map(self.preview, specs_of(move)))

    @cached_property
    def unconfigured(self) -> Policy:
        return self._agent.unconfigured(self._project.workspace)

    def widenings(self, edited: LoadedProject) -> list[Change]:
        changes = compare(self._project.paired_with(edited, self._agent)).changes
        return [change for change in changes if change.widens]

    def widenings_by(self, moves: Sequence[Move], edited: LoadedProject) -> list[Change]:
        """Most edits only add guards and cut allows down. What those stop is costly to search."""
        origins = origins_by_place(self._project.policies_of(self._agent))

        def is_usual(move: Move) -> bool:
            if isinstance(move, Drop):
                return origins[move].role is Role.RULE and origins[move].decision is Decision.ALLOW
            return isinstance(move, Guard) or (isinstance(move, Allow) and bool(move.narrows))

        if not all(map(is_usual, moves)):
            return self.widenings(edited)
        policies = self._project.paired_with(edited, self._agent)
        entries = (own for pair in policies for table in table_pairs(*pair) for own in table.edited)
        found = (entry.find(widens=True) for entry in entries)
        return [change for change in found if isinstance(change, Change)]

    def edited(self, moves: Sequence[Move]) -> LoadedProject:
        project = self._without_drops(moves)
        for move in moves:
            if isinstance(move, AskByDefault):
                project = self._asking_by_default(project, move)
        guards = [move for move in moves if isinstance(move, Guard)]
        allows = [m for m in moves if isinstance(m, Allow) and not isinstance(m.narrows, Drop)]
        # A writer lets a new guard beat the allows that it finds, so those go in first.
        project = self._rewritten(project, (), allows)
        return self._rewritten(project, (), [*self._overridden(project, allows), *guards])

    def _overridden(self, edited: LoadedProject, allows: Sequence[Allow]) -> list[Guard]:
        """The built-in guards that a new allow would beat, unlike the default that it narrows."""
        globs = [move.spec.glob for move in allows if isinstance(move.narrows, AskByDefault)]
        if not globs:
            return []
        places = edited.workspace.places
        guards = [
            Guard(tuple(RuleSpec(rule.decision, glob) for glob in rule.globs))
            for rule in policies_in_force(self._project, self._agent)[0].rules
            if rule.origin.role is Role.BUILTIN
            and rule.decision is not Decision.ALLOW
            and rule.globs
            if any(
                glob.kind is rule.kind
                and may_intersect(rule.kind, glob.pattern(places), rule.pattern)
                for glob in globs
            )
        ]
        return list(filter(self.can_write, guards))

    def _without_drops(self, moves: Sequence[Move]) -> LoadedProject:
        """From the end of each file to its start, so that the places still to come stay put."""
        identity = self._project.workspace.identity
        drops = [move for move in moves if isinstance(move, Drop)]
        name = {identity(drop.path): drop.path for drop in drops}  # one for each linked file
        once = {drop: drop._replace(path=name[identity(drop.path)]) for drop in drops}
        heirs: dict[Drop, list[Move]] = {drop: [] for drop in once.values()}
        for move in moves:
            if isinstance(move, Allow) and isinstance(move.narrows, Drop):
                heirs[once[move.narrows]].append(move)
        project = self._project
        # A writer puts rules in the place of another only if that is the one removal.
        for added, own in groupby(sorted(heirs, reverse=True), heirs.__getitem__):
            project = self._rewritten(project, list(own), added)
        return project

    def _asking_by_default(self, project: LoadedProject, move: AskByDefault) -> LoadedProject:
        """A new guard overrides the rules that are there, so they are written again after it."""
        entries = policies_in_force(project, self._agent)[0].tables[move.kind].rules
        own = (r for r in entries if r.origin.role is Role.RULE and Drop.of(r.origin))
        again = [RuleSpec(r.decision, g) for r in own for g in r.globs if g != move.spec.glob]
        project = self._rewritten(project, (), [move])
        rewrite = self._agent.writer()(project.workspace, (), [*dict.fromkeys(reversed(again))])
        return project.with_edits(rewrite.edits)

    def _rewritten(
        self, project: LoadedProject, drops: Sequence[Drop], added: Sequence[Move]
    ) -> LoadedProject:
        if not drops and not added:
            return project
        origins = origins_by_place(project.policies_of(self._agent)) if drops else {}
        remove = [origins[drop] for drop in drops if drop in origins]
        specs = [*dict.fromkeys(spec for move in added for spec in specs_of(move))]
        rewrite = self._agent.writer()(project.workspace, remove, specs)
        failed: list[Move] = [d for d in drops if origins.get(d) in (None, *rewrite.unremoved)]
        failed += [move for move in added if set(specs_of(move)) & set(rewrite.unwritten)]
        if failed:
            raise Unwritable(failed)
        return project.with_edits(rewrite.edits)


def origins_by_place(policies: Sequence[Policy]) -> dict[Drop, Origin]:
    """The rules and settings that a repair may remove."""
    tables = (t for p in policies for t in (*p.tables.values(), *(f.table for f in p.file_tools)))
    origins = dict.fromkeys(rule.origin for table in tables for rule in table.rules)
    return {drop: origin for origin in origins if (drop := Drop.of(origin))}
