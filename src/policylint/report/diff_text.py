"""The text of `diff`."""

from collections.abc import Iterator, Sequence

from policylint.compare.changes import Change, Relation
from policylint.proofs.diff import AgentDiff, Diff, FileStatus
from policylint.report.style import Style, counted

_MOST_CHANGES = 25
_COLOURS = {
    Relation.EQUAL: "green",
    Relation.NARROWER: "green",
    Relation.WIDER: "yellow",
    Relation.MIXED: "yellow",
    Relation.UNDECIDED: "blue",
}
MEANINGS = {
    Relation.EQUAL: "no decision changes",
    Relation.NARROWER: "nothing is newly permitted",
    Relation.WIDER: "it permits more",
    Relation.MIXED: "it permits more, and stops more",
    Relation.UNDECIDED: "it may permit more, or stop more",
}
LOOSENED = "`check` or `prove` may now pass where it failed"


def render_diff(diff: Diff, style: Style) -> str:
    blocks = ["\n".join(_agent(result, style)) for result in diff.results]
    blocks += ["\n".join(_loosened(diff, style))] if diff.loosened else []
    return "\n\n".join(blocks) or "No policy is in force on either side."


def _loosened(diff: Diff, style: Style) -> Iterator[str]:
    yield f"{style('Configuration:', 'bold')} {style('loosened', 'yellow')} ({LOOSENED})"
    for own in diff.loosened:
        yield f"  {style(own.message, 'yellow')}: {style(own.subject)}"
        if own.action:
            yield f"    no longer covered: {style(str(own.action))}"
        yield style(f"    {'was at' if own.removed else 'at'} {own.span.location}", "dim")


def cause_of(change: Change) -> str:
    """The rule that changed and its place, in one line."""
    if change.span is None:
        text = change.cause.text
    else:
        text = f"{change.cause.text} {'was at' if change.removed else 'at'} {change.span.location}"
    return f"{text}, for {change.variant}" if change.variant else text


def _agent(result: AgentDiff, style: Style) -> Iterator[str]:
    verdict = style(result.verdict, _COLOURS[result.verdict])
    yield f"{style(f'{result.title}:', 'bold')} {verdict} ({MEANINGS[result.verdict]})"
    for file in result.files:
        if file.defect:
            yield f"  {style('now invalid:', 'red')} {style(str(file.defect.span.location))}"
            yield f"    {style(file.defect.message)}"
        elif file.status is not FileStatus.MODIFIED:
            yield f"  {file.status}: {style(file.path)}"
    if result.effects:
        yield f"\n  {style('With no prompt, newly permitted actions can', 'bold')}"
    for effect, change, _ in result.effects:
        does = style(effect.does, "red" if effect.is_grave else None)
        yield f"    {does}: {style(str(change.action))}"
        yield f"      {style(cause_of(change), 'dim')}"
    for heading, widens in (("Newly permitted", True), ("Newly stopped", False)):
        yield from _changes(heading, [c for c in result.changes if c.widens == widens], style)
    if result.reason:
        yield f"  {style('undecided:', 'blue')} {style(result.reason)}"
    for note in result.notes:
        yield f"  {style('note:', 'bold')} {style(note)}"


def _changes(heading: str, changes: Sequence[Change], style: Style) -> Iterator[str]:
    if changes:
        yield f"\n  {style(heading, 'bold')}"
    for change in changes[:_MOST_CHANGES]:
        step = f"{change.before} → {change.after}"
        note = f" ({change.note})" if change.note else ""
        colour = "yellow" if change.widens else "green"
        yield f"    {style(f'{step:13}', colour)} {style(f'{change.action}{note}')}"
        yield f"    {'':13} {style(cause_of(change), 'dim')}"
    if (unshown := len(changes) - _MOST_CHANGES) > 0:
        yield f"    and {counted(unshown, 'more change')}; --format json lists all"
