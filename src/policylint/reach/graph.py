"""Capabilities and the steps between them, as a question for z3: is there a route?"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from policylint.model.rule import Origin
from policylint.solver import logic
from policylint.solver.answers import Undecided

GOAL = "what the invariant forbids"
_FOR_A_BETTER_ROUTE = 300_000  # of z3's steps; a dearer route refutes just as well


class Certificate(NamedTuple):
    """What z3 was asked, and what it answered. `about` leads back to the rules."""

    about: tuple[str, ...]
    script: str
    answer: str = "unsat"

    @property
    def text(self) -> str:
        return "\n".join([*map(logic.comment, self.about), self.script])


@dataclass(eq=False)
class Edge:
    """A step that gives a capability, once the agent has all that it needs."""

    gives: Hashable
    needs: tuple[Hashable, ...]
    about: str


E = TypeVar("E", bound=Edge)


def feasible(edges: Iterable[E]) -> list[E]:
    """Those whose needs can be met, each after the ones that meet them."""
    found: list[E] = []
    given: set[Hashable] = set()
    pending = list(edges)
    while ready := [edge for edge in pending if given.issuperset(edge.needs)]:
        found += ready
        pending = [edge for edge in pending if not given.issuperset(edge.needs)]
        given.update(edge.gives for edge in ready)
    return found


def described(origin: Origin) -> str:
    return f"{origin.text} ({origin.span.location})" if origin.span else origin.text


def _lines(goal: Hashable, edges: Sequence[Edge]) -> Iterator[str]:
    """A capability is gained later than those that its step needs, so no route is a circle."""
    every = dict.fromkeys([goal, *(c for edge in edges for c in (edge.gives, *edge.needs))])
    names = {capability: f"can{number}" for number, capability in enumerate(every)}
    for capability, name in names.items():
        yield logic.declared(name, str(capability))
        yield logic.declared(f"{name}_at", sort="Int")
    giving: dict[Hashable, list[str]] = {capability: [] for capability in names}
    for number, edge in enumerate(edges):
        yield logic.declared(f"step{number}", edge.about)
        giving[edge.gives].append(f"step{number}")
        for need in edge.needs:
            earlier = f"(and {names[need]} (< {names[need]}_at {names[edge.gives]}_at))"
            yield f"(assert {logic.implies(f'step{number}', earlier)})"
    for capability, steps in giving.items():
        yield f"(assert {logic.implies(names[capability], logic.any_of(steps))})"
    yield f"(assert {names[goal]})"


def cheapest_route(goal: Hashable, costs: Mapping[E, int]) -> tuple[list[E], Certificate] | None:
    """The steps of the cheapest model that z3 finds, in order. None if it finds none."""
    from policylint.solver.smt import Model, solve

    cheapest = {(e.gives, e.needs): e for e in sorted(costs, key=costs.__getitem__, reverse=True)}
    edges = [edge for edge in costs if cheapest[edge.gives, edge.needs] is edge]
    lines = [*_lines(goal, edges)]
    total = " ".join(f"(ite step{n} {costs[edge]} 0)" for n, edge in enumerate(edges))
    best = None
    bound: list[str] = []
    while isinstance(
        model := solve(script := logic.script("QF_LIA", lines + bound), _FOR_A_BETTER_ROUTE), Model
    ):
        taken = [edge for number, edge in enumerate(edges) if f"step{number}" in model.true]
        about = ("Is there a route? The steps that a model makes true are one.",)
        best = feasible(taken), Certificate(about, script, "sat")
        bound = [f"(assert (< (+ 0 {total}) {sum(costs[edge] for edge in taken)}))"]
    return best


def no_route(
    goal: Hashable, edges: Sequence[E], closed: Mapping[E, Sequence[Origin | str]]
) -> tuple[list[Origin | str], Certificate] | Undecided:
    """`closed` has the rules, settings and `trust` that rule a step out. Gives those needed."""
    from policylint.solver.smt import Unsat, solve

    reasons = dict.fromkeys(reason for own in closed.values() for reason in own)
    labels = {reason: f"reason{number}" for number, reason in enumerate(reasons)}
    lines = [*_lines(goal, edges)]
    for reason, label in labels.items():
        about = described(reason) if isinstance(reason, Origin) else f"trust: {reason}"
        lines += (logic.declared(label, about), f"(assert (! {label} :named has_{label}))")
    for number, edge in enumerate(edges):
        if edge in closed:
            given = logic.all_of(labels[reason] for reason in closed[edge])
            lines.append(f"(assert {logic.implies(given, f'(not step{number})')})")
    script = "(set-option :produce-unsat-cores true)\n" + logic.script("QF_LIA", lines)
    answer = solve(script)
    if not isinstance(answer, Unsat):
        return answer if isinstance(answer, Undecided) else Undecided("z3 found a route")
    question = ("Is there a route? The other queries of this proof rule out the steps.",)
    needed = [reason for reason, label in labels.items() if f"has_{label}" in answer.core]
    return needed, Certificate(question, script)
