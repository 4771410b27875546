"""The lines of Gemini CLI's own ignore files, and those that hide nothing."""

import re
from collections.abc import Iterable, Iterator

from policylint.model.action import Decision
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.rule import Origin, Role, Scope
from policylint.model.source import Edit, Source


def as_read(line: str) -> str:
    r"""A final `*` is a wildcard even as `\*`."""
    return re.sub(r"(?<!\\)\\\*\Z", "*", line)


def ignore_lines(sources: Iterable[Source]) -> Iterator[Origin]:
    """Without comments and exceptions."""
    for source in sources:
        for line in re.finditer(r"(?m)^[ \t]*+([^#!\r\n][^\r\n]*)", source.text):
            yield Origin(
                line[1], Decision.DENY, Role.RULE, Scope.PROJECT, source.span(*line.span(1))
            )


def inert_lines(sources: Iterable[Source]) -> Iterator[Finding]:
    for line in ignore_lines(sources):
        if line.span and line.text.startswith("./"):
            meant = line.text[1:]
            yield Finding(
                "inert-rule",
                Severity.ERROR,
                "this line hides no file: an ignore pattern cannot begin with `./`",
                line.span,
                line.text,
                help=f"write `{meant}`",
                remedies=(Remedy(f"Write {meant}", edits=(Edit(line.span, meant),)),),
            )
