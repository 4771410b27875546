"""What a run over many repositories opens with: a row for each, and the commonest causes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from policylint.model.secrets import Secrets
from policylint.model.source import Json
from policylint.report.style import Style, counted

if TYPE_CHECKING:
    from policylint.report.ci.digest import Digest, Item
    from policylint.survey.each import Survey

# The worst first. A column that is not always shown appears once something is counted in it.
_COLUMNS = {
    "check": {"error": True, "warning": True, "info": False, "undecided": False},
    "prove": {"refuted": True, "undecided": True, "proved": True},
    "diff": {
        "loosened": False,
        "invalid": False,
        "wider": True,
        "undecided": False,
        "narrower": True,
    },
}
_COLOURS = {"error": "red", "refuted": "red", "warning": "yellow", "proved": "green"}
_MOST_CAUSES = 10
_WIDEST_NAME = 60


class RepositoryRow(NamedTuple):
    """`digests` are by project. `failures` say what got no answer, and `note` why there is none."""

    name: str
    digests: Mapping[str, Digest]
    counts: Counter[str]
    failures: tuple[str, ...]
    note: str | None

    @property
    def items(self) -> list[Item]:
        return [item for digest in self.digests.values() for item in digest.items]

    def shown(self, column: str) -> str:
        """A zero would read as a clean result."""
        return f"{self.counts[column]:,}" if self.digests else "-"

    @property
    def remark(self) -> str:
        return f"no answer: {self.failures[0]}" if self.failures else self.note or ""


class CommonCause(NamedTuple):
    tally: str
    text: str
    repositories: int


class Overview(NamedTuple):
    """Rows come worst first. No text here is masked yet."""

    columns: tuple[str, ...]
    rows: tuple[RepositoryRow, ...]
    causes: tuple[CommonCause, ...]
    repositories: int
    secrets: Secrets

    @property
    def is_needed(self) -> bool:
        return self.repositories > 1

    @property
    def totals(self) -> list[int]:
        return [sum(row.counts[column] for row in self.rows) for column in self.columns]

    def to_json(self) -> Json:
        rows = [
            {
                "path": row.name,
                "counts": {column: row.counts[column] for column in self.columns},
                "failures": list(row.failures),
                "note": row.note,
            }
            for row in self.rows
        ]
        causes = [
            {"kind": tally, "cause": text, "repositories": count}
            for tally, text, count in self.causes
        ]
        masked: Json = self.secrets.mask_json({"repositories": rows, "causes": causes})
        return masked


def overview_of(
    command: str, survey: Survey[Any], digests: Mapping[str, Digest], notes: Mapping[str, str]
) -> Overview:
    """`digests` and `notes` are by project. Any other name, a shared file's, gets its own row."""
    homes = survey.repositories()
    by_row: dict[str, dict[str, Digest]] = {home: {} for home in homes.values()}
    failures: dict[str, list[str]] = {}
    for name, digest in digests.items():
        by_row.setdefault(homes.get(name, name), {})[name] = digest
        failures.setdefault(homes.get(name, name), []).extend(digest.failures)
    for target, _, cause in survey.failed:
        name = survey.name_of(target)
        told = cause if homes[name] == name else f"in {name}: {cause}"
        failures.setdefault(homes[name], []).append(told)
    noted = {homes[name]: note for name, note in notes.items()}
    rows = []
    for name, own in by_row.items():
        counts = Counter(item.tally for d in own.values() for item in d.items if item.tally)
        failed = tuple(failures.get(name, ()))
        note = noted.get(name) or (None if own or failed else "no policy")
        rows.append(RepositoryRow(name, own, counts, failed, note))
    known = _COLUMNS[command]
    columns = [c for c, always in known.items() if always or any(row.counts[c] for row in rows)]
    rows.sort(key=lambda row: (not row.failures, [-row.counts[c] for c in columns], row.name))
    seen = Counter(
        cause
        for row in rows
        for cause in {(i.tally, i.cause) for i in row.items if i.severity and i.tally and i.cause}
    )
    causes = sorted(
        (CommonCause(*cause, count) for cause, count in seen.items()),
        key=lambda cause: (-cause.repositories, columns.index(cause.tally), cause.text),
    )
    secrets = Secrets().merged(*(digest.secrets for digest in digests.values()))
    count = len({*homes.values()})
    return Overview(tuple(columns), tuple(rows), tuple(causes[:_MOST_CAUSES]), count, secrets)


def render_overview(overview: Overview, style: Style) -> str:
    return "\n".join([*_table(overview, style), *_causes(overview, style)])


def _table(overview: Overview, style: Style) -> Iterator[str]:
    plain = style._replace(colour=False)
    last = counted(overview.repositories, "repository", "repositories")
    width = min(max(len(last), *(len(plain(row.name)) for row in overview.rows)), _WIDEST_NAME)

    def line(name: str, counts: Iterable[str], remark: str = "") -> str:
        cells = (
            style(count.rjust(len(column)), "dim" if count in "0-" else _COLOURS.get(column))
            for column, count in zip(overview.columns, counts, strict=True)
        )
        return "  ".join((plain(name).ljust(width), *cells, style(remark))).rstrip()

    yield style("  ".join(("repository".ljust(width), *overview.columns)), "bold")
    for row in overview.rows:
        yield line(row.name, map(row.shown, overview.columns), row.remark)
    yield line(last, (f"{total:,}" for total in overview.totals))


def _causes(overview: Overview, style: Style) -> Iterator[str]:
    if overview.causes:
        yield f"\n{style('Commonest causes, by the repositories that have them', 'bold')}"
    for tally, text, count in overview.causes:
        yield f"{count:>6,}  {style(f'{tally:9}', _COLOURS.get(tally, 'blue'))}  {style(text)}"
