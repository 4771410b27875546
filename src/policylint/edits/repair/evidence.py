"""Gathers all the open steps of an invariant at once, where `prove` stops at the first route."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import is_

from policylint.hazards.forms import ShellForm
from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob
from policylint.model.pattern import Pattern
from policylint.model.rule import Rule, Table
from policylint.proofs.direct import BREAKING, Cleared, at_run_time, cleared
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import Mode
from policylint.proofs.prover import Analysis, Prover
from policylint.proofs.sets import ActionSet
from policylint.reach.absence import on_routes, steps_to
from policylint.reach.confinement import Unhindered
from policylint.reach.graph import GOAL
from policylint.reach.route import Target
from policylint.reach.steps import Means, Possible
from policylint.solver.actions import NATURAL, allows, find_subject
from policylint.solver.answers import Absent, Found
from policylint.solver.budget import limited

_UNLISTED = "unlisted-program"
_STATES = 20_000  # a rule that takes more is narrowed, not guarded


def open_steps(prover: Prover, invariant: Invariant) -> list[Possible]:
    """None are left once it can be proved."""
    if invariant.assertion.mode is Mode.ALWAYS:
        return [*_stopped(prover, invariant)]
    named = ActionSet.of(invariant, prover.policy, prover.catalog)
    targets = prover.targets(invariant)
    found = [
        s for own in prover.analyses for t in targets for s in _direct(invariant, named, t, own)
    ]
    if invariant.is_routed:
        routed = steps_to(targets, [analysis.steps for analysis in prover.analyses])
        found += (step for step in routed if step.is_open)
    return [own for step in on_routes(dict.fromkeys(found)) for own in (step, *_like(step, prover))]


def _stopped(prover: Prover, invariant: Invariant) -> Iterator[Possible]:
    proof = prover.prove(invariant)
    if proof.route:
        action = proof.route.witness.action
        step = Possible(GOAL, (), f"{action} is stopped", means=Means.TOOL)
        yield replace(step, origin=proof.route.origin, action=action)


def _direct(
    invariant: Invariant, named: ActionSet, target: Target, analysis: Analysis
) -> Iterator[Possible]:
    moves, _, steps = analysis
    policy, wanted = moves.policy, BREAKING[invariant.assertion.mode]
    yield from (
        s for s in at_run_time(named, target, moves, steps, invariant.is_routed) if s.is_open
    )
    if target.kind is Kind.MCP and invariant.is_routed and target.effects:
        return
    skipped, _, leads = Cleared(set(), [], [])
    if target.kind is Kind.SHELL and Decision.ASK not in wanted:
        skipped, _, leads = cleared(target, policy, steps)
    gap = Unhindered(id(policy.sandbox), target)
    if target.kind is Kind.SHELL and target.effects and policy.sandbox:
        yield from (step for step in steps.to(gap) if step.is_open)
    tools = (tool.table for tool in policy.file_tools if tool.kind is target.kind)
    examples = [*map(policy.places.subject, (*target.examples, *leads))]
    parts = [glob.pattern(policy.places) for glob in target.globs] or [target.members]
    for table in (policy.tables[target.kind], *tools):
        rules = [r for r in table.rules if r.decision in wanted and r not in skipped]
        # While one entry allows every command, closing the others gains nothing.
        blanket = table.first(_UNLISTED)[0] if target.kind is Kind.SHELL else None
        if blanket in rules and blanket and target.effects and allows(blanket):
            rules = [blanket]
        opened: set[tuple[Glob, ...]] = set()
        # The guard on a built-in command will also stop its further spellings.
        for rule in (own for own in rules if not (own.respells and own.globs in opened)):
            likely = [*_grafted(analysis, rule, target), *examples]
            for part in parts:
                for subject in _through(table, rule, [target.members, part], likely):
                    opened.add(rule.globs)
                    about = f"{rule.origin.text} lets through {target}"
                    step = Possible(GOAL, (), about, None, table, means=Means.TOOL)
                    action = subject and policy.places.action(target.kind, subject)
                    step = replace(step, origin=rule.origin, action=action or None)
                    if target.kind is Kind.SHELL and target.effects and Decision.ASK not in wanted:
                        step.means = Means.COMMAND
                        step.needs = (gap,) if rule.sandboxed else ()
                    yield step


def _grafted(analysis: Analysis, rule: Rule, target: Target) -> Iterator[str]:
    """The rule's own commands, with each form of the effects."""
    moves = analysis.moves
    yield from (moves.policy.places.subject(own) for g in rule.globs for own in g.examples())

    def is_wanted(form: ShellForm) -> bool:
        return any(form.has(effect.name) for effect in target.effects)

    for permit in moves.permits.all if target.kind is Kind.SHELL else ():
        for stem, form in permit.opening.forms if permit.rule is rule else ():
            actions = permit.opening.candidates(stem, form) if is_wanted(form) else ()
            yield from map(moves.policy.places.subject, actions)


def _through(
    table: Table, rule: Rule, inside: Sequence[Pattern], likely: Sequence[str]
) -> list[str | None]:
    """The members that the entry may decide. None stands for one that no search could rule out."""
    members = (subject for subject in likely if all(own.matches(subject) for own in inside))
    known = [subject for subject in members if table.first(subject)[0] is rule]
    if known:
        return [*dict.fromkeys(known)]
    with limited(_STATES):
        answer = find_subject(table, inside, partial(is_, rule), prefer=[NATURAL[rule.kind]])
    return (
        []
        if isinstance(answer, Absent)
        else [answer.subject if isinstance(answer, Found) else None]
    )


def _like(step: Possible, prover: Prover) -> Iterator[Possible]:
    """The same step to the target's other globs, which would otherwise take a round each."""
    target = getattr(step.gives, "target", step.gives)
    if step.action is None or step.guards is None or not isinstance(target, Target):
        return
    places = prover.policy.places
    needed = (path for own in target.effects if own.needs for path in own.needs.reads)
    globs = (*target.globs, *(Glob(Kind.READ, path) for path in needed))
    for glob in (glob for glob in globs if glob.kind is step.action.kind):
        for action in glob.examples()[:2]:
            rule = step.guards.first(subject := places.subject(action))[0]
            if rule.decision is Decision.ALLOW and step.members.matches(subject):
                yield replace(step, origin=rule.origin, action=action)
