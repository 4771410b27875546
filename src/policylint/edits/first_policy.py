"""A policy for a project that has none: its stack's daily work, repaired until it is proved."""

from policylint.agents.base import Agent
from policylint.edits.repair.narrowing import commands_of_stack
from policylint.edits.repair.run import AgentRepair, repair_agent
from policylint.loaded import LoadedProject
from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from policylint.proofs.invariants import InvariantReader

_PACKS = ("secrets", "git-history", "self-protection")


def first_policy(project: LoadedProject, agent: Agent) -> AgentRepair:
    policy = agent.unconfigured(project.workspace)
    wanted = [
        RuleSpec(Decision.ALLOW, glob)
        for glob in (Glob(Kind.WRITE, "**"), *commands_of_stack(project.workspace))
        if any(policy.decide(own).decision is not Decision.ALLOW for own in glob.examples())
    ]
    allowing = project.with_edits(agent.writer()(project.workspace, (), wanted).edits)
    reader = InvariantReader(project.workspace, project.catalog.effects)
    return repair_agent(allowing, agent, [own for pack in _PACKS for own in reader.pack(pack)])
