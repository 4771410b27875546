"""Findings for files that look like Claude Code's, and that it never reads."""

import re
from collections.abc import Iterator, Sequence

from policylint.agents.claude import files
from policylint.agents.claude.defects.lost_files import counted
from policylint.agents.claude.defects.reporting import unheeded
from policylint.agents.claude.rule_text import Written, format_rule, parse_rule
from policylint.agents.claude.settings import Layer, parse_layer, parse_settings
from policylint.model.action import Decision
from policylint.model.errors import ParseError
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.policy import Policy
from policylint.model.rule import Scope
from policylint.model.source import Source
from policylint.syntax.json_edit import Addition, edit_json
from policylint.workspace import Workspace

_SENSITIVE = (
    r"(?i)\.env|secret|credential|token|password|\.pem|\.key|\.p12|\.pfx|id_rsa|\.ssh|\.aws"
)


def unread_sources(workspace: Workspace) -> list[Source]:
    """Only those that hold rules."""
    is_home = workspace.places.root == workspace.places.home
    of_user = files.UNREAD_OF_USER if workspace.user_layers and not is_home else ()
    sources = map(workspace.read, (files.IGNORE_FILE, *files.UNREAD, *of_user))
    return [source for source in sources if source and _rules_in(source)]


def unread_hooks(workspace: Workspace) -> Iterator[Finding]:
    for source in filter(None, map(workspace.read, files.UNREAD_HOOKS)):
        event = re.search(r'"(?:PreToolUse|PermissionRequest)"', source.text)
        settings = workspace.read(files.PROJECT)
        is_copied = settings and event and event[0] in settings.text
        if (
            event
            and not is_copied
            and not workspace.exists(f".claude/{files.PLUGIN}")
            and not workspace.exists(files.PLUGIN)
        ):
            yield Finding(
                "misplaced-setting",
                Severity.ERROR,
                "Claude Code does not read this file, so these hooks never run",
                source.span(*event.span()),
                label="not read",
                help=f'move them to "hooks" in {files.PROJECT}',
            )


def _rules_in(source: Source) -> list[Written]:
    if source.path == files.IGNORE_FILE:
        lines = re.finditer(r"(?m)^[^#\s][^\r\n]*", source.text)
        texts = ((format_rule("Read", line[0].rstrip()), line.span()) for line in lines)
        return [parse_rule(t, Decision.DENY, Scope.PROJECT, source.span(*at)) for t, at in texts]
    try:
        layer = Layer(Scope.PROJECT, source, parse_settings(source, lenient=True))
    except ParseError:
        return []
    return layer.rules("permissions") + layer.rules()


def unread_findings(
    sources: Sequence[Source], workspace: Workspace, policy: Policy
) -> Iterator[Finding]:
    for source in sources:
        rules = _rules_in(source)
        if source.path == files.IGNORE_FILE:
            yield from _ignore_file(rules, workspace, policy)
            continue
        guards = [rule for rule in rules if rule.is_guard]
        proper = files.USER if source.path.startswith("~") else files.PROJECT
        yield Finding(
            "misplaced-setting",
            Severity.ERROR if guards else Severity.WARNING,
            "Claude Code does not read this file here, so it ignores"
            f" {counted(len(guards), len(rules) - len(guards))}",
            (guards or rules)[0].span,
            label="not read",
            witness=unheeded(guards or rules, policy),
            help=f"move the rules to {proper}",
        )


def _ignore_file(rules: list[Written], workspace: Workspace, policy: Policy) -> Iterator[Finding]:
    """Most lines of such a file only keep clutter out of the context, so secrets come first."""
    by_urgency = sorted(rules, key=lambda rule: not re.search(_SENSITIVE, rule.origin.text))
    for rule in by_urgency:
        if witness := unheeded([rule], policy):
            yield Finding(
                "misplaced-setting",
                Severity.ERROR if re.search(_SENSITIVE, rule.origin.text) else Severity.INFO,
                f"Claude Code does not read {files.IGNORE_FILE}",
                rule.span,
                rule.span.text,
                label="has no effect",
                witness=witness,
                help=f'deny each path in {files.PROJECT}, as in "{rule.origin.text}"',
                remedies=_denying(rules, workspace),
            )
            return


def _denying(rules: list[Written], workspace: Workspace) -> tuple[Remedy, ...]:
    layer = parse_layer(workspace.read(files.PROJECT) or Source(files.PROJECT, ""), Scope.PROJECT)
    if layer.faults:
        return ()
    present = {
        node.value for node in layer.items("permissions", "deny") if isinstance(node.value, str)
    }
    texts = [rule.origin.text for rule in rules if rule.origin.text not in present]
    added = [Addition(("permissions", "deny"), text) for text in texts]
    return (
        Remedy("Deny reading these paths", edits=edit_json(layer.source, layer.root, add=added)),
    )
