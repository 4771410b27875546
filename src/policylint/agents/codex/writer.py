"""Adds and removes rules. Only a rule or setting with lines of its own can be removed."""

import re
from collections.abc import Sequence

from policylint.agents.base import Rewrite
from policylint.agents.codex.calls import SIGNATURES, rule_text
from policylint.agents.codex.dialect import prefix_of
from policylint.agents.codex.locations import MAIN_RULES
from policylint.model.action import Decision
from policylint.model.glob import RuleSpec
from policylint.model.rule import Origin
from policylint.model.source import Edit, Source, Span
from policylint.syntax.starlark_sites import outline
from policylint.workspace import Workspace

_TOML_KEY = re.compile(r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')\s*=""")
_DOTTED_PREFIX = re.compile(r"""[ \t]*(?:(?:[\w-]+|"[^"\n]*"|'[^'\n]*')\.)*""")
_LINE_END = re.compile(r"[ \t]*(?:#[^\n]*|\r)?(?:\n|\Z)")


def rewrite(workspace: Workspace, remove: Sequence[Origin], add: Sequence[RuleSpec]) -> Rewrite:
    texts = {spec: _text(spec) for spec in add}
    pending = {text: spec.decision for spec, text in texts.items() if text}
    sources = {origin.span.source for origin in remove if origin.span}
    statements = {span for source in sources for span in _statements(source)}
    edits, unremoved = [], []
    for origin in dict.fromkeys(remove):
        span = origin.span
        if span is None or not (span in statements or _is_toml_line(span)):
            unremoved.append(origin)
            continue
        heirs = [text for text, decision in pending.items() if decision is origin.decision]
        if heirs and len(remove) == 1 and span in statements:
            edits.append(Edit(span, span.source.newline.join(heirs)))
            pending = {text: decision for text, decision in pending.items() if text not in heirs}
        else:
            edits.append(Edit(_whole_lines(span), ""))
    if pending:
        edits.append(_appended(workspace, list(pending)))
    unwritten = tuple(spec for spec, text in texts.items() if text is None)
    return Rewrite(tuple(edits), unwritten, tuple(unremoved))


def _text(spec: RuleSpec) -> str | None:
    """A guard may cover more than its glob, but an allow must say just what the glob says."""
    words, exact = prefix_of(spec.glob)
    writable = exact if spec.decision is Decision.ALLOW else bool(words)
    return rule_text(words, spec.decision) if writable else None


def _statements(source: Source) -> list[Span]:
    if not source.path.endswith(".rules"):
        return []
    sites = outline(source, SIGNATURES).sites
    return [site.span for site in sites if site.constant and site.name in SIGNATURES]


def _is_toml_line(span: Span) -> bool:
    text = span.source.text
    return bool(
        span.source.path.endswith(".toml")
        and _TOML_KEY.match(span.text)
        and _DOTTED_PREFIX.fullmatch(text, text.rfind("\n", 0, span.start) + 1, span.start)
        and _LINE_END.match(text, span.end)
    )


def _whole_lines(span: Span) -> Span:
    text = span.source.text
    end = _LINE_END.match(text, span.end)
    return span.source.span(text.rfind("\n", 0, span.start) + 1, end.end() if end else span.end)


def _appended(workspace: Workspace, rules: list[str]) -> Edit:
    source = workspace.read(MAIN_RULES) or Source(MAIN_RULES, "")
    unfinished = bool(source.text) and not source.text.endswith("\n")
    text = source.newline * unfinished + "".join(rule + source.newline for rule in rules)
    return Edit(source.span(len(source.text), len(source.text)), text)
