"""The agent that is compiled to: what its format makes of a rule, and its files with a plan."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from policylint.agents.base import Agent
from policylint.edits.compile.switches import Switch
from policylint.edits.compile.variants import PROBE, prefixes_in
from policylint.model.action import Decision, Kind
from policylint.model.errors import PolicylintError
from policylint.model.glob import Glob, RuleSpec
from policylint.model.pattern import union
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.workspace import Workspace


@dataclass(frozen=True)
class Plan:
    """What a target's files should hold."""

    specs: tuple[RuleSpec, ...] = ()
    switches: tuple[Switch, ...] = ()

    def adding(self, *specs: RuleSpec) -> Plan:
        return replace(self, specs=tuple(dict.fromkeys((*self.specs, *specs))))

    def dropping(self, spec: RuleSpec, *instead: RuleSpec) -> Plan:
        specs = (new for own in self.specs for new in (instead if own == spec else (own,)))
        return replace(self, specs=tuple(dict.fromkeys(specs)))

    def switching(self, *switches: Switch) -> Plan:
        return replace(self, switches=tuple(dict.fromkeys((*self.switches, *switches))))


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


class Target:
    def __init__(self, agent: Agent, workspace: Workspace) -> None:
        self.agent = agent
        own = (path for glob in agent.project_files for path in workspace.find(glob))
        self.hidden: dict[str, None] = dict.fromkeys(own)
        self.blank = workspace.with_files(self.hidden)
        self._entries: dict[RuleSpec, Sequence[Rule]] = {}
        self._specs: dict[Hashable, dict[RuleSpec, None]] = {}

    def load(self, workspace: Workspace) -> Draft:
        policies = [policy for policy in self.agent.load(workspace) if policy.in_force]
        return Draft(workspace, policies or [self.agent.unconfigured(workspace)])

    def entries(self, spec: RuleSpec) -> Sequence[Rule]:
        """What the rule comes to alone in a file. Nothing if the agent cannot say it."""
        if spec not in self._entries:
            self._entries[spec] = self._probe(spec)
            for rule in self._entries[spec]:
                self._specs.setdefault(identity(rule), {})[spec] = None
        return self._entries[spec]

    @cached_property
    def prefixes(self) -> Sequence[str]:
        """Examples of the wrappers and variables that an allow looks through."""
        entries = self.entries(RuleSpec(Decision.ALLOW, Glob(Kind.SHELL, f"{PROBE} *")))
        return prefixes_in(union(rule.pattern for rule in entries if rule.kind is Kind.SHELL))

    def _probe(self, spec: RuleSpec) -> Sequence[Rule]:
        try:
            edits = self.agent.writer()(self.blank, (), [spec]).edits
            policy = self.load(self.blank.with_edits(edits)).policies[0] if edits else None
        except PolicylintError:
            return ()
        if policy is None or policy.defects:
            return ()
        return [rule for rules in policy.written.values() for rule in rules]

    def specs_behind(self, rule: Rule, plan: Plan) -> list[RuleSpec]:
        return [spec for spec in self._specs.get(identity(rule), ()) if spec in plan.specs]

    def present(self, policy: Policy, plan: Plan) -> Plan:
        """The plan, with only the rules that the policy holds."""
        held = {identity(rule) for rules in policy.written.values() for rule in rules}

        def is_held(spec: RuleSpec) -> bool:
            return all(identity(rule) in held for rule in self.entries(spec) if not rule.implied)

        return replace(plan, specs=tuple(filter(is_held, plan.specs)))

    def draft(self, base: Workspace, plan: Plan) -> Draft:
        """`base` with whatever it lacks of the plan."""
        workspace = _switched(base, plan)
        policy = self.load(workspace).policies[0]
        present = set(self.present(policy, plan).specs)
        lacking = (spec for spec in plan.specs if spec not in present)
        if missing := [spec for spec in lacking if not self._is_overruled(spec, policy)]:
            for switch in plan.switches:
                workspace = switch.set_aside(workspace)
            edits = self.agent.writer()(workspace, (), missing).edits
            workspace = _switched(workspace.with_edits(edits), plan)
        return self.load(workspace)

    def _is_overruled(self, spec: RuleSpec, policy: Policy) -> bool:
        """Where rules are the keys of an object, it would take a stricter guard's place."""
        own = {(rule.kind, rule.origin.text) for rule in self.entries(spec)}
        return any(
            (rule.kind, origin.text) in own
            for origin, rules in policy.written.items()
            if origin.decision.strictness > spec.decision.strictness
            for rule in rules
        )


def _switched(workspace: Workspace, plan: Plan) -> Workspace:
    for switch in plan.switches:
        workspace = switch.applied(workspace)
    return workspace
