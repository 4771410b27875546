"""Finds the files that a hook's command runs."""

import re
from functools import lru_cache

from policylint.model.action import Places
from policylint.model.command import split

_PROJECT = (
    r"\$\{?(?:(?:CLAUDE|GEMINI)_PROJECT_DIR|GEMINI_CWD|PWD)\b(?::-[^}]*)?\}?"
    r"|\$\(git rev-parse --show-toplevel\)"
)
_SCRIPT = r"[^*$=<>|:-][^*$=<>|:]*\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1|lua|go)"
_PROGRAM = r"(?!/(?:usr|bin|opt)/)[^*$=<>|:]*/[^*$=<>|:]+"


@lru_cache(maxsize=1024)
def scripts_in(command: str, places: Places) -> tuple[str, ...]:
    """The files that a command names as its program, or that look like scripts."""
    text = re.sub(r"\$\{?HOME\b\}?", "~", re.sub(_PROJECT, ".", command))
    found = []
    for part in re.split(r"&&|\|\||[;|\n]", text):
        for number, word in enumerate(split(part)):
            if re.fullmatch(_SCRIPT, word) or (number == 0 and re.fullmatch(_PROGRAM, word)):
                found.append(places.absolute(word))
    return tuple(dict.fromkeys(found))
