"""The agent that is compiled to, and its files with a plan written into them."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple

from policylint.agents.base import Agent
from policylint.edits.compile.switches import Switch
from policylint.edits.phrasing import Phrasing
from policylint.loaded import LoadedProject
from policylint.model.errors import PolicylintError
from policylint.model.glob import RuleSpec
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.workspace import Workspace

Piece = RuleSpec | Switch  # of a plan: something that the files should hold


class Draft(NamedTuple):
    """`policies` are those in force, the main one first."""

    workspace: Workspace
    policies: Sequence[Policy]


def identity(rule: Rule) -> Hashable:
    """Equal for entries that are written alike, in whichever file."""
    return rule.kind, rule.origin.decision, rule.origin.text, rule.globs


def require_loadable(policies: Sequence[Policy]) -> None:
    for policy in policies:
        for defect in policy.defects:
            if defect.check == "invalid-file" and policy.in_force:
                help = "mend the file first; `policylint check` says more"
                raise PolicylintError(defect.message, defect.span, help)


class TargetAgent(Phrasing):
    """`hidden` stands in for the agent's files, to plan as if there were none."""

    def __init__(self, project: LoadedProject, agent: Agent) -> None:
        require_loadable(project.policies_of(agent))
        own = (path for glob in agent.project_files for path in project.workspace.find(glob))
        self.hidden: dict[str, None] = dict.fromkeys(own)
        super().__init__(project.with_files(self.hidden), agent)

    def load(self, workspace: Workspace) -> Draft:
        policies = [policy for policy in self.agent.load(workspace) if policy.in_force]
        return Draft(workspace, policies or [self.agent.unconfigured(workspace)])

    def draft(self, base: Workspace, plan: Collection[Piece]) -> Draft:
        """`base` with whatever it lacks of the plan."""

        def switched(workspace: Workspace) -> Workspace:
            for switch in (own for own in plan if not isinstance(own, RuleSpec)):
                workspace = switch.applied(workspace)
            return workspace

        draft = self.load(switched(base))
        specs = [own for own in plan if isinstance(own, RuleSpec)]
        if missing := [*self.lacking(draft.policies[0], specs)]:
            edits = self.agent.writer()(draft.workspace, (), missing).edits
            return self.load(switched(draft.workspace.with_edits(edits)))
        return draft

    def lacking(self, policy: Policy, specs: Sequence[RuleSpec]) -> Iterator[RuleSpec]:
        """Not one with a stricter guard's text: where rules are keys, it would take its place."""
        rules = [rule for own in policy.written.values() for rule in own]
        held = {*map(identity, rules)}
        rules.sort(key=lambda rule: rule.origin.decision.strictness)
        strictest = {(r.kind, r.origin.text): r.origin.decision.strictness for r in rules}
        for spec in specs:
            own = [rule for rule in self.entries(spec) if not rule.implied]
            rival = max((strictest.get((r.kind, r.origin.text), 0) for r in own), default=0)
            if rival <= spec.decision.strictness and not held.issuperset(map(identity, own)):
                yield spec
