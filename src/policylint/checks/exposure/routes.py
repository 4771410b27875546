"""The routes to a guarded file, host or command that are worth a finding, out of `reach/`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.hazards.forms import filled
from policylint.model.action import Action, Kind
from policylint.model.pattern import literal
from policylint.model.policy import Step
from policylint.model.rule import Origin
from policylint.reach.code import takes_command
from policylint.reach.files import hits_naming
from policylint.reach.graph import GOAL
from policylint.reach.permits import Hit, passage
from policylint.reach.route import Target

_MOST_INCIDENTAL = 2
_PLAIN_WAYS = {Kind.READ: "cat FILE", Kind.WRITE: "cp notes.txt FILE", Kind.FETCH: "curl URL"}


class Passage(NamedTuple):
    """The last step of a route. `hit` is set where an allow with a wildcard opens it."""

    step: Step
    hit: Hit | None = None
    notes: tuple[str, ...] = ()

    @property
    def origin(self) -> Origin:
        return self.hit.permit.origin if self.hit else self.step.origin


def as_command(target: Action) -> str:
    """The plainest command that does what the action does."""
    if target.kind is Kind.SHELL:
        return target.value
    return filled(_PLAIN_WAYS[target.kind], file=target.value, url=target.value)


def direct_routes(context: Context, target: Action) -> Iterator[Passage]:
    """Other tools, and allowed programs that are there for such work, given the target itself."""
    routes = _direct_routes(context, target) if target.kind is not Kind.SHELL else ()
    return (route for route in routes if _arrives(context, route.step, target))


def _direct_routes(context: Context, target: Action) -> Iterator[Passage]:
    policy = context.policy
    for tool in (tool for tool in policy.file_tools if tool.kind is target.kind):
        step = passage(policy, Action(Kind.TOOL, tool.name, target.value))
        if step and target.value.endswith(tool.suffix):
            yield Passage(step)
    yield from (Passage(h.step, h) for h in hits_naming(context.moves, target, incidental=False))
    if step := passage(policy, Action(Kind.SHELL, as_command(target))):
        yield Passage(step)
    if target.kind is Kind.WRITE and not any(check.redirected for check in policy.file_checks):
        allowed = (str(permit.opening.stems[0].call) for permit in context.permits.all[:1])
        lines = (filled(f"{start} > FILE", file=target.value) for start in ("echo x", *allowed))
        steps = (passage(policy, Action(Kind.SHELL, line)) for line in lines)
        yield from islice((Passage(step) for step in steps if step), 1)


def side_routes(context: Context, target: Action) -> Iterator[Passage]:
    """Less likely ways: an unusual option, or the route with which `prove` would refute."""
    if target.kind is Kind.SHELL:
        return
    from policylint.reach.witnesses import Witnesses, route_of

    hits = islice(hits_naming(context.moves, target, incidental=True), _MOST_INCIDENTAL)
    yield from (Passage(hit.step, hit) for hit in hits if _arrives(context, hit.step, target))
    members = literal(context.policy.places.subject(target))
    plans = Witnesses(context.moves).plans(
        [Target(target.kind, members, "", [target])], direct=False
    )
    if any(plan.gives == GOAL for plan in plans):
        route = route_of(plans)
        *earlier, last = route.moves
        if step := passage(context.policy, last.action):
            first = [f"first: {'; '.join(str(move.action) for move in earlier)}"] if earlier else []
            yield Passage(step, notes=(*first, *route.notes))


def code_hits(context: Context, target: Action) -> Iterator[Hit]:
    """Allows that run any command, given one that reaches the target."""
    inner = as_command(target)
    if "'" not in inner and '"' not in inner:
        hits = context.permits.hits(takes_command, command=inner)
        yield from (hit for hit in hits if _arrives(context, hit.step, target))


def _arrives(context: Context, step: Step, target: Action) -> bool:
    """Whether no sandbox keeps the step from the target."""
    return not step.sandboxed or (
        target.kind is not Kind.SHELL and not context.moves.confines(target)
    )
