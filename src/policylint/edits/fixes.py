"""Turns a check's remedy into a fix, by loading the edited policy and comparing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

from policylint.agents import agent_named
from policylint.checks.report import CheckReport
from policylint.loaded import LoadedProject
from policylint.model.action import Decision
from policylint.model.errors import PolicylintError
from policylint.model.finding import Finding, Fix, Remedy, Severity
from policylint.model.source import Edit
from policylint.proofs.changes import Change, Comparison
from policylint.proofs.comparison import Pair, compare
from policylint.solver.budget import SPENT, limited

# Verifying a fix loads every rule again, so a report verifies only its worst findings' fixes.
_RULES_TO_RELOAD = 5_000
_FEWEST_FIXES = 3
_STATES_TO_SPEND = (1_200, 200_000)
_ADDS = "changes no decision of these files, but may overrule a personal one"
_NOW = {
    Decision.ALLOW: "now runs with no prompt",
    Decision.ASK: "now prompts",
    Decision.DENY: "is now denied",
}


P = TypeVar("P", bound=LoadedProject)


class Verified(NamedTuple, Generic[P]):
    fix: Fix
    after: P


def with_fixes(project: LoadedProject, report: CheckReport) -> CheckReport:
    rules = sum(len(policy.written) for policy in project.policies)
    fixable = [finding for finding in report.findings if finding.remedies]
    chosen = fixable[: max(_FEWEST_FIXES, _RULES_TO_RELOAD // (rules + 1))]
    fixes = {finding.fingerprint: verified_fix(project, finding) for finding in chosen}
    findings = (
        replace(finding, fix=found.fix) if (found := fixes.get(finding.fingerprint)) else finding
        for finding in report.findings
    )
    return replace(report, findings=tuple(findings))


def verified_fix(project: P, finding: Finding, *, unsafe: bool = True) -> Verified[P] | None:
    """The first remedy that holds up. Without `unsafe`, None if that one is not safe."""
    for remedy in finding.remedies:
        trial = try_remedy(project, remedy.agent or finding.agent, remedy)
        if trial is None:
            continue
        if not trial.fix.safe and not unsafe:
            return None  # a later remedy might be safe only because it drops what was meant
        is_plain_removal = trial.fix.safe and not remedy.add and not remedy.edits
        if is_plain_removal or _only_improves(project, trial.after, finding):
            return trial
    return None


def try_remedy(project: P, agent_name: str, remedy: Remedy) -> Verified[P] | None:
    """The edit and what it changes; None if it cannot be written, or breaks a file."""
    agent = agent_named(agent_name)
    edits = remedy.edits
    try:
        if remedy.remove or remedy.add:
            rewrite = agent.writer()(project.workspace, remedy.remove, remedy.add)
            if rewrite.unwritten or rewrite.unremoved:
                return None
            edits += rewrite.edits
        if not edits or _repeats_a_secret(project, edits):
            return None
        after = project.with_edits(edits)
        if _broken_files(after, agent_name) - _broken_files(project, agent_name):
            return None
        comparison = _compared(project.paired_with(after, agent, in_force_only=False))
    except PolicylintError:
        return None
    safe = comparison.is_proved_equal and not _adds_something(remedy)
    changes = () if safe else _told(comparison) or (_ADDS,)
    return Verified(Fix(remedy.title, safe, edits, changes), after)


def _adds_something(remedy: Remedy) -> bool:
    """A new rule or key that changes nothing here may still overrule a file that was not read."""
    inserts = any(text.strip() and not span.text.strip() for span, text in remedy.edits)
    return bool(remedy.add) or inserts


def _compared(pairs: Sequence[Pair]) -> Comparison:
    """One change makes a fix unsafe, so only a proof that there is none is worth a long search."""
    for states in _STATES_TO_SPEND:
        with limited(states):
            comparison = compare(pairs)
        if comparison.changes or all(doubt.reason != SPENT for doubt in comparison.doubts):
            break
    return comparison


def _repeats_a_secret(project: LoadedProject, edits: Iterable[Edit]) -> bool:
    """Output masks it, so whoever applied the printed edit would write the mask."""
    return any(project.secrets.mask(edit.text) != edit.text for edit in edits)


def _broken_files(project: LoadedProject, agent: str) -> set[str]:
    defects = (d for policy in project.policies_of(agent_named(agent)) for d in policy.defects)
    return {defect.span.source.path for defect in defects if defect.check == "invalid-file"}


def _only_improves(before: LoadedProject, after: LoadedProject, finding: Finding) -> bool:
    old, new = (own.report().findings + own.report().ignored for own in (before, after))
    cause = (*_place(finding), finding.topic)
    counts = [sum((*_place(f), f.topic) == cause for f in findings) for findings in (old, new)]
    return counts[1] < counts[0] and not _serious(new) - _serious(old)


def _place(finding: Finding) -> tuple[str, str, str, str | None]:
    return finding.agent, finding.check, finding.span.source.path, finding.rule


def _serious(findings: Iterable[Finding]) -> Counter[object]:
    return Counter(_place(f) for f in findings if f.severity is not Severity.INFO)


def _told(comparison: Comparison) -> tuple[str, ...]:
    told = [describe(change) for change in comparison.changes]
    for _, reason in comparison.doubts:
        told.append("other actions may change" if reason == SPENT else f"may change more: {reason}")
    told += [f"whole lines that match {origin.text} may change" for origin in comparison.sampled]
    return tuple(dict.fromkeys(told))


def describe(change: Change) -> str:
    return f"{change.note or _NOW[change.after]}: {change.action}"
