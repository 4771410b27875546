"""The MCP tools and web hosts with a grave effect that each allow reaches."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.checks.exposure.guards import UNLISTED
from policylint.hazards.catalog import Catalog
from policylint.hazards.effects import Effect
from policylint.hazards.forms import ListedForm
from policylint.model import glob
from policylint.model.action import Action, Decision, Kind, Places, Witness
from policylint.model.glob import Glob, are_exact
from policylint.model.pattern import Pattern
from policylint.model.rule import Role, Rule
from policylint.model.source import Span
from policylint.reach.permits import passage


class ListedExcess(NamedTuple):
    """`chosen`: the author most likely knew."""

    rule: Rule
    span: Span
    form: ListedForm
    effect: Effect
    witness: Witness
    chosen: bool


def listed_excesses(context: Context) -> Iterator[ListedExcess]:
    for kind in (Kind.MCP, Kind.FETCH):
        for rule in context.policy.tables[kind].rules:
            origin = rule.origin
            is_written = origin.role is Role.RULE and context.is_new(origin)
            is_exact = kind is Kind.MCP and are_exact(rule.globs)
            if rule.decision is Decision.ALLOW and is_written and origin.span and not is_exact:
                found = _excesses(context, rule, origin.span)
                if worst := min(found, key=_rank, default=None):
                    yield worst


def _rank(excess: ListedExcess) -> tuple[bool, int]:
    return excess.chosen, -excess.effect.weight


def _excesses(context: Context, rule: Rule, span: Span) -> Iterator[ListedExcess]:
    everything = rule.core.matches(UNLISTED[rule.kind])
    policy = context.policy
    reached = _reached(rule.kind, rule.core, rule.globs, policy.places, context.catalog)
    for form, effect, actions in reached:
        if action := next((action for action in actions if passage(policy, action)), None):
            chosen = everything or form.evident or form.minor or _is_tenant(rule, form, action)
            yield ListedExcess(rule, span, form, effect, Witness(action, Decision.ALLOW), chosen)


@lru_cache(maxsize=4096)
def _reached(
    kind: Kind, allowed: Pattern, globs: tuple[Glob, ...], places: Places, catalog: Catalog
) -> list[tuple[ListedForm, Effect, list[Action]]]:
    """The grave forms of which the allow matches some examples."""
    return [
        (form, form.effect, own)
        for form in catalog.listed(kind)
        if form.effect and form.effect.is_grave
        if (own := [a for a in actions_for(globs, form) if allowed.matches(places.subject(a))])
    ]


def _is_tenant(rule: Rule, form: ListedForm, action: Action) -> bool:
    """The rule names one site on a host where anyone can have one, so most likely the author's."""
    if action.kind is not Kind.FETCH:
        return False
    another = re.sub(r"(?<=://)[^./]+", "unlisted", action.value, count=1)
    return form.pattern.matches(another) and not rule.core.matches(another)


def actions_for(globs: Sequence[Glob], form: ListedForm) -> Iterator[Action]:
    """The form's examples, also on the server or at the host that a rule's globs name."""
    examples = form.examples()
    yield from (Action(form.kind, example) for example in examples)
    if form.kind is Kind.MCP:
        tools = [example.rpartition("/")[2] for example in examples]
        # A form that fits any server's name says nothing of which tools this server has.
        tools = [tool for tool in tools if not form.pattern.matches(f"unlisted/{tool}")]
        servers = (glob.pieces(named.text)[0].rpartition("/")[0] for named in globs)
        moved = [f"{server}/{tool}" for server in servers if server for tool in tools]
    else:
        moved = [action.value for named in globs for action in named.examples()]
    yield from (Action(form.kind, value) for value in moved if form.pattern.matches(value))
