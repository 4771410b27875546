"""Other rules, alone or together, always decide first, and differently."""

from collections.abc import Iterator

from policylint.checks.context import Context
from policylint.checks.dead_rules import DeadRule, find_dead_rules
from policylint.checks.wording import VERB
from policylint.model.action import Decision
from policylint.model.finding import Finding, Related, Remedy, Severity, Unsettled
from policylint.model.rule import Role, Scope


def run(context: Context) -> Iterator[Finding | Unsettled]:
    dead = context.once(find_dead_rules)
    yield from (_finding(rule, context.policy.title) for rule in dead.shadowed)
    yield from dead.unsettled


def severity_of(dead: DeadRule) -> Severity:
    scope, scopes = dead.origin.scope, {origin.scope for origin in dead.covering}
    if scope is not Scope.LOCAL and scopes & ({Scope.LOCAL, Scope.PROJECT} - {scope}):
        return Severity.INFO  # a narrower file overrides it on purpose, and it holds elsewhere
    weakened = dead.witness is not None and dead.witness.decision is Decision.ALLOW
    return Severity.ERROR if weakened else Severity.WARNING


def _finding(dead: DeadRule, agent: str) -> Finding:
    origin, covering = dead.origin, dead.covering
    builtin = [other.text for other in covering if other.span is None]
    if dead.witness and len(builtin) == len(covering):
        cause = f"{agent} {VERB[dead.witness.decision]} all that it matches anyway"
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
        help = "move it so that it takes precedence, or narrow what overrides it"
    related = {r.origin.span: f"{VERB[r.decision]} it first" for r in dead.cover if r.origin.span}
    is_guard = severity_of(dead) is Severity.ERROR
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
        remedies=(revive,) if is_guard else (Remedy("Remove the shadowed rule", (origin,)),),
    )
