"""The verdicts on `policylint.yaml`, shown at its invariants."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from policylint.config import CONFIG_FILE
from policylint.editor.hover import Hover, holds, hover_rule
from policylint.editor.problems import Problem, error_problem, ignore_problems, plain_lines
from policylint.editor.rows import Row
from policylint.editor.text import Markdown, plain_style, section
from policylint.model.errors import PolicylintError
from policylint.model.finding import Related, Severity
from policylint.model.source import Span
from policylint.project import Project
from policylint.report.style import Style

if TYPE_CHECKING:
    from policylint.proofs.verdicts import Proof

_SIGNS = {"refuted": "✗", "undecided": "?", "proved": "✓"}
_MOST_SUBJECTS = 8

# Diagnostics, badges and hovers all ask for the same proofs.
_proofs: WeakKeyDictionary[Project, Sequence[Proof]] = WeakKeyDictionary()


class Badge(NamedTuple):
    """The verdicts in a few words, to stand after the span."""

    span: Span
    label: str
    markdown: str


def config_problems(project: Project) -> list[Problem]:
    """What is wrong with `policylint.yaml`, and its invariants that are not proved."""
    problems: list[Problem] = []
    try:
        problems += ignore_problems(project)
        plain = plain_style(project)
        problems += [_problem(p, plain) for p in _proofs_of(project) if p.verdict != "proved"]
    except PolicylintError as error:
        problems.append(error_problem(project, error))
    return problems


def badges(project: Project) -> list[Badge]:
    """One for each invariant, and for each pack in `extends`, of the project's own file."""
    by_span: dict[Span, list[Proof]] = {}
    for proof in _proofs_of(project):
        if proof.invariant.span.source.path == CONFIG_FILE:
            by_span.setdefault(proof.invariant.span, []).append(proof)
    write = Markdown(project)
    return [
        Badge(_trimmed(span), _label(proofs), "\n\n".join(_account(proofs, write)))
        for span, proofs in by_span.items()
    ]


def hover_invariant(project: Project, at: Span) -> Hover | None:
    own = (badge for badge in badges(project) if holds(badge.span, at))
    return next((Hover(badge.span, badge.markdown) for badge in own), None)


def verdict_rows(project: Project) -> Iterator[Row]:
    """The worst first. A refuted one leads to the rule to change."""
    plain = plain_style(project)
    for proof in _worst_first(_proofs_of(project) or project.prove().results):
        detail = " · ".join(_details(proof))
        span = proof.span or proof.invariant.span
        yield Row(proof.verdict, plain(_headline(proof)), plain(detail), span)


def _proofs_of(project: Project) -> Sequence[Proof]:
    """None where nothing is stated: a file that only holds ignores is not wrong."""
    if project not in _proofs:
        stated = (project.config.extends, project.config.invariants)
        has_any = any(node and node.value for node in stated)
        _proofs[project] = project.prove().results if has_any else ()
    return _proofs[project]


def _worst_first(proofs: Sequence[Proof]) -> list[Proof]:
    return sorted(proofs, key=lambda proof: [*_SIGNS].index(proof.verdict))


def _trimmed(span: Span) -> Span:
    """A block scalar's span takes in the line ends after it."""
    return span._replace(end=span.start + len(span.text.rstrip()))


def _problem(proof: Proof, plain: Style) -> Problem:
    return Problem(
        _trimmed(proof.invariant.span),
        Severity.ERROR if proof.route else Severity.WARNING,
        plain_lines([_headline(proof), *_details(proof)], plain),
        proof.verdict.value,
        (Related(proof.span, "decides it"),) if proof.span else (),
    )


def _headline(proof: Proof) -> str:
    return f"{proof.verdict} for {proof.title}: {proof.name}"


def _details(proof: Proof) -> Iterator[str]:
    from policylint.report.proof_text import because, route_notes

    if proof.route:
        yield from (f"{label}: {text}" for label, text in route_notes(proof.route))
    yield from filter(None, [proof.reason, because(proof)])


def _label(proofs: Sequence[Proof]) -> str:
    counts = Counter(proof.verdict.value for proof in _worst_first(proofs))
    worst = next(iter(counts))
    label = worst if len(counts) == 1 else ", ".join(f"{n} {name}" for name, n in counts.items())
    return f"{_SIGNS[worst]} {label}"


def _account(proofs: Sequence[Proof], write: Markdown) -> Iterator[str]:
    for proof in _worst_first(proofs):
        head = f"**{proof.verdict}** for {proof.title}: {write.text(proof.name)}"
        yield "\n- ".join([head, *_lines(proof, write)])
    unknowns = {own.subject: own.claim for proof in proofs for own in proof.unknowns}
    listed = [f"{write.code(subject)}: {write.text(claim)}" for subject, claim in unknowns.items()]
    yield from section("`trust` could accept", listed[:_MOST_SUBJECTS])


def _lines(proof: Proof, write: Markdown) -> Iterator[str]:
    from policylint.report.proof_text import route_notes

    if route := proof.route:
        for number, (label, text) in enumerate(route_notes(route)):
            yield f"{label}: {(write.code if number < len(route.moves) else write.text)(text)}"
    for origin in route.origins if route else proof.rests_on:
        if origin.span:
            verb = "by" if route else "needs"
            yield f"{verb} {write.code(origin.text)} at {write.link(origin.span)}"
    yield from (f"trusts {write.code(entry)}" for entry in proof.trusted)
    yield from map(write.text, filter(None, [proof.reason]))


def hover_policy(project: Project, at: Span) -> Hover | None:
    """What the rule there means, and the invariants whose proofs rest on it."""
    found = [*filter(None, (hover_rule(project, at), _needing(project, at)))]
    return Hover(found[0].span, "\n\n".join(own.markdown for own in found)) if found else None


def _needing(project: Project, at: Span) -> Hover | None:
    try:
        proofs = _proofs_of(project)
    except PolicylintError:  # the diagnostics of policylint.yaml say why
        return None
    found = {
        proof.name: origin.span
        for proof in proofs
        for origin in proof.rests_on
        if origin.span and holds(origin.span, at)
    }
    names = [*map(Markdown(project).text, found)]
    return next((Hover(s, "\n\n".join(section("Needed by", names))) for s in found.values()), None)
