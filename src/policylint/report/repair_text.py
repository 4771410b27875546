"""The text of `repair`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from policylint.edits.repair.run import AgentRepair, Repair, Result
from policylint.edits.repair.steps import RepairStep
from policylint.model.action import Decision
from policylint.proofs.verdicts import Verdict
from policylint.reach.route import Way
from policylint.report.brief import shortened
from policylint.report.excerpt import Mark, excerpt
from policylint.report.patch import render_patch
from policylint.report.style import COLOURS, Style

_MOST_LISTED = 12
_LONGEST = 100
_FILLER = " example"
_NOW = {
    Decision.ASK: "now prompts",
    Decision.DENY: "is now denied",
    Decision.ALLOW: "now runs with no prompt",
}


def render_repair(repair: Repair, style: Style, *, written: bool) -> str:
    blocks = [render_patch(repair.files, style)]
    blocks += ["\n".join(_edit(own, style)) for own in repair.agents if own.steps or own.notes]
    stuck: dict[tuple[str, str], list[Result]] = {}
    for result in repair.results:
        if result.obstacle:
            stuck.setdefault((result.after.agent, result.obstacle.message), []).append(result)
    blocks += ["\n".join(_obstacle(alike, style)) for alike in stuck.values()]
    return "\n\n".join(filter(None, [*blocks, _summary(repair, style, written)]))


def _edit(own: AgentRepair, style: Style) -> Iterator[str]:
    yield style(own.agent.title, "bold")
    paths = [
        step.removed and step.removed.span and step.removed.span.source.name for step in own.steps
    ]
    for path, run in groupby(zip(paths, own.steps, strict=True), itemgetter(0)):
        if len(set(filter(None, paths))) > 1:
            yield f"  {style(f'in {path}' if path else 'new rules', 'dim')}"
        for _, alike in groupby((step for _, step in run), _likeness):
            yield from _step(_joined([*alike]), style)
    groups: dict[tuple[str, Decision], list[str]] = {}
    for change in own.changes:
        now = change.note or _NOW[change.after]
        groups.setdefault((now, change.after), []).append(str(change.action))
    for (now, decision), actions in groups.items():
        yield f"  {style(f'{now}:', COLOURS[decision])} {_listed(_merged(actions), style)}"
    yield from (f"  {style('note:', 'bold')} {style(note)}" for note in own.notes)
    if entries := [step.trust for step in own.steps if step.trust]:
        help = "to keep one of these, list it under `trust` and repair again:"
        yield f"  {style('help:', 'bold')} {style(help)} {_listed(entries, style)}"


def _likeness(step: RepairStep) -> object:
    """Additions of one sort, for one invariant, are told together."""
    if step.removed:
        return step
    sort = step.sandbox.rpartition(" ")[0] if step.sandbox else step.added[0].decision
    return sort, step.reason and step.reason.invariant, len({own.decision for own in step.added})


def _joined(steps: Sequence[RepairStep]) -> RepairStep:
    first, *others = steps
    listed = (own.sandbox.rpartition(" ")[2] for own in others if own.sandbox)
    sandbox = first.sandbox and " · ".join((first.sandbox, *listed))
    return first._replace(added=tuple(own for step in steps for own in step.added), sandbox=sandbox)


def _step(step: RepairStep, style: Style) -> Iterator[str]:
    added = [rule.text for rule in step.added]
    if step.sandbox:
        head = f"{style('sandbox', 'bold')} {style(step.sandbox)}"
    elif step.removed:
        verb = "narrow" if added else "remove"
        head = f"{style(verb, 'bold')} {shortened(step.removed.text, _LONGEST, style)}"
        head += style(" (its plain uses still run)", "dim") * step.still_runs
    else:
        decision = step.added[0].decision
        own = [rule.text for rule in step.added if rule.decision is decision]
        head, added = f"{style(f'{decision:6}', 'bold')} {_listed(own, style)}", added[len(own) :]
    yield f"  {head}"
    if added:
        lead = style("to" if step.removed else "but allow", "dim")
        yield f"         {lead} {_listed(added, style)}"
    if step.reason or step.removed:
        yield f"         {style('for', 'dim')} {_why(step, style)}"


def _why(step: RepairStep, style: Style) -> str:
    if step.reason is None:
        return style("a new guard leaves nothing of it", "dim")
    if step.sandbox:
        return style(f"`{step.reason.invariant}`", "dim")
    action = shortened(step.reason.action, _LONGEST, style, "dim")
    harm = " may run any code" * (step.reason.way is Way.CODE)
    return style(f"`{step.reason.invariant}`: ", "dim") + action + style(harm, "dim")


def _merged(actions: Sequence[str]) -> list[str]:
    """A command, and the same with a made-up argument, are one item."""
    open_ended = {text.removesuffix(_FILLER) for text in actions if text.endswith(_FILLER)}
    bare = dict.fromkeys(text.removesuffix(_FILLER) for text in actions)
    return [f"{text} …" if text in open_ended else text for text in bare]


def _listed(texts: Sequence[str], style: Style) -> str:
    shown = [shortened(text, _LONGEST, style) for text in texts[:_MOST_LISTED]]
    unshown = len(texts) - len(shown)
    return " · ".join(shown + [f"{unshown:,} more (--format json lists all)"] * (unshown > 0))


def _obstacle(alike: Sequence[Result], style: Style) -> Iterator[str]:
    obstacle = alike[0].obstacle
    assert obstacle
    for _, proof, _ in alike:
        yield style(f"not repaired[{proof.agent}]", "red") + style(f": {proof.name}", "bold")
    notes = [("why", obstacle.message)]
    notes += [("action", str(obstacle.action))] if obstacle.action else []
    yield from excerpt([Mark(obstacle.span, "", "red")] if obstacle.span else [], notes, style)


def _summary(repair: Repair, style: Style, written: bool) -> str:
    results = repair.results
    proved = [result.after for result in results if result.after.verdict is Verdict.PROVED]
    held = sum(result.before.verdict is Verdict.PROVED for result in results)
    counts = {
        "repaired": (len(proved) - held, "green"),
        "proved already": (held, "green"),
        "not repaired": (len(results) - len(proved), "red"),
    }
    lines = [", ".join(style(f"{n:,} {what}", c) for what, (n, c) in counts.items() if n)]
    if repair.files:
        paths = ", ".join(change.new.name for change in repair.files)
        lines.append(style(f"Wrote {paths}." if written else "Nothing was written: add --write."))
    return "\n".join(lines)
