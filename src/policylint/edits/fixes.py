"""Turns a check's remedy into a fix, by loading the edited policy and comparing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

from policylint.agents import agent_named
from policylint.checks.report import CheckReport
from policylint.compare.changes import Change, Comparison
from policylint.compare.policies import NOT_ASKED, Pair, Wanted, compare
from policylint.edits.files import changes_between
from policylint.loaded import LoadedProject, absences
from policylint.model.action import Decision
from policylint.model.errors import PolicylintError
from policylint.model.finding import CHECK_IDS, Finding, Fix, Remedy, Severity
from policylint.model.rule import Role, Scope
from policylint.model.source import Edit
from policylint.solver.budget import SPENT, limited

# Verifying a fix loads every rule again, so a report verifies only its worst findings' fixes.
_RULES_TO_RELOAD = 5_000
_FEWEST_FIXES = 3
_STATES_TO_SPEND = (1_200, 200_000)
_ADDS = "changes no decision of these files, but may overrule a personal one"
_UNGUARDS = "changes no decision now, but removes a guard that a later edit may need"
_UNWRITTEN = "the edit cannot be written in this file"
_UNSAFE = "the edit is not safe"
BY_HAND = "it takes an edit by hand"
_LEAVES = "the edit would leave the finding"
# What these report is an action that runs with no prompt, so a stricter policy only uncovers it.
_EXPOSURES = frozenset(("self-escalation", "guard-gap", "guard-bypass", "overbroad-allow"))
_NOW = {
    Decision.ALLOW: "now runs with no prompt",
    Decision.ASK: "now prompts",
    Decision.DENY: "is now denied",
}

P = TypeVar("P", bound=LoadedProject)


class Verified(NamedTuple, Generic[P]):
    fix: Fix
    after: P
    may_widen: bool


class Sharing(NamedTuple):
    """By a file's identity, the other projects that read it. `theirs` are not to be edited."""

    readers: Mapping[Hashable, Sequence[LoadedProject]]
    theirs: Collection[Hashable] = ()


ALONE = Sharing({})


def with_fixes(
    project: LoadedProject, report: CheckReport, sharing: Sharing = ALONE
) -> CheckReport:
    rules = sum(len(policy.written) for policy in project.policies)
    fixable = [finding for finding in report.findings if finding.remedies]
    chosen = fixable[: max(_FEWEST_FIXES, _RULES_TO_RELOAD // (rules + 1))]
    fixes = {finding.fingerprint: verified_fix(project, finding, sharing) for finding in chosen}
    findings = (
        replace(finding, fix=found.fix) if (found := fixes.get(finding.fingerprint)) else finding
        for finding in report.findings
    )
    return replace(report, findings=tuple(findings))


def verified_fix(
    project: P, finding: Finding, sharing: Sharing = ALONE, *, unsafe: bool = True
) -> Verified[P] | None:
    """The first remedy that holds up. Without `unsafe`, None if that one is not safe."""
    found = attempt(project, finding, sharing, unsafe=unsafe)
    return None if isinstance(found, str) else found


def attempt(project: P, finding: Finding, sharing: Sharing, *, unsafe: bool) -> Verified[P] | str:
    """As `verified_fix`, but says why the preferred remedy does not hold up."""
    if not unsafe and not any(map(only_removes_allows, finding.remedies)):
        return _UNSAFE
    reasons = []
    for remedy in finding.remedies:
        draft = _drafted(project, remedy.agent or finding.agent, remedy, sharing)
        wanted = Wanted.CHANGES if unsafe else Wanted.EQUALITY
        trial = draft and _judged(project, draft, remedy, sharing, wanted)
        if trial is None:
            reasons.append(_UNWRITTEN)
        elif trial.fix.safe:
            return trial
        elif not unsafe:
            return _UNSAFE  # a later remedy might be safe only because it drops what was meant
        elif objection := _objection(project, trial, finding, remedy):
            reasons.append(objection)
        else:
            return trial
    return reasons[0] if reasons else BY_HAND


def only_removes_allows(remedy: Remedy) -> bool:
    """Nothing else can be safe: any other edit may overrule a file that was not read."""
    are_allows = all(o.role is Role.RULE and o.decision is Decision.ALLOW for o in remedy.remove)
    return are_allows and not remedy.add and not remedy.edits


def try_remedy(
    project: P,
    agent_name: str,
    remedy: Remedy,
    sharing: Sharing = ALONE,
    wanted: Wanted = Wanted.CHANGES,
) -> Verified[P] | None:
    """The edit and what it changes; None if it cannot be written, or breaks a file."""
    draft = _drafted(project, agent_name, remedy, sharing)
    return draft and _judged(project, draft, remedy, sharing, wanted)


class _Draft(NamedTuple, Generic[P]):
    edits: tuple[Edit, ...]
    files: set[Hashable]
    after: P


def _drafted(project: P, agent_name: str, remedy: Remedy, sharing: Sharing) -> _Draft[P] | None:
    edits = remedy.edits
    try:
        if remedy.remove or remedy.add:
            rewrite = agent_named(agent_name).writer()(project.workspace, remedy.remove, remedy.add)
            if rewrite.unwritten or rewrite.unremoved:
                return None
            edits += rewrite.edits
        files = {project.workspace.identity(edit.span.source.path) for edit in edits}
        if not edits or _repeats_a_secret(project, edits) or not files.isdisjoint(sharing.theirs):
            return None
        after = project.with_edits(edits)
        # A fix adds no credential and edits only policies, so neither is read again.
        after.secrets, after.config = project.secrets, project.config
        is_broken = _broken_files(after, agent_name) - _broken_files(project, agent_name)
    except PolicylintError:
        return None
    return None if is_broken else _Draft(edits, files, after)


def _judged(
    project: P, draft: _Draft[P], remedy: Remedy, sharing: Sharing, wanted: Wanted
) -> Verified[P] | None:
    edits, files, after = draft
    try:
        pairs = [*_as_each_reader_has_it(project, after, files)]
        for other in dict.fromkeys(p for file in files for p in sharing.readers.get(file, ())):
            pairs += _as_each_reader_has_it(*_beside(other, project, after), files)
        comparison = _compared(pairs, wanted)
    except PolicylintError:
        return None
    changes = _told(comparison) or _beyond_these_files(remedy)
    may_widen = any(c.widens for c in comparison.changes) or any(
        d.widens for d in comparison.doubts
    )
    return Verified(Fix(remedy.title, not changes, edits, changes), after, may_widen)


def _as_each_reader_has_it(
    before: LoadedProject, after: LoadedProject, files: set[Hashable]
) -> Iterator[Pair]:
    """The policies of every agent that reads an edited file, with and without each other layer."""
    workspace = before.workspace
    for agent in before.agents:
        old_layers, new_layers = before.layers_of(agent), after.layers_of(agent)
        layers = {s: old_layers.get(s, set()) | new_layers.get(s, set()) for s in Scope}
        edited = {p for paths in layers.values() for p in paths if workspace.identity(p) in files}
        shared = layers.pop(Scope.PROJECT)
        optional = [*layers.values()]
        if any(map(workspace.is_linked, edited)):  # so it may be all the policy that someone has
            optional = [
                own for paths in (*optional, shared) for own in (paths - edited, paths & edited)
            ]
        elif edited - shared - layers[Scope.LOCAL]:  # other projects read it too
            optional.append(shared)
        for absent in absences([*filter(None, optional)]):
            if edited - absent:
                old, new = before.without(absent), after.without(absent)
                yield from old.paired_with(new, agent, in_force_only=False)


def _beside(
    other: LoadedProject, before: LoadedProject, after: LoadedProject
) -> tuple[LoadedProject, LoadedProject]:
    """Another project, before and after the edit to this one."""
    changes = changes_between(before.workspace, after.workspace)
    old, new = (
        {before.workspace.on_disk(c[side].path): c[side].to_bytes() for c in changes}
        for side in (0, 1)
    )
    return other.with_files(old), other.with_files(new)


def _beyond_these_files(remedy: Remedy) -> tuple[str, ...]:
    """Why an edit is not safe although it changes no decision."""
    if remedy.add or remedy.edits:
        return (_ADDS,)
    return () if only_removes_allows(remedy) else (_UNGUARDS,)


def _compared(pairs: Sequence[Pair], wanted: Wanted) -> Comparison:
    """One change makes a fix unsafe, so only a proof that there is none is worth a long search."""
    for states in _STATES_TO_SPEND:
        with limited(states):
            comparison = compare(pairs, wanted)
        if comparison.changes or all(doubt.reason != SPENT for doubt in comparison.doubts):
            break
    # That doubt comes only beside a change or another doubt, so the fix is unsafe without it too.
    return comparison._replace(doubts=tuple(d for d in comparison.doubts if d.reason != NOT_ASKED))


def _repeats_a_secret(project: LoadedProject, edits: Iterable[Edit]) -> bool:
    """Output masks it, so whoever applied the printed edit would write the mask."""
    return any(project.secrets.mask(edit.text) != edit.text for edit in edits)


def _broken_files(project: LoadedProject, agent: str) -> set[str]:
    defects = (d for policy in project.policies_of(agent_named(agent)) for d in policy.defects)
    return {defect.span.source.path for defect in defects if defect.check == "invalid-file"}


def _objection(before: P, trial: Verified[P], finding: Finding, remedy: Remedy) -> str | None:
    """Unless the edit ends the finding, and causes no error or warning.

    One that it only uncovers is no objection, such as the next of a group that was shown as one.
    """
    is_removed = not remedy.add and any(origin.span == finding.span for origin in remedy.remove)
    causable = set(CHECK_IDS) if trial.may_widen else set(CHECK_IDS) - _EXPOSURES
    reports = (
        before.report(),
        trial.after.report(causable if is_removed else {*causable, finding.check}),
    )
    old, new = (own.findings + own.ignored for own in reports)
    counts = [[*map(_cause, findings)].count(_cause(finding)) for findings in (old, new)]
    if counts[1] >= counts[0]:
        return _LEAVES
    known = Counter(_place(f) for f in old if _is_serious(f) or f.check not in _EXPOSURES)
    for own in (f for f in new if _is_serious(f) and f.check in causable):
        known[_place(own)] -= 1
        if known[_place(own)] < 0 and not _was_so_before(before, own):
            return f"the edit would add a finding of {own.check}: {own.message}"
    return None


def _was_so_before(before: LoadedProject, finding: Finding) -> bool:
    if finding.check not in _EXPOSURES or finding.witness is None:
        return False
    policies = (p for p in before.policies if p.agent == finding.agent and p.in_force)
    outcomes = (policy.decide(finding.witness.action) for policy in policies)
    return any(own.decision is Decision.ALLOW and not own.sandboxed for own in outcomes)


def _cause(finding: Finding) -> Hashable:
    """Self-escalation shows one file at a time, and another may come next."""
    file = finding.label if finding.check == "self-escalation" else None
    return _place(finding), finding.topic, file


def _place(finding: Finding) -> tuple[str, str, str, str | None]:
    return finding.agent, finding.check, finding.span.source.path, finding.rule


def _is_serious(finding: Finding) -> bool:
    return finding.severity is not Severity.INFO


def _told(comparison: Comparison) -> tuple[str, ...]:
    told = [describe(change) for change in comparison.changes]
    for _, reason in comparison.doubts:
        told.append("other actions may change" if reason == SPENT else f"may change more: {reason}")
    return tuple(dict.fromkeys(told))


def describe(change: Change) -> str:
    return f"{change.note or _NOW[change.after]}: {change.action}"
