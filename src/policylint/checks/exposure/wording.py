"""What the findings about unintended actions say alike, and how those with one cause are folded."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from policylint.model.action import Action, Decision, Kind
from policylint.model.finding import Finding, Related, Severity
from policylint.model.glob import Glob, RuleSpec
from policylint.model.policy import Policy
from policylint.model.rule import Origin

MOST_ALSO = 3
_MOST_RELATED = 5


def hook_notes(policy: Policy, action: Action | None) -> tuple[str, ...]:
    hooked = action and any(hook.may_stop for hook in policy.hooks_seeing(action))
    return ("a hook sees this first, and may stop it",) if hooked else ()


def specs(decision: Decision, kind: Kind, texts: Iterable[str]) -> tuple[RuleSpec, ...]:
    return tuple(RuleSpec(decision, Glob(kind, text)) for text in dict.fromkeys(texts))


def spelt(policy: Policy, rules: Sequence[RuleSpec]) -> str | None:
    """The rules in the agent's syntax; None unless it can say them all."""
    texts = [text for rule in rules if (text := policy.dialect.spell(rule))]
    return listed(list(dict.fromkeys(texts))) if rules and len(texts) == len(rules) else None


def adding(policy: Policy, rules: Sequence[RuleSpec]) -> str | None:
    """Help that names rules of one decision, which not every agent's syntax shows."""
    text = spelt(policy, rules)
    return text and f"add the {rules[0].decision} rule{'s' * (len(rules) > 1)} {text}"


def ending_the_default(policy: Policy) -> str:
    """Help for what gets through because no rule matches it."""
    if spelt(policy, specs(Decision.ASK, Kind.SHELL, ["*"])):
        return "make commands prompt unless a rule allows them"
    return "only a sandbox, or a guard on the whole program, catches these"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def related(origins: Iterable[Origin], message: str) -> tuple[Related, ...]:
    spans = dict.fromkeys(origin.span for origin in origins)
    return tuple(Related(span, message) for span in spans if span)[:_MOST_RELATED]


def cause_notes(origin: Origin) -> tuple[str, ...]:
    """Names what lets an action through, where there is no place to point at."""
    return () if origin.span else (f"built in: {origin.text}",)


def folded(
    findings: Iterable[Finding], cause: Callable[[Finding], Hashable], label: str
) -> Iterator[Finding]:
    """Of the warnings with one cause, the first points at the others, which become info."""
    groups: dict[Hashable, list[Finding]] = {}
    for finding in findings:
        if finding.severity is Severity.INFO:
            yield finding
        else:
            groups.setdefault(cause(finding), []).append(finding)
    for first, *others in groups.values():
        shown = tuple(
            Related(other.span, f"{label}: {other.witness.action}" if other.witness else label)
            for other in others[:_MOST_RELATED]
        )
        notes = first.notes
        if len(others) > len(shown):
            notes += (f"and {len(others) - len(shown)} more, listed with --severity info",)
        yield first.but(related=first.related + shown, notes=notes) if others else first
        yield from (other.but(severity=Severity.INFO) for other in others)
