"""Findings for the settings files, values and list items that Claude Code refuses."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from policylint.agents.claude.defects.reporting import unheeded
from policylint.agents.claude.rule_text import Written
from policylint.agents.claude.schema import Fault
from policylint.agents.claude.settings import Layer, parse_settings
from policylint.model.action import Decision
from policylint.model.errors import ParseError
from policylint.model.finding import Finding, Related, Remedy, Severity
from policylint.model.policy import Policy
from policylint.model.rule import Scope
from policylint.model.source import Edit, Source
from policylint.syntax.json import COMMENT, skip_trivia
from policylint.syntax.json_edit import edit_json

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_TYPOGRAPHIC = "[\u201c\u201d]"
_GUARD_LIST = rf'"(?:deny|ask)"\s*:\s*\[((?:{_STRING}|[^]"])*+)'


def file_findings(layers: Sequence[Layer], policy: Policy) -> Iterator[Finding]:
    for layer in layers:
        if layer.is_lost:
            yield _lost_file(layer, policy)
            continue
        for fault in layer.faults:
            message = f"Claude Code ignores this value: {fault.message}"
            yield _finding(layer, [fault], message)
        yield from _odd_items(layer)


def counted(guards: int, allows: int) -> str:
    parts = [
        f"{n} {noun}{'s' * (n > 1)}" for n, noun in ((guards, "guard"), (allows, "allow")) if n
    ]
    return " and ".join(parts)


def _lost_file(layer: Layer, policy: Policy) -> Finding:
    rules = _rules_meant(layer)
    guards = sum(rule.is_guard for rule in rules)
    allows = len(rules) - guards
    if not rules:  # the text is too broken to parse
        lists = re.findall(_GUARD_LIST, re.sub(_TYPOGRAPHIC, '"', layer.source.text))
        guards = sum(len(re.findall(_STRING, items)) for items in lists)
    effect = "refuses to start" if layer.scope is Scope.MANAGED else "ignores this whole file"
    if layer.scope is not Scope.MANAGED and (guards or allows):
        effect += f", and with it {counted(guards, allows)}"
    finding = _finding(layer, layer.faults, f"Claude Code {effect}: {layer.faults[0].message}")
    witness = unheeded([rule for rule in rules if rule.is_guard], policy) if policy.loads else None
    return replace(finding, witness=witness)


def _finding(layer: Layer, faults: Sequence[Fault], message: str) -> Finding:
    first, *others = faults
    meant = None if first.meant is None else f"did you mean {json.dumps(first.meant)}?"
    return Finding(
        "invalid-file",
        Severity.ERROR,
        message,
        first.span,
        label="not valid",
        related=tuple(Related(fault.span, fault.message) for fault in others),
        help=first.help or meant or ("correct it, or remove the setting" if first.node else None),
        remedies=_remedies(layer, faults),
    )


def _rules_meant(layer: Layer) -> list[Written]:
    root = layer.root
    if root is None:
        try:
            root = parse_settings(layer.source, lenient=True)
        except ParseError:
            return []
    return Layer(layer.scope, layer.source, root).rules("permissions")


def _remedies(layer: Layer, faults: Sequence[Fault]) -> tuple[Remedy, ...]:
    if layer.root is None:
        edits = tuple(_strict_json_edits(layer.source))
        return (Remedy("Make the file plain JSON", edits=edits),) if edits else ()
    corrected = {
        fault.node: fault.meant for fault in faults if fault.node and fault.meant is not None
    }
    removed = [fault.node for fault in faults if fault.node and fault.meant is None]
    # Removing a list or a mapping would lose what the author wrote in it.
    if (
        len(corrected) + len(removed) < len(faults)
        or any(node.children() for node in removed)
        or layer.root in removed
    ):
        return ()
    edits = edit_json(layer.source, layer.root, remove=removed, replace=corrected)
    return (Remedy("Remove the invalid setting" if removed else "Correct the value", edits=edits),)


def _strict_json_edits(source: Source) -> Iterator[Edit]:
    """Takes out comments and trailing commas, and straightens quotes."""
    text = source.text
    comment = rf"(?:\r?\n)?[ \t]*+(?:{COMMENT})"
    for token in re.finditer(
        rf"{_STRING}|({comment})|(,)|({_TYPOGRAPHIC})|[ \t]+", text, re.DOTALL
    ):
        following = skip_trivia(text, token.end()) if token[2] else 0
        if token[1] or (token[2] and text[following : following + 1] in ("]", "}")):
            yield Edit(source.span(*token.span()), "")
        elif token[3]:
            yield Edit(source.span(*token.span()), '"')


def _odd_items(layer: Layer) -> Iterator[Finding]:
    for decision in Decision:
        odd = [
            n for n in layer.items("permissions", decision.value) if not isinstance(n.value, str)
        ]
        if odd:
            removal = Remedy("Remove it", edits=edit_json(layer.source, layer.root, remove=odd))
            yield Finding(
                "invalid-rule",
                Severity.WARNING if decision is Decision.ALLOW else Severity.ERROR,
                f"this {decision} is dropped: a rule is a string, and this is {odd[0].type_name}",
                odd[0].span,
                odd[0].span.text,
                label="dropped",
                related=tuple(Related(node.span, "likewise") for node in odd[1:]),
                help='write a string such as "Bash(git push *)"',
                remedies=() if any(node.children() for node in odd) else (removal,),
            )
