"""One page that needs no other file. Its policy lets only its own script and style run."""

import html
import os
from base64 import b64encode
from collections.abc import Callable, Iterator
from hashlib import sha256

from policylint.report.ci.digest import Detail, Digest, Item
from policylint.report.overview import Overview, RepositoryRow
from policylint.report.style import Style, counted

_Text = Callable[[str], str]


def render_html(digest: Digest, overview: Overview) -> str:
    style = Style(secrets=digest.secrets)

    def text(value: str) -> str:
        """In ASCII, so that the page is right in whatever encoding it is printed."""
        return html.escape(style(value)).encode("ascii", "xmlcharrefreplace").decode()

    css, script = _asset("page.css"), _asset("page.js")
    policy = f"default-src 'none'; style-src {_hash(css)}; script-src {_hash(script)}"
    options = "".join(f"<option>{column}</option>" for column in overview.columns)
    heads = "".join(
        f'<th scope="col"><button>{title}</button></th>'
        for title in ("repository", *overview.columns, "note")
    )
    totals = "".join(f"<td>{total:,}</td>" for total in overview.totals)
    everything = counted(overview.repositories, "repository", "repositories")
    rows = "\n".join(line for row in overview.rows for line in _row(row, overview, text))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width">
<title>policylint {digest.command}</title>
<style>{css}</style>
<h1>policylint {digest.command}</h1>
<p>{text(digest.summary)}</p>
<main>
<section>
<p class="filters">
<input id="words" type="search" placeholder="Filter by any text" aria-label="Filter by any text">
<select id="tally" aria-label="Show only"><option value="">everything</option>{options}</select>
<output id="shown"></output>
</p>
<table id="repositories">
<thead><tr>{heads}</tr></thead>
{rows}
<tfoot><tr><th scope="row">{everything}</th>{totals}<td></td></tr></tfoot>
</table>
</section>
{"".join(_causes(overview, text))}
</main>
<script>{script}</script>
</html>"""


def _asset(name: str) -> str:
    with open(os.path.join(os.path.dirname(__file__), name), encoding="ascii") as file:
        return file.read()


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _row(row: RepositoryRow, overview: Overview, text: _Text) -> Iterator[str]:
    is_open = not overview.is_needed
    yield f'<tbody><tr><th scope="row"><button aria-expanded="{str(is_open).lower()}">'
    yield f"{text(row.name)}</button></th>"
    for column in overview.columns:
        count = row.counts[column]
        yield f'<td class="{column if count else "none"}" data-count="{count}">'
        yield f"{row.shown(column)}</td>"
    yield f'<td class="{"error" if row.failures else "none"}">{text(row.remark)}</td></tr>'
    yield f'<tr{" hidden" * (not is_open)}><td colspan="{len(overview.columns) + 2}">'
    yield from (f'<p class="error">{text(failure)}</p>' for failure in row.failures[1:])
    for name, digest in row.digests.items():
        yield f"<h3>In {text(name)}</h3>" * (name != row.name)
        for section in digest.sections:
            yield f"<h4>{text(section.heading)}</h4>" * bool(section.heading)
            yield from ("".join(_item(item, text)) for item in section.items)
    yield "<p>Nothing to report.</p>" * (not row.items and not row.remark)
    yield "</td></tr></tbody>"


def _item(item: Item, text: _Text) -> Iterator[str]:
    tally = item.tally or ""
    label = item.kind if tally in ("", item.kind) else f"{tally} {item.kind}"
    yield f'<article data-tally="{tally}" data-cause="{text(item.cause or "")}">'
    yield f'<p><b class="{tally}">{text(label)}</b> {text(item.message)}'
    yield f" <small>{text(str(item.place))}</small></p>" if item.place else "</p>"
    if item.steps:
        outcomes = {own.text: f" <small>{text(own.heading)}</small>" for own in item.details}
        steps = (f"<li><code>{text(own)}</code>{outcomes.get(own, '')}</li>" for own in item.steps)
        yield f"<ol>{''.join(steps)}</ol>"
    details = [own for own in item.details if own.text not in item.steps]
    details += [Detail(why, str(span.location), True) for span, why in item.related]
    yield "<dl>"
    for heading, value, is_code in details:
        shown = f"<code>{text(value)}</code>" if is_code else text(value)
        yield f"<dt>{text(heading)}</dt><dd>{shown}</dd>"
    yield "</dl></article>"


def _causes(overview: Overview, text: _Text) -> Iterator[str]:
    if overview.causes and overview.is_needed:
        yield '<aside><h2>Commonest causes</h2><ul id="causes">'
        for tally, cause, count in overview.causes:
            where = counted(count, "repository", "repositories")
            yield f'<li><b class="{tally}">{tally}</b> in {where}'
            yield f'<button data-tally="{tally}">{text(cause)}</button></li>'
        yield "</ul></aside>"
