"""The text of `compile`."""

from collections.abc import Iterable, Iterator, Sequence

from policylint.edits.compile.result import Carried, Compiled, Example, Fate, Wider
from policylint.model.action import Decision
from policylint.model.rule import Origin
from policylint.report.brief import shortened
from policylint.report.proof_text import render_proofs
from policylint.report.style import Style, counted

_MOST_RULES = 8  # for each reason
_NOW = {Decision.ALLOW: "runs", Decision.ASK: "prompts", Decision.DENY: "is denied"}
_WAS = {Decision.ALLOW: "runs it", Decision.ASK: "prompts", Decision.DENY: "denies it"}


def render_compile(result: Compiled, style: Style) -> str:
    source = result.source_title
    blocks: list[Iterable[str]] = [
        _removed(result, style),
        _guards(f"Guards removed, as they have gone from {source}", result.stale, style),
        _guards(f"Guards kept, though they do not come from {source}", result.kept, style),
        _not_carried(result, style),
        _unrestrained(result, style),
        [render_proofs(result.proofs, style)] if result.proofs else [],
        _summary(result, style),
    ]
    return "\n\n".join(filter(None, ("\n".join(block) for block in blocks)))


def _removed(result: Compiled, style: Style) -> Iterator[str]:
    if result.removed:
        yield style(f"Removed, for being wider than {result.source_title}", "bold")
    for wider in result.removed:
        place = f"  {wider.origin.span.source.name}" if wider.origin.span else ""
        yield f"  {style(wider.origin.text)}{style(place, 'dim')}"
        yield from _example(result, wider, style, "ran with no prompt")
        if not (wider.example or wider.doubt):
            yield f"    {style(wider.reason)}"


def _guards(heading: str, origins: Sequence[Origin], style: Style) -> Iterator[str]:
    if origins:
        yield style(heading, "bold")
    for origin in origins[:_MOST_RULES]:
        place = f"  {origin.span.location}" if origin.span else ""
        yield f"  {shortened(f'{origin.decision} {origin.text}', 70, style)}{style(place, 'dim')}"
    if len(origins) > _MOST_RULES:
        yield f"  and {len(origins) - _MOST_RULES:,} more; --format json lists all"


def _not_carried(result: Compiled, style: Style) -> Iterator[str]:
    by_reason: dict[str, list[Carried]] = {}
    for rule in result.rules:
        if rule.fate is not Fate.EXACT:
            by_reason.setdefault(rule.reason or "", []).append(rule)
    if by_reason:
        yield style("Not carried over exactly", "bold")
    for reason, rules in by_reason.items():
        yield f"  {style(reason, 'yellow')}"
        yield from _rules(rules, style)


def _rules(rules: Sequence[Carried], style: Style) -> Iterator[str]:
    shown = [
        (shortened(f"{r.origin.decision} {r.origin.text}", 48, style), r)
        for r in rules[:_MOST_RULES]
    ]
    width = max(len(text) for text, _ in shown)
    for text, rule in shown:
        yield f"    {text:{width}}  {shortened(_now(rule.example), 70, style)}".rstrip()
    if len(rules) > _MOST_RULES:
        yield f"    and {len(rules) - _MOST_RULES:,} more; --format json lists all"


def _now(example: Example | None) -> str:
    if example is None:
        return ""
    now = "runs in the sandbox" if example.sandboxed else _NOW[example.after]
    return f"now {now}: {example.action}"


def _unrestrained(result: Compiled, style: Style) -> Iterator[str]:
    if result.unrestrained:
        yield style(f"What {result.target_title} cannot be kept from", "bold")
    for reason in dict.fromkeys(wider.reason for wider in result.unrestrained):
        yield f"  {style(reason, 'red')}"
        for wider in (wider for wider in result.unrestrained if wider.reason == reason):
            yield from _example(result, wider, style, "runs with no prompt")


def _example(result: Compiled, wider: Wider, style: Style, runs: str) -> Iterator[str]:
    if wider.doubt and wider.example:
        action = style(str(wider.example.action))
        yield f"    undecided: {action} {style(f'({wider.doubt})', 'dim')}"
    elif wider.doubt:
        yield f"    undecided: {style(wider.doubt)}"
    elif wider.example:
        was = f"({result.source_title} {_WAS[wider.example.before]})"
        yield f"    {runs}: {style(str(wider.example.action))} {style(was, 'dim')}"


def _summary(result: Compiled, style: Style) -> Iterator[str]:
    yield from (f"{style('note:', 'bold')} {style(note)}" for note in result.notes)
    if result.source is None:
        return
    exact = sum(rule.fate is Fate.EXACT for rule in result.rules)
    yield f"{exact:,} of {counted(len(result.rules), 'rule')} carried over exactly."
    claim = f"{result.target_title} runs nothing with no prompt that {result.source_title} stops"
    if result.is_proved:
        yield f"{style('proved:', 'green')} {claim}."
        yield style("Lines of several commands, and redirections, were tried on examples.", "dim")
    else:
        yield f"{style('not proved', 'red')} that {claim}: the exceptions are listed above."
