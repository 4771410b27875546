"""Respells the paths in a nested project's results from a folder above it."""

import posixpath
from dataclasses import fields, is_dataclass, replace
from operator import is_
from typing import Any, TypeVar

from policylint.checks.runner import digest
from policylint.model.finding import Finding
from policylint.model.pattern import Pattern
from policylint.model.source import Source

_T = TypeVar("_T")


def moved_path(path: str, folder: str) -> str:
    """A personal file is the same from everywhere."""
    is_fixed = folder == "." or path.startswith(("/", "~/"))
    return path if is_fixed else posixpath.normpath(f"{folder}/{path}")


def is_shared(finding: Finding) -> bool:
    """Whether it lies in a personal or managed file, and is the same for every project."""
    source = finding.span.source
    others = [span.source for span, _ in finding.related] if source.given else []
    return all(own.path.startswith(("/", "~/")) for own in (source, *others))


def moved_fingerprint(finding: Finding, folder: str) -> str:
    is_fixed = folder == "." or is_shared(finding)
    return finding.fingerprint if is_fixed else digest(f"{folder}/{finding.fingerprint}")


def moved(result: _T, folder: str) -> _T:
    """With every Source in it renamed. An action's path stays as its agent would spell it."""
    seen: dict[int, Any] = {}

    def move(value: Any) -> Any:
        if isinstance(value, str | Pattern) or not (
            isinstance(value, tuple) or is_dataclass(value)
        ):
            return value
        if id(value) not in seen:
            seen[id(value)] = rebuilt(value)
        return seen[id(value)]

    def rebuilt(value: Any) -> Any:
        if isinstance(value, Source):
            given = value.given and moved_path(value.given, folder)
            return replace(value, path=moved_path(value.path, folder), given=given)
        if isinstance(value, tuple):
            parts = [*map(move, value)]
            make = getattr(value, "_make", tuple)
            return value if all(map(is_, parts, value)) else make(parts)
        own = {field.name: getattr(value, field.name) for field in fields(value)}
        changed = {name: new for name, old in own.items() if (new := move(old)) is not old}
        if isinstance(value, Finding):
            changed["fingerprint"] = moved_fingerprint(value, folder)
        return replace(value, **changed) if changed else value

    return result if folder == "." else move(result)
