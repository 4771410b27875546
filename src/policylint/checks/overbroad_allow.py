"""An allow also permits an effect that it does not look like."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from policylint.checks.context import Context
from policylint.checks.exposure.excess import Excess, Look, find_excesses
from policylint.checks.exposure.gaps import find_gaps
from policylint.checks.exposure.listed import listed_excesses
from policylint.checks.exposure.permits import Permit
from policylint.checks.exposure.wording import MOST_ALSO, folded, hook_notes, specs, spelt
from policylint.hazards.effects import RUN_CODE, Effect
from policylint.hazards.forms import Form, Wrapper
from policylint.model.action import Decision, Witness
from policylint.model.finding import Finding, Remedy, Severity, Unsettled
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.model.source import Span

_CHECK = "overbroad-allow"
_MOST_APART = 2  # with more programs than this, warnings of one effect are one finding


def run(context: Context) -> Iterator[Finding | Unsettled]:
    excesses = context.once(find_excesses)
    for permit, answer in excesses.undecided.items():
        yield Unsettled(_CHECK, permit.span, answer.reason)
    programs = {span: program for span, program, _ in context.once(_shell_findings)}
    findings = [finding for _, _, finding in context.once(_shell_findings)]
    for rule, span, form, witness, chosen in listed_excesses(context):
        assert form.effect is not None
        severity = Severity.INFO if chosen else Severity.WARNING
        findings.append(_finding(context.policy, rule, span, form, form.effect, witness, severity))
    warnings = [finding for finding in findings if finding.severity is Severity.WARNING]
    apart = Counter(weight for weight, _ in {(f.weight, programs.get(f.span)) for f in warnings})

    def cause(finding: Finding) -> object:
        program = programs.get(finding.span) if apart[finding.weight] <= _MOST_APART else None
        return finding.message, program

    yield from folded(findings, cause, "so does this")


def warned_spans(context: Context) -> set[Span]:
    """The shell allows that this check already asks to narrow."""
    found = context.once(_shell_findings)
    return {span for span, _, finding in found if finding.severity is Severity.WARNING}


def _shell_findings(context: Context) -> list[tuple[Span, str, Finding]]:
    """Each with its program, the broadest rules first."""
    found = context.once(find_excesses).found
    every = [excess for own in found.values() for excess in own]
    open_anyway = {
        e.effect.name for e in every if e.look is Look.CHOSEN and e.effect.name == RUN_CODE
    }
    guarded = {
        (gap.guards[0].forms[0].program, gap.guards[0].forms[0].effect)
        for gap in context.once(find_gaps).found
        if gap.is_open and gap.guards[0].forms
    }
    results: dict[Span, tuple[Span, str, Finding]] = {}
    for permit in sorted(found, key=lambda permit: len(permit.stems[0].call.own_words)):
        own = [e for e in found[permit] if (e.hit.form.program, e.effect) not in guarded]
        if own and context.is_new(permit.origin):
            finding = _shell_finding(permit, own, open_anyway)
            earlier = results.get(permit.span)
            if earlier is None or finding.severity.rank < earlier[2].severity.rank:
                results[permit.span] = permit.span, own[0].hit.form.program, finding
    return list(results.values())


def _shell_finding(permit: Permit, excesses: list[Excess], open_anyway: set[str]) -> Finding:
    notable = [
        e for e in excesses if e.look is Look.SURPRISING and e.effect.name not in open_anyway
    ]
    first = (notable or excesses)[0]
    severity = Severity.WARNING if notable else Severity.INFO
    form, witness = first.hit.form, first.hit.witness
    finding = _finding(
        permit.policy, permit.rule, permit.span, form, first.effect, witness, severity
    )
    others = [e.hit.step.action for e in excesses if e is not first and e.look is not Look.SLIGHT]
    others = [a for a in dict.fromkeys(others) if a != witness.action and first.hit.stem.is_prefix]
    notes = finding.notes
    if first.look is Look.SURPRISING and not notable:
        notes += ("another allow runs any command on purpose, so narrowing this one gains little",)
    return replace(finding, also=tuple(others[:MOST_ALSO]), notes=notes)


def _message(effect: Effect, severity: Severity) -> str:
    return f"this allow {'also ' * (severity is Severity.WARNING)}lets the agent {effect.does}"


def _finding(
    policy: Policy,
    rule: Rule,
    span: Span,
    form: Form,
    effect: Effect,
    witness: Witness,
    severity: Severity,
) -> Finding:
    help, remedy = narrowing(policy, rule, form)
    return Finding(
        _CHECK,
        severity,
        _message(effect, severity),
        span,
        rule.origin.text,
        label=form.reason or "it runs the command that follows it" * isinstance(form, Wrapper),
        witness=witness,
        notes=hook_notes(policy, rule.kind),
        help=help,
        remedies=(remedy,),
        weight=effect.weight,
    )


def narrowing(policy: Policy, rule: Rule, form: Form) -> tuple[str, Remedy]:
    """Help, and the edit, that leave of an allow what is safe."""
    within = [
        safer.text
        for safer in form.safer
        if all(rule.core.matches(policy.places.subject(action)) for action in safer.examples())
    ]
    narrower = specs(Decision.ALLOW, rule.kind, within)
    if text := spelt(policy, narrower):
        return f"allow only what you use, such as {text}", Remedy(
            "Narrow the allow", (rule.origin,), narrower
        )
    help = "allow only the exact commands that you use, and let the others prompt"
    return help if rule.kind is rule.kind.SHELL else "remove it, or name only what you use", Remedy(
        "Remove the allow", (rule.origin,)
    )
