"""Finds the rule that would end a prompt, and tries it before it is offered."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from policylint.agents import agent_named
from policylint.loaded import LoadedProject
from policylint.model.action import Action, Decision
from policylint.model.finding import Finding, Severity
from policylint.model.glob import Glob, RuleSpec
from policylint.model.policy import Policy
from policylint.model.rule import Role
from policylint.model.secrets import Secrets
from policylint.proofs.invariants import Invariant
from policylint.replay.habits import RepeatedPrompt
from policylint.replay.watch import Watch


class Advice(NamedTuple):
    """A rule to add, in the agent's syntax; or else why there is none."""

    rule: str | None = None
    obstacle: str | None = None


def advise(
    project: LoadedProject, habit: RepeatedPrompt, invariants: Sequence[Invariant], secrets: Secrets
) -> Advice:
    origin = habit.step.origin
    if origin.role is Role.RULE:
        return Advice(obstacle=f"the rule {origin.text} asks for this")
    own = project.of_agent(habit.agent)
    advice = Advice(obstacle=f"{agent_named(habit.agent).title} has no rule that allows just this")
    for glob in habit.globs():
        if secrets.mask(glob.text) != glob.text:
            return Advice(obstacle="the rule would hold a credential")
        advice = _tried(own, habit, glob, invariants) or advice
        if advice.rule:
            break
    return advice


def _tried(
    project: LoadedProject, habit: RepeatedPrompt, glob: Glob, invariants: Sequence[Invariant]
) -> Advice | None:
    agent, spec = agent_named(habit.agent), RuleSpec(Decision.ALLOW, glob)
    before = project.main_policy(agent)
    text, rewrite = before.dialect.spell(spec), agent.writer()(project.workspace, (), [spec])
    if text is None or rewrite.unwritten:
        return None
    after = project.with_edits(rewrite.edits)
    policy = after.main_policy(agent)
    if stubborn := next((a for a in habit.samples if not _runs(policy, a)), None):
        cause = policy.decide(stubborn).deciding.origin
        is_told = cause.role is not Role.DEFAULT
        return Advice(obstacle=f"no allow ends it: {cause.text}") if is_told else None
    known = {origin.text for origin in before.written if origin.decision is Decision.ALLOW}
    added = [r for o, rules in policy.written.items() if o.text not in known for r in rules]
    allows = [rule for rule in added if rule.decision is Decision.ALLOW]
    if objection := Watch(project, policy, invariants).objection(allows, before):
        return Advice(obstacle=f"allowing `{glob.text}` {objection}")
    raised = _warnings(after).keys() - _warnings(project).keys()
    if finding := next((f for key, f in _warnings(after).items() if key in raised), None):
        return Advice(
            obstacle=f"allowing `{glob.text}` would raise {finding.check}: {finding.message}"
        )
    return Advice(text)


def _runs(policy: Policy, action: Action) -> bool:
    outcome = policy.decide(action)
    return outcome.decision is Decision.ALLOW and not outcome.doubt


def _warnings(project: LoadedProject) -> dict[object, Finding]:
    """Each also under its related places, as a finding may fold a new rule into an old one."""
    findings = project.report().findings
    return {
        (finding.check, span.text): finding
        for finding in findings
        if finding.severity is not Severity.INFO
        for span in (finding.span, *(related.span for related in finding.related))
    }
