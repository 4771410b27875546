"""Turns a check's remedy into a fix, by loading the edited policy and comparing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

from policylint.agents import agent_named
from policylint.checks.report import CheckReport
from policylint.compare.changes import Change, Comparison, replayed
from policylint.compare.policies import Pair, compare
from policylint.edits.files import changes_between
from policylint.loaded import LoadedProject, absences
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import path_word
from policylint.model.errors import PolicylintError
from policylint.model.finding import Finding, Fix, Remedy, Severity
from policylint.model.pattern import ANYTHING
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role, Rule, Scope
from policylint.model.source import Edit
from policylint.solver.budget import SPENT, limited

# Verifying a fix loads every rule again, so a report verifies only its worst findings' fixes.
_RULES_TO_RELOAD = 5_000
_FEWEST_FIXES = 3
_STATES_TO_SPEND = (1_200, 200_000)
_ADDS = "changes no decision of these files, but may overrule a personal one"
_UNGUARDS = "changes no decision now, but removes a guard that a later edit may need"
_ON_LINES = "may change how compound lines, or the files that commands name, are decided"
_NOW = {
    Decision.ALLOW: "now runs with no prompt",
    Decision.ASK: "now prompts",
    Decision.DENY: "is now denied",
}
_NO_RULE = Origin("no rule matches", Decision.ASK, Role.DEFAULT)
_LINES = {
    Kind.SHELL: ("{} &", "{};", "({})", "{} > out.txt", "{} && unlisted", "{} ../out.txt"),
    Kind.READ: ("cat {}",),
    Kind.WRITE: ("touch {}", "echo text > {}"),
}

P = TypeVar("P", bound=LoadedProject)


class Verified(NamedTuple, Generic[P]):
    fix: Fix
    after: P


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
    if not unsafe and not any(map(only_removes_allows, finding.remedies)):
        return None
    for remedy in finding.remedies:
        draft = _drafted(project, remedy.agent or finding.agent, remedy, sharing)
        if draft is None:
            continue
        # Half of all remedies fail this, and are then not worth comparing.
        if (
            unsafe
            and not only_removes_allows(remedy)
            and not _only_improves(project, draft.after, finding)
        ):
            continue
        trial = _judged(project, draft, remedy, sharing)
        if trial and not trial.fix.safe and not unsafe:
            return None  # a later remedy might be safe only because it drops what was meant
        if trial and (trial.fix.safe or _only_improves(project, trial.after, finding)):
            return trial
    return None


def only_removes_allows(remedy: Remedy) -> bool:
    """Nothing else can be safe: any other edit may overrule a file that was not read."""
    are_allows = all(o.role is Role.RULE and o.decision is Decision.ALLOW for o in remedy.remove)
    return are_allows and not remedy.add and not remedy.edits


def try_remedy(
    project: P, agent_name: str, remedy: Remedy, sharing: Sharing = ALONE
) -> Verified[P] | None:
    """The edit and what it changes; None if it cannot be written, or breaks a file."""
    draft = _drafted(project, agent_name, remedy, sharing)
    return draft and _judged(project, draft, remedy, sharing)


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


def _judged(project: P, draft: _Draft[P], remedy: Remedy, sharing: Sharing) -> Verified[P] | None:
    edits, files, after = draft
    try:
        pairs = [*_as_each_reader_has_it(project, after, files)]
        for other in dict.fromkeys(p for file in files for p in sharing.readers.get(file, ())):
            pairs += _as_each_reader_has_it(*_beside(other, project, after), files)
        changes = _told(_compared(pairs)) or _misgivings(remedy, pairs)
    except PolicylintError:
        return None
    return Verified(Fix(remedy.title, not changes, edits, changes), after)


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


def _misgivings(remedy: Remedy, pairs: Sequence[Pair]) -> tuple[str, ...]:
    """Why an edit is not safe although the policies decide every simple command alike."""
    if remedy.add or remedy.edits:
        return (_ADDS,)
    if not only_removes_allows(remedy):
        return (_UNGUARDS,)
    for old, new in pairs:
        removed = _removed(old, new)
        if not all(rule.globs or rule.implied for rule in removed):  # a regex has no examples
            return (_ON_LINES,)
        for line in _lines_around(old, removed):
            if isinstance(change := replayed(old, new, line), Change):
                return (describe(change),)
    plain = _compared([(_plain_rules(old), _plain_rules(new)) for old, new in pairs])
    return () if plain.is_proved_equal else (_ON_LINES,)


def _plain_rules(policy: Policy) -> Policy:
    """Without the entries that an agent may pass over in a compound line, or for an operand.

    Those are its built-in allows, modes, rules for a whole tool, and the guards of file tools.
    """

    def binds(rule: Rule) -> bool:
        is_written = rule.origin.role is Role.RULE
        if rule.decision is Decision.ALLOW:
            return is_written and rule.pattern is not ANYTHING
        return not (is_written and rule.kind.is_path)

    kept = (rule for rule in policy.rules if rule.kind not in _LINES or binds(rule))
    rest = (Rule(kind, ANYTHING, Decision.ASK, _NO_RULE) for kind in _LINES)
    return replace(policy, rules=(*kept, *rest))


def _removed(old: Policy, new: Policy) -> set[Rule]:
    gone = Counter(o.text for o in old.written) - Counter(o.text for o in new.written)
    return {
        r for o, rules in old.written.items() if o.text in gone for r in rules if r.kind in _LINES
    }


def _lines_around(policy: Policy, removed: set[Rule]) -> Iterator[Action]:
    """Rules for the same commands may differ in a flag, such as `allowRedirection`.

    So lines are tried in each part of a removed rule that another rule marks off.
    """
    kinds = {rule.kind for rule in removed}
    globs = (glob for rule in policy.rules for glob in rule.globs if glob.kind in kinds)
    for example in dict.fromkeys(action for glob in globs for action in glob.examples()[:2]):
        matching = policy.tables[example.kind].matching(policy.places.subject(example))
        if not removed.isdisjoint(matching):
            text = path_word(example.value) if example.kind.is_path else example.value
            yield from (Action(Kind.SHELL, line.format(text)) for line in _LINES[example.kind])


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
    return tuple(dict.fromkeys(told))


def describe(change: Change) -> str:
    return f"{change.note or _NOW[change.after]}: {change.action}"
