"""The text of `prove`."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from policylint.model.rule import Origin, Role
from policylint.proofs.prove import Proofs
from policylint.proofs.verdicts import JUDGED_PLANS, Proof, Verdict
from policylint.reach.route import Move, Route, Way
from policylint.reach.steps import Unknown
from policylint.report.excerpt import Mark, excerpt
from policylint.report.style import HAPPENS, Style

_COLOURS = {Verdict.PROVED: "green", Verdict.REFUTED: "red", Verdict.UNDECIDED: "blue"}
_WIDTH = 90
ROUTES = {
    Way.DIRECT: "direct",
    Way.FILE_TOOL: "another of the agent's file tools",
    Way.SPELLING: "another spelling of the command",
    Way.COMMAND: "a shell command",
    Way.REDIRECTION: "a redirection",
    Way.EXPANSION: "a command whose arguments are not spelt out",
    Way.CODE: "arbitrary code",
}


def render_proofs(proofs: Proofs, style: Style) -> str:
    """Proofs take a line or two each. The undecided ones share one list for `trust`."""
    results = proofs.results
    brief = [line for proof in results if not proof.route for line in _brief(proof, style)]
    brief += [
        f"{style('skipped', 'dim')}: {style(invariant.name)} (its agents have no policy here)"
        for invariant in proofs.unapplied
    ]
    if any(p.verdict is Verdict.PROVED and JUDGED_PLANS in p.limits for p in results):
        brief.append(style(f"note: {JUDGED_PLANS}", "dim"))
    blocks = ["\n".join(brief), *(_refuted(p, p.route, style) for p in results if p.route)]
    blocks.append("\n".join(_trust_lines([u for proof in results for u in proof.unknowns], style)))
    counts = Counter(proof.verdict for proof in results)
    summary = ", ".join(style(f"{counts[v]:,} {v}", _COLOURS[v]) for v in Verdict if counts[v])
    return "\n\n".join(filter(None, [*blocks, summary]))


def _head(proof: Proof, style: Style) -> str:
    pack = f" ({proof.invariant.pack})" if proof.invariant.pack else ""
    verdict = style(f"{proof.verdict}[{proof.agent}]", _COLOURS[proof.verdict])
    return verdict + style(f": {proof.name}", "bold") + style(pack, "dim")


def _brief(proof: Proof, style: Style) -> Iterator[str]:
    yield _head(proof, style)
    if told := proof.reason or because(proof):
        yield f"  {style('=', 'dim')} {style(told, None if proof.reason else 'dim')}"
    yield from (style(f"  = {limit}", "dim") for limit in proof.limits if limit != JUDGED_PLANS)


def because(proof: Proof) -> str | None:
    """What a proof rests on, in one sentence."""
    reasons = [*_places(proof.rests_on)]
    reasons += [f"your trust in {', '.join(proof.trusted)}"] if proof.trusted else []
    return f"because of {' and '.join(reasons)}" if reasons else None


def _places(origins: Sequence[Origin]) -> Iterator[str]:
    by_file: dict[str, set[int]] = {}
    for span in (origin.span for origin in origins if origin.span):
        by_file.setdefault(span.source.name, set()).add(span.location.line)
    for path, lines in by_file.items():
        yield f"{path}, line{'s' * (len(lines) > 1)} {', '.join(map(str, sorted(lines)))}"


def _trust_lines(unknowns: Sequence[Unknown], style: Style) -> Iterator[str]:
    claims = {unknown.subject: unknown.claim for unknown in reversed(unknowns)}
    if unknowns:
        yield f"{style('help:', 'bold')} if these do no harm, say so in policylint.yaml:"
        yield "  trust:"
    for subject in dict.fromkeys(unknown.subject for unknown in unknowns):
        entry = json.dumps(subject, ensure_ascii=False)
        yield f"    - {style(entry)}  {style(f'# {claims[subject]}', 'dim')}"


def told(move: Move) -> str:
    """One step of a route, on one line."""
    if move.option:
        return f"{move.action}  (with {move.option.option})"
    if move.arguments:
        return f"{move.action}, with {json.dumps(dict(move.arguments), ensure_ascii=False)}"
    if move.content is None:
        return str(move.action)
    return f"{move.action}, as {json.dumps(move.content, ensure_ascii=False)}"


def route_notes(route: Route) -> Iterator[tuple[str, str]]:
    """Each is a label and a text. The steps come first."""
    if len(route.moves) == 1:
        yield HAPPENS[route.witness.decision], told(route.moves[0])
    else:
        yield from ((f"step {number}", told(move)) for number, move in enumerate(route.moves, 1))
    yield "route", "; ".join((ROUTES[route.way], *route.notes))
    if route.moves[-1].sandboxed:
        yield "note", "it runs inside the sandbox, which does not stop it"
    if route.variant:
        yield "in force for", route.variant
    if route.origin.span is None:
        yield "by default" if route.origin.role is Role.DEFAULT else "built in", route.origin.text


def _refuted(proof: Proof, route: Route, style: Style) -> str:
    given = ((f"given {path}", " ".join(text.split())) for path, text in proof.files.items())
    notes = [*given, *route_notes(route), *([("note", proof.reason)] if proof.reason else [])]
    if proof.name != proof.invariant.assertion.text:
        text = " ".join(proof.invariant.assertion.text.split())
        notes.append(("asserted", text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"))
    labels = {origin.span: "runs it" for origin in route.causes}
    for number, move in [*enumerate(route.moves, 1)][::-1]:
        alone = "lets it through" if move.decision.strictness == 0 else "decides it"
        labels.setdefault(move.origin.span, f"allows step {number}" if route.moves[1:] else alone)
    spans = dict.fromkeys(origin.span for origin in route.origins if origin.span)
    marks = [Mark(span, labels[span], "blue" if n else "red") for n, span in enumerate(spans)]
    return "\n".join([_head(proof, style), *excerpt(marks, notes, style)])
