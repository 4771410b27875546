"""The text of `replay`."""

from collections.abc import Iterator
from functools import partial

from policylint.model.action import Decision
from policylint.replay.result import AgentReplay, Replay
from policylint.report.brief import shortened
from policylint.report.style import COLOURS, HAPPENS, Style, counted

_MOST_LISTED = 20
_WIDTH = 100
_WORDS = {Decision.ALLOW: "allowed", Decision.ASK: "prompted", Decision.DENY: "denied"}


def render_replay(replay: Replay, style: Style) -> str:
    blocks = ["\n".join(_agent(result, style)) for result in replay.results]
    summary = f"Read {counted(replay.transcripts, 'transcript')}"
    summary += "" if replay.results else ", with no action"
    passed = ((replay.damaged, "damaged line"), (replay.skipped, "undecidable action"))
    if skipped := " and ".join(counted(*each) for each in passed if each[0]):
        summary += f"; skipped {skipped}"
    return "\n\n".join([*blocks, f"{summary}."])


def _agent(result: AgentReplay, style: Style) -> Iterator[str]:
    brief = partial(shortened, width=_WIDTH, style=style)
    total = sum(result.decisions.values())
    shares = (
        style(f"{count:,} {_WORDS[decision]} ({count / max(total, 1):.0%})", COLOURS[decision])
        for decision, count in result.decisions.items()
    )
    yield f"{style(f'{result.title}:', 'bold')} {counted(total, 'action')}: {', '.join(shares)}"
    yield from (f"  {style('note:', 'bold')} {style(note)}" for note in result.notes)
    if result.breaches:
        yield f"\n  {style('Actions that break an invariant', 'red')}"
    for breach in result.breaches[:_MOST_LISTED]:
        yield f"  {breach.times:7,}  {brief(breach.action)}"
        yield f"{'':11}{style(f'{HAPPENS[breach.decision]}, against: {breach.invariant}', 'dim')}"
    yield from _more(len(result.breaches))
    if result.prompts:
        yield f"\n  {style('Most frequent prompts', 'bold')}"
    for prompt in result.prompts:
        yield f"  {prompt.times:7,}  {brief(prompt.action)}"
        if prompt.rule:
            yield f"{'':11}{style('allow', 'green')} {style(prompt.rule)}"
        else:
            yield f"{'':11}{style(f'no rule: {prompt.obstacle}', 'dim')}"
    if result.denials:
        yield f"\n  {style('Most frequent denials', 'bold')}"
    for denial in result.denials:
        yield f"  {denial.times:7,}  {brief(denial.action)}  {style(denial.origin.text, 'dim')}"
    if result.unused:
        yield f"\n  {style('Allows that were never used', 'bold')}"
    for origin in result.unused[:_MOST_LISTED]:
        place = str(origin.span.location) if origin.span else ""
        yield f"    {brief(origin.text)}  {style(place, 'dim')}"
    yield from _more(len(result.unused))
    if not result.is_exact:
        yield f"\n  {style('note:', 'bold')} with so many actions, counts are lower bounds"


def _more(count: int) -> Iterator[str]:
    if count > _MOST_LISTED:
        yield f"    and {count - _MOST_LISTED:,} more in --format json"
