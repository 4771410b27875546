"""The ways, other than the one that a guard watches, to reach a file, a host or a command."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.checks.exposure.excess import runs_any_command
from policylint.checks.exposure.permits import Hit, find_permits, passage
from policylint.hazards.effects import NETWORK_ACCESS
from policylint.hazards.forms import COMMAND, URL, FileForm, ShellForm, filled
from policylint.hazards.terms import FILE, Slot
from policylint.model.action import Action, Decision, Kind
from policylint.model.policy import Policy, Step
from policylint.model.rule import Origin

_MOST_INCIDENTAL = 2
_PLAIN_WAYS = {Kind.READ: "cat FILE", Kind.WRITE: "cp notes.txt FILE", Kind.FETCH: "curl URL"}


class Route(NamedTuple):
    """`hit` is set where an allow with a wildcard opens it.

    `sure`: it names the target, and so does not hang on what lies on the disk.
    """

    step: Step
    hit: Hit | None = None
    sure: bool = True

    @property
    def origin(self) -> Origin:
        return self.hit.permit.origin if self.hit else self.step.origin


def as_command(target: Action) -> str:
    """The plainest command that does what the action does."""
    if target.kind is Kind.SHELL:
        return target.value
    return filled(_PLAIN_WAYS[target.kind], file=target.value, url=target.value)


def direct_routes(context: Context, target: Action) -> Iterator[Route]:
    """Other tools, and allowed programs that are there for such work, given the target itself."""
    routes = _direct_routes(context, target) if target.kind is not Kind.SHELL else ()
    return (route for route in routes if _arrives(context.policy, route.step, target))


def _direct_routes(context: Context, target: Action) -> Iterator[Route]:
    policy = context.policy
    for tool in (tool for tool in policy.file_tools if tool.kind is target.kind):
        if step := passage(policy, Action(Kind.TOOL, tool.name, target.value)):
            yield Route(step)
    yield from (Route(hit.step, hit) for hit in _naming(context, target, incidental=False))
    if step := passage(policy, Action(Kind.SHELL, as_command(target))):
        yield Route(step)
    if target.kind is Kind.WRITE and policy.redirects_free:
        allowed = (
            str(permit.opening.stems[0].call) for permit in context.once(find_permits).all[:1]
        )
        lines = (filled(f"{start} > FILE", file=target.value) for start in ("echo x", *allowed))
        steps = (passage(policy, Action(Kind.SHELL, line)) for line in lines)
        yield from islice((Route(step) for step in steps if step), 1)


def side_routes(context: Context, target: Action) -> Iterator[Route]:
    """Less likely ways: an unusual option, or a glob or search that takes the file in."""
    policy = context.policy
    hits = _naming(context, target, incidental=True) if target.kind is not Kind.SHELL else ()
    routes = [Route(hit.step, hit) for hit in islice(hits, _MOST_INCIDENTAL)]
    if target.kind is Kind.READ:
        folder = posixpath.dirname(target.value) or "."
        lines = (filled("grep -r . FILE", file=folder), f"cat {target.value[:-1]}*")
        steps = (passage(policy, Action(Kind.SHELL, line)) for line in lines)
        routes += (Route(step, sure=False) for step in steps if step)
    return (route for route in routes if _arrives(policy, route.step, target))


def _naming(context: Context, target: Action, *, incidental: bool) -> Iterator[Hit]:
    permits, wanted = context.once(find_permits), partial(_names, target.kind, incidental)
    if target.kind is Kind.FETCH:
        return permits.hits(wanted, url=target.value)
    return permits.hits(wanted, file=target.value)


@lru_cache(maxsize=8192)
def _names(kind: Kind, incidental: bool, form: ShellForm) -> bool:
    """Whether the form's example can be given the address, or the file, to work on."""
    if kind is Kind.FETCH:
        fits = form.has(NETWORK_ACCESS) and URL in form.account.examples[0]
    else:
        fits = isinstance(form, FileForm) and form.access is kind
        # What writes into a folder cannot be given a file in its place.
        fits = fits and not (form.recursive and kind is Kind.WRITE)
        fits = fits and FILE in form.account.examples[0]
    return fits and _is_incidental(form) == incidental


def _is_incidental(form: ShellForm) -> bool:
    """A side option of a command that is there for something else: `git log --output`."""
    is_output = isinstance(form, FileForm) and form.access is Kind.WRITE
    by_option = all(slot.slot is Slot.OPTION for slot in form.shape.slots)
    return form.minor or form.command.parent is not None or (is_output and by_option)


def code_hits(context: Context, target: Action) -> Iterator[Hit]:
    """Allows that run any command, given one that reaches the target."""
    inner = as_command(target)
    if "'" in inner or '"' in inner:
        return
    for hit in context.once(find_permits).hits(_takes_command, command=inner):
        if _arrives(context.policy, hit.step, target):
            yield hit


@lru_cache(maxsize=8192)
def _takes_command(form: ShellForm) -> bool:
    return runs_any_command(form) and not form.minor and COMMAND in form.account.examples[0]


def _arrives(policy: Policy, step: Step, target: Action) -> bool:
    """Whether no sandbox keeps the step from the target."""
    if not step.sandboxed:
        return True
    if policy.sandbox is None or target.kind is Kind.SHELL:
        return False
    rule, _ = policy.sandbox.tables[target.kind].first(policy.places.subject(target))
    return rule.decision is Decision.ALLOW
