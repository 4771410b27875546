"""`diff`: what a change newly permits or stops, per agent, with the effects that come with it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from policylint.compare.alignment import is_exact
from policylint.compare.changes import Change, Relation
from policylint.compare.policies import Pair, compare, table_pairs
from policylint.compare.tables import EditedEntry
from policylint.model.action import Action, Decision, Kind
from policylint.model.finding import Finding
from policylint.model.pattern import NOTHING
from policylint.model.policy import Policy
from policylint.model.secrets import Secrets
from policylint.model.source import Json
from policylint.solver.budget import limited

if TYPE_CHECKING:
    from policylint.hazards.catalog import Catalog
    from policylint.hazards.effects import Effect
    from policylint.hazards.forms import Form
    from policylint.proofs.loosening import Loosening

_STATES_FOR_EFFECTS = 10_000  # for each rule; no verdict hangs on them


class FileStatus(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    MODIFIED = "modified"
    INVALID = "invalid"


class ChangedFile(NamedTuple):
    """`defect` says why a newly invalid file is invalid."""

    path: str
    status: FileStatus
    defect: Finding | None = None

    def to_json(self) -> Json:
        reason = self.defect.message if self.defect else None
        return {"path": self.path, "status": self.status.value, "reason": reason}


class NewEffect(NamedTuple):
    """An action with this effect that now runs with no prompt, and did not before."""

    effect: Effect
    change: Change
    reason: str

    def to_json(self) -> Json:
        return {"effect": self.effect.name, "reason": self.reason, **self.change.to_json()}


@dataclass(frozen=True)
class AgentDiff:
    """`reason` says what could not be decided, even where the verdict is certain without it."""

    agent: str
    title: str
    verdict: Relation
    changes: tuple[Change, ...] = ()
    effects: tuple[NewEffect, ...] = ()
    files: tuple[ChangedFile, ...] = ()
    reason: str | None = None
    notes: tuple[str, ...] = ()

    def to_json(self) -> Json:
        return {
            "agent": self.agent,
            "verdict": self.verdict.value,
            "changes": [change.to_json() for change in self.changes],
            "effects": [effect.to_json() for effect in self.effects],
            "files": [file.to_json() for file in self.files],
            "reason": self.reason,
            "notes": list(self.notes),
        }


@dataclass(frozen=True)
class Diff:
    results: tuple[AgentDiff, ...] = ()
    secrets: Secrets = Secrets()  # noqa: RUF009 (an immutable tuple)
    loosened: tuple[Loosening, ...] = ()

    def to_json(self) -> Json:
        data = {"version": 1, "results": [result.to_json() for result in self.results]}
        masked: Json = self.secrets.mask_json(
            data | {"loosened": [own.to_json() for own in self.loosened]}
        )
        return masked


def diff_policies(pairs: Iterable[Pair], catalog: Catalog) -> Diff:
    by_agent: dict[str, list[Pair]] = {}
    for old, new in pairs:
        by_agent.setdefault(new.agent, []).append((old, new))
    return Diff(tuple(_agent_diff(own, catalog) for own in by_agent.values()))


def _agent_diff(pairs: Sequence[Pair], catalog: Catalog) -> AgentDiff:
    comparison = compare(pairs)
    widens = any(change.widens for change in comparison.changes)
    olds, news = zip(*pairs, strict=True)
    return AgentDiff(
        news[0].agent,
        news[0].title,
        comparison.verdict,
        comparison.changes,
        _new_effects(pairs, catalog) if widens else (),
        tuple(_file_changes(olds, news)),
        "; ".join(dict.fromkeys(doubt.reason for doubt in comparison.doubts)) or None,
        tuple(_not_compared(olds, news)),
    )


def _not_compared(olds: Sequence[Policy], news: Sequence[Policy]) -> Iterator[str]:
    for text in sorted(_for_windows(olds) ^ _for_windows(news)):
        yield f"{text} holds a Windows path, and what it does on Windows was not compared"
    before, after = ({r.pattern for r in side[0].rules if r.respells} for side in (olds, news))
    if after - before:
        yield "in the sandbox, built-in commands also run with `~` or brackets; that is not counted"


def _for_windows(policies: Sequence[Policy]) -> set[str]:
    return {origin.text for policy in policies for origin in policy.for_windows}


def _file_changes(olds: Sequence[Policy], news: Sequence[Policy]) -> Iterator[ChangedFile]:
    before, after = ({s.path: s for p in side for s in p.sources} for side in (olds, news))
    was_invalid, is_invalid = (
        {d.span.source.path: d for p in side for d in p.defects if d.check == "invalid-file"}
        for side in (olds, news)
    )
    for path in sorted(before | after):
        if path in is_invalid and path not in was_invalid:
            yield ChangedFile(path, FileStatus.INVALID, is_invalid[path])
        elif path not in before:
            yield ChangedFile(path, FileStatus.ADDED)
        elif path not in after:
            yield ChangedFile(path, FileStatus.REMOVED)
        elif before[path] != after[path]:
            yield ChangedFile(path, FileStatus.MODIFIED)


def _new_effects(pairs: Sequence[Pair], catalog: Catalog) -> tuple[NewEffect, ...]:
    """The gravest first. Far-fetched forms, and effects of no weight, are left out."""
    found: dict[str, NewEffect] = {}
    for edited in _freeing(pairs):
        with limited(_STATES_FOR_EFFECTS):
            for form in _forms_near(edited, catalog):
                effect = form.effect
                if effect and effect.weight and not form.minor and effect.name not in found:
                    change = _change_with(edited, form)
                    if change and change.after is Decision.ALLOW:
                        found[effect.name] = NewEffect(effect, change, form.reason)
    return tuple(sorted(found.values(), key=lambda new: -new.effect.weight))


def _change_with(edited: EditedEntry, form: Form) -> Change | None:
    """Among examples, and then among the form's usual spellings. This is no proof of absence."""
    from policylint.hazards.spellings import usual

    examples = [Action(form.kind, example) for example in form.examples()]
    if change := edited.among(True, [form.pattern], examples):
        return change
    rule = edited.rule
    # An entry that names no program would take a search for every form of every program.
    is_broad = rule.implied or rule.core.after("unlisted-program") is not NOTHING
    if form.kind is not Kind.SHELL or is_broad or is_exact(rule):
        return None
    found = edited.find(True, [usual([form]), form.pattern])
    return found if isinstance(found, Change) else None


def _freeing(pairs: Sequence[Pair]) -> Iterator[EditedEntry]:
    """Added allows and removed guards."""
    for old, new in pairs:
        for tables in table_pairs(old, new):
            for edited in tables.edited:
                if (edited.rule.decision is Decision.ALLOW) != edited.removed:
                    yield edited


def _forms_near(edited: EditedEntry, catalog: Catalog) -> Iterable[Form]:
    rule = edited.rule
    if rule.kind is Kind.SHELL:
        return (form for program in catalog.reachable(rule.core) for form in program.all_forms())
    return catalog.listed(rule.kind)
