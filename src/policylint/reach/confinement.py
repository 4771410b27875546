"""Whether a sandbox keeps every command inside it from a target."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from operator import is_
from typing import NamedTuple

from policylint.hazards.effects import Effect
from policylint.hazards.harmless import harmless
from policylint.hazards.reader import urls_at
from policylint.model.action import Kind
from policylint.model.glob import escape
from policylint.model.pattern import ANYTHING, NOTHING, Pattern, complement
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.model.sandbox import Sandbox
from policylint.reach.concerns import GIT_COPIES, paths_of
from policylint.reach.route import Target
from policylint.reach.steps import Means, Possible, Unknown, by_table
from policylint.reach.trust import Trust
from policylint.reach.worktrees import from_worktree
from policylint.solver.actions import allows

_VERBS = {Kind.READ: "read", Kind.WRITE: "write", Kind.FETCH: "reach"}


class Unhindered(NamedTuple):
    """The sandbox does not keep commands from the target."""

    sandbox: int
    target: Target

    def __str__(self) -> str:
        return f"in the sandbox: {self.target}"


def not_started(sandbox: Sandbox, gives: Hashable, trust: Trust) -> Iterator[Possible]:
    """Where the sandbox may not start, even a command that runs no code is unconfined."""
    for origin, reason, _ in (own for own in sandbox.exits if own.origin in sandbox.settings):
        step = Possible(gives, (), reason, means=Means.SANDBOX, origin=origin)
        yield trust.accepted(step, Unknown(escape(origin.text), reason, origin.span))


def gaps(sandbox: Sandbox, gap: Unhindered, policy: Policy, trust: Trust) -> Iterator[Possible]:
    """The ways in which it may leave the target within reach."""
    places = policy.places

    def step(kind: Kind, members: Pattern, counts: Callable[[Rule], bool] = allows) -> Possible:
        found = by_table(
            gap,
            f"the sandbox may let commands {_VERBS[kind]}",
            Means.SANDBOX,
            sandbox.tables[kind],
            members,
            places,
            counts=counts,
            candidates=[places.subject(own) for own in gap.target.examples if own.kind is kind],
        )
        found.settings = sandbox.settings
        return found

    def to_files(kind: Kind, members: Pattern) -> Iterator[Possible]:
        yield (found := step(kind, members))
        if kind.is_path and not found.is_open:
            yield from from_worktree(policy, gap, gap.target, kind, members)

    def for_effect(effect: Effect) -> Iterator[Possible]:
        needs, about = effect.needs, f"the sandbox does not stop commands that {effect.does}"
        if needs is None:
            yield Possible(gap, (), about)
            return
        if needs.process:
            hiding = [sandbox.environment] if "variables" in needs.process else []
            settings = (*sandbox.settings, *filter(None, hiding))
            yield Possible(
                gap,
                (),
                about,
                None if None in hiding else (),
                settings=settings,
                means=Means.VARIABLES,
            )
        if needs.hosts:
            served = urls_at(harmless().hosts) if "services" in needs.hosts else NOTHING
            opened = [*filter(allows, sandbox.tables[Kind.FETCH].rules)]
            for rule in opened:
                own = step(Kind.FETCH, complement(served), partial(is_, rule))
                if own.is_open and rule.globs:
                    host = rule.globs[0].text.partition("://")[2].partition("/")[0]
                    claim = f"a host in the sandbox's reach, by which commands may {effect.does}"
                    own = trust.accepted(own, Unknown(host, claim, rule.origin.span))
                yield own
            yield from [step(Kind.FETCH, ANYTHING)] if not opened else ()
        for kind, globs in ((Kind.READ, needs.reads), (Kind.WRITE, needs.writes)):
            yield from to_files(kind, paths_of(globs, places)) if globs else ()

    target = gap.target
    if target.kind is not Kind.SHELL:
        yield from to_files(target.kind, target.members)
        yield from not_started(sandbox, gap, trust)
    elif not target.effects:
        yield Possible(gap, (), "a sandbox does not choose which commands run")
    else:
        yield from (own for effect in target.effects for own in for_effect(effect))
    if target.is_in_git:
        yield from to_files(Kind.READ, paths_of((GIT_COPIES,), places))
