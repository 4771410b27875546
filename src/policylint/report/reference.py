"""What `policylint rules` shows: the checks and the effects."""

from collections.abc import Iterator, Sequence

from policylint.checks.pages import Page
from policylint.hazards.effects import Effect
from policylint.hazards.forms import Form
from policylint.model.source import Json
from policylint.report.style import Style


def to_json(pages: Sequence[Page], effects: Sequence[Effect]) -> Json:
    return {
        "version": 1,
        "checks": [
            page._asdict() | {"examples": [example._asdict() for example in page.examples]}
            for page in pages
        ],
        "effects": [
            {"id": e.name, "summary": e.about, "implies": sorted(e.implies - {e.name})}
            for e in effects
        ],
    }


def render_index(pages: Sequence[Page], effects: Sequence[Effect], style: Style) -> str:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    tables = {
        "Checks": [(page.id, page.summary) for page in pages],
        "Effects": [(effect.name, effect.about.rstrip(".")) for effect in effects],
    }
    table = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    plain = style._replace(colour=False)
    for title, rows in tables.items():
        table.add_row(Text(title, "bold"))
        for name, text in rows:
            table.add_row(Text(plain(f"  {name}"), "bold blue"), Text(plain(text)))
        table.add_row()
    console = Console(
        force_terminal=style.colour, color_system="standard" if style.colour else None
    )
    with console.capture() as drawn:
        console.print(table)
    lines = (line.rstrip() for line in drawn.get().splitlines())
    return "\n".join([*lines, "`policylint rules ID` shows the page of one."])


def render_page(page: Page, style: Style) -> str:
    lines = [
        style(f"{page.id}: {page.summary}", "bold"),
        f"Severity: {page.severity}",
        "",
        page.why,
    ]
    for example in page.examples:
        lines += ["", style(example.title, "bold")]
        lines += _files("Wrong", "red", example.wrong, style)
        lines += _files("Right", "green", example.right, style)
    return "\n".join(lines)


def _files(heading: str, colour: str, files: dict[str, str], style: Style) -> Iterator[str]:
    for path, text in files.items():
        yield f"  {style(heading, colour)} {path}"
        yield from (f"    {line}".rstrip() for line in text.splitlines())


def render_effect(effect: Effect, forms: Sequence[Form], style: Style) -> str:
    lines = [style(f"{effect.name}: {effect.about}", "bold")]
    if implied := sorted(effect.implies - {effect.name}):
        lines.append(style(f"Also counts as: {', '.join(implied)}"))
    lines.append("")
    for form in forms:
        lines += [f"  {style(form.examples()[0])}", f"      {style(form.reason, 'dim')}"]
    return "\n".join(lines)
