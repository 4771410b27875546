"""Markdown that fits a pull-request comment."""

from collections.abc import Iterator
from functools import partial

from policylint.report.ci.digest import Digest, Item
from policylint.report.markup import code, plain
from policylint.report.overview import Overview
from policylint.report.style import Style, counted

_LONGEST_COMMENT = 60_000  # GitHub refuses more than 65,536 characters
_LONGEST_TEXT, _LONGEST_CELL = 400, 100
_MOST_ROWS = _MOST_SECTIONS = 30


def render_markdown(digest: Digest, overview: Overview) -> str:
    style = Style(secrets=digest.secrets)
    blocks = [f"## policylint {digest.command}", plain(style(digest.summary))]
    if overview.is_needed:
        blocks += _overview(overview, style)
    else:
        blocks += (
            f"**no answer** {plain(_short(own, style))}" for own in digest.failures[:_MOST_ROWS]
        )
    # An equal share each, so that a long section cannot crowd out the others.
    sections = digest.sections[:_MOST_SECTIONS]
    share = (_LONGEST_COMMENT - sum(map(len, blocks))) // max(len(sections), 1)
    for section in sections:
        if section.heading:
            blocks.append(f"### {plain(_short(section.heading, style))}")
        lines: list[str] = []
        room = share - len(blocks[-1]) * bool(section.heading)
        for number, item in enumerate(section.items):
            text = "\n".join(_item(item, digest, style))
            room -= len(text) + 1
            if room < 200:
                left = counted(len(section.items) - number, "more item")
                lines.append(f"- and {left}; `--format json` lists all")
                break
            lines.append(text)
        blocks.append("\n".join(lines))
    if unshown := len(digest.sections) - len(sections):
        blocks.append(f"And {counted(unshown, 'more section')}; `--format html` shows all.")
    return "\n\n".join(filter(None, blocks))


def _overview(overview: Overview, style: Style) -> Iterator[str]:
    def cell(text: str) -> str:
        """In a table a bar ends the cell, even inside code."""
        return plain(_short(text, style, _LONGEST_CELL).replace("|", "\u00a6"))

    columns = overview.columns
    rows = [
        [cell(row.name), *map(row.shown, columns), cell(row.remark)]
        for row in overview.rows[:_MOST_ROWS]
    ]
    everything = counted(overview.repositories, "repository", "repositories")
    unshown = len(overview.rows) - len(rows)
    totals = (f"{total:,}" for total in overview.totals)
    rows.append([f"**{everything}**", *totals, f"{unshown:,} not listed" * bool(unshown)])
    head = [["repository", *columns, ""], ["---", *["--:"] * len(columns), "---"]]
    yield "\n".join(f"| {' | '.join(cells)} |" for cells in (*head, *rows))
    if overview.causes:
        yield "### Commonest causes"
        yield "\n".join(
            f"- **{tally}** in {count:,}: {code(_short(text, style, _LONGEST_CELL))}"
            for tally, text, count in overview.causes
        )


def _short(text: str, style: Style, longest: int = _LONGEST_TEXT) -> str:
    text = style(text)
    return text if len(text) <= longest else text[:longest] + "…"


def _item(item: Item, digest: Digest, style: Style) -> Iterator[str]:
    short, place = partial(_short, style=style), item.place
    where = f" ({code(short(f'{digest.path(place.path)}:{place.line}'))})" if place else ""
    label = f"{item.severity} {item.kind}" if digest.command == "check" else item.kind
    yield f"- **{label}**: {plain(short(item.message))}{where}"
    for heading, text, is_code in item.all_details:
        yield f"  - {heading}: {(code if is_code else plain)(short(text))}"
