"""A deny or ask misses another spelling of what it guards."""

from collections.abc import Iterator
from functools import lru_cache

from policylint.checks.context import Context
from policylint.checks.exposure.gaps import Gap, find_gaps
from policylint.checks.exposure.guards import Guard, find_guards
from policylint.checks.exposure.intents import Intent
from policylint.checks.exposure.neighbours import neighbours
from policylint.checks.exposure.wording import (
    adding,
    cause_notes,
    ending_the_default,
    folded,
    hook_notes,
    related,
    specs,
)
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.finding import Finding, Remedy, Severity, Unsettled
from policylint.model.glob import Glob, RuleSpec, escape
from policylint.model.policy import Step
from policylint.model.rule import Origin, Role
from policylint.reach.permits import passage

_CHECK = "guard-gap"
_MOST_RULES_TO_ADD = 3
_MOST_APART = 3  # with more gaps than this behind one allow, that allow is the one cause


def run(context: Context) -> Iterator[Finding | Unsettled]:
    gaps = context.once(find_gaps)
    for guard, answer in gaps.undecided.items():
        yield Unsettled(_CHECK, guard.span, answer.reason)
    found = [(_shell_finding(context, gap), gap.steps[0].origin) for gap in gaps.found]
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


def _shell_finding(context: Context, gap: Gap) -> Finding:
    guard, step = gap.guards[0], gap.steps[0]
    quiet = context.permits.prompts_off
    # A skill's own allow may open a gap that the main policy only prompts for.
    is_variants = gap.is_open and step.origin.span and context.is_new(step.origin)
    effect = guard.intent.forms[0].effect if guard.intent.forms else None
    if effect and not guard.intent.is_aimed and guard.intent.call and guard.intent.call.arguments:
        missed = f"other ways to {effect.does}"
    else:
        missed = "other spellings of the command"
    help, remedies = _closing(guard, gap.steps)
    notes: tuple[str, ...] = ()
    if step.decision is Decision.ALLOW:
        notes += cause_notes(step.origin) + hook_notes(guard.policy, step.action)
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
        remedies=tuple(remedies),
        topic=(context.policy.variant or "") if is_variants else "",
        weight=effect.weight if effect else 0,
    )


def _closing(guard: Guard, steps: list[Step]) -> tuple[str, list[Remedy]]:
    """No list of spellings is complete, so the advice is to guard the whole command."""
    missed = tuple(step.action for step in steps)
    whole, decision, rules = _on_whole_command(guard.intent, guard.decision, missed)
    replaced: tuple[Origin, ...] = ()
    if any(_is_within(guard, step.origin, whole) for step in steps):
        replaced = tuple(o for o in guard.policy.written if _is_within(guard, o, whole))
    remedies = [Remedy("Guard the whole command", replaced, rules)]
    text = adding(guard.policy, rules)
    is_allowed = steps[0].decision is Decision.ALLOW and steps[0].origin.role is Role.RULE
    if is_allowed:
        remedies.append(Remedy("Remove the allow that lets it through", (steps[0].origin,)))
    if is_allowed and (text is None or len(rules) > _MOST_RULES_TO_ADD):
        return "allow only the sub-commands that you use, so that other spellings prompt", remedies
    if text is None:
        return ending_the_default(guard.policy), remedies
    verb = "ask before" if decision is Decision.ASK else "stop"
    return f"{verb} every `{whole}`: {text}{', in place of the allow' * bool(replaced)}", remedies


@lru_cache(maxsize=1024)
def _on_whole_command(
    intent: Intent, own: Decision, missed: tuple[Action, ...]
) -> tuple[str, Decision, tuple[RuleSpec, ...]]:
    """The command's names, and the guards on all its calls, with their decision."""
    assert intent.call is not None
    call, places = intent.call, intent.places
    names = [call.path[0], *str(call.command or "").split()[1:]]
    if call.arguments and (call.command is None or call.command.commands):
        names += [word for word in call.operands[:1] if word == call.arguments[0][0]]
    program, *rest = map(escape, names)
    whole = " ".join((program, *rest))
    is_whole = len(call.own_words) <= len(names)
    texts = [] if is_whole and intent.matches(Action(Kind.SHELL, whole)) else [f"{whole} *"]
    texts += [f"{program} * {' '.join(rest)}{end}" for end in (" *", "") if rest]
    for action in missed:
        subject = places.subject(action)
        if not any(Glob(Kind.SHELL, text).pattern(places).matches(subject) for text in texts):
            texts.append(escape(" ".join(action.value.split()[: len(names)])) + " *")
    written = {named.text for named in intent.globs}
    decision = own if is_whole else Decision.ASK
    return (
        whole,
        decision,
        specs(decision, Kind.SHELL, (text for text in texts if text not in written)),
    )


def _is_within(guard: Guard, allow: Origin, command: str) -> bool:
    """The allow names nothing but calls of the command, so a guard on all of them voids it."""
    named = [glob for entry in guard.policy.written.get(allow, ()) for glob in entry.globs]
    is_allow = allow.decision is Decision.ALLOW and bool(named)
    return is_allow and all(f"{glob.text} ".startswith(f"{command} ") for glob in named)


def _neighbour_finding(guard: Guard) -> Finding | None:
    for neighbour in neighbours(guard.intent):
        step = None if guard.matches(neighbour.action) else passage(guard.policy, neighbour.action)
        if step is None or _is_named(guard, step):
            continue
        rules = (RuleSpec(guard.decision, neighbour.glob),)
        return Finding(
            _CHECK,
            Severity.WARNING if neighbour.surely_meant else Severity.INFO,
            f"this {guard.decision} misses {neighbour.what}",
            guard.span,
            guard.origin.text,
            label=f"does not match {neighbour.action.value}",
            related=related([step.origin], "lets it through"),
            witness=Witness(step.action, Decision.ALLOW),
            notes=hook_notes(guard.policy, step.action),
            help=adding(guard.policy, rules),
            remedies=(Remedy("Guard it too", add=rules),),
            topic=neighbour.what,
        )
    return None


def _is_named(guard: Guard, step: Step) -> bool:
    """An allow for just that file, host or tool is an exception made on purpose."""
    named = [glob for entry in guard.policy.written.get(step.origin, ()) for glob in entry.globs]
    start = step.action.value.rstrip("/")
    return any(glob.text.removeprefix("**/").startswith(start) for glob in named)
