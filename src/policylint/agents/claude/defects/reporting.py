"""Turns flawed rules into findings: one per cause, weighed by what the policy really does."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from policylint.agents.claude.defects.flaw import Flaw
from policylint.agents.claude.entries import Entries
from policylint.agents.claude.rule_text import NOWHERE, Written, parse_rule
from policylint.agents.defects import severity_of
from policylint.model.action import Action, Decision, Kind, Places, Witness
from policylint.model.finding import Finding, Related, Remedy, Severity
from policylint.model.glob import Glob, pieces
from policylint.model.policy import Policy
from policylint.model.rule import Role, Scope
from policylint.model.source import Edit


class _Judged(NamedTuple):
    """`harmless`: other rules already do what this one was meant to."""

    flaw: Flaw
    witness: Witness | None
    harmless: bool


def rule_findings(flaws: Sequence[Flaw], policy: Policy) -> Iterator[Finding]:
    groups: dict[object, list[_Judged]] = {}
    for flaw in flaws:
        if flaw.at_most is None:
            continue
        judged = _judge(flaw, policy)
        if not (flaw.conditional and judged.witness is None):
            key = (flaw.rule.span.source, flaw.rule.is_guard, flaw.cause, judged.harmless)
            groups.setdefault(key, []).append(judged)
    for group in groups.values():
        finding = _finding(group)
        # A skill is often copied from elsewhere, and its tidiness is not this project's concern.
        if finding.severity is not Severity.INFO or not finding.span.source.path.endswith(".md"):
            yield finding


def _meant(
    texts: tuple[str, ...], decision: Decision, scope: Scope, places: Places
) -> list[Action]:
    return _examples_of([parse_rule(text, decision, scope, NOWHERE) for text in texts], places)


def _examples_of(rules: Sequence[Written], places: Places) -> list[Action]:
    """One action for each thing that the rules name."""
    entries = Entries(places).with_rules(rules).rules
    return [example for entry in entries if entry.globs for example in _example(entry.globs[0])]


def _example(glob: Glob) -> list[Action]:
    if glob.kind is not Kind.SHELL:
        return glob.examples()[:1]
    text = re.sub(r"(?<=\w):\*", ":3000", glob.text)
    text = re.sub(r"(?<![^ =/:])\*(?!\S)", "example", text)
    return [Action(Kind.SHELL, "".join(pieces(text)))]


def unheeded(rules: Iterable[Written], policy: Policy) -> Witness | None:
    """An action that one of these rules would have decided otherwise, were it in force."""
    found = None
    for rule in rules:
        for action in _examples_of([rule], policy.places):
            decision = policy.decide(action).decision
            if rule.is_guard and decision is Decision.ALLOW:
                return Witness(action, decision)
            if _falls_short(decision, rule):
                found = found or Witness(action, decision)
    return found


def _falls_short(decision: Decision, rule: Written) -> bool:
    if rule.is_guard:
        return decision.strictness < rule.origin.decision.strictness
    return decision is not Decision.ALLOW


def _judge(flaw: Flaw, policy: Policy) -> _Judged:
    rule, origin = flaw.rule, flaw.rule.origin
    examples = [flaw.example] if flaw.example else None
    examples = examples or _meant(flaw.meant, origin.decision, origin.scope, policy.places)
    is_exception = (rule.specifier or "").startswith("!")
    by_rule = bool(examples)
    for action in examples:
        step = policy.decide(action).deciding
        is_guarded = step.origin.role is Role.RULE and step.origin.decision is origin.decision
        if is_guarded if is_exception else _falls_short(step.decision, rule):
            return _Judged(flaw, Witness(action, step.decision), False)
        by_rule &= not rule.is_guard or step.origin.role is Role.RULE
    return _Judged(flaw, None, by_rule)


def _finding(group: list[_Judged]) -> Finding:
    (flaw, witness, harmless), others = group[0], [judged.flaw for judged in group[1:]]
    origin = flaw.rule.origin
    severity = severity_of(origin.decision)
    severity = max(severity, flaw.at_most or severity, key=lambda one: one.rank)
    effect = "misses what it names" if flaw.matches_something else "never matches"
    if flaw.check == "invalid-rule":
        effect = "is dropped"
    noun = "exception" if (flaw.rule.specifier or "").startswith("!") else origin.decision
    help = flaw.help or (f"did you mean {_quoted(flaw.meant)}?" if flaw.meant else "remove it")
    notes = [f"the same goes for {len(others)} more in this file"] * bool(others)
    if harmless:
        severity, help = Severity.INFO, "remove it"
        notes.append("other rules or defaults already do what it was meant to")
    return Finding(
        flaw.check,
        severity,
        f"this {noun} {effect}: {flaw.cause}",
        flaw.rule.span,
        origin.text,
        label=effect.removeprefix("is "),
        related=tuple(Related(other.rule.span, "likewise") for other in others),
        witness=witness,
        notes=tuple(notes),
        help=help,
        remedies=_remedies([flaw, *others], harmless),
    )


def _json(text: str) -> str:
    """A lone surrogate stays an escape."""
    return json.dumps(text, ensure_ascii=False).encode("utf-8", "backslashreplace").decode()


def _quoted(rules: Sequence[str]) -> str:
    return " and ".join(map(_json, rules))


def _remedies(flaws: list[Flaw], harmless: bool) -> tuple[Remedy, ...]:
    them = "the rule" if len(flaws) == 1 else f"these {len(flaws)} rules"
    removal = Remedy(f"Remove {them}", tuple(flaw.rule.origin for flaw in flaws))
    if harmless or not all(map(_is_correctable, flaws)):
        return (removal,) if harmless or not flaws[0].rule.is_guard else ()
    title = f"Write {_quoted(flaws[0].meant)}" if len(flaws) == 1 else f"Correct {them}"
    correction = Remedy(title, edits=tuple(map(_replacement, flaws)))
    return (correction,) if flaws[0].rule.is_guard else (correction, removal)


def _is_correctable(flaw: Flaw) -> bool:
    """In a skill, a rule that is spelt with escapes has the span of its whole list."""
    span = flaw.rule.span
    is_placed = span.text == flaw.rule.origin.text or not span.source.path.endswith(".md")
    return bool(flaw.meant) and is_placed


def _replacement(flaw: Flaw) -> Edit:
    span = flaw.rule.span
    if span.source.path.endswith(".md"):
        return Edit(span, ", ".join(flaw.meant))
    line, column = span.source.position(span.start)
    before = span.source.line(line)[: column - 1]
    separator = ", " if before.strip() else f",{span.source.newline}{before}"
    return Edit(span, separator.join(map(_json, flaw.meant)))
