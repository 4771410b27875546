"""`compile` with no source: the invariants in an agent's format."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from policylint.agents import AGENT_NAMES
from policylint.agents.base import Agent
from policylint.config import CONFIG_FILE
from policylint.edits.compile.carrying import nearest
from policylint.edits.compile.ledger import Ledger
from policylint.edits.compile.result import Compiled, Wider
from policylint.edits.compile.target import TargetAgent
from policylint.edits.repair.run import repair_agent
from policylint.edits.repair.steps import RepairStep
from policylint.loaded import LoadedProject
from policylint.model.action import Decision
from policylint.model.errors import PolicylintError
from policylint.model.glob import RuleSpec
from policylint.model.policy import Policy
from policylint.proofs.invariants import Invariant, InvariantReader
from policylint.proofs.language import AllOf, AnyOf, Mode, Named, Term
from policylint.proofs.prove import Proofs
from policylint.proofs.sets import ActionSet

_DECISIONS = {Mode.ALWAYS: Decision.ALLOW, Mode.ONLY: Decision.ALLOW, Mode.BLOCK: Decision.DENY}


def compile_invariants(project: LoadedProject, agent: Agent) -> Compiled:
    """Writes what the invariants say outright, and leaves the rest to `repair`."""
    invariants = _invariants(project, agent)
    target, policy = TargetAgent(project, agent), project.main_policy(agent)
    stated = [spec for each in invariants for spec in _stated(project, policy, each)]
    plan = [*dict.fromkeys(own for spec in stated for own in nearest(target, *spec))]
    # An allow that breaks another invariant is not put back, for `repair` to take out again.
    alone = repair_agent(
        _with_plan(project.with_files(target.hidden), target, plan), agent, invariants
    )
    fresh, ledger = alone.project.main_policy(agent), Ledger(project.workspace, target, None)
    result = alone
    if target.hidden:
        pruned = project.with_files(ledger.without_stale(fresh).overlay)
        dropped = {*target.lacking(fresh, plan)}
        planned = _with_plan(pruned, target, [own for own in plan if own not in dropped])
        result = repair_agent(planned, agent, invariants)
    settled = ledger.settled(result.project.workspace, fresh)
    existing = {origin.text for own in project.policies_of(agent) for origin in own.written}
    return Compiled(
        agent.name,
        agent.title,
        None,
        "the invariants",
        settled.changes,
        removed=tuple(own for own in _removed(result.steps) if own.origin.text in existing),
        proofs=Proofs(tuple(own.after for own in result.results), secrets=project.secrets),
        notes=tuple(f"{r.after.name}: {r.obstacle.message}" for r in result.results if r.obstacle),
        secrets=project.secrets,
        stale=settled.stale,
        kept=settled.kept,
    )


def _removed(steps: Iterable[RepairStep]) -> Iterator[Wider]:
    for step in steps:
        if origin := step.removed:
            reason = step.reason
            why = reason and f'`{reason.action}` breaks "{reason.invariant}"'
            yield Wider(origin, why or "a new guard leaves nothing of it", None)


def _invariants(project: LoadedProject, agent: Agent) -> list[Invariant]:
    reader = InvariantReader(project.workspace, project.catalog.effects, AGENT_NAMES)
    if invariants := [
        each for each in reader.configured(project.config) if each.covers(agent.name)
    ]:
        return invariants
    others = [own.name for own in project.agents if own is not agent and project.policies_of(own)]
    help = f"pass --from {' or '.join(others)}, or " * bool(others) + "run `policylint init`"
    message = f"nothing to compile: no invariant in {CONFIG_FILE} covers {agent.title}"
    raise PolicylintError(message, help=help)


def _with_plan(project: LoadedProject, target: TargetAgent, plan: list[RuleSpec]) -> LoadedProject:
    return project.with_files(target.draft(project.workspace, plan).workspace.overlay)


def _stated(project: LoadedProject, policy: Policy, invariant: Invariant) -> Iterator[RuleSpec]:
    assertion = invariant.assertion
    ActionSet(assertion, policy, project.catalog).require_members()
    if decision := _DECISIONS.get(assertion.mode):
        for leaf in _whole(assertion.term):
            named = ActionSet(assertion._replace(term=leaf), policy, project.catalog)
            yield from (RuleSpec(decision, glob) for glob in named.globs)


def _whole(term: Term) -> Iterator[Named]:
    """The globs all of whose actions are in the term."""
    if isinstance(term, Named):
        yield term
    elif isinstance(term, AnyOf):
        yield from (leaf for option in term.options for leaf in _whole(option))
    elif isinstance(term, AllOf) and len(term.parts) == 1 and not term.excepted:
        yield from _whole(term.parts[0])
