"""Applies fixes until none is left."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, NamedTuple

from policylint.compare.policies import Wanted
from policylint.edits.files import FileChange, changes_between
from policylint.edits.fixes import (
    ALONE,
    BY_HAND,
    P,
    Sharing,
    attempt,
    only_removes_allows,
    try_remedy,
)
from policylint.model.finding import Finding, Fix, Remedy

# These report rules that can all be removed together.
_DEAD_RULE_CHECKS = ("redundant-rule", "shadowed-rule", "contradiction")
_MOST_PASSES = 5
_RUN_AGAIN = "the last fix uncovered it, so run this again"


class Applied(NamedTuple):
    """The positions in `finding` and `fix` are those of the text at that step."""

    finding: Finding
    fix: Fix


class Fixed(NamedTuple, Generic[P]):
    """`project` is the result, of which nothing is written yet.

    `failures` say, by fingerprint, why a finding that was tried got no fix.
    """

    project: P
    applied: tuple[Applied, ...]
    sources: tuple[FileChange, ...]
    failures: Mapping[str, str]

    def why_left(self, finding: Finding) -> str:
        return self.failures.get(finding.fingerprint, _RUN_AGAIN) if finding.remedies else BY_HAND


def fix_all(
    project: P,
    wanted: Callable[[Finding], bool],
    unsafe: Callable[[Finding], bool],
    sharing: Sharing = ALONE,
) -> Fixed[P]:
    """Fix the `wanted` findings: safely, or in any verified way where `unsafe` accepts one."""
    current = project
    applied: list[Applied] = []
    reasons: dict[str, str] = {}
    # One fix can open the way for another that failed, so that a second run would find work.
    for _ in range(_MOST_PASSES):
        count = len(applied)
        current = _remove_dead_allows(current, wanted, sharing, applied)
        current = _fix_one_by_one(current, wanted, unsafe, sharing, applied, reasons)
        if len(applied) == count:
            break
    sources = changes_between(project.workspace, current.workspace)
    return Fixed(current, tuple(applied), sources, reasons)


def _open_findings(project: P, wanted: Callable[[Finding], bool]) -> list[Finding]:
    return [f for f in project.report().findings if f.remedies and wanted(f)]


def _remove_dead_allows(
    project: P, wanted: Callable[[Finding], bool], sharing: Sharing, applied: list[Applied]
) -> P:
    """One comparison verifies hundreds of removals. A batch that is not safe is halved."""
    for agent in project.agents:
        dead = [f for f in _open_findings(project, wanted) if f.agent == agent.name]
        batches = [[*filter(_removes_its_own_allow, dead)]]
        before = project
        taken: list[Finding] = []
        while batches and (batch := batches.pop()):
            trial = try_remedy(
                before, agent.name, _together(taken + batch), sharing, Wanted.EQUALITY
            )
            if trial and trial.fix.safe:
                taken, project = taken + batch, trial.after
            elif half := len(batch) // 2:
                batches += [batch[half:], batch[:half]]
        applied += [Applied(f, Fix(f.remedies[0].title, True, ())) for f in taken]
    return project


def _removes_its_own_allow(finding: Finding) -> bool:
    remedy = finding.remedies[0]
    is_own = [origin.span for origin in remedy.remove] == [finding.span]
    return is_own and only_removes_allows(remedy) and finding.check in _DEAD_RULE_CHECKS


def _together(findings: Sequence[Finding]) -> Remedy:
    return Remedy("Remove dead rules", tuple(f.remedies[0].remove[0] for f in findings))


def _fix_one_by_one(
    project: P,
    wanted: Callable[[Finding], bool],
    unsafe: Callable[[Finding], bool],
    sharing: Sharing,
    applied: list[Applied],
    reasons: dict[str, str],
) -> P:
    tried: set[str] = set()
    while untried := [f for f in _open_findings(project, wanted) if f.fingerprint not in tried]:
        for finding in untried:
            tried.add(finding.fingerprint)
            found = attempt(project, finding, sharing, unsafe=unsafe(finding))
            if isinstance(found, str):
                reasons[finding.fingerprint] = found
            else:
                applied.append(Applied(finding, found.fix))
                project = found.after
                break  # the other findings' positions are stale now
    return project
