"""Turns a member that a search found into one that a person might have typed."""

import re
from collections.abc import Callable

from policylint.model.action import Kind
from policylint.solver.alphabet import FILLERS

_FILLER = re.compile(f"[{FILLERS}]+")
_MOST_FILLERS = 6
_VOCABULARY = {
    Kind.SHELL: ("example", "main", "test"),
    Kind.READ: ("example", "notes", "data"),
    Kind.WRITE: ("example", "notes", "data"),
    Kind.FETCH: ("example.com", "www", "page"),
    Kind.MCP: ("example", "other"),
    Kind.TOOL: ("Example", "other"),
}


def reworded(kind: Kind, subject: str, qualifies: Callable[[str], bool]) -> str:
    # From the right, so that each replacement leaves the other positions as they are.
    for filler in reversed([*_FILLER.finditer(subject)][-_MOST_FILLERS:]):
        before, after = subject[: filler.start()], subject[filler.end() :]
        if before[-1:].isalpha() or after[:1].isalpha():
            continue
        attempts = (before + word + after for word in _VOCABULARY[kind])
        subject = next(filter(qualifies, attempts), subject)
    return subject
