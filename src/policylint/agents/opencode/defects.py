"""Words the findings about files, settings and rules that do not do what they say."""

import json
import re
from collections.abc import Iterator, Sequence

from policylint.agents.defects import severity_of
from policylint.agents.opencode.config import Loss, Permission
from policylint.agents.opencode.inert import Diagnosis
from policylint.agents.opencode.schema import DECISIONS, Fault
from policylint.model.action import Decision, Witness
from policylint.model.finding import Finding, Related, Remedy, Severity
from policylint.model.policy import Policy
from policylint.model.source import Edit, Source, Span
from policylint.model.suggest import closest
from policylint.syntax.document import Node
from policylint.syntax.frontmatter import stray_key
from policylint.syntax.nodes import key_of, members
from policylint.syntax.pasted import lone_return

_TOOL_KEYS = ("bash", "edit", "write", "read", "webfetch", "external_directory")


def invalid_file(fault: Fault, consequence: str) -> Finding:
    guards = len(re.findall(r""":\s*["']?(?:ask|deny)\b""", fault.span.source.text))
    note = f"{guards} ask or deny {'rule is' if guards == 1 else 'rules are'} lost with the file"
    return Finding(
        "invalid-file",
        Severity.ERROR,
        f"OpenCode {consequence}: {fault.cause}",
        fault.span,
        notes=(note,) if guards else (),
        help=fault.help,
        remedies=(Remedy(f"write {fault.edit.text}", edits=(fault.edit,)),) if fault.edit else (),
        topic=fault.cause,
    )


def unread_file(source: Source) -> Finding:
    message = "OpenCode does not read this file"
    help = "move its settings to opencode.json"
    return Finding("misplaced-setting", Severity.ERROR, message, source.first_line, help=help)


def unread_header(source: Source) -> Finding | None:
    """For an agent's file in which OpenCode finds no front matter."""
    span = stray_key(source, "permission|tools")
    if not span:
        return None
    message = "OpenCode takes these rules for part of the prompt: they are not in the front matter"
    ending = lone_return(source)
    help = ending.help if ending else "begin the file with one `---`, and put nothing before it"
    return Finding("misplaced-setting", Severity.ERROR, message, span, span.text, help=help)


def misplaced_keys(block: Node) -> Iterator[Finding]:
    """In a file's top level, or in an agent's block. In JSON, `permissions` is refused outright."""
    known = ["permission", *["permissions"] * (not block.span.source.path.endswith(".md"))]
    for key, node in members(block).items():
        span = key_of(node)
        if key in _TOOL_KEYS and _holds_rules(node):
            yield _misplaced(
                node, key, f"OpenCode does not read `{key}` here", "move it into `permission`"
            )
        elif key not in known and _holds_rules(node) and closest(key, ["permission"]):
            edits = () if block.get("permission") else (_renamed(span, "permission"),)
            message = f"OpenCode ignores `{key}`, and the rules in it"
            yield _misplaced(node, key, message, "write `permission`", edits)
    for agent in members(block.get("agents")).values():
        if (rules := agent.get("permission") or agent.get("tools")) and rules.key_span:
            message = "OpenCode reads no rules under `agents`"
            yield _misplaced(rules, rules.key_span.text.strip('"'), message, "write `agent`")


def _holds_rules(node: Node) -> bool:
    return any(each.value in DECISIONS for each in node.walk()) or any(
        key in DECISIONS for key in members(node)
    )


def _misplaced(
    node: Node, key: str, message: str, help: str, edits: tuple[Edit, ...] = ()
) -> Finding:
    only_allows = all(n.value in ("allow", True) for n in node.walk() if not n.children())
    severity = Severity.WARNING if only_allows else Severity.ERROR
    remedies = (Remedy(help, edits=edits),) if edits else ()
    span = key_of(node)
    return Finding("misplaced-setting", severity, message, span, key, help=help, remedies=remedies)


def inert_rule(
    entries: Sequence[Permission], diagnosis: Diagnosis, at: Span, policy: Policy, can_rename: bool
) -> Finding:
    """`at` is the entries' faulty key, or the one entry's pattern."""
    entry = next((e for e in entries if e.decision is not Decision.ALLOW), entries[0])
    outcome = policy.decide(diagnosis.meant) if diagnosis.meant else None
    severity = severity_of(entry.decision)
    witness = None
    if outcome and outcome.decision is entry.decision and len(entries) == 1:
        severity = Severity.INFO
    elif outcome and diagnosis.meant and not outcome.doubt:
        witness = Witness(diagnosis.meant, outcome.decision)
    remedies = []
    if diagnosis.rename and can_rename:
        remedies.append(Remedy(diagnosis.help, edits=(_renamed(at, diagnosis.rename),)))
    if severity is Severity.INFO:
        remedies.append(Remedy("remove the rule", remove=(entry.origin,)))
    is_key = entry.node is not None and at != entry.node.key_span
    return Finding(
        "inert-rule",
        severity,
        f"this {entry.decision} never takes effect: {diagnosis.cause}",
        at if is_key else entry.origin.span or at,
        entry.key if is_key else entry.origin.text,
        witness=witness,
        notes=("other rules already give the same decision",) * (severity is Severity.INFO),
        help=diagnosis.help,
        remedies=tuple(remedies),
        topic=entry.key,
    )


def lost_rules(loss: Loss) -> Iterator[Finding]:
    entry = next((e for e in loss.entries if e.decision is not Decision.ALLOW), None)
    entry = entry or next(iter(loss.entries), None)
    winner = key_of(loss.winner)
    if entry is None or entry.origin.span is None:
        return
    is_guard, same_file = (
        entry.decision is not Decision.ALLOW,
        entry.origin.span.source is winner.source,
    )
    if not is_guard and entry.pattern == "*":
        return
    others = len(loss.entries) - 1
    yield Finding(
        "inert-rule",
        Severity.ERROR if is_guard and same_file else Severity.WARNING,
        f"this {entry.decision} is dropped: a later value replaces it, and is not merged with it",
        entry.origin.span,
        entry.origin.text,
        related=(Related(winner, "replaces it"),),
        notes=(f"{others} more dropped with it",) if others else (),
        help=f'start the later patterns with "*": "{entry.decision}"'
        if entry.pattern == "*"
        else "merge the two objects",
        topic=entry.key,
    )


def _renamed(key: Span, name: str) -> Edit:
    is_bare = key.text[0] not in "\"'" and name.isidentifier()
    return Edit(key, name if is_bare else json.dumps(name, ensure_ascii=False))
