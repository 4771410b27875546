"""What the settings say about approvals that VS Code does not act on."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from policylint.agents.defects import as_one, severity_of
from policylint.agents.vscode import keys
from policylint.agents.vscode.commands import as_regex, globs_of, matched
from policylint.agents.vscode.misreading import (
    Misreading,
    misread_command,
    misread_path,
    misread_url,
)
from policylint.agents.vscode.settings import AutoApproval, Layer, Settings, verdict
from policylint.agents.vscode.terminal import matches_line
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.errors import ParseError
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.policy import Policy
from policylint.model.rule import Scope
from policylint.model.source import Edit
from policylint.syntax.document import Node, did_you_mean
from policylint.syntax.nodes import key_of

_FIELDS = {
    keys.TERMINAL: "approve",
    keys.OLD_TERMINAL: "approve",
    keys.EDITS: "",
    keys.URLS: "approveRequest",
}
_WRITE_LEVELS = ("never", "outsideWorkspace", "all")
_APPENDED = ("python3 -c 'print(1)'", "ssh host")


def find_defects(settings: Settings, policy: Policy) -> Iterator[Finding]:
    for layer in settings.layers:
        if layer.error:
            yield _broken(layer, layer.error)
            continue
        yield from _unread_settings(layer)
        for key, field in _FIELDS.items():
            node = layer.get(key)
            if node and isinstance(node.value, dict):
                members = node.value.items()
                entries = [
                    AutoApproval(k, verdict(own, field), own, layer.scope) for k, own in members
                ]
                yield from _grouped([f for e in entries for f in _entry(key, e, node, policy)])
            elif node:
                effect = f"`{key}` is {node.type_name}, so it wipes out even the default rules"
                yield _misplaced(node, effect, 'write a map: `{"KEY": true}`', Severity.ERROR)


def _broken(layer: Layer, error: ParseError) -> Finding:
    is_read = layer.source.encoding == "utf-8"
    effect = "has to guess at these settings" if is_read else "cannot read this file"
    span = error.span or layer.source.first_line
    message = f"VS Code {effect}: {error.message}"
    return Finding("invalid-file", Severity.ERROR, message, span, help=error.help)


def _misplaced(node: Node, message: str, help: str | None, severity: Severity) -> Finding:
    return Finding("misplaced-setting", severity, message, key_of(node), label="ignored", help=help)


def _severity(node: Node) -> Severity:
    """Of a value that is lost: an error if it holds a guard."""
    guards = any(own.value is False for own in node.children())
    return Severity.ERROR if guards else Severity.WARNING


def _unread_settings(layer: Layer) -> Iterator[Finding]:
    for name, node, meant in layer.misspelt():
        if node.value:
            severity = Severity.ERROR if name.endswith("denyList") else _severity(node)
            finding = _misplaced(node, f"VS Code ignores `{name}`", f"it reads `{meant}`", severity)
            if name not in keys.RETIRED and not layer.get(meant):
                rename = Remedy(f"Write {meant}", edits=(Edit(key_of(node), f'"{meant}"'),))
                finding = replace(finding, remedies=(rename,))
            yield finding
    for key in keys.READ:
        for earlier in last.overridden if (last := layer.get(key)) else ():
            message = f"VS Code ignores this `{key}`, as a later one replaces it"
            yield _misplaced(earlier, message, "merge the two", _severity(earlier))
    if layer.scope is not Scope.USER and (own := layer.get(keys.GLOBAL)) and own.value:
        message = f"VS Code ignores `{keys.GLOBAL}` in a project's settings"
        advice = "remove it; in a user's settings it would turn every prompt off"
        yield _misplaced(own, message, advice, Severity.WARNING)
    if (level := layer.get(keys.FILE_WRITES)) and level.value not in _WRITE_LEVELS:
        message = f"VS Code takes the unknown value {level.span.text} as `never`"
        yield _misplaced(
            level, message, did_you_mean(level.span.text, _WRITE_LEVELS), Severity.ERROR
        )


def _entry(setting: str, entry: AutoApproval, holder: Node, policy: Policy) -> Iterator[Finding]:
    node, is_terminal = entry.node, _FIELDS[setting] == "approve"
    assert node
    for earlier in node.overridden:
        if (lost := verdict(earlier, _FIELDS[setting])) not in (None, entry.approves):
            why = Misreading("the same key comes again, and the later one wins", help="keep one")
            yield _inert(entry._replace(approves=lost, node=earlier), why, holder, policy)
    if entry.approves is None:
        if node.value is not None and not node.get("approveResponse"):
            yield _invalid(entry, "its value is neither true nor false", _forms(setting))
        return
    if is_terminal:
        try:
            matched(entry.key)
        except ParseError as error:
            yield _invalid(entry, error.message, error.help)
            return
        why_not = misread_command(entry.key, matches_line(entry), not entry.approves)
    else:
        why_not = (misread_path if setting == keys.EDITS else misread_url)(entry.key)
    if why_not:
        yield _inert(entry, why_not, holder, policy)
    elif is_terminal and entry.approves and matches_line(entry):
        yield from _open_ended(entry, policy)


def _forms(setting: str) -> str:
    field = _FIELDS[setting]
    return "write true or false, with no quotes" + f', or {{"{field}": true}}' * bool(field)


def _invalid(entry: AutoApproval, cause: str, help: str | None) -> Finding:
    assert entry.node
    is_guard = entry.approves is False or "false" in entry.node.span.text.lower()[:7]
    return Finding(
        "invalid-rule",
        Severity.ERROR if is_guard else Severity.WARNING,
        f"VS Code does not use this rule as written: {cause}",
        key_of(entry.node),
        entry.key,
        label="dropped",
        help=help,
    )


def _inert(entry: AutoApproval, why: Misreading, holder: Node, policy: Policy) -> Finding:
    assert entry.node
    span, witness = key_of(entry.node), None
    if why.example and (decision := policy.decide(why.example).decision) is not entry.decision:
        witness = Witness(why.example, decision)
    quoted = json.dumps(why.meant, ensure_ascii=False)
    renames = (Edit(span, quoted),) if why.meant and not holder.get(why.meant) else ()
    remedies = [Remedy("Write the key as VS Code reads it", edits=renames)] * bool(renames)
    remedies += [Remedy("Remove the rule", (entry.origin(),))] * (why.help == "remove it")
    return Finding(
        "inert-rule",
        severity_of(entry.decision),
        f"this {entry.decision} does not match what it names: {why.cause}",
        span,
        entry.key,
        label="not read as meant",
        witness=witness,
        help=why.help or (why.meant and f"write {quoted}"),
        remedies=tuple(remedies),
    )


def _open_ended(entry: AutoApproval, policy: Policy) -> Iterator[Finding]:
    """A rule for whole lines that does not end at `$` also approves whatever is added to them."""
    flag = entry.node and entry.node.get("matchCommandLine")
    assert entry.node and flag
    texts = matched(entry.key).lower
    for start in _starts(entry.key):
        for added in _APPENDED:
            line = Action(Kind.SHELL, f"{start} && {added}")
            needs_rule = policy.decide(Action(Kind.SHELL, added)).decision is Decision.ASK
            allowed = texts.matches(line.value) and policy.decide(line).decision is Decision.ALLOW
            if needs_rule and allowed:
                yield Finding(
                    "overbroad-allow",
                    Severity.WARNING,
                    "this rule approves a whole line, so any command can be added to it",
                    key_of(entry.node),
                    entry.key,
                    label="also approves what follows",
                    witness=Witness(line, Decision.ALLOW),
                    help="remove `matchCommandLine`, so that each command needs its own rule",
                    remedies=(Remedy("Match each command", edits=(Edit(flag.span, "false"),)),),
                )
                return


def _starts(key: str) -> list[str]:
    examples = [action.value for glob in globs_of(key) for action in glob.examples()]
    if examples or not as_regex(key):
        return examples or [key]
    from policylint.solver.answers import Found, Query
    from policylint.solver.walk import walk

    answer, _ = walk(Query((matched(key).lower,)), 2000)
    return [answer.subject, f"ls {answer.subject}"] if isinstance(answer, Found) else []


def _grouped(findings: Sequence[Finding]) -> Iterator[Finding]:
    groups: dict[tuple[str, Severity], list[Finding]] = {}
    written: set[str] = set()
    for finding in findings:
        renamed = {edit.text for remedy in finding.remedies for edit in remedy.edits}
        if renamed & written:  # two keys must not become one
            finding = replace(finding, remedies=())
        written |= renamed
        groups.setdefault((finding.message, finding.severity), []).append(finding)
    return map(as_one, groups.values())
