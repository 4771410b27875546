"""Puts each command's result into the shape that the CI formats share."""

from collections import Counter
from collections.abc import Iterator

from policylint.checks.pages import load_page
from policylint.checks.report import CheckReport
from policylint.config import CONFIG_FILE
from policylint.model.finding import Finding, Severity
from policylint.proofs.changes import Change
from policylint.proofs.diff import AgentDiff, Diff
from policylint.proofs.prove import Proofs
from policylint.proofs.verdicts import Proof, Verdict
from policylint.report.check_text import summary
from policylint.report.ci.digest import Detail, Digest, Item, Section
from policylint.report.diff_text import MEANINGS
from policylint.report.proof_text import ROUTES
from policylint.report.style import HAPPENS, Style

_UNDECIDED = {"undecided": "The analysis could not settle a question"}
_PROVE_KINDS = {"refuted": "An action breaks an invariant"} | _UNDECIDED
_DIFF_KINDS = {
    "new-effect": "A newly permitted action has an effect",
    "wider": "An action is newly permitted",
    "narrower": "An action is newly stopped",
    "invalid-file": "The agent no longer loads the file",
} | _UNDECIDED
_PROOF_SEVERITIES = {Verdict.REFUTED: Severity.ERROR, Verdict.UNDECIDED: Severity.WARNING}


def of_check(report: CheckReport) -> Digest:
    items = [*map(_finding, report.findings)]
    items += [
        Item("undecided", Severity.INFO, f"{c}: {why}", at) for c, at, why in report.undecided
    ]
    stale = "this ignore no longer matches any finding"
    items += [Item("unused-ignore", Severity.INFO, stale, i.span) for i in report.unused_ignores]
    kinds = {
        check: load_page(check).summary for check in sorted({f.check for f in report.findings})
    }
    kinds |= _UNDECIDED | {"unused-ignore": "An ignore in policylint.yaml matches no finding"}
    sections = (Section("", tuple(items)),)
    counts = summary(report, Severity.INFO, Style())
    return Digest("check", counts, sections, kinds, report.secrets, not report.failures)


def _finding(finding: Finding) -> Item:
    details = [Detail("rule", finding.rule, is_code=True)] if finding.rule else []
    if witness := finding.witness:
        details.append(Detail(HAPPENS[witness.decision], str(witness.action), is_code=True))
    details += [Detail("also", str(action), is_code=True) for action in finding.also]
    details += [Detail("note", note) for note in finding.notes]
    details += [Detail("help", finding.help)] if finding.help else []
    return Item(
        finding.check,
        finding.severity,
        finding.message,
        finding.span,
        tuple(details),
        finding.related,
        finding.fingerprint,
        finding.fix,
    )


def of_proofs(proofs: Proofs) -> Digest:
    counts = Counter(proof.verdict for proof in proofs.results)
    worst_first = sorted(proofs.results, key=lambda proof: proof.verdict is not Verdict.REFUTED)
    sections = [Section("", tuple(map(_proof, worst_first)), CONFIG_FILE)]
    assumed = dict.fromkeys((p.title, a) for p in proofs.results for a in p.assumptions)
    if assumed:
        items = (
            Item(title, None, a.claim, None, (Detail("for", a.subject, is_code=True),))
            if a.claim
            else Item(title, None, a.subject, None)
            for title, a in assumed
        )
        sections.append(Section("The proofs assume", _merged(items)))
    told = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    return Digest("prove", told, tuple(sections), _PROVE_KINDS, proofs.secrets)


def _merged(items: Iterator[Item]) -> tuple[Item, ...]:
    """Items that differ only in their details become one."""
    details: dict[Item, dict[Detail, None]] = {}
    for item in items:
        details.setdefault(item._replace(details=()), {}).update(dict.fromkeys(item.details))
    return tuple(item._replace(details=tuple(own)) for item, own in details.items())


def _proof(proof: Proof) -> Item:
    details = [Detail("reason", proof.reason)] if proof.reason else []
    if refutation := proof.refutation:
        action, decision = refutation.witness
        details.append(Detail(HAPPENS[decision], str(action), is_code=True))
        details.append(Detail("route", "; ".join((ROUTES[refutation.way], *refutation.notes))))
        details.append(Detail("decided by", refutation.origin.text, is_code=True))
        details += [Detail("in force for", refutation.variant)] if refutation.variant else []
    stated = proof.invariant.span
    span = proof.span or (
        stated if stated and not stated.source.path.endswith("--assert") else None
    )
    severity = _PROOF_SEVERITIES.get(proof.verdict)
    message = f"{proof.name} ({proof.title})"
    return Item(proof.verdict, severity, message, span if severity else None, tuple(details))


def of_diff(diff: Diff) -> Digest:
    sections = tuple(
        Section(
            f"{result.title}: {result.verdict} ({MEANINGS[result.verdict]})",
            tuple(_differences(result)),
            next((file.path for file in result.files), None),
        )
        for result in diff.results
    )
    told = "; ".join(f"{result.title}: {result.verdict}" for result in diff.results)
    return Digest("diff", told or "no policy is in force", sections, _DIFF_KINDS, diff.secrets)


def _differences(result: AgentDiff) -> Iterator[Item]:
    for file in result.files:
        if file.defect:
            yield Item("invalid-file", Severity.ERROR, file.defect.message, file.defect.span)
        elif file.status != "modified":
            yield Item(file.status, None, file.path, None)
    for effect, change, _ in result.effects:
        severity = Severity.WARNING if effect.is_grave else Severity.INFO
        yield _change("new-effect", severity, f"the agent can now {effect.does}", change)
    for change in result.changes:
        kind, severity = (
            ("wider", Severity.WARNING) if change.widens else ("narrower", Severity.INFO)
        )
        yield _change(kind, severity, change.note or f"{change.before} → {change.after}", change)
    if result.reason:
        yield Item("undecided", Severity.WARNING, result.reason, None)
    yield from (Item("note", None, note, None) for note in result.notes)


def _change(kind: str, severity: Severity, message: str, change: Change) -> Item:
    details = [Detail("action", str(change.action), is_code=True)]
    details.append(Detail("removed" if change.removed else "by", change.cause.text, is_code=True))
    details += [Detail("in force for", change.variant)] if change.variant else []
    # A removed rule's line is the old file's, and would mark something else in the new one.
    return Item(kind, severity, message, None if change.removed else change.span, tuple(details))
