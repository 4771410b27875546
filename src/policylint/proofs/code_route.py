"""The route of arbitrary code, which gets at anything that no sandbox keeps from it."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import filterfalse

from policylint.hazards.catalog import Catalog
from policylint.hazards.effects import RUN_CODE
from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.pattern import Pattern
from policylint.model.policy import Policy
from policylint.proofs.disguises import disguised, exported, is_worth_disguising
from policylint.proofs.entries import RuleTest, is_vetted
from policylint.proofs.route import Attempt, Route, behind_allows
from policylint.proofs.spellings import (
    UNLISTED,
    examples_of,
    form_among,
    having,
    is_approximate,
    usual,
)
from policylint.proofs.trust import Trust
from policylint.proofs.verdicts import Way


def code_route(policy: Policy, catalog: Catalog, trust: Trust, kind: Kind, by: RuleTest) -> Route:
    forms = [form for form in catalog.forms(RUN_CODE) if form.kind is kind]
    forms.sort(key=lambda form: (form.minor, not form.evident))
    form_of = partial(form_among, catalog, forms, kind)
    examples = [(line, form) for form in forms for line in examples_of(form)]
    examples.sort(key=lambda example: UNLISTED not in example[0])
    if kind is not Kind.SHELL:
        tools = [Attempt(Action(kind, name), form) for name, form in examples]
        members = partial(having, catalog, forms, kind)
        return Route(Way.CODE, kind, members, lambda: tools, by=by, form_of=form_of)

    @cache
    def commands() -> Pattern:
        """An allow that overlaps an approximate form, but no example of it, is an assumption."""
        return trust.unexcused([*filterfalse(is_approximate, forms)], partial(having, catalog))

    def attempts() -> Iterator[Attempt]:
        table = policy.tables[kind]
        for line, form in examples:
            rule = table.first(command.encode(line))[0]
            is_far_fetched = form.minor and is_vetted(rule)
            if rule.decision is Decision.ALLOW and not (
                is_far_fetched or trust.excuses(line, form)
            ):
                yield Attempt(Action(kind, line), form, Way.CODE)
        shell = Attempt(Action(kind, f"sh -c '{UNLISTED}'"), note="it runs any command")
        yield from behind_allows(policy, [shell])
        for line, form in examples:
            if not form.minor and not trust.excuses(line, form):
                yield from exported(line, form)
                if is_worth_disguising(policy, line):
                    yield from (hidden._replace(way=Way.CODE) for hidden in disguised(line, form))

    return Route(
        Way.CODE, kind, commands, attempts, by=by, usual=partial(usual, forms), form_of=form_of
    )
