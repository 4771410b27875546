"""An allow also permits an effect that it does not look like."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.checks.exposure.excess import Excess, Look, find_excesses
from policylint.checks.exposure.gaps import find_gaps
from policylint.checks.exposure.listed import listed_excesses
from policylint.checks.exposure.narrowing import narrowing
from policylint.checks.exposure.surroundings import Overreach, unmeant_reaches
from policylint.checks.exposure.wording import MOST_ALSO, folded, hook_notes, related
from policylint.hazards.effects import RUN_CODE, Effect
from policylint.hazards.forms import Form
from policylint.model.action import Decision, Kind, Witness
from policylint.model.finding import Finding, Remedy, Severity, Unsettled
from policylint.model.policy import Policy
from policylint.model.rule import Role, Rule
from policylint.model.source import Span

_CHECK = "overbroad-allow"
_MOST_APART = 2  # more programs than this with one fault are one habit, and one finding


class _Judged(NamedTuple):
    finding: Finding
    excess: Excess

    @property
    def is_warning(self) -> bool:
        return self.finding.severity is Severity.WARNING


def run(context: Context) -> Iterator[Finding | Unsettled]:
    for permit, answer in context.once(find_excesses).undecided.items():
        yield Unsettled(_CHECK, permit.span, answer.reason)
    judged = _once_for_all_files(context, context.once(_new))
    is_open = context.once(find_excesses).is_open_on_purpose()
    causes = _causes([own for own in judged if own.is_warning], is_open)
    findings = (own.finding for own in judged)
    yield from folded(findings, lambda finding: causes[finding.span], "this one too")
    listed = (
        _finding(context.policy, e.rule, e.span, e.form, e.effect, e.witness, not e.chosen)
        for e in listed_excesses(context)
    )
    yield from folded(listed, lambda finding: finding.message, "this one too")
    reaches = (_reach_finding(context.policy, reach) for reach in unmeant_reaches(context))
    yield from folded(reaches, lambda finding: finding.message, "this one too")


def _new(context: Context) -> list[_Judged]:
    every = context.once(_judge).values()
    return [own for own in every if context.is_new(own.excess.hit.permit.origin)]


def _once_for_all_files(context: Context, judged: list[_Judged]) -> list[_Judged]:
    """Each command file and skill is a policy, and people copy allows from one to the next."""
    policy = context.policy
    if not any(own.is_warning for own in judged):
        return judged
    own_agent = (own for own in context.policies if own.agent == policy.agent)
    others = [own for own in own_agent if bool(own.started) == bool(policy.started)]
    place = others.index(policy)
    before = (own.once(_new) for own in context.earlier if own.policy in others)
    told = {own.finding.rule for found in before for own in found if own.is_warning}
    later = [rule.origin for own in others[place + 1 :] for rule in own.tables[Kind.SHELL].rules]

    def merged(finding: Finding) -> Finding:
        if finding.rule in told:
            return finding.but(severity=Severity.INFO)
        same = (o for o in later if o.text == finding.rule and o.decision is Decision.ALLOW)
        copies = related((o for o in same if o.span != finding.span), "the same allow")
        return finding.but(related=finding.related + copies)

    return [own._replace(finding=merged(own.finding)) if own.is_warning else own for own in judged]


def warned_spans(context: Context) -> set[Span]:
    """The shell allows that this check already asks to narrow."""
    return {span for span, own in context.once(_judge).items() if own.is_warning}


def _causes(warnings: list[_Judged], is_open: bool) -> dict[Span, object]:
    """One program's allows with one effect share a cause, and so does a habit."""

    def habit(excess: Excess) -> str:
        stem, program = excess.hit.stem, excess.hit.form.command.lineage[0]
        is_whole = stem.is_bare and stem.is_prefix and len(stem.call.path) == 1
        return (
            "whole programs" if is_whole and (program.commands or is_open) else excess.effect.name
        )

    own = {w.finding.span: (habit(w.excess), w.excess.hit.form.program) for w in warnings}
    programs = Counter(name for name, _ in set(own.values()))
    return {span: key[0] if programs[key[0]] > _MOST_APART else key for span, key in own.items()}


def _judge(context: Context) -> dict[Span, _Judged]:
    """The worst first, and among equals the broadest."""
    excesses = context.once(find_excesses)
    is_open = excesses.is_open_on_purpose()
    guards = (gap.guards[0] for gap in context.once(find_gaps).found if gap.is_open)
    gapped = {(form.command, form.effect) for guard in guards for form in guard.intent.forms[:1]}
    chosen = [e for own in excesses.found.values() for e in own if e.look is Look.CHOSEN]
    judged: dict[Span, _Judged] = {}
    warned: dict[str, set[Rule]] = {}
    for permit in sorted(
        excesses.found, key=lambda permit: len(permit.opening.stems[0].call.own_words)
    ):
        own = [e for e in excesses.found[permit] if (e.hit.form.command, e.effect) not in gapped]
        if not own or (permit.span in judged and judged[permit.span].is_warning):
            continue
        broader = warned.setdefault(own[0].hit.form.program, set())
        verdict = _verdict([_as_meant(e, chosen) for e in own], is_open, broader)
        if verdict.is_warning and verdict.excess.hit.stem.is_bare:
            broader.add(permit.rule)
        judged[permit.span] = verdict
    return dict(sorted(judged.items(), key=lambda item: -item[1].finding.weight))


def _as_meant(excess: Excess, chosen: list[Excess]) -> Excess:
    """Beside `gh pr merge *`, it is no surprise that `gh pr *` merges."""
    if excess.look is Look.SURPRISING:
        subject = excess.hit.permit.policy.places.subject(excess.hit.step.action)
        if any(
            e.effect is excess.effect and e.hit.permit.rule.core.matches(subject) for e in chosen
        ):
            return excess._replace(look=Look.CHOSEN)
    return excess


def _verdict(excesses: list[Excess], is_open: bool, broader: set[Rule]) -> _Judged:
    """`is_open`: some allow runs any command on purpose. `broader`: allows already warned of."""
    surprises = [excess for excess in excesses if excess.look is Look.SURPRISING]
    notable = [excess for excess in surprises if not (is_open and excess.effect.name == RUN_CODE)]
    first = (notable or excesses)[0]
    permit, stem, form, step = first.hit
    subject = permit.policy.places.subject(step.action)
    near = broader and broader.intersection(permit.policy.tables[Kind.SHELL].nearby(subject))
    grave = bool(notable) and not any(rule.core.matches(subject) for rule in near)
    finding = _finding(
        permit.policy, permit.rule, permit.span, form, first.effect, first.hit.witness, grave
    )
    if stem.takes_other_targets(form) and stem.holds(form):
        finding = finding.but(label="the wildcard also matches further targets")
    others = (e.hit.step.action for e in excesses if e.look is not Look.SLIGHT and stem.is_prefix)
    also = [action for action in dict.fromkeys(others) if action != step.action]
    notes = finding.notes
    if surprises and not notable:
        notes += ("another allow runs any command on purpose, so narrowing this one gains little",)
    return _Judged(finding.but(also=tuple(also[:MOST_ALSO]), notes=notes), first)


def _finding(
    policy: Policy,
    rule: Rule,
    span: Span,
    form: Form,
    effect: Effect,
    witness: Witness,
    grave: bool,
) -> Finding:
    help, remedies = narrowing(policy, rule, form)
    return Finding(
        _CHECK,
        Severity.WARNING if grave else Severity.INFO,
        f"this allow {'also lets' if grave else 'lets'} the agent {effect.does}",
        span,
        rule.origin.text,
        label=form.reason or "it runs whatever command follows it",
        witness=witness,
        notes=hook_notes(policy, witness and witness.action),
        help=help,
        remedies=remedies,
        weight=effect.weight,
    )


def _reach_finding(policy: Policy, reach: Overreach) -> Finding:
    what = "allow" if reach.rule.origin.role is Role.RULE else "setting"
    return Finding(
        _CHECK,
        Severity.WARNING,
        f"this {what} also lets the agent {reach.does}",
        reach.span,
        reach.rule.origin.text,
        label=reach.reason,
        witness=Witness(reach.action, Decision.ALLOW),
        notes=hook_notes(policy, reach.action),
        help=reach.help,
        remedies=(Remedy(f"Remove the {what}", (reach.rule.origin,)),),
    )
