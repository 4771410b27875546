"""What the CI formats need of any result."""

import os
import posixpath
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from policylint.model.finding import Fix, Related, Severity
from policylint.model.secrets import Secrets
from policylint.model.source import Span
from policylint.report.style import counted


class Detail(NamedTuple):
    heading: str
    text: str
    is_code: bool = False


class Item(NamedTuple):
    """`kind` is a check's id or the like. An item with no severity is good news: no annotation."""

    kind: str
    severity: Severity | None
    message: str
    span: Span | None
    details: tuple[Detail, ...] = ()
    related: tuple[Related, ...] = ()
    fingerprint: str | None = None
    fix: Fix | None = None

    @property
    def lines(self) -> list[str]:
        return [self.message, *(f"{detail.heading}: {detail.text}" for detail in self.details)]


class Section(NamedTuple):
    """`fallback` stands in for the span of an item that has none, where a format needs one."""

    heading: str
    items: tuple[Item, ...]
    fallback: str | None = None


class Digest(NamedTuple):
    """`kinds` describes each kind of item. `folder` is the project, from the working folder."""

    command: str
    summary: str
    sections: tuple[Section, ...]
    kinds: Mapping[str, str]
    secrets: Secrets
    succeeded: bool = True
    folder: str = "."

    def path(self, path: str) -> str:
        """As CI knows the file: from the working folder, or else absolute."""
        return posixpath.normpath(posixpath.join(self.folder, os.path.expanduser(path)))


def merged(digests: Mapping[str, Digest], *, succeeded: bool) -> Digest:
    """Those of several projects, by their folders."""
    first, *others = digests.values()
    if [*digests] == ["."]:
        return first._replace(succeeded=succeeded)
    sections = (
        Section(
            f"In {folder}: {section.heading}".removesuffix(": "),
            tuple(_of_project(item, folder) for item in section.items),
            section.fallback,
        )
        for folder, digest in digests.items()
        for section in digest.sections
    )
    summaries = Counter(digest.summary for digest in digests.values())
    return first._replace(
        summary="; ".join(f"{text} ({counted(n, 'project')})" for text, n in summaries.items()),
        sections=tuple(sections),
        secrets=first.secrets.merged(*(digest.secrets for digest in others)),
        succeeded=succeeded,
    )


def _of_project(item: Item, folder: str) -> Item:
    """An annotation stands alone, with no heading."""
    project = Detail("project", folder, is_code=True)
    return item._replace(details=(*item.details, project)) if item.severity else item
