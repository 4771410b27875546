"""Removes and replaces rules in a skill's or command's front matter."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from policylint.agents.base import Rewrite
from policylint.agents.claude.spelling import spell
from policylint.model.glob import RuleSpec
from policylint.model.rule import Origin
from policylint.model.source import Edit, Source, Span


def rewrite_skills(remove: Sequence[Origin], add: Sequence[RuleSpec]) -> Rewrite:
    """New rules take the place of the first that is removed."""
    spans = [o.span for o in remove if o.span and o.span.text == o.text]
    unremoved = tuple(origin for origin in remove if origin.span not in spans)
    spelt = {spec: text for spec in add if spans and (text := spell(spec)) and _is_bare_yaml(text)}
    edits = [Edit(spans.pop(0), ", ".join(dict.fromkeys(spelt.values())))] if spelt else []
    for source, own in groupby(
        sorted(spans, key=lambda s: (s.source.path, s.start)), lambda s: s.source
    ):
        edits += _removals(source, list(own))
    return Rewrite(tuple(edits), tuple(spec for spec in add if spec not in spelt), unremoved)


def _is_bare_yaml(text: str) -> bool:
    return (
        re.fullmatch(r"""[\w*-]+(?:\([^()'"\\#,[\]{}\n]*\))?""", text) is not None
        and ": " not in text
    )


def _removals(source: Source, spans: list[Span]) -> Iterator[Edit]:
    """A rule goes with its quotes, and with its line or one separator."""
    text, ranges = source.text, list[list[int]]()
    for _, start, end in spans:
        if text[start - 1] in "'\"" and text[end : end + 1] == text[start - 1]:
            start, end = start - 1, end + 1
        if ranges and not text[ranges[-1][1] : start].strip(", "):
            ranges[-1][1] = end
        else:
            ranges.append([start, end])
    for start, end in ranges:
        line_start = text.rfind("\n", 0, start) + 1
        rest = text[end : text.index("\n", end) + 1]
        following = rest.lstrip(", ")
        if text[line_start:start].strip() == "-" and not rest.strip():
            start, end = line_start, end + len(rest)
        elif following[0] not in "]'\"\r\n" or (rest[0] in ", " and following[0] in "'\""):
            end += len(rest) - len(following)
        else:
            start = line_start + len(text[line_start:start].rstrip(", "))
        yield Edit(source.span(start, end), "")
