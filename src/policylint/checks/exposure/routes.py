"""The ways, other than the one that a guard watches, to reach a file, a host or a command."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.checks.exposure.excess import runs_any_command
from policylint.checks.exposure.permits import Hit, find_permits, passage
from policylint.hazards.effects import NETWORK_ACCESS
from policylint.hazards.forms import COMMAND, URL, FileForm, ShellForm, filled
from policylint.hazards.terms import FILE
from policylint.model.action import Action, Kind
from policylint.model.policy import Policy, Step
from policylint.model.rule import Origin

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

    @property
    def is_incidental(self) -> bool:
        """A side option of a command that is there for something else: `git log --output`."""
        form = self.hit.form if self.hit else None
        return form is not None and (form.minor or form.command.parent is not None)


def as_command(target: Action) -> str:
    """The plainest command that does what the action does."""
    if target.kind is Kind.SHELL:
        return target.value
    return filled(_PLAIN_WAYS[target.kind], file=target.value, url=target.value)


def direct_routes(context: Context, target: Action) -> Iterator[Route]:
    """Other tools and allowed programs that are given the target itself."""
    policy = context.policy
    for route in _direct_routes(context, target):
        if not route.step.sandboxed or _sandbox_reaches(policy, target):
            yield route


def _direct_routes(context: Context, target: Action) -> Iterator[Route]:
    policy, permits = context.policy, context.once(find_permits).all
    if target.kind is Kind.SHELL:
        return
    for tool in policy.file_tools:
        if tool.kind is target.kind and (
            step := passage(policy, Action(Kind.TOOL, tool.name, target.value))
        ):
            yield Route(step)

    def names_it(form: ShellForm) -> bool:
        if target.kind is Kind.FETCH:
            return form.has(NETWORK_ACCESS) and URL in form.account.examples[0]
        return (
            isinstance(form, FileForm)
            and form.access is target.kind
            and FILE in form.account.examples[0]
        )

    values = {"url" if target.kind is Kind.FETCH else "file": target.value}
    for permit in permits:
        hits = (h for h in permit.hits(names_it, **values) if target.value in h.step.action.value)
        if hit := min(hits, key=lambda hit: hit.form.minor, default=None):
            yield Route(hit.step, hit)
    if step := passage(policy, Action(Kind.SHELL, as_command(target))):
        yield Route(step)
    if target.kind is Kind.WRITE and policy.redirects_free:
        for permit in permits:
            line = filled(f"{permit.stems[0].call} > FILE", file=target.value)
            if step := passage(policy, Action(Kind.SHELL, line)):
                yield Route(step)
                break


def sweeping_routes(policy: Policy, target: Action) -> Iterator[Route]:
    """A glob or a recursive search that would take the file in, if it is there."""
    if target.kind is Kind.READ:
        folder = posixpath.dirname(target.value) or "."
        for line in (filled("grep -r . FILE", file=folder), f"cat {target.value[:-1]}*"):
            step = passage(policy, Action(Kind.SHELL, line))
            if step and (not step.sandboxed or _sandbox_reaches(policy, target)):
                yield Route(step, sure=False)


def code_hits(context: Context, target: Action) -> Iterator[Hit]:
    """Allows that run any command, given one that reaches the target."""
    inner = as_command(target)
    if "'" in inner or '"' in inner:
        return

    def takes_command(form: ShellForm) -> bool:
        return runs_any_command(form) and not form.minor and COMMAND in form.account.examples[0]

    for permit in context.once(find_permits).all:
        for hit in permit.hits(takes_command, command=inner):
            confined = hit.step.sandboxed and not _sandbox_reaches(context.policy, target)
            if inner in hit.step.action.value and not confined:
                yield hit
                break


def _sandbox_reaches(policy: Policy, target: Action) -> bool:
    if policy.sandbox is None or target.kind is Kind.SHELL:
        return False
    readable, writable, reachable = policy.sandbox
    within = {Kind.READ: readable, Kind.WRITE: writable}.get(target.kind, reachable)
    return within.matches(policy.places.subject(target))


def is_built_in(policy: Policy, step: Step) -> bool:
    """The agent would allow it with no rule at all, so no rule is to blame."""
    if step.origin.span is None:
        return True
    if step.action.kind is not Kind.SHELL:
        return False
    rules = policy.tables[Kind.SHELL].matching(policy.places.subject(step.action))
    others = (r for r in rules if r.origin.span is None or r.decision is not step.decision)
    fallback = next(others, None)
    return fallback is not None and fallback.decision is step.decision and not fallback.sandboxed
