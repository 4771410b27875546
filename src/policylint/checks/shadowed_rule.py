"""Other rules, alone or together, always decide first, and differently."""

from collections import Counter
from collections.abc import Iterator

from policylint.checks.context import Context
from policylint.checks.dead_rules import DeadRule, find_dead_rules
from policylint.checks.exposure.guards import UNLISTED
from policylint.checks.exposure.wording import folded
from policylint.checks.wording import VERB
from policylint.model.action import Decision
from policylint.model.command import encode
from policylint.model.finding import Finding, Related, Remedy, Severity, Unsettled
from policylint.model.policy import Policy
from policylint.model.rule import Role, Scope

_MOST_APART = 2  # where the same rules hide more than this, those rules are the one cause


def run(context: Context) -> Iterator[Finding | Unsettled]:
    dead = context.once(find_dead_rules)
    # A rule that does not match what it names has that for its one cause.
    inert = {
        defect.span for defect in context.policy.defects if defect.severity is not Severity.INFO
    }
    shadowed = [rule for rule in dead.shadowed if rule.span not in inert]
    causes = {rule.span: (severity_of(rule), *rule.covering) for rule in shadowed}
    counts = Counter(causes.values())
    causes = {span: key if counts[key] > _MOST_APART else (span,) for span, key in causes.items()}
    findings = (_finding(_whole(rule, context), context.policy) for rule in reversed(shadowed))
    yield from folded(findings, lambda finding: causes[finding.span], "nor does this")
    yield from dead.unsettled


def _whole(dead: DeadRule, context: Context) -> DeadRule:
    def is_named(line: str) -> bool:
        return any(entry.pattern.matches(encode(line)) for entry in dead.entries)

    return dead._replace(witness=dead.witness and context.whole(dead.witness, is_named))


def severity_of(dead: DeadRule) -> Severity:
    scope, scopes = dead.origin.scope, {origin.scope for origin in dead.covering}
    if scope is not Scope.LOCAL and scopes & ({Scope.LOCAL, Scope.PROJECT} - {scope}):
        return Severity.INFO  # a narrower file overrides it on purpose, and it holds elsewhere
    weakened = dead.witness is not None and dead.witness.decision is Decision.ALLOW
    if (
        scope is Scope.LOCAL
        and scopes == {Scope.BUILTIN}
        and dead.origin.decision is Decision.ALLOW
    ):
        return Severity.INFO  # the agent saved it when a prompt was answered
    return Severity.ERROR if weakened else Severity.WARNING


def _is_exception(dead: DeadRule) -> bool:
    """It stands beside a catch-all, so removing it would lose what its author wanted."""
    return any(
        rule.origin.span is not None
        and rule.origin.span.source is dead.span.source
        and not rule.kind.is_path
        and rule.pattern.matches(UNLISTED[rule.kind])
        for rule in dead.cover
    )


def _finding(dead: DeadRule, policy: Policy) -> Finding:
    origin, covering = dead.origin, dead.covering
    builtin = [other.text for other in covering if other.span is None]
    if dead.witness and len(builtin) == len(covering):
        cause = f"{policy.title} {VERB[dead.witness.decision]} all that it matches anyway"
    elif len(covering) > 1:
        cause = f"{len(covering)} other rules together decide first"
    elif covering[0].role is Role.RULE:
        cause = f"a broader {covering[0].decision} decides first"
    else:
        cause = "a setting decides first"
    help = "remove it, or narrow what overrides it"
    if len(builtin) == len(covering):
        help = "remove it"
    elif dead.witness and dead.witness.decision.strictness < origin.decision.strictness:
        help = f"{policy.to_prevail}, or narrow what overrides it"
    elif _is_exception(dead):
        help = "remove the catch-all that hides it, or give this exception precedence"
    related = {r.origin.span: f"{VERB[r.decision]} it first" for r in dead.cover if r.origin.span}
    is_wanted = severity_of(dead) is Severity.ERROR or _is_exception(dead)
    revive = Remedy(f"Give this {origin.decision} precedence", (origin,), dead.specs)
    return Finding(
        "shadowed-rule",
        severity_of(dead),
        f"this {origin.decision} never takes effect: {cause}",
        dead.span,
        origin.text,
        label="never decides",
        related=tuple(Related(span, message) for span, message in related.items()),
        witness=dead.witness,
        notes=tuple(f"built in: {text}" for text in builtin),
        help=help,
        remedies=(revive,) if is_wanted else (Remedy("Remove the shadowed rule", (origin,)),),
    )
