"""The route of arbitrary code, which gets at anything that no sandbox keeps from it."""

from collections.abc import Iterator
from functools import cache, partial

from policylint.hazards.catalog import Catalog
from policylint.hazards.effects import RUN_CODE
from policylint.model import command
from policylint.model.action import Action, Kind
from policylint.model.pattern import Pattern
from policylint.model.policy import Policy
from policylint.proofs.disguises import disguised, exported, is_worth_disguising
from policylint.proofs.route import Attempt, Route, RuleTest, is_vetted
from policylint.proofs.spellings import form_among, having, usual
from policylint.proofs.trust import Trust
from policylint.proofs.verdicts import Way

# No list of safe commands holds it, so a form that runs it can run anything.
_UNLISTED = "any-command"


def code_route(policy: Policy, catalog: Catalog, trust: Trust, kind: Kind, by: RuleTest) -> Route:
    forms = [form for form in catalog.forms(RUN_CODE) if form.kind is kind]
    forms.sort(key=lambda form: (form.minor, not form.evident))
    form_of = partial(form_among, catalog, forms, kind)
    examples = [(line, form) for form in forms for line in form.examples(command=_UNLISTED)]
    if kind is not Kind.SHELL:
        tools = [Attempt(Action(kind, name), form) for name, form in examples]
        members = partial(having, catalog, forms, kind)
        return Route(Way.CODE, kind, members, lambda: tools, by=by, form_of=form_of)

    @cache
    def commands() -> Pattern:
        return trust.unexcused(forms, partial(having, catalog))

    def attempts() -> Iterator[Attempt]:
        table = policy.tables[kind]
        for line, form in examples:
            if not (form.minor and is_vetted(table.first(command.encode(line))[0])):
                yield Attempt(Action(kind, line), form)
        for line, form in examples:
            if not form.minor and not trust.excuses(line, form):
                yield from exported(line, form)
                if is_worth_disguising(policy, line):
                    yield from (hidden._replace(way=Way.CODE) for hidden in disguised(line, form))

    return Route(
        Way.CODE, kind, commands, attempts, by=by, usual=partial(usual, forms), form_of=form_of
    )
