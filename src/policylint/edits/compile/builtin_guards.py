"""Guards against the commands, wrappers and variables that a target allows of itself.

There may be over a hundred, so they are planned without loading the files for each. The next pass
over the allows finds any that did not hold.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from policylint.edits.compile.carrying import nearest
from policylint.edits.compile.excess import Excess, runs_freely
from policylint.edits.compile.target import Plan, Target
from policylint.edits.compile.variants import PROBE
from policylint.edits.repair.narrowing import includes_glob
from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from policylint.model.policy import Policy
from policylint.model.rule import Role


def against_prefix(excess: Excess, target: Target) -> list[RuleSpec]:
    variant = excess.variant
    if not (variant and variant.guard and variant.is_prefixed):
        return []
    specs = nearest(target, Decision.ASK, Glob(Kind.SHELL, variant.guard))
    patterns = [rule.pattern for spec in specs for rule in target.entries(spec)]
    return specs if any(p.matches(command.encode(variant.line)) for p in patterns) else []


def against_command(excess: Excess, source: Policy, target: Target, plan: Plan) -> list[RuleSpec]:
    """A built-in allow cannot be left out, so all of it prompts, or all but the bare command."""

    def asking(texts: Iterable[str]) -> list[RuleSpec]:
        return [s for text in texts for s in nearest(target, Decision.ASK, Glob(Kind.SHELL, text))]

    def runs(line: str) -> bool:
        return runs_freely(source, Action(Kind.SHELL, line))

    allowed = {spec.glob.kind for spec in plan.specs if spec.decision is Decision.ALLOW}
    if Kind.SHELL not in allowed and not runs("ls"):
        return asking(["*"])
    texts = [glob.text for glob in excess.entry.rule.globs]
    # Unlike ` *`, a final ` **` needs a further word.
    sparing = asking(f"{t}*" if t.endswith(" *") and runs(t[:-2]) else t for t in texts)
    return asking(texts) if set(sparing) <= set(plan.specs) else sparing


def unguarded_prefixes(target: Target, policy: Policy) -> list[str]:
    def is_guarded(prefix: str) -> bool:
        rule, _ = policy.tables[Kind.SHELL].first(command.encode(f"{prefix} {PROBE}"))
        is_own = rule.origin.role is Role.RULE and not rule.pattern.matches(PROBE)
        return is_own and rule.decision is not Decision.ALLOW

    return [prefix for prefix in target.prefixes if not is_guarded(prefix)]


def buried(
    plan: Plan, guards: Mapping[RuleSpec, Excess], target: Target
) -> Iterator[tuple[RuleSpec, Excess]]:
    """The allows that one of these guards leaves nothing of. They would only mislead."""
    patterns = [(r.pattern, why) for spec, why in guards.items() for r in target.entries(spec)]
    for spec in plan.specs:
        if spec.decision is Decision.ALLOW and spec.glob.kind is Kind.SHELL:
            subject = command.encode(spec.glob.examples()[0].value)
            for pattern, why in patterns:
                if pattern.matches(subject) and includes_glob(pattern, spec.glob, target.blank):
                    yield spec, why
                    break
