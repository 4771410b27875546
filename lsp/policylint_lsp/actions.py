"""Quick fixes, fix-all and "ignore with a reason"."""

from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types

from policylint import Finding, PolicylintError, Span, editor
from policylint_lsp.diagnostics import diagnostic_of
from policylint_lsp.snapshot import Snapshot

QUICK_FIX = types.CodeActionKind.QuickFix.value
FIX_ALL = "source.fixAll.policylint"

# Each fix is verified by loading the policy again, and a selection may hold hundreds of findings.
_MOST_FINDINGS = 8


class Actions:
    """`ignore_command` is the client's, and asks for a reason. Without one, an edit is offered."""

    def __init__(
        self, snapshot: Snapshot, capabilities: types.ClientCapabilities, ignore_command: str | None
    ) -> None:
        self._snapshot = snapshot
        self._capabilities = capabilities
        self._ignore_command = ignore_command

    def at(self, path: str, params: types.CodeActionParams) -> list[types.CodeAction]:
        place = self._snapshot.span_of(path, params.range)
        context = params.context
        actions: list[types.CodeAction] = []
        if _is_wanted(QUICK_FIX, context):
            findings = self._findings(place)
            actions += [fix for finding in findings for fix in self._fix(finding)]
            actions += {a.title: a for f in findings for a in self._ignore(f)}.values()
        if _is_wanted(FIX_ALL, context) and (context.only or not is_automatic(context)):
            actions += self._fix_all(place.source.path)
        return actions

    def _findings(self, place: Span) -> list[Finding]:
        return [
            finding
            for finding in self._snapshot.usable_project.check(fixes=False).findings
            if self._snapshot.path_of(finding.span) == self._snapshot.path_of(place)
            and finding.span.start <= place.end
            and place.start <= finding.span.end
        ][:_MOST_FINDINGS]

    def _fix(self, finding: Finding) -> Iterator[types.CodeAction]:
        if repair := self._snapshot.repair_of(finding):
            action = self._quick_fix(repair.title, finding)
            action.edit = self._snapshot.edit_of(repair.edits, self._capabilities)
            action.is_preferred = repair.safe
            yield action

    def _ignore(self, finding: Finding) -> Iterator[types.CodeAction]:
        project = self._snapshot.project
        with suppress(PolicylintError):  # There is no place to write it.
            edit = editor.ignore_edit(project, finding)
            action = self._quick_fix(editor.ignore_title(project, finding), finding)
            if self._ignore_command:
                uri = self._snapshot.location_of(finding.span).uri
                arguments = [uri, finding.fingerprint]
                action.command = types.Command(action.title, self._ignore_command, None, arguments)
            else:
                action.edit = self._snapshot.edit_of([edit], self._capabilities)
            yield action

    def _fix_all(self, path: str) -> Iterator[types.CodeAction]:
        if repair := editor.repair_all(self._snapshot.usable_project, path):
            edit = self._snapshot.edit_of(repair.edits, self._capabilities)
            yield types.CodeAction(repair.title, FIX_ALL, edit=edit)

    def _quick_fix(self, title: str, finding: Finding) -> types.CodeAction:
        problem = editor.finding_problem(finding, editor.plain_style(self._snapshot.project))
        return types.CodeAction(title, QUICK_FIX, [diagnostic_of(self._snapshot, problem)])


def is_automatic(context: types.CodeActionContext) -> bool:
    """Whether the editor asks only because the cursor has moved."""
    return context.trigger_kind == types.CodeActionTriggerKind.Automatic


def _is_wanted(kind: str, context: types.CodeActionContext) -> bool:
    return not context.only or any(f"{kind}.".startswith(only + ".") for only in context.only)
