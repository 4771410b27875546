"""Markdown that fits a pull-request comment."""

from collections.abc import Iterator

from policylint.report.ci.digest import Digest, Item
from policylint.report.markup import code, plain
from policylint.report.style import Style, counted

_LONGEST_COMMENT = 60_000  # GitHub refuses more than 65,536 characters
_LONGEST_TEXT = 400


def render_markdown(digest: Digest) -> str:
    style = Style(secrets=digest.secrets)
    blocks = [f"## policylint {digest.command}", plain(style(digest.summary))]
    # An equal share each, so that a long section cannot crowd out the others.
    share = _LONGEST_COMMENT // max(len(digest.sections), 1)
    for section in digest.sections:
        if section.heading:
            blocks.append(f"### {plain(style(section.heading))}")
        lines: list[str] = []
        room = share
        for number, item in enumerate(section.items):
            text = "\n".join(_item(item, digest, style))
            room -= len(text) + 1
            if room < 200:
                left = counted(len(section.items) - number, "more item")
                lines.append(f"- and {left}; `--format json` lists all")
                break
            lines.append(text)
        blocks.append("\n".join(lines))
    return "\n\n".join(filter(None, blocks))


def _item(item: Item, digest: Digest, style: Style) -> Iterator[str]:
    def short(text: str) -> str:
        text = style(text)
        return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"

    place = item.span.location if item.span else None
    where = f" ({code(short(f'{digest.path(place.path)}:{place.line}'))})" if place else ""
    label = f"{item.severity} {item.kind}" if digest.command == "check" else item.kind
    yield f"- **{label}**: {plain(short(item.message))}{where}"
    for heading, text, is_code in item.details:
        yield f"  - {heading}: {(code if is_code else plain)(short(text))}"
