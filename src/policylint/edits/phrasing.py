"""What an agent's format makes of a rule: it is written to an empty project, and loaded back."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from policylint.agents.base import Agent
from policylint.loaded import LoadedProject
from policylint.model.action import Decision
from policylint.model.errors import PolicylintError
from policylint.model.glob import Glob, RuleSpec
from policylint.model.pattern import Pattern
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.solver.answers import Absent
from policylint.solver.search import search
from policylint.workspace import Workspace


class Phrasing:
    def __init__(self, project: LoadedProject, agent: Agent) -> None:
        self.agent = agent
        sources = (source for policy in project.policies_of(agent) for source in policy.sources)
        self.blank = project.workspace.with_files({source.path: None for source in sources})
        self.alone = cache(self._alone)

    def _alone(self, spec: RuleSpec) -> Policy | None:
        try:
            rewrite = self.agent.writer()(self.blank, (), [spec])
            loaded = (
                () if rewrite.unwritten else self.agent.load(self.blank.with_edits(rewrite.edits))
            )
        except PolicylintError:
            return None
        return next((policy for policy in loaded if policy.written and not policy.defects), None)

    def entries(self, spec: RuleSpec) -> Sequence[Rule]:
        """Those that this rule becomes; none if the agent cannot say it.

        They may match more than the glob: an agent looks through wrappers, and a writer widens a
        guard that it cannot spell.
        """
        policy = self.alone(spec)
        entries = [rule for own in policy.written.values() for rule in own] if policy else []
        is_weaker = spec.decision is Decision.DENY and all(r.decision != "deny" for r in entries)
        return () if is_weaker else entries


def includes_glob(pattern: Pattern, glob: Glob, workspace: Workspace) -> bool:
    places = workspace.places
    if not all(pattern.matches(places.subject(action)) for action in glob.examples()):
        return False
    return glob.is_exact or isinstance(search(glob.kind, [glob.pattern(places)], [pattern]), Absent)
