"""The text of `check`."""

from collections import Counter
from collections.abc import Iterable, Sequence

from policylint.checks.report import CheckReport
from policylint.model.errors import PolicylintError
from policylint.model.finding import Finding, Severity
from policylint.report.excerpt import Mark, excerpt
from policylint.report.style import COLOURS, HAPPENS, Style, counted

_MOST_RELATED = 6


def render_check(report: CheckReport, lowest: Severity, style: Style, hidden: int = 0) -> str:
    """Lists findings down to `lowest` and counts them all. `hidden` are those in a baseline."""
    blocks = [
        render_finding(first, style, copies)
        for first, *copies in _with_copies(report.at_least(lowest).findings)
    ]
    for question in report.undecided:
        head = _head(f"undecided[{question.check}]", "blue", question.reason, style)
        blocks.append(_block(head, [Mark(question.span, colour="blue")], [], style))
    for ignore in report.unused_ignores:
        head = _head("note", "blue", "this ignore no longer matches any finding", style)
        blocks.append(_block(head, [Mark(ignore.span, "remove it", "blue")], [], style))
    return "\n\n".join([*blocks, summary(report, lowest, style, hidden)])


def _with_copies(findings: Sequence[Finding]) -> Iterable[list[Finding]]:
    """A line that was copied from file to file is explained once."""
    groups: dict[object, list[Finding]] = {}
    seen: Counter[object] = Counter()
    for own in findings:
        texts = (own.span.text, *(span.text for span, _ in own.related))
        said = own.agent, own.check, own.severity, own.message, own.help, own.witness, texts
        seen[said, own.span.source] += 1
        groups.setdefault((said, seen[said, own.span.source]), []).append(own)
    return groups.values()


def render_finding(finding: Finding, style: Style, copies: Sequence[Finding] = ()) -> str:
    colour = COLOURS[finding.severity]
    marks = [Mark(finding.span, finding.label, colour)]
    marks += [Mark(*related) for related in finding.related[:_MOST_RELATED]]
    notes = []
    if finding.witness:
        notes.append((HAPPENS[finding.witness.decision], str(finding.witness.action)))
    if finding.also:
        notes.append(("also", " · ".join(map(str, finding.also))))
    if (unshown := len(finding.related) - _MOST_RELATED) > 0:
        notes.append(("note", f"{counted(unshown, 'more rule')} involved; --format json lists all"))
    notes += [("note", note) for note in finding.notes]
    notes += [("the same at", str(copy.span.location)) for copy in copies]
    if finding.help:
        notes.append(("help", finding.help))
    head = _head(f"{finding.severity}[{finding.check}]", colour, finding.message, style)
    return _block(head, marks, notes, style)


def render_error(error: PolicylintError, style: Style) -> str:
    marks = [Mark(error.span, colour="red")] if error.span else []
    notes = [("help", error.help)] if error.help else []
    return _block(_head("error", "red", error.message, style), marks, notes, style)


def _head(kind: str, colour: str, message: str, style: Style) -> str:
    return style(kind, colour) + style(f": {message}", "bold")


def _block(head: str, marks: list[Mark], notes: list[tuple[str, str]], style: Style) -> str:
    return "\n".join([head, *excerpt(marks, notes, style)])


def summary(report: CheckReport, lowest: Severity, style: Style, hidden: int = 0) -> str:
    counts = Counter(finding.severity for finding in report.findings)
    parts = []
    for severity in filter(counts.__contains__, Severity):
        text = counted(counts[severity], severity, "info" if severity is Severity.INFO else None)
        parts.append(style(text, COLOURS[severity]))
    others = {"undecided": len(report.undecided), "ignored": len(report.ignored)}
    others["in the baseline"] = hidden
    parts = parts or [style("no findings", "green")]
    parts += [f"{count:,} {what}" for what, count in others.items() if count]
    unlisted = [
        severity for severity in Severity if severity.rank > lowest.rank and counts[severity]
    ]
    hint = f" (list all with --severity {unlisted[-1]})" if unlisted else ""
    files = counted(len({file.path for file in report.files}), "file")
    return f"Checked {files}: {', '.join(parts)}{hint}"
