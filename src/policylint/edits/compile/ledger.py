"""Remembers which guards `compile` wrote, so that they go with their source and the user's stay."""

from __future__ import annotations

import json
from collections.abc import Collection
from typing import Any, NamedTuple

from policylint.edits.compile.target import TargetAgent
from policylint.edits.files import FileChange, changes_between
from policylint.model.action import Decision
from policylint.model.errors import PolicylintError
from policylint.model.policy import Policy
from policylint.model.rule import Origin
from policylint.syntax.json import is_blank, parse_json
from policylint.workspace import Workspace

LOCK_FILE = "policylint.lock"
_VERSION = 1

# For each pair of source and target, and each file, the labels of the guards.
_Record = dict[str, dict[str, list[str]]]


class Settled(NamedTuple):
    """`stale` guards were removed. `kept` ones were there, and do not come from the source."""

    changes: tuple[FileChange, ...]
    stale: tuple[Origin, ...]
    kept: tuple[Origin, ...]


class Ledger:
    """`fresh` stands for what the source compiles to where the target has no files."""

    def __init__(self, workspace: Workspace, target: TargetAgent, source: str | None) -> None:
        self._workspace, self._target = workspace, target
        self._key = f"{source or 'invariants'} to {target.agent.name}"
        self._record = _read(workspace)
        own = self._record.get(self._key, {})
        self._ours = {(path, label) for path, labels in own.items() for label in labels}
        self._before = _guards(target.load(workspace).policies[0])

    def without_stale(self, fresh: Policy) -> Workspace:
        needed = _labels(fresh)
        ours = (key for key in self._before if key in self._ours and key[1] not in needed)
        if stale := [self._before[key] for key in ours]:
            rewrite = self._target.agent.writer()(self._workspace, stale, ())
            return self._workspace.with_edits(rewrite.edits)
        return self._workspace

    def settled(self, edited: Workspace, fresh: Policy) -> Settled:
        needed, after = _labels(fresh), _guards(self._target.load(edited).policies[0])
        own: dict[str, list[str]] = {}
        for path, label in sorted(after):
            is_ours = (path, label) in self._ours or (path, label) not in self._before
            if is_ours and label in needed:
                own.setdefault(path, []).append(label)
        changes = changes_between(self._workspace, edited)
        if own != self._record.get(self._key, {}):
            record = {
                key: files for key, files in (self._record | {self._key: own}).items() if files
            }
            data = {"version": _VERSION, "guards": dict(sorted(record.items()))}
            locked = self._workspace.with_files({LOCK_FILE: json.dumps(data, indent=2) + "\n"})
            changes += changes_between(self._workspace, locked)
        before = self._before.items()
        stale = (origin for key, origin in before if key in self._ours and key not in after)
        kept = (origin for key, origin in before if key in after and key[1] not in needed)
        return Settled(changes, tuple(stale), tuple(kept))


def _guards(policy: Policy) -> dict[tuple[str, str], Origin]:
    """By file and label, in the files' order."""
    found = []
    for origin, rules in policy.written.items():
        if origin.decision is not Decision.ALLOW and origin.span:
            kind = min(rules, key=lambda rule: (rule.implied, rule.kind)).kind
            label = f"{origin.decision} {kind} {origin.text}"
            found.append((origin.span.source.path, origin.span.start, label, origin))
    found.sort(key=lambda own: own[:3])
    return {(path, label): origin for path, _, label, origin in found}


def _labels(policy: Policy) -> Collection[str]:
    return {label for _, label in _guards(policy)}


def _read(workspace: Workspace) -> _Record:
    source = workspace.read(LOCK_FILE)
    if source is None or is_blank(source):
        return {}
    help = "restore it, or delete it: the guards in the files then count as your own"
    try:
        data: Any = parse_json(source).plain()
    except PolicylintError as error:
        raise PolicylintError(error.message, error.span, help) from error
    is_known = isinstance(data, dict) and data.get("version") == _VERSION
    if not (is_known and _is_record(data.get("guards"))):
        message = f"not a version {_VERSION} record of the guards that `compile` wrote"
        raise PolicylintError(message, source.first_line, help)
    record: _Record = data["guards"]
    return record


def _is_record(data: Any) -> bool:
    if not isinstance(data, dict) or not all(isinstance(own, dict) for own in data.values()):
        return False
    lists = [labels for files in data.values() for labels in files.values()]
    return all(isinstance(own, list) and all(isinstance(x, str) for x in own) for own in lists)
