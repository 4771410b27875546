"""Shows that no route leads to a target, or says which steps might."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from policylint.model.pattern import Pattern
from policylint.model.rule import Origin
from policylint.reach.bounds import Steps
from policylint.reach.graph import GOAL, Certificate, feasible, no_route
from policylint.reach.route import Target
from policylint.reach.steps import Possible, Unknown
from policylint.solver.answers import Query, Undecided
from policylint.solver.cancellation import checkpoint
from policylint.solver.confirm import confirm_all


class Closed(NamedTuple):
    """z3 found no route. `trusted` are the entries of `trust` that this takes."""

    rests_on: tuple[Origin, ...]
    trusted: tuple[str, ...]
    certificates: tuple[Certificate, ...]


class Open(NamedTuple):
    """Trusting all the `unknowns` would close every route, unless a `reason` is left."""

    unknowns: tuple[Unknown, ...]
    reason: str | None = None


def steps_to(targets: Sequence[Target], policies: Sequence[Steps]) -> list[Possible]:
    """What one policy of an agent lets it write, another may let it run."""
    found = [Possible(GOAL, (target,), "") for target in targets]
    pending: list[Hashable] = [*targets]
    seen = set(pending)
    while pending:
        checkpoint()
        capability = pending.pop(0)
        for step in (step for own in policies for step in own.to(capability)):
            found.append(step)
            if step.is_open:
                pending += (need for need in step.needs if need not in seen)
                seen.update(step.needs)
    return found


def settle(steps: Sequence[Possible]) -> Closed | Open:
    possible = on_routes(step for step in steps if step.is_open)
    return _open(possible) if possible else _closed(_needed(steps))


def on_routes(steps: Iterable[Possible]) -> list[Possible]:
    """Those that can be taken, and lead to the goal."""
    usable = feasible(steps)
    wanted: set[Hashable] = {GOAL}
    while more := {need for step in usable if step.gives in wanted for need in step.needs} - wanted:
        wanted |= more
    return [step for step in usable if step.gives in wanted]


def _open(steps: list[Possible]) -> Open:
    """What works by itself is named first. It may be all that the other steps hang on."""
    every, unknowns = steps, dict[str, Unknown]()
    while named := _first_unknowns(steps):
        unknowns |= named
        steps = _despite(named, steps)
    if not steps:
        # Of two that a route needs together, trusting one is enough.
        for subject in reversed([*unknowns]):
            if not _despite(unknowns.keys() - {subject}, every):
                del unknowns[subject]
        return Open(tuple(unknowns.values()))
    first = {step.gives: step for step in reversed(steps)}

    def told(capability: Hashable) -> list[str]:
        step = first[capability]
        return [*(own for need in step.needs for own in told(need)), step.about]

    return Open(tuple(unknowns.values()), ", and then ".join(filter(None, told(GOAL))))


def _despite(trusted: Container[str], steps: Sequence[Possible]) -> list[Possible]:
    return on_routes(s for s in steps if not (s.unknown and s.unknown.subject in trusted))


def _first_unknowns(steps: Sequence[Possible]) -> dict[str, Unknown]:
    given = {step.gives for step in feasible(step for step in steps if not step.unknown)}
    named: dict[str, Unknown] = {}
    for step in steps:
        if step.unknown and given.issuperset(step.needs):
            named.setdefault(step.unknown.subject, step.unknown)
    return named


def _needed(steps: Sequence[Possible]) -> list[Possible]:
    """An open step fails for one need that cannot be met. Its other needs are taken for granted."""
    given = {step.gives for step in feasible(step for step in steps if step.is_open)}
    giving: dict[Hashable, list[Possible]] = {}
    for step in steps:
        giving.setdefault(step.gives, []).append(step)
    found: list[Possible] = []
    wanted: list[Hashable] = [GOAL]
    for capability in wanted:
        for step in giving.get(capability, ()):
            unmet = [need for need in step.needs if need not in given][: step.is_open]
            found.append(replace(step, needs=tuple(unmet)))
            wanted += (need for need in unmet if need not in wanted)
    return found


def _closed(steps: Sequence[Possible]) -> Closed | Open:
    abouts: dict[Query, list[str]] = {}
    for step in steps:
        for query in step.queries or ():
            abouts.setdefault(query, []).append(f"Ruled out: {step.about}")
    needed: dict[Query, Sequence[Pattern]] = {}
    certificates = []
    for queries, answer in confirm_all([*abouts]):
        if isinstance(answer, Undecided):
            return Open((), answer.reason)
        needed |= dict.fromkeys(queries, answer.needed)
        about = dict.fromkeys(own for query in queries for own in abouts[query])
        certificates.append(Certificate(tuple(about), answer.script))
    closed = {
        step: step.rests_on(own for query in step.queries for own in needed[query])
        for step in steps
        if step.queries is not None
    }
    verdict = no_route(GOAL, steps, closed)
    if isinstance(verdict, Undecided):
        return Open((), verdict.reason)
    reasons, certificate = verdict
    origins = {own.span: own for own in reasons if isinstance(own, Origin)}
    trusted = (own for own in reasons if isinstance(own, str))
    return Closed(tuple(origins.values()), tuple(trusted), (*certificates, certificate))
