"""The keys of `policylint.yaml`, from its schema, and the names that its values can hold."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files

from policylint.checks.pages import load_page
from policylint.editor.cursor import Caret
from policylint.editor.projects import with_usable_config
from policylint.model.finding import CHECK_IDS
from policylint.model.source import Json
from policylint.project import Project

_CLAIMS = {
    "never": "None of these actions runs without a prompt",
    "block": "Every one of these actions is denied",
    "always": "Every one of these actions runs without a prompt",
    "only": "Of these kinds of action, nothing else runs without a prompt",
}
_TERMS = {
    "shell": "Commands that match a glob",
    "read": "Reading the paths that match a glob",
    "write": "Writing the paths that match a glob",
    "fetch": "Fetching the URLs that match a glob",
    "mcp": "MCP tools, as server/tool",
    "effect": "Every known action that has an effect",
}
_OPERATORS = {
    "or": "The actions of either side",
    "and": "The actions of both sides",
    "except": "The actions on the left that are not on the right",
}


def config_keys(cursor: Caret) -> Mapping[str, str]:
    shapes = _shapes_at(cursor.keys) if cursor.is_key and " " not in cursor.typed else ()
    members = (member for shape in shapes for member in shape.get("properties", {}).items())
    return {key: shape.get("description", "") for key, shape in members}


def config_values(project: Project, cursor: Caret) -> Mapping[str, str]:
    match cursor.keys:
        case ("extends",):
            from policylint.proofs.invariants import bundled_packs

            return bundled_packs()
        case ("invariants", "assert"):
            return _next_in_assertion(project, cursor.typed)
        case ("ignore", "check"):
            return {check: load_page(check).summary for check in CHECK_IDS}
        case ("programs", *_, "effect") | ("effects", _, "implies"):
            return _effects(project)
    return {name: "" for shape in _shapes_at(cursor.keys) for name in shape.get("enum", ())}


def _next_in_assertion(project: Project, typed: str) -> Mapping[str, str]:
    if typed.count('"') % 2:
        return {}
    match re.findall(r'"[^"]*"|[()]|[\w-]+', typed.rstrip("abcdefghijklmnopqrstuvwxyz-")):
        case []:
            return _CLAIMS
        case [*_, "effect"]:
            return _effects(project)
        case [*_, last] if last in ("(", *_CLAIMS, *_OPERATORS):
            return _TERMS
        case [*_, last] if last in _TERMS:
            return {}
    return _OPERATORS


def _effects(project: Project) -> Mapping[str, str]:
    effects = with_usable_config(project).catalog.effects
    return {name: effect.about for name, effect in effects.items()}


def _shapes_at(keys: tuple[str, ...]) -> list[Json]:
    shapes = [_schema()]
    for key in keys:
        members = (shape.get("properties", {}).get(key) for shape in shapes)
        shapes = [shape for member in members if member for shape in _alternatives(member)]
    return shapes


def _alternatives(shape: Json) -> Iterator[Json]:
    """A cursor's keys skip lists, so a list's items count as the list."""
    yield shape
    for inner in [*shape.get("anyOf", ()), *filter(None, [shape.get("items")])]:
        yield from _alternatives(inner)


@cache
def _schema() -> Json:
    schema: Json = json.loads((files("policylint") / "schemas/config.schema.json").read_bytes())
    return schema
