"""Writes docs/checks/ from the examples in rules/checks/, with the output that they really get.

python -m scripts.check_pages
"""

from pathlib import Path

from policylint.checks.pages import Page, load_page
from policylint.model.finding import CHECK_IDS
from policylint.report.check_text import render_finding
from policylint.report.style import Style
from scripts.corpus import Sample

FOLDER = Path(__file__).parents[1] / "docs" / "checks"
_LANGUAGES = {".json": "json", ".jsonc": "jsonc", ".toml": "toml", ".rules": "python"}
_GENERATED = "<!-- Generated from rules/checks/ by `python -m scripts.check_pages`. -->"


def shown(heading: str, files: dict[str, str]) -> list[str]:
    blocks = []
    for path, text in files.items():
        language = _LANGUAGES.get(Path(path).suffix, "")
        blocks += [f"{heading}, in `{path}`:", f"```{language}\n{text.rstrip()}\n```"]
    return blocks


def page_text(page: Page) -> str:
    blocks = [f"# `{page.id}`", f"{page.summary}.", f"Severity: {page.severity}.", page.why]
    for example in page.examples:
        report = Sample("", example.wrong).project().check(checks=[page.id], fixes=False)
        output = render_finding(report.findings[0], Style(secrets=report.secrets))
        blocks += [f"## {example.title}", *shown("Wrong", example.wrong), f"```text\n{output}\n```"]
        blocks += shown("Right", example.right)
    return "\n\n".join([_GENERATED, *blocks]) + "\n"


def pages() -> dict[str, str]:
    loaded = [load_page(check) for check in CHECK_IDS]
    rows = [f"| [`{page.id}`]({page.id}.md) | {page.summary} |" for page in loaded]
    index = [_GENERATED, "", "# Checks", "", "| check | the mistake |", "|---|---|", *rows, ""]
    return {"README.md": "\n".join(index)} | {f"{page.id}.md": page_text(page) for page in loaded}


if __name__ == "__main__":
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
