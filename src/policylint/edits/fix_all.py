"""Applies fixes until none is left."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple

from policylint.edits.files import FileChange, changes_between
from policylint.edits.fixes import P, try_remedy, verified_fix
from policylint.model.finding import Finding, Fix, Remedy

# These report rules that can all be removed together.
_DEAD_RULE_CHECKS = ("redundant-rule", "shadowed-rule", "contradiction")
_MOST_PASSES = 5


class Applied(NamedTuple):
    """The positions in `finding` and `fix` are those of the text at that step."""

    finding: Finding
    fix: Fix


class Fixed(NamedTuple, Generic[P]):
    """`project` is the result, of which nothing is written yet."""

    project: P
    applied: tuple[Applied, ...]
    sources: tuple[FileChange, ...]


def fix_all(
    project: P, wanted: Callable[[Finding], bool], unsafe: Callable[[Finding], bool]
) -> Fixed[P]:
    """Fix the `wanted` findings: safely, or in any verified way where `unsafe` accepts one."""
    current = project
    applied: list[Applied] = []
    # One fix can open the way for another that failed, so that a second run would find work.
    for _ in range(_MOST_PASSES):
        count = len(applied)
        current = _remove_dead_rules(current, wanted, applied)
        current = _fix_one_by_one(current, wanted, unsafe, applied)
        if len(applied) == count:
            break
    return Fixed(current, tuple(applied), changes_between(project.workspace, current.workspace))


def _open_findings(project: P, wanted: Callable[[Finding], bool]) -> list[Finding]:
    return [f for f in project.report().findings if f.remedies and wanted(f)]


def _remove_dead_rules(project: P, wanted: Callable[[Finding], bool], applied: list[Applied]) -> P:
    """One comparison verifies hundreds of removals."""
    for agent in project.agents:
        dead = [f for f in _open_findings(project, wanted) if f.agent == agent.name]
        dead = [finding for finding in dead if _removes_its_own_rule(finding)]
        trial = try_remedy(project, agent.name, _together(dead)) if dead else None
        if trial and trial.fix.safe:
            applied += [Applied(f, Fix(f.remedies[0].title, True, ())) for f in dead]
            project = trial.after
    return project


def _removes_its_own_rule(finding: Finding) -> bool:
    remedy = finding.remedies[0]
    spans = [origin.span for origin in remedy.remove]
    is_removal = spans == [finding.span] and not remedy.add and not remedy.edits
    return is_removal and finding.check in _DEAD_RULE_CHECKS


def _together(findings: Sequence[Finding]) -> Remedy:
    return Remedy("Remove dead rules", tuple(f.remedies[0].remove[0] for f in findings))


def _fix_one_by_one(
    project: P,
    wanted: Callable[[Finding], bool],
    unsafe: Callable[[Finding], bool],
    applied: list[Applied],
) -> P:
    tried: set[str] = set()
    while untried := [f for f in _open_findings(project, wanted) if f.fingerprint not in tried]:
        for finding in untried:
            tried.add(finding.fingerprint)
            if found := verified_fix(project, finding, unsafe=unsafe(finding)):
                applied.append(Applied(finding, found.fix))
                project = found.after
                break  # the other findings' positions are stale now
    return project
