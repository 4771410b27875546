"""What the CI formats need of any result."""

import os
import posixpath
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from policylint.model.finding import Fix, Related, Severity
from policylint.model.secrets import Secrets
from policylint.model.source import Location
from policylint.report.style import counted

_MOST_SUMMARIES = 4


class Detail(NamedTuple):
    heading: str
    text: str
    is_code: bool = False


class Item(NamedTuple):
    """`kind` is a check's id or the like. An item with no severity is good news: no annotation.

    `steps` are a route's actions, in order. An overview counts the item under `tally`, and groups
    it with others of its `cause`.
    """

    kind: str
    severity: Severity | None
    message: str
    place: Location | None
    details: tuple[Detail, ...] = ()
    related: tuple[Related, ...] = ()
    fingerprint: str | None = None
    fix: Fix | None = None
    steps: tuple[str, ...] = ()
    tally: str | None = None
    cause: str | None = None

    @property
    def all_details(self) -> list[Detail]:
        """With the steps, unless the details hold them all."""
        steps = [Detail(f"step {n}", step, is_code=True) for n, step in enumerate(self.steps, 1)]
        is_told = {own.text for own in self.details}.issuperset(self.steps)
        return [*(() if is_told else steps), *self.details]

    @property
    def lines(self) -> list[str]:
        return [self.message, *(f"{detail.heading}: {detail.text}" for detail in self.all_details)]


class Section(NamedTuple):
    """`fallback` stands in for the place of an item that has none, where a format needs one."""

    heading: str
    items: tuple[Item, ...]
    fallback: str | None = None


class Digest(NamedTuple):
    """`folder` is the project, from the working folder. `failures` say what got no answer."""

    command: str
    summary: str
    sections: tuple[Section, ...]
    secrets: Secrets
    failures: tuple[str, ...] = ()
    folder: str = "."

    @property
    def items(self) -> list[Item]:
        return [item for section in self.sections for item in section.items]

    def path(self, path: str) -> str:
        """As CI knows the file: from the working folder, or else absolute."""
        return posixpath.normpath(posixpath.join(self.folder, os.path.expanduser(path)))


def merged(command: str, digests: Mapping[str, Digest], failures: tuple[str, ...]) -> Digest:
    """Those of several projects, by their folders."""
    if [*digests] == ["."]:
        return digests["."]._replace(failures=failures)
    sections = (
        Section(
            f"In {folder}: {section.heading}".removesuffix(": "),
            tuple(_of_project(item, folder) for item in section.items),
            section.fallback,
        )
        for folder, digest in digests.items()
        for section in digest.sections
    )
    counts = Counter(digest.summary for digest in digests.values())
    told = [f"{text} ({counted(n, 'project')})" for text, n in counts.most_common(_MOST_SUMMARIES)]
    if digests and (command == "prove" or len(counts) > _MOST_SUMMARIES):
        tallies = Counter(item.tally for digest in digests.values() for item in digest.items)
        totals = ", ".join(f"{n:,} {tally}" for tally, n in tallies.items() if tally)
        told = [f"{totals} ({counted(len(digests), 'project')})"]
    told += [f"{counted(len(failures), 'project')} with no answer"] * bool(failures)
    secrets = Secrets().merged(*(digest.secrets for digest in digests.values()))
    return Digest(command, "; ".join(told), tuple(sections), secrets, failures)


def _of_project(item: Item, folder: str) -> Item:
    """An annotation stands alone, with no heading."""
    project = Detail("project", folder, is_code=True)
    return item._replace(details=(*item.details, project)) if item.severity else item
