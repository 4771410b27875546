"""SARIF 2.1.0, for code scanning."""

import re
from urllib.parse import quote

from policylint import __version__
from policylint.model.finding import Fix, Severity
from policylint.model.source import Json, Location
from policylint.report.ci.digest import Digest, Item, Section
from policylint.report.ci.sarif_rules import sarif_rule
from policylint.report.json_text import json_text
from policylint.report.style import visible

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}


def render_sarif(digest: Digest) -> str:
    kinds = sorted({item.kind for item in digest.items if item.severity})
    driver = {"name": "policylint", "version": __version__, "semanticVersion": __version__}
    invocation = {
        "executionSuccessful": not digest.failures,
        "toolExecutionNotifications": [
            {"level": "error", "message": _message(digest, text)} for text in digest.failures
        ],
    }
    run = {
        "tool": {"driver": {**driver, "rules": [*map(sarif_rule, kinds)]}},
        "automationDetails": {"id": f"policylint/{digest.command}/"},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [
            {
                "ruleIndex": kinds.index(item.kind),
                "level": _LEVELS[item.severity],
                **_result(item, section, digest),
            }
            for section in digest.sections
            for item in section.items
            if item.severity
        ],
    }
    return json_text(
        digest.secrets.mask_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})
    )


def _result(item: Item, section: Section, digest: Digest) -> Json:
    result: Json = {"ruleId": item.kind, "message": _message(digest, *item.lines)}
    if item.place:
        result["locations"] = [_location(item.place, digest)]
    elif section.fallback:  # code scanning refuses a result with no location
        place = {
            "artifactLocation": _artifact(section.fallback, digest),
            "region": {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1},
        }
        result["locations"] = [{"physicalLocation": place}]
    if item.related:
        result["relatedLocations"] = [
            {"id": number, "message": _message(digest, text), **_location(span.location, digest)}
            for number, (span, text) in enumerate(item.related)
        ]
    if item.fingerprint:
        result["partialFingerprints"] = {"policylint/v1": item.fingerprint}
    if item.fix:
        result["fixes"] = [_fix(item.fix, digest)]
    return result


def _message(digest: Digest, *lines: str) -> Json:
    """In a SARIF message `[a](b)` is a link."""
    text = "\n".join(visible(digest.secrets.mask(line)) for line in lines)
    return {"text": re.sub(r"\[([^\[\]]*)\]\(", r"\\[\1\\](", text)}


def _artifact(path: str, digest: Digest) -> Json:
    uri = quote(digest.path(path), errors="surrogateescape")
    return {"uri": f"file://{uri}" if uri.startswith("/") else uri}


def _region(place: Location) -> Json:
    names = ("startLine", "startColumn", "endLine", "endColumn")
    return dict(zip(names, place[1:], strict=True))


def _location(place: Location, digest: Digest) -> Json:
    artifact = _artifact(place.path, digest)
    return {"physicalLocation": {"artifactLocation": artifact, "region": _region(place)}}


def _fix(fix: Fix, digest: Digest) -> Json:
    by_file: dict[str, list[Json]] = {}
    for span, text in fix.edits:
        replacement = {"deletedRegion": _region(span.location), "insertedContent": {"text": text}}
        by_file.setdefault(span.source.name, []).append(replacement)
    changes = [
        {"artifactLocation": _artifact(path, digest), "replacements": replacements}
        for path, replacements in by_file.items()
    ]
    return {"description": _message(digest, fix.title, *fix.changes), "artifactChanges": changes}
