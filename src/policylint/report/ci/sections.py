"""Puts each command's result into the shape that the CI formats share."""

from collections import Counter
from collections.abc import Iterator

from policylint.agents import agent_named
from policylint.checks.report import CheckReport
from policylint.compare.changes import Change
from policylint.config import CONFIG_FILE
from policylint.model.action import Action
from policylint.model.finding import Finding, Severity
from policylint.model.source import Json, Location
from policylint.proofs.diff import AgentDiff, Diff
from policylint.proofs.prove import Proofs
from policylint.report.check_text import summary
from policylint.report.ci.digest import Detail, Digest, Item, Section
from policylint.report.diff_text import LOOSENED, MEANINGS
from policylint.report.style import HAPPENS, Style

_PROOF_SEVERITIES = {"refuted": Severity.ERROR, "undecided": Severity.WARNING}
_MOST_ASSUMPTIONS = 5
_VERDICTS = ("proved", "refuted", "undecided")


def of_check(report: CheckReport) -> Digest:
    items = [*map(_finding, report.findings)]
    items += [
        Item("undecided", Severity.INFO, f"{check}: {why}", at.location, tally="undecided")
        for check, at, why in report.undecided
    ]
    stale = "this ignore no longer matches any finding"
    items += [
        Item("unused-ignore", Severity.INFO, stale, ignore.span.location)
        for ignore in report.unused_ignores
    ]
    counts = summary(report, Severity.INFO, Style())
    return Digest("check", counts, (Section("", tuple(items)),), report.secrets, report.failures)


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
        finding.span.location,
        tuple(details),
        finding.related,
        finding.fingerprint,
        finding.fix,
        tally=finding.severity.value,
        cause=f"{finding.check}: {finding.rule or finding.message}",
    )


def of_proofs(proofs: Proofs) -> Digest:
    results = proofs.to_json()["results"]
    stated = (proof.invariant.span.location for proof in proofs.results)
    items = sorted(map(_proof, results, stated), key=lambda item: item.kind != "refuted")
    counts = Counter(item.kind for item in items)
    told = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in _VERDICTS if counts[verdict])
    return Digest("prove", told, (Section("", tuple(items), CONFIG_FILE),), proofs.secrets)


def _proof(result: Json, stated: Location) -> Item:
    verdict, witness, rule = result["verdict"], result["witness"], result.get("rule")
    steps = [*map(_step, result.get("steps", ()))]
    details = [Detail("reason", result["reason"])] if result["reason"] else []
    if witness:
        steps = steps or [_step(witness["action"])]
        details.append(Detail(HAPPENS[witness["decision"]], _step(witness["action"]), is_code=True))
    details += [Detail("note", note) for note in result.get("notes", ())]
    details += [Detail("decided by", rule, is_code=True)] if rule else []
    details += [Detail("in force for", result["variant"])] if result.get("variant") else []
    if lines := [f"{own['path']}:{own['line']}" for own in result.get("rests_on", ())]:
        details.append(Detail("rests on", ", ".join(dict.fromkeys(lines)), is_code=True))
    details += [Detail("trusts", entry, is_code=True) for entry in result.get("trusted", ())]
    assumed = result["assumptions"]
    details += [Detail("assumes", text) for text in assumed[:_MOST_ASSUMPTIONS]]
    if (unshown := len(assumed) - _MOST_ASSUMPTIONS) > 0:
        details.append(Detail("assumes", f"{unshown:,} more; --format json lists all"))
    severity = _PROOF_SEVERITIES.get(verdict)
    place = Location(**result["location"]) if result["location"] else None
    if severity and not place and not stated.path.endswith("--assert"):
        place = stated
    return Item(
        verdict,
        severity,
        f"{result['name']} ({agent_named(result['agent']).title})",
        place,
        tuple(details),
        steps=tuple(steps),
        tally=verdict,
        cause=f"{result['name']}: {rule}" if rule else result["name"],
    )


def _step(action: Json) -> str:
    text = str(Action.from_json({key: own for key, own in action.items() if key != "content"}))
    return f"{text}, with: {action['content']}" if action.get("content") else text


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
    if diff.loosened:
        heading = f"Configuration: loosened ({LOOSENED})"
        sections += (Section(heading, tuple(_loosenings(diff)), CONFIG_FILE),)
        told = "; ".join(filter(None, (told, "configuration: loosened")))
    return Digest("diff", told or "no policy is in force", sections, diff.secrets)


def _loosenings(diff: Diff) -> Iterator[Item]:
    for own in diff.loosened:
        details = [Detail("entry", own.subject, is_code=True)]
        details += [Detail("no longer covered", str(own.action), is_code=True)] * bool(own.action)
        place = None if own.removed else own.span.location
        yield Item("loosened", Severity.ERROR, own.message, place, tuple(details), tally="loosened")


def _differences(result: AgentDiff) -> Iterator[Item]:
    for file in result.files:
        if file.defect:
            place = file.defect.span.location
            yield Item("invalid-file", Severity.ERROR, file.defect.message, place, tally="invalid")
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
        yield Item("undecided", Severity.WARNING, result.reason, None, tally="undecided")
    yield from (Item("note", None, note, None) for note in result.notes)


def _change(kind: str, severity: Severity, message: str, change: Change) -> Item:
    details = [Detail("action", str(change.action), is_code=True)]
    details.append(Detail("removed" if change.removed else "by", change.cause.text, is_code=True))
    details += [Detail("in force for", change.variant)] if change.variant else []
    # A removed rule's line is the old file's, and would mark something else in the new one.
    place = change.span.location if change.span and not change.removed else None
    tally = None if kind == "new-effect" else kind
    return Item(kind, severity, message, place, tuple(details), tally=tally)
