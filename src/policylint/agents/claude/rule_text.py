"""The syntax of one rule: `Tool` or `Tool(specifier)`."""

import re
from functools import lru_cache
from typing import NamedTuple

from policylint.agents.claude.tools import ALIASES
from policylint.model.action import Decision
from policylint.model.limits import check_pattern
from policylint.model.rule import Origin, Role, Scope
from policylint.model.source import Source, Span

_PARENTHESIS = re.compile(r"\\.|([()])", re.DOTALL)
_ESCAPE = re.compile(r"\\([()\\])")
# The place of a rule that is only asked about, and stands in no file.
NOWHERE = Source("", "").span(0, 0)


class Written(NamedTuple):
    """`specifier` is None for the whole tool. A malformed rule is all `tool`, and names none."""

    origin: Origin
    span: Span
    tool: str
    specifier: str | None

    @property
    def is_guard(self) -> bool:
        return self.origin.decision is not Decision.ALLOW


def parse_rule(text: str, decision: Decision, scope: Scope, span: Span) -> Written:
    check_pattern(text, span, "*")
    return Written(Origin(text, decision, Role.RULE, scope, span), span, *_parts(text))


@lru_cache(maxsize=4096)
def _parts(text: str) -> tuple[str, str | None]:
    tool, specifier = text, None
    marks = [found for found in _PARENTHESIS.finditer(text) if found[1]]
    opening = next((found.start() for found in marks if found[1] == "("), 0)
    if opening and marks[-1][1] == ")" and marks[-1].end() == len(text):
        tool, specifier = text[:opening], _ESCAPE.sub(r"\1", text[opening + 1 : -1])
    if specifier == "*" and not tool.startswith("mcp__"):
        specifier = None
    return ALIASES.get(tool, tool), specifier


def format_rule(tool: str, specifier: str) -> str:
    """Parentheses inside need no escape, but a backslash before one, or before another, does."""
    escaped = re.sub(r"\\(?=[()\\]|\Z)", r"\\\\", specifier)
    return f"{tool}({escaped})"
