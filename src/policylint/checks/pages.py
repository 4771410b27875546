"""Each check's page, from `rules/checks/`. Its examples are also its tests."""

import os
from typing import NamedTuple

from policylint.data import RULES_FOLDER
from policylint.workspace import decode


class PageExample(NamedTuple):
    """Files, by path, that get the finding, and the same files repaired."""

    title: str
    wrong: dict[str, str]
    right: dict[str, str]


class Page(NamedTuple):
    id: str
    summary: str
    severity: str
    why: str
    examples: tuple[PageExample, ...]


def load_page(check: str) -> Page:
    from policylint.syntax.yaml import parse_yaml

    with open(os.path.join(RULES_FOLDER, "checks", f"{check}.yaml"), "rb") as file:
        document = parse_yaml(decode(f"rules/checks/{check}.yaml", file.read()))
    document.mapping(("summary", "severity", "why", "examples"))
    examples = (PageExample(**item.plain()) for item in document.required("examples").sequence())
    summary, severity, why = (document.required(key).string() for key in Page._fields[1:4])
    return Page(check, summary, severity, why.strip(), tuple(examples))
