"""Finds the files that a hook's command runs."""

import re

from policylint.model.action import Places

_SCRIPT = r"""(?<![^\s"'=])(?:[\w.~-]*/[\w./-]+|[\w-]+\.(?:sh|py|[cm]?js|ts))"""
_ROOT = (
    r"\$\(git rev-parse --show-toplevel\)|\$\{?(?:(?:GEMINI|CLAUDE)_PROJECT_DIR|GEMINI_CWD|PWD)\}?"
)
_HOME = r"\$\{?HOME\b\}?"


def scripts_in(line: str, places: Places) -> tuple[str, ...]:
    """Absolute paths. A variable for the project or the home may stand in quotes of its own."""
    for variable, folder in ((_ROOT, "."), (_HOME, "~")):
        line = re.sub(rf"""["']?(?:{variable})["']?""", folder, line)
    return tuple(map(places.absolute, re.findall(_SCRIPT, line)))
