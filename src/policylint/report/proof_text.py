"""The text of `prove`."""

from collections import Counter
from collections.abc import Iterator, Sequence

from policylint.model.rule import Role
from policylint.proofs.prove import Proofs
from policylint.proofs.verdicts import Assumption, Proof, Refutation, Verdict, Way
from policylint.report.excerpt import Mark, excerpt
from policylint.report.style import HAPPENS, Style

_MOST_SUBJECTS = 12
_COLOURS = {Verdict.PROVED: "green", Verdict.REFUTED: "red", Verdict.UNDECIDED: "blue"}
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
    """Proofs take a line each, and share one list of assumptions for each agent."""
    numbers: dict[tuple[str, str], int] = {}
    for proof in proofs.results:
        for assumption in sorted(proof.assumptions, key=lambda own: not own.is_open):
            numbers.setdefault(_group(proof, assumption), len(numbers) + 1)
    refuted = [proof for proof in proofs.results if proof.refutation]
    others = [
        line for p in proofs.results if not p.refutation for line in _brief(p, numbers, style)
    ]
    others += [
        f"{style('skipped', 'dim')}: {style(invariant.name)} (its agents have no policy here)"
        for invariant in proofs.unapplied
    ]
    blocks = ["\n".join(others), "\n".join(_assumptions(proofs.results, numbers, style))]
    blocks += [_refuted(proof, proof.refutation, style) for proof in refuted if proof.refutation]
    counts = Counter(proof.verdict for proof in proofs.results)
    summary = ", ".join(style(f"{counts[v]:,} {v}", _COLOURS[v]) for v in Verdict if counts[v])
    return "\n\n".join(filter(None, [*blocks, summary]))


def _head(proof: Proof, style: Style) -> str:
    pack = f" ({proof.invariant.pack})" if proof.invariant.pack else ""
    verdict = style(f"{proof.verdict}[{proof.agent}]", _COLOURS[proof.verdict])
    return verdict + style(f": {proof.name}", "bold") + style(pack, "dim")


def _group(proof: Proof, assumption: Assumption) -> tuple[str, str]:
    return proof.title, assumption.claim


def _brief(proof: Proof, numbers: dict[tuple[str, str], int], style: Style) -> Iterator[str]:
    own = sorted({numbers[_group(proof, assumption)] for assumption in proof.assumptions})
    yield _head(proof, style) + style(f", assuming {own}" if own else "", "dim")
    if proof.reason:
        yield f"  {style('=', 'dim')} {style(proof.reason)}"


def _assumptions(
    results: Sequence[Proof], numbers: dict[tuple[str, str], int], style: Style
) -> Iterator[str]:
    subjects: dict[tuple[str, str], dict[str, None]] = {group: {} for group in numbers}
    for proof in results:
        for assumption in proof.assumptions:
            subjects[_group(proof, assumption)][assumption.subject] = None
    for (title, claim), number in numbers.items():
        listed = list(subjects[title, claim])
        yield style(f"[{number}] {title}: {claim or 'limits of the model'}")
        if claim:
            unshown = len(listed) - _MOST_SUBJECTS
            more = [f"{unshown:,} more (--format json lists all)"] * (unshown > 0)
            listed = [" · ".join(listed[:_MOST_SUBJECTS] + more)]
        yield from (f"    {style(line, None if claim else 'dim')}" for line in listed)
    if any(claim for _, claim in numbers):
        yield f"{style('help:', 'bold')} to accept one, list it under `trust` in policylint.yaml"


def _refuted(proof: Proof, refutation: Refutation, style: Style) -> str:
    witness, origin = refutation.witness, refutation.origin
    notes = [(HAPPENS[witness.decision], str(witness.action))]
    notes.append(("route", "; ".join((ROUTES[refutation.way], *refutation.notes))))
    if refutation.variant:
        notes.append(("in force for", refutation.variant))
    if origin.span is None:
        notes.append(("by default" if origin.role is Role.DEFAULT else "built in", origin.text))
    if proof.name != proof.invariant.assertion.text:
        text = " ".join(proof.invariant.assertion.text.split())
        notes.append(("asserted", text if len(text) <= 90 else text[:89] + "…"))
    label = "lets it through" if witness.decision.strictness == 0 else "decides it"
    marks = [Mark(origin.span, label, "red")] if origin.span else []
    return "\n".join([_head(proof, style), *excerpt(marks, notes, style)])
