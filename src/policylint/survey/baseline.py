"""A baseline: the findings that a project has accepted for now, so that only new ones fail."""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from policylint.checks.report import CheckReport
from policylint.model.errors import PolicylintError
from policylint.model.finding import Finding
from policylint.model.source import Json, Source
from policylint.survey.discovery import base_of, repository_of
from policylint.survey.relocation import moved_fingerprint, moved_path
from policylint.syntax.document import Node
from policylint.syntax.json import parse_json
from policylint.targets import Selection
from policylint.workspace import Workspace, folders_above

FORMAT_VERSION = 1


class Baseline(NamedTuple):
    """`top` is the folder that its paths start from. A fingerprint stands for such a path too."""

    top: str = "/"
    fingerprints: frozenset[str] = frozenset()

    def accepts(self, root: str, finding: Finding) -> bool:
        known = self.fingerprints
        return bool(known) and moved_fingerprint(finding, os.path.relpath(root, self.top)) in known


def read_baseline(path: str, targets: Sequence[Selection]) -> Baseline:
    entries = _entries(path)
    fingerprints = frozenset(entry.required("fingerprint").string() for entry in entries)
    starts = (os.path.dirname(os.path.abspath(path)), base_of(targets))
    folders = (folder for start in starts for folder in (start, *folders_above(start, "/")))
    candidates = dict.fromkeys([*folders, *(target.root for target in targets)])
    # The file does not say where it was written, and may have been moved since.
    return Baseline(max(candidates, key=lambda top: _found_in(top, entries)), fingerprints)


def _entries(path: str) -> list[Node]:
    source = Workspace.at(".", None).read(os.path.abspath(path))
    if source is None:
        raise PolicylintError(f"{path}: no such baseline", help="make one with --write-baseline")
    document = parse_json(source)
    version = document.required("version")
    if version.integer() != FORMAT_VERSION:
        raise version.error(f"this policylint reads baselines of version {FORMAT_VERSION} only")
    return document.required("findings").sequence()


def _found_in(top: str, entries: Iterable[Node]) -> int:
    """A point for each entry whose file lies there, and another if that holds its rule."""
    workspace = Workspace.at(top, None)

    @cache
    def read(path: str) -> Source | None:
        with suppress(PolicylintError):
            return workspace.read(path)
        return None

    def points(path: Node | None, rule: Node | None) -> int:
        source = read(str(path.value)) if path else None
        return 0 if source is None else 1 + (rule is not None and str(rule.value) in source.text)

    return sum(points(entry.get("path"), entry.get("rule")) for entry in entries)


def require_replaceable(path: str) -> None:
    """One slip of the hand would otherwise put a baseline in the place of the policy."""
    if os.path.lexists(path):
        try:
            for entry in _entries(path):
                entry.required("fingerprint")
        except PolicylintError:
            message = f"{path}: exists and is not a baseline, so nothing was written"
            raise PolicylintError(message, help="name a new file") from None


def baseline_text(path: str, base: str, reports: Iterable[tuple[str, CheckReport]]) -> str:
    """Of each project's root and report, for a file at `path`."""
    folder = os.path.dirname(os.path.abspath(path))
    top = repository_of(base) or (folder if os.path.commonpath([folder, base]) == folder else base)
    entries: dict[str, Json] = {}
    for root, report in reports:
        own = os.path.relpath(root, top)
        for finding in report.findings:
            fingerprint = moved_fingerprint(finding, own)
            where = moved_path(finding.span.source.name, own)
            entry = {"path": where, "check": finding.check, "rule": finding.rule}
            entries[fingerprint] = report.secrets.mask_json(entry) | {"fingerprint": fingerprint}
    listed = sorted(entries.values(), key=lambda entry: [value or "" for value in entry.values()])
    return json.dumps({"version": FORMAT_VERSION, "findings": listed}, indent=2) + "\n"
