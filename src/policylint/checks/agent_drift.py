"""One agent permits what another in the same project denies."""

from collections.abc import Iterator

from policylint.checks.context import Context
from policylint.checks.exposure.guards import Guard, find_guards
from policylint.checks.exposure.wording import (
    adding,
    cause_notes,
    folded,
    hook_notes,
    related,
)
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.command import PLAIN_COMMANDS
from policylint.model.finding import Finding, Remedy, Severity, Unsettled
from policylint.model.glob import RuleSpec
from policylint.model.policy import Policy, Step
from policylint.model.rule import Role, Rule
from policylint.reach.permits import blanket_allows, passage
from policylint.solver.actions import Reached, find_action
from policylint.solver.answers import Undecided

_CHECK = "agent-drift"


def run(context: Context) -> Iterator[Finding | Unsettled]:
    if not _is_main(context.policy):
        return
    for other in context.policies:
        if other.agent == context.policy.agent or not _is_main(other):
            continue
        earlier = context.policies[: context.policies.index(context.policy)]
        peers = [policy for policy in earlier if policy is not other and _is_main(policy)]
        prompts_off = any(origin.span for origin in blanket_allows(other))
        findings = []
        for guard in context.once(find_guards):
            if (
                guard.kind is not Kind.TOOL
                and guard.intent.sample
                and not guard.intent.saves_context
            ):
                answer = _allowed_by(other, guard, guard.intent.sample)
                if isinstance(answer, Undecided):
                    yield Unsettled(_CHECK, guard.span, answer.reason)
                elif answer:
                    told = any(_is_guarded(peer, answer.action, guard) for peer in peers)
                    told = told or (prompts_off and guard.kind is Kind.SHELL)
                    findings.append(_finding(guard, other, answer, told))
        yield from folded(findings, lambda _: None, "likewise")


def _is_guarded(policy: Policy, action: Action, like: Guard) -> bool:
    step = policy.decide(action).deciding
    return step.origin.role is Role.RULE and step.decision.strictness >= like.decision.strictness


def _is_main(policy: Policy) -> bool:
    return policy.variant is None and policy.in_force and policy.loads


def _allowed_by(other: Policy, guard: Guard, sample: Action) -> Step | Undecided | None:
    def is_stopped(action: Action) -> bool:
        return guard.matches(action) and guard.policy.decide(action).decision is not Decision.ALLOW

    def is_written(rule: Rule) -> bool:
        return rule.origin.role is Role.RULE

    likely = (action for action in (guard.intent.typical, sample) if action and is_stopped(action))
    step = next(filter(None, (passage(other, action) for action in likely)), None)
    # A guard that starts with a wildcard meets every allow, in commands that nobody would type.
    if (step and step.origin.span) or (guard.kind is Kind.SHELL and not guard.intent.call):
        return step
    if any(
        named.text.lstrip("*/") != named.text or "*" in named.text[:-2]
        for named in guard.rule.globs
    ):
        return step
    inside = [guard.rule.core, PLAIN_COMMANDS] if guard.kind is Kind.SHELL else [guard.rule.core]
    found = find_action(other, guard.kind, inside, by=is_written, bare=True)
    if isinstance(found, Reached):
        return passage(other, found.witness.action) if is_stopped(found.witness.action) else step
    return found if isinstance(found, Undecided) else step


def _finding(guard: Guard, other: Policy, step: Step, told: bool) -> Finding:
    """`told`: another finding already has the other agent change."""
    rules = tuple(RuleSpec(guard.decision, named) for named in guard.rule.globs[:1])
    text = adding(other, rules)
    remedy = Remedy(f"Guard it in {other.title} too", add=rules, agent=other.agent)
    by_rule = step.origin.role is Role.RULE
    can_follow = text is not None and guard.decision is Decision.DENY and not step.sandboxed
    grave = (by_rule or can_follow) and not told
    notes = (f"{other.title} runs it {'in its sandbox' if step.sandboxed else 'with no prompt'}",)
    return Finding(
        _CHECK,
        Severity.WARNING if grave else Severity.INFO,
        f"{other.title} permits what this {guard.decision} stops in {guard.policy.title}",
        guard.span,
        guard.origin.text,
        label=f"binds only {guard.policy.title}",
        related=related([step.origin], f"allows it in {other.title}"),
        witness=Witness(step.action, guard.policy.decide(step.action).decision),
        notes=notes + cause_notes(step.origin) + hook_notes(other, step.action),
        help=f"in {other.title}, {text}" if text else None,
        remedies=(remedy,) if text else (),
        topic=other.agent,
    )
