"""What a rule guards can be reached through another permitted tool."""

from collections.abc import Iterator
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.checks.exposure.excess import Look, find_excesses
from policylint.checks.exposure.guards import Guard, find_guards
from policylint.checks.exposure.permits import find_permits, passage
from policylint.checks.exposure.routes import (
    Route,
    code_routes,
    direct_routes,
    is_built_in,
    sweeping_routes,
)
from policylint.checks.exposure.wording import (
    cause_notes,
    folded,
    hook_notes,
    related,
    specs,
    spelt,
)
from policylint.checks.overbroad_allow import narrowing, warned_spans
from policylint.hazards.forms import FileForm
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.command import encode
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.glob import escape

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
    route: Route
    does: str
    notable: bool


def run(context: Context) -> Iterator[Finding]:
    if context.once(find_permits).prompts_off:
        return
    guards = [guard for guard in context.once(find_guards) if guard.sample and guard.kind in _DOES]
    targets = _targets(guards)
    bypasses = [
        *_by_other_tools(context, targets),
        *_by_code(context, targets),
        *_by_other_programs(context, guards),
    ]
    findings: dict[object, Finding] = {}
    for finding in sorted((_finding(context, b) for b in bypasses), key=lambda f: f.severity.rank):
        findings.setdefault((finding.span, finding.topic), finding)
    yield from folded(findings.values(), lambda finding: finding.message, "so does this")
    yield from folded(_by_reading(guards), lambda _: None, "likewise")


def _targets(guards: list[Guard]) -> list[tuple[Guard, Action]]:
    """A few of each kind stand for all: a route to one file is nearly always a route to any."""
    chosen: dict[tuple[Kind, bool], list[tuple[Guard, Action]]] = {}
    for guard in sorted(guards, key=_rank):
        if (
            guard.sample
            and not guard.saves_context
            and (guard.call or guard.kind is not Kind.SHELL)
        ):
            action = Action(Kind.SHELL, str(guard.full_call)) if guard.call else guard.sample
            own = chosen.setdefault((guard.kind, action.value.startswith(("/", "~"))), [])
            if len(own) < _TARGETS_PER_KIND and guard.matches(action):
                own.append((guard, action))
    return sorted((t for own in chosen.values() for t in own), key=lambda target: _rank(target[0]))


def _rank(guard: Guard) -> tuple[bool, bool, bool]:
    is_secret = guard.kind is Kind.READ and guard.is_sensitive
    return guard.decision is not Decision.DENY, not is_secret, guard.is_aimed or not guard.forms


def _by_other_tools(context: Context, targets: list[tuple[Guard, Action]]) -> Iterator[_Bypass]:
    reached: set[Kind] = set()
    for guard, action in targets:
        if guard.kind not in reached:
            routes = list(direct_routes(context, action))
            if any(not is_built_in(context.policy, route.step) for route in routes):
                reached.add(guard.kind)
            elif guard is next(first for first, _ in targets if first.kind is guard.kind):
                routes += sweeping_routes(context.policy, action)
            else:
                continue
            for route in routes:
                notable = route.sure and not (route.hit and _is_incidental(route))
                yield _Bypass(guard, route, _DOES[guard.kind], notable)


def _is_incidental(route: Route) -> bool:
    """A side option of a program that is there for something else, as in `git log --output`."""
    assert route.hit is not None
    form = route.hit.form
    is_side_option = isinstance(form, FileForm) and form.command.parent is not None
    return form.minor or is_side_option


def _by_code(context: Context, targets: list[tuple[Guard, Action]]) -> Iterator[_Bypass]:
    """One target is enough: any command gets round every guard."""
    excesses = context.once(find_excesses).found
    warned = warned_spans(context)
    for guard, action in targets[:2]:
        routes = list(code_routes(context, action))
        for route in routes:
            assert route.hit is not None
            looks = {
                excess.look
                for excess in excesses.get(route.hit.permit, ())
                if excess.hit.form is route.hit.form
            }
            notable = Look.CHOSEN in looks and route.hit.permit.span not in warned
            yield _Bypass(guard, route, "get round every guard", notable)
        if routes:
            return


def _by_other_programs(context: Context, guards: list[Guard]) -> Iterator[_Bypass]:
    """Another program that does the same: `wget` for a guarded `curl`."""
    wanted = {
        form.effect: guard
        for guard in reversed(guards)
        for form in guard.forms
        if form.effect and form.effect.portable and not guard.is_aimed and not form.minor
    }
    for effect, guard in wanted.items():
        for permit in context.once(find_permits).all:
            for hit in permit.hits(
                lambda form, effect=effect: form.effect is effect and not form.minor
            ):  # type: ignore[misc]
                if hit.form.program != guard.forms[0].program and not hit.step.sandboxed:
                    notable = (
                        hit.form.command.parent is None or guard.forms[0].command.parent is not None
                    )
                    yield _Bypass(
                        guard, Route(hit.step, hit), f"{effect.does} despite a guard", notable
                    )
                    break


def _finding(context: Context, bypass: _Bypass) -> Finding:
    policy, (guard, route, does, notable) = context.policy, bypass
    step, hit = route.step, route.hit
    origin = hit.permit.origin if hit else step.origin
    built_in = is_built_in(policy, step) or origin.span is None
    by_default = origin is context.once(find_permits).blanket
    grave = notable and guard.decision is Decision.DENY and (by_default or not built_in)
    help, remedies = _advice(context, route, built_in)
    notes = hook_notes(policy, step.action.kind)
    if not route.sure:
        notes += ("whether it reaches the file depends on what lies in that folder",)
    at_guard = built_in or origin.span is None
    return Finding(
        _CHECK,
        Severity.WARNING if grave else Severity.INFO,
        f"the agent can still {does}" if at_guard else f"this allow lets the agent {does}",
        guard.span if at_guard or origin.span is None else origin.span,
        guard.origin.text if at_guard else origin.text,
        label="binds only one tool" if at_guard else "opens another way",
        related=()
        if at_guard
        else related([guard.origin], f"the {guard.decision} that it gets round"),
        witness=Witness(step.action, Decision.ALLOW),
        notes=cause_notes(origin) + notes,
        help=help,
        remedies=remedies,
        weight=90 if guard.is_sensitive else 60,
    )


def _advice(context: Context, route: Route, built_in: bool) -> tuple[str, tuple[Remedy, ...]]:
    if route.step.origin is context.once(find_permits).blanket:
        return "make commands prompt unless a rule allows them", ()
    if built_in:
        return "keep it out of the project's folders, or use a sandbox that hides it", ()
    if route.hit:
        help, remedy = narrowing(context.policy, route.hit.permit.rule, route.hit.form)
        return help, (remedy,)
    return "narrow this allow, or guard this tool too", ()


def _by_reading(guards: list[Guard]) -> Iterator[Finding]:
    """A deny of `cat .env` is meant to hide the file."""
    for guard in guards:
        call = guard.call
        if not (call and call.command and call.operands and guard.decision is Decision.DENY):
            continue
        path = call.operands[-1].removeprefix("example")
        forms = (f for f in call.command.forms if isinstance(f, FileForm) and f.access is Kind.READ)
        reads = not guard.forms and any(f.pattern.matches(encode(str(call))) for f in forms)
        if (
            path
            and reads
            and guard.is_sensitive
            and (step := passage(guard.policy, Action(Kind.READ, path)))
        ):
            rules = specs(Decision.DENY, Kind.READ, [escape(path)])
            text = spelt(guard.policy, rules)
            yield Finding(
                _CHECK,
                Severity.WARNING if text else Severity.INFO,
                "this deny stops one command, and the file can still be read",
                guard.span,
                guard.origin.text,
                label=f"binds only {call.path[0]}",
                witness=Witness(step.action, Decision.ALLOW),
                notes=hook_notes(guard.policy, Kind.READ),
                help=f"guard the file itself: add {text}" if text else None,
                remedies=(Remedy("Guard the file", add=rules),),
                weight=90,
            )
