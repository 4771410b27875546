"""Shows edited files as a unified diff."""

import re
from collections.abc import Iterator, Sequence
from difflib import unified_diff

from policylint.edits.files import FileChange
from policylint.report.style import Style

_COLOURS = {"+": "green", "-": "red", "@": "blue"}


def render_patch(changes: Sequence[FileChange], style: Style) -> str:
    return "\n".join(line for change in changes for line in _lines(change, style))


def _lines(change: FileChange, style: Style) -> Iterator[str]:
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", source.text) for source in change)
    old_name = f"a/{change.old.path}" if old else "/dev/null"
    for number, line in enumerate(unified_diff(old, new, old_name, f"b/{change.new.path}")):
        colour = "bold" if number < 2 else _COLOURS.get(line[0])
        text = line.removesuffix("\n")
        # Tabs and a line's own carriage return stay, so that `git apply` takes the patch.
        shown = "\t".join(style(piece, colour) for piece in text.removesuffix("\r").split("\t"))
        yield shown + "\r" * text.endswith("\r")
        if text == line:
            yield "\\ No newline at end of file"
