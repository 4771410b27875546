"""What a rule guards can be reached through another permitted tool."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.checks.exposure.excess import find_excesses
from policylint.checks.exposure.guards import Guard, find_guards
from policylint.checks.exposure.intents import ANY_FILE
from policylint.checks.exposure.narrowing import narrowing
from policylint.checks.exposure.routes import (
    Passage,
    code_hits,
    direct_routes,
    side_routes,
)
from policylint.checks.exposure.wording import (
    adding,
    cause_notes,
    ending_the_default,
    folded,
    hook_notes,
    related,
    specs,
)
from policylint.checks.overbroad_allow import warned_spans
from policylint.hazards.forms import FileForm
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.command import encode
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.glob import escape
from policylint.model.rule import Origin
from policylint.model.source import Span
from policylint.reach.permits import is_built_in, passage

_CHECK = "guard-bypass"
_TARGETS_PER_KIND = 3
_DOES = {
    Kind.READ: "read a guarded file",
    Kind.WRITE: "change a guarded file",
    Kind.FETCH: "fetch a guarded address",
    Kind.SHELL: "run a guarded command",
}


class _Bypass(NamedTuple):
    """`notable`: worth a warning, if a rule opens the route."""

    guard: Guard
    route: Passage
    does: str
    notable: bool


class _Placed(NamedTuple):
    """`at` is the allow to blame, if one is."""

    bypass: _Bypass
    at: Span | None
    is_grave: bool


def run(context: Context) -> Iterator[Finding]:
    if context.permits.prompts_off:
        return
    guards = [
        guard for guard in context.once(find_guards) if guard.intent.sample and guard.kind in _DOES
    ]
    targets = _targets(guards)
    by_code = [*_by_code(context, targets)]
    bypasses = [
        *by_code,
        *_by_other_tools(context, targets, is_all_open=bool(by_code)),
        *_by_other_programs(context, guards),
    ]
    worst: dict[Span, _Placed] = {}
    for placed in sorted((_placed(context, b) for b in bypasses), key=lambda p: not p.is_grave):
        worst.setdefault(placed.at or placed.bypass.guard.span, placed)
    findings = (_finding(context, placed) for placed in worst.values())
    # While one allow gets round every guard, closing a narrower way gains nothing.
    is_open = context.once(find_excesses).is_open_on_purpose()
    yield from folded(findings, lambda f: is_open or f.message, "another way round")
    yield from (_finding(context, _placed(context, b)) for b in _by_sister_tools(context))
    yield from folded(_by_reading(guards), lambda _: None, "likewise")


def _targets(guards: list[Guard]) -> list[tuple[Guard, Action]]:
    """A few of each kind stand for all: a route to one file is nearly always a route to any."""
    targets = []
    taken: Counter[tuple[Kind, bool]] = Counter()
    for guard in sorted(guards, key=_rank):
        action = guard.intent.typical
        # A known program with no arguments, such as `eval`, shows nothing.
        is_idle = (
            guard.intent.call and guard.intent.call.command and action and " " not in action.value
        )
        if action and not (guard.intent.saves_context or guard.intent.is_aimed or is_idle):
            sort = guard.kind, action.value.startswith(("/", "~"))
            taken[sort] += 1
            targets += [(guard, action)] if taken[sort] <= _TARGETS_PER_KIND else []
    return targets


def _rank(guard: Guard) -> tuple[bool, bool, bool]:
    is_secret = guard.kind is Kind.READ and guard.intent.is_sensitive
    return guard.decision is not Decision.DENY, not is_secret, not guard.intent.forms


def _by_other_tools(
    context: Context, targets: list[tuple[Guard, Action]], *, is_all_open: bool
) -> Iterator[_Bypass]:
    """Where an allow runs any code, a far-fetched route is no news."""
    for kind in _DOES:
        own = [(guard, action) for guard, action in targets if guard.kind is kind]
        found: list[_Bypass] = []
        for guard, action in own:
            routes = list(direct_routes(context, action))
            if any(not is_built_in(context.policy, route.step) for route in routes):
                found = [_Bypass(guard, route, _DOES[kind], True) for route in routes]
                break
            found = found or [_Bypass(guard, route, _DOES[kind], True) for route in routes]
        yield from found
        for guard, action in own[:1] if not (found or is_all_open) else ():
            yield from (_Bypass(guard, r, _DOES[kind], False) for r in side_routes(context, action))


def _by_sister_tools(context: Context) -> Iterator[_Bypass]:
    """A deny of a kind's first file tool, by its name, leaves the others as they were."""
    policy = context.policy
    first = {tool.kind: tool for tool in reversed(policy.file_tools)}
    for guard in (guard for guard in context.once(find_guards) if guard.kind is Kind.TOOL):
        for kind, tool in first.items():
            named = guard.matches(Action(Kind.TOOL, tool.name))
            if named and (step := passage(policy, Action(kind, ANY_FILE))):
                yield _Bypass(guard, Passage(step), f"{kind} files with another tool", True)


def _by_code(context: Context, targets: list[tuple[Guard, Action]]) -> Iterator[_Bypass]:
    """One target is enough: any command gets round every guard."""
    excesses = context.once(find_excesses)
    for guard, action in targets[:2]:
        hits = list(code_hits(context, action))
        for hit in hits:
            chosen = excesses.is_open_on_purpose(hit.permit)
            yield _Bypass(guard, Passage(hit.step, hit), "get round every guard", chosen)
        if hits:
            return


def _by_other_programs(context: Context, guards: list[Guard]) -> Iterator[_Bypass]:
    """Another program that does the same: `wget` for a guarded `curl`."""
    guarded = {
        form.effect: (guard, form)
        for guard in reversed(guards)
        for form in guard.intent.forms
        if form.effect and form.effect.portable and not guard.intent.is_aimed and not form.minor
    }
    for form, reaching in context.permits.by_form.items():
        if form.effect is None or form.effect not in guarded or form.minor:
            continue
        guard, meant = guarded[form.effect]
        # `git clone` reaches any host, yet nobody takes it for a stand-in for `curl`.
        alike = form.command.parent is None or meant.command.parent is not None
        for permit, stem in reaching if form.program != meant.program else ():
            if (hit := permit.example(stem, form)) and not hit.step.sandboxed:
                does = f"{form.effect.does} despite a guard"
                yield _Bypass(guard, Passage(hit.step, hit), does, alike)


def _placed(context: Context, bypass: _Bypass) -> _Placed:
    guard, route, _, notable = bypass
    at = None if is_built_in(context.policy, route.step) else route.origin.span
    opened = at not in context.once(warned_spans) if at else route.origin is _blanket(context)
    return _Placed(bypass, at, notable and opened and guard.decision is Decision.DENY)


def _finding(context: Context, placed: _Placed) -> Finding:
    policy, ((guard, route, does, _), at, grave) = context.policy, placed
    step, origin = route.step, route.origin
    help, remedies = _advice(context, route, at is None)
    notes = cause_notes(origin) + hook_notes(policy, step.action)
    notes += route.notes
    return Finding(
        _CHECK,
        Severity.WARNING if grave else Severity.INFO,
        f"this allow lets the agent {does}" if at else f"the agent can still {does}",
        at or guard.span,
        origin.text if at else guard.origin.text,
        label="opens another way" if at else "binds only one tool",
        related=related([guard.origin], f"the {guard.decision} that it gets round") if at else (),
        witness=Witness(step.action, Decision.ALLOW),
        notes=notes,
        help=help,
        remedies=remedies,
        weight=90 if guard.intent.is_sensitive else 60,
    )


def _blanket(context: Context) -> Origin | None:
    return context.permits.blanket


def _advice(context: Context, route: Passage, built_in: bool) -> tuple[str, tuple[Remedy, ...]]:
    if route.origin is _blanket(context):
        return ending_the_default(context.policy), ()
    if built_in:
        return "only a sandbox, or a guard on this other tool, closes it", ()
    if route.hit:
        return narrowing(context.policy, route.hit.permit.rule, route.hit.form)
    return "narrow this allow, or guard this tool too", ()


def _by_reading(guards: list[Guard]) -> Iterator[Finding]:
    """A deny of `cat .env` is meant to hide the file."""
    for guard in guards:
        call = guard.intent.call
        if not (call and call.command and call.operands and guard.decision is Decision.DENY):
            continue
        path = call.operands[-1].removeprefix("example")
        forms = (f for f in call.command.forms if isinstance(f, FileForm) and f.access is Kind.READ)
        reads = not guard.intent.forms and any(f.pattern.matches(encode(str(call))) for f in forms)
        if (
            path
            and reads
            and guard.intent.is_sensitive
            and (step := passage(guard.policy, Action(Kind.READ, path)))
        ):
            rules = specs(Decision.DENY, Kind.READ, [escape(path)])
            text = adding(guard.policy, rules)
            yield Finding(
                _CHECK,
                Severity.WARNING if text else Severity.INFO,
                "this deny stops one command, and the file can still be read",
                guard.span,
                guard.origin.text,
                label=f"binds only {call.path[0]}",
                witness=Witness(step.action, Decision.ALLOW),
                notes=hook_notes(guard.policy, step.action),
                help=f"guard the file itself: {text}" if text else None,
                remedies=(Remedy("Guard the file", add=rules),),
                weight=90,
            )
