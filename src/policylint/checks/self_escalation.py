"""The agent can change its own policy or hooks with no prompt."""

from collections.abc import Iterator
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.checks.exposure.excess import find_excesses
from policylint.checks.exposure.guards import find_guards
from policylint.checks.exposure.routes import Passage, direct_routes
from policylint.checks.exposure.wording import adding, cause_notes, folded, hook_notes, specs
from policylint.checks.overbroad_allow import warned_spans
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.finding import Finding, Related, Remedy, Severity, Unsettled
from policylint.model.glob import escape
from policylint.model.hook import Hook
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.reach.permits import is_built_in, passage
from policylint.solver.actions import Reached, find_action
from policylint.solver.answers import Undecided

_CHECK = "self-escalation"
_TITLES = {Decision.ASK: "Ask before changing it", Decision.DENY: "Deny changes to it"}


class _Target(NamedTuple):
    """A file that holds the policy, or the script of `hook`.

    `is_made_up`: it stands for many, so that a guard on it alone would gain nothing.
    """

    path: str
    hook: Hook | None = None
    is_made_up: bool = False


def run(context: Context) -> Iterator[Finding | Unsettled]:
    policy = context.policy
    if context.permits.prompts_off or not policy.sources or not policy.in_force:
        return
    targets = _targets(policy)
    found = [f for target in targets for f in _by_file_tool(context, target)]
    if not any(finding.severity is Severity.WARNING for finding in found):
        answer = find_action(policy, Kind.WRITE, [policy.own_files], by=_is_written)
        if isinstance(answer, Undecided):
            yield Unsettled(_CHECK, policy.sources[0].first_line, answer.reason)
        elif isinstance(answer, Reached):
            found += _by_file_tool(context, _Target(answer.witness.action.value, is_made_up=True))
    for target in targets[:2] if not found else ():
        routes = direct_routes(context, Action(Kind.WRITE, target.path))
        found += (_finding(context, target, route) for route in routes)
    worst: dict[object, Finding] = {}
    for finding in sorted(found, key=lambda finding: finding.severity.rank):
        worst.setdefault(finding.span, finding)
    warnings = [finding for finding in worst.values() if finding.severity is Severity.WARNING]
    yield from folded(warnings or [*worst.values()][:1], lambda _: None, "so does this")


def _is_written(rule: Rule) -> bool:
    return rule.origin.span is not None


def _targets(policy: Policy) -> list[_Target]:
    """Hooks that decide come first, and the other hooks last."""
    places = policy.places
    files = [source.path for source in policy.sources]
    own = [_Target(path) for path in files if policy.own_files.matches(places.absolute(path))]
    scripts = [_Target(places.spell(path), hook) for hook in policy.hooks for path in hook.scripts]
    deciding = [target for target in scripts if target.hook and _decides(target.hook)]
    return [*deciding, *own, *(target for target in scripts if target not in deciding)]


def _decides(hook: Hook) -> bool:
    """Or would, once its script is rewritten."""
    return bool(hook.kinds or (hook.fires_on and not hook.after))


def _by_file_tool(context: Context, target: _Target) -> list[Finding]:
    step = passage(context.policy, Action(Kind.WRITE, target.path))
    return [_finding(context, target, Passage(step))] if step else []


def _is_grave(context: Context, target: _Target, route: Passage) -> bool:
    if (target.hook and not _decides(target.hook)) or is_built_in(context.policy, route.step):
        return False
    if route.step.action.kind is not Kind.SHELL:
        return True
    if route.origin.span in context.once(warned_spans):
        return False
    if context.once(find_excesses).is_open_on_purpose():
        return False
    # Any allow with a wildcard takes a redirection, so narrowing this one would change nothing.
    redirects = route.hit is None and " > " in route.step.action.value
    return not redirects and bool(target.hook or context.once(find_guards))


def _finding(context: Context, target: _Target, route: Passage) -> Finding:
    policy, step = context.policy, route.step
    origin = route.origin
    what = "a hook's script" if target.hook else "its own policy"
    rules = specs(Decision.ASK, Kind.WRITE, [escape(target.path)])
    if not adding(policy, rules):  # some modes pass over an ask
        rules = specs(Decision.DENY, Kind.WRITE, [escape(target.path)])
    can_be_guarded = step.action.kind is not Kind.SHELL and not target.is_made_up
    text = adding(policy, rules) if can_be_guarded else None
    at = origin.span or (target.hook.span if target.hook else policy.sources[-1].first_line)
    hook = (Related(target.hook.span, "runs that script"),) if target.hook and origin.span else ()
    return Finding(
        _CHECK,
        Severity.WARNING if _is_grave(context, target, route) else Severity.INFO,
        f"the agent can change {what} with no prompt",
        at,
        origin.text if origin.span else None,
        label=f"lets it change {target.path}" if origin.span else f"nothing guards {target.path}",
        related=hook,
        witness=Witness(step.action, Decision.ALLOW),
        notes=cause_notes(origin) + hook_notes(policy, step.action),
        help=text or "narrow this allow",
        remedies=(Remedy(_TITLES[rules[0].decision], add=rules),) if text else (),
        weight=92,
    )
