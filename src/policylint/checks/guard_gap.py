"""A deny or ask misses another spelling of what it guards."""

from collections.abc import Iterator

from policylint.checks.context import Context
from policylint.checks.exposure.gaps import Gap, find_gaps
from policylint.checks.exposure.guards import Guard, find_guards
from policylint.checks.exposure.neighbours import neighbours
from policylint.checks.exposure.permits import find_permits, passage
from policylint.checks.exposure.wording import (
    cause_notes,
    ending_the_default,
    folded,
    hook_notes,
    related,
    specs,
    spelt,
)
from policylint.model.action import Decision, Kind, Witness
from policylint.model.finding import Finding, Remedy, Severity, Unsettled
from policylint.model.glob import RuleSpec, escape
from policylint.model.policy import Step
from policylint.model.rule import Role

_CHECK = "guard-gap"
_MOST_APART = 3  # with more gaps than this behind one allow, that allow is the one cause


def run(context: Context) -> Iterator[Finding | Unsettled]:
    gaps = context.once(find_gaps)
    for guard, answer in gaps.undecided.items():
        yield Unsettled(_CHECK, guard.span, answer.reason)
    quiet = context.once(find_permits).prompts_off
    found = [(_shell_finding(gap, quiet), gap.steps[0].origin) for gap in gaps.found]
    found.sort(key=lambda pair: -pair[0].weight)
    behind: dict[object, list[Finding]] = {}
    for finding, origin in found:
        behind.setdefault((origin, finding.severity), []).append(finding)
    for findings in behind.values():
        if len(findings) > _MOST_APART:
            yield from folded(findings, lambda _: None, "has a gap too")
        else:
            yield from findings
    others = (f for guard in context.once(find_guards) if (f := _neighbour_finding(guard)))
    yield from folded(others, lambda finding: finding.message, "has a gap too")


def _shell_finding(gap: Gap, quiet: bool) -> Finding:
    guard, step = gap.guards[0], gap.steps[0]
    effect = guard.forms[0].effect if guard.forms else None
    if effect and not guard.is_aimed and guard.call and guard.call.arguments:
        missed = f"other ways to {effect.does}"
    else:
        missed = "other spellings of the command"
    help, remedies = _closing(guard, step)
    notes = ("the sandbox confines it",) if step.sandboxed else ()
    if step.decision is Decision.ALLOW:
        notes += cause_notes(step.origin) + hook_notes(guard.policy, Kind.SHELL)
    through = related(
        (s.origin for s in gap.steps if s.decision is Decision.ALLOW), "lets it through"
    )
    return Finding(
        _CHECK,
        Severity.WARNING if gap.is_open and not quiet else Severity.INFO,
        f"this {guard.decision} misses {missed}",
        guard.span,
        guard.origin.text,
        label="stops only this spelling",
        related=through + related((other.origin for other in gap.guards[1:]), "misses it too"),
        witness=Witness(step.action, step.decision),
        also=tuple(other.action for other in gap.steps[1:]),
        notes=notes,
        help=help,
        remedies=remedies,
        weight=effect.weight if effect else 0,
    )


def _closing(guard: Guard, step: Step) -> tuple[str, tuple[Remedy, ...]]:
    """No list of spellings is complete, so the advice is to guard the whole command."""
    assert guard.call is not None
    call = guard.call
    names = str(call.command or call.path[0]).split()
    if call.arguments and (call.command is None or call.command.commands):
        names += [word for word in call.operands[:1] if word == call.arguments[0][0]]
    program, *rest = [escape(call.path[0]), *map(escape, names[1:])]
    whole = " ".join((program, *rest))
    is_whole = len(call.own_words) <= len(names)
    texts = [] if is_whole else [f"{whole} *"]
    texts += [f"{program} * {' '.join(rest)} *"] if rest else []
    rules = specs(guard.decision if is_whole else Decision.ASK, Kind.SHELL, texts)
    places = guard.policy.places
    closes = any(rule.glob.pattern(places).matches(places.subject(step.action)) for rule in rules)
    if not closes:
        missed = step.action.value.split()[: len(names)]
        rules += specs(guard.decision, Kind.SHELL, [escape(" ".join(missed)) + " *"])
    remedies = (Remedy("Guard the whole command", add=rules),)
    if text := spelt(guard.policy, rules):
        verb = "ask before every" if rules[0].decision is Decision.ASK else "deny every"
        return f"{verb} `{whole}`: add {text}", remedies
    if step.origin.role is Role.RULE:
        return "allow only the sub-commands that you use, so that other spellings prompt", remedies
    return ending_the_default(guard.policy), remedies


def _neighbour_finding(guard: Guard) -> Finding | None:
    for neighbour in neighbours(guard):
        step = None if guard.matches(neighbour.action) else passage(guard.policy, neighbour.action)
        if step is None or _is_named(guard, step):
            continue
        rules = (RuleSpec(guard.decision, neighbour.glob),)
        text = spelt(guard.policy, rules)
        return Finding(
            _CHECK,
            Severity.WARNING if neighbour.surely_meant else Severity.INFO,
            f"this {guard.decision} misses {neighbour.what}",
            guard.span,
            guard.origin.text,
            label=f"does not match {neighbour.action.value}",
            related=related([step.origin], "lets it through"),
            witness=Witness(step.action, Decision.ALLOW),
            notes=hook_notes(guard.policy, guard.kind),
            help=f"add {text}" if text else None,
            remedies=(Remedy("Guard it too", add=rules),),
        )
    return None


def _is_named(guard: Guard, step: Step) -> bool:
    """An allow for just that file, host or tool is an exception made on purpose."""
    named = [glob for entry in guard.policy.written.get(step.origin, ()) for glob in entry.globs]
    start = step.action.value.rstrip("/")
    return any(glob.text.removeprefix("**/").startswith(start) for glob in named)
