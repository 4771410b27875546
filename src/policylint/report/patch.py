"""Shows edited files as a unified diff."""

import re
from collections.abc import Iterator, Sequence
from difflib import unified_diff

from policylint.edits.files import FileChange
from policylint.report.style import Style

_BOM = "\ufeff"
_COLOURS = {"+": "green", "-": "red", "@": "blue"}


def render_patch(changes: Sequence[FileChange], style: Style) -> str:
    return "\n".join(line for change in changes for line in _lines(change, style))


def _lines(change: FileChange, style: Style) -> Iterator[str]:
    """With one line of context, the least that `git apply` takes."""
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", _BOM * own.bom + own.text) for own in change)
    old_name = f"a/{change.old.name}" if old else "/dev/null"
    for number, line in enumerate(unified_diff(old, new, old_name, f"b/{change.new.name}", n=1)):
        colour = "bold" if number < 2 else _COLOURS.get(line[0])
        text = style.secrets.mask(line.removesuffix("\n"))
        # What the file's own layout needs stays as it is, so that the patch applies.
        pieces = re.split(rf"(\t|\r\Z|(?<=\A.){_BOM})", text)
        yield "".join(own if n % 2 else style(own, colour) for n, own in enumerate(pieces) if own)
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"
