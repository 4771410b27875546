"""A baseline: the findings that a project has accepted for now, so that only new ones fail."""

import json
import os

from policylint.checks.report import CheckReport
from policylint.model.errors import PolicylintError
from policylint.syntax.json import parse_json
from policylint.workspace import Workspace

FORMAT_VERSION = 1


def baseline_text(report: CheckReport) -> str:
    """Only the fingerprint counts; the other fields are for whoever reviews the file."""
    entries = [
        {"path": f.span.source.path, "check": f.check, "rule": f.rule, "fingerprint": f.fingerprint}
        for f in report.findings
    ]
    entries.sort(key=lambda entry: [value or "" for value in entry.values()])
    data = {"version": FORMAT_VERSION, "findings": report.secrets.mask_json(entries)}
    return json.dumps(data, indent=2) + "\n"


def read_baseline(path: str) -> frozenset[str]:
    source = Workspace.at(".", None).read(os.path.abspath(path))
    if source is None:
        raise PolicylintError(f"{path}: no such baseline", help="make one with --write-baseline")
    document = parse_json(source)
    version = document.required("version")
    if version.integer() != FORMAT_VERSION:
        raise version.error(f"this policylint reads baselines of version {FORMAT_VERSION} only")
    entries = document.required("findings").sequence()
    return frozenset(entry.required("fingerprint").string() for entry in entries)
