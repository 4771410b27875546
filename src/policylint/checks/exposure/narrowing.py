"""What to write in place of an allow that permits too much."""

from functools import lru_cache

from policylint.checks.exposure.wording import specs, spelt
from policylint.hazards.forms import Form, ShellForm
from policylint.model.action import Decision, Kind, Places
from policylint.model.finding import Remedy
from policylint.model.glob import RuleSpec
from policylint.model.pattern import Pattern
from policylint.model.policy import Policy
from policylint.model.rule import Rule


def narrowing(policy: Policy, rule: Rule, form: Form) -> tuple[str, tuple[Remedy, ...]]:
    """Help, and edits in order of preference."""
    removal = Remedy("Remove the allow", (rule.origin,))
    narrower = _safer(form, rule.core, policy.places)
    if text := spelt(policy, narrower):
        remedy = Remedy("Narrow the allow", (rule.origin,), narrower)
        return f"allow only what you use, such as {text}", (remedy, removal)
    if rule.kind is not Kind.SHELL:
        return "allow only the names that you use, with no wildcard", (removal,)
    if isinstance(form, ShellForm) and not rule.core.matches("unlisted-program"):
        named = (own.text.partition(" *")[0] for own in rule.globs)
        if form.command.parent and all(form.command.names[0] not in text for text in named):
            whole = specs(Decision.ASK, Kind.SHELL, [f"{form.command} *"])
            text = spelt(policy, whole) if rule.core.matches(str(form.command)) else None
            ask = f", or at least ask before {text}" if text else ""
            return f"allow only the sub-commands that you use{ask}", (removal,)
    if spelt(policy, specs(Decision.ALLOW, Kind.SHELL, ["make test"])) is None:
        return "make the prefix longer, or remove the rule", (removal,)
    return "allow only the exact commands that you use, and let the others prompt", (removal,)


@lru_cache(maxsize=4096)
def _safer(form: Form, allowed: Pattern, places: Places) -> tuple[RuleSpec, ...]:
    """The form's safer rules that lie within the allow."""
    within = (
        safer.text
        for safer in form.safer
        if all(allowed.matches(places.subject(action)) for action in safer.examples())
    )
    return specs(Decision.ALLOW, form.kind, within)
