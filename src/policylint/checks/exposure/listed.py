"""The MCP tools and web hosts with a grave effect that each allow reaches."""

from collections.abc import Iterator
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.checks.exposure.permits import passage
from policylint.hazards.forms import ListedForm
from policylint.model import glob
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.rule import Role, Rule
from policylint.model.source import Span

_UNLISTED = {Kind.MCP: "unlisted-server/unlisted_tool", Kind.FETCH: "https://unlisted.example/"}


class ListedExcess(NamedTuple):
    """`chosen`: the author most likely knew."""

    rule: Rule
    span: Span
    form: ListedForm
    witness: Witness
    chosen: bool


def listed_excesses(context: Context) -> Iterator[ListedExcess]:
    for kind in _UNLISTED:
        for rule in context.policy.tables[kind].rules:
            origin = rule.origin
            is_written = origin.role is Role.RULE and context.is_new(origin)
            is_exact = kind is Kind.MCP and rule.globs and all(g.is_exact for g in rule.globs)
            if rule.decision is Decision.ALLOW and is_written and origin.span and not is_exact:
                found = _excesses(context, rule, origin.span)
                if worst := min(found, key=_rank, default=None):
                    yield worst


def _rank(excess: ListedExcess) -> tuple[bool, int]:
    return excess.chosen, -excess.form.effect.weight if excess.form.effect else 0


def _excesses(context: Context, rule: Rule, span: Span) -> Iterator[ListedExcess]:
    everything = rule.core.matches(_UNLISTED[rule.kind])
    for form in context.catalog.listed(rule.kind):
        if form.effect and form.effect.is_grave:
            for action in actions_for(rule, form):
                if rule.core.matches(context.policy.places.subject(action)) and passage(
                    context.policy, action
                ):
                    chosen = everything or form.evident or form.minor
                    yield ListedExcess(rule, span, form, Witness(action, Decision.ALLOW), chosen)
                    break


def actions_for(rule: Rule, form: ListedForm) -> Iterator[Action]:
    """The form's examples, also on the server or at the host that the rule names."""
    examples = form.examples()
    yield from (Action(form.kind, example) for example in examples)
    for named in rule.globs:
        if form.kind is Kind.MCP:
            server = glob.pieces(named.text)[0].rpartition("/")[0]
            moved = [f"{server}/{example.rpartition('/')[2]}" for example in examples if server]
        else:
            moved = [action.value for action in named.examples()]
        yield from (Action(form.kind, value) for value in moved if form.pattern.matches(value))
