"""What loads from a policy file, but does not do what it says."""

import re
from collections.abc import Collection, Iterator

from policylint.agents.defects import as_one, severity_of
from policylint.agents.gemini import tools
from policylint.agents.gemini.anchors import let_in_by_alternative, misread_regex
from policylint.agents.gemini.mcp import named_tools
from policylint.agents.gemini.names import Misreading, misread_prefix, misread_tool
from policylint.agents.gemini.policy_file import RuleTable, TomlPolicy, count_guards
from policylint.agents.gemini.rules import SAVED_PRIORITY, EngineRule
from policylint.agents.gemini.schema import RULE_KEYS
from policylint.agents.gemini.windows import tests_windows_path
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.source import Edit, Source
from policylint.model.suggest import closest
from policylint.syntax.document import Node
from policylint.syntax.toml import toml_string

_TESTS = ("commandPrefix", "commandRegex", "argsPattern")
_NARROWING = (*_TESTS, "mcpName", "modes", "subagent", "interactive", "toolAnnotations")
_SYNONYMS = {
    "commandPrefix": "command commands prefix prefixes",
    "commandRegex": "regex commandPattern",
    "argsPattern": "args pattern path paths filePath file_path pathPattern argsRegex glob url",
    "mcpName": "server serverName mcpServer mcp",
}


def file_defects(file: TomlPolicy, agents: Collection[str], saved_off: bool) -> Iterator[Finding]:
    if file.root is None:
        return
    yield from _unread_tables(file.root)
    unknown: dict[str, list[Finding]] = {}
    for table in file.tables:
        yield from _ignored_keys(table)
        for finding in _unknown_tools(table, agents):
            unknown.setdefault(finding.rule or "", []).append(finding)
        yield from _dead_tests(table)
        priority = table.node.value["priority"]
        if saved_off and priority.value == SAVED_PRIORITY and table.decision is not Decision.ALLOW:
            cause = "`security.disableAlwaysAllow` switches off every rule of this priority"
            yield inert(priority, table.decision, Misreading(cause, help="use another priority"))
    yield from map(as_one, unknown.values())


def inert(node: Node, decision: Decision, why: Misreading, tried: Action | None = None) -> Finding:
    """The fix quotes `why.meant` as TOML does, which for plain text is also JSON."""
    severity = severity_of(decision)
    if not why.certain:
        severity = Severity.INFO if decision is Decision.ALLOW else Severity.WARNING
    effect = "misses part of" if why.partial else "does not match"
    edits = (Edit(node.span, toml_string(why.meant)),) if why.meant else ()
    return Finding(
        "inert-rule",
        severity,
        f"this {decision} {effect} what it names: {why.cause}",
        node.span,
        str(node.value) if not node.children() else None,
        label="not read as meant",
        witness=Witness(tried, decision) if tried else None,
        help=why.advice,
        remedies=(Remedy(f"Write {why.meant}", edits=edits),) if edits else (),
    )


def inert_prefix(
    node: Node, decision: Decision, prefix: str, form: str = "{}"
) -> Iterator[Finding]:
    if why := misread_prefix(prefix, decision is not Decision.ALLOW):
        tried = Action(Kind.SHELL, why.meant) if why.meant else None
        yield inert(node, decision, why._replace(meant=why.meant and form.format(why.meant)), tried)


def _unread_tables(root: Node) -> Iterator[Finding]:
    for key, member in root.value.items():
        holds_rules = any(node.get("decision") for node in member.walk())
        if key not in ("rule", "safety_checker") and (holds_rules or key == "decision"):
            headers = [
                Edit(item.span._replace(end=item.span.start + header.end()), "[[rule]]")
                for item in member.one_or_many()
                if (header := re.match(r"\[+ *[\w-]+ *\]+(?=\s)", item.span.text))
            ]
            guards = count_guards(Source("", member.member_span.text))
            yield Finding(
                "misplaced-setting",
                Severity.ERROR if guards else Severity.WARNING,
                f"Gemini CLI ignores `{key}` here: it reads only tables headed `[[rule]]`",
                member.key_span,
                label="ignored",
                help="put `[[rule]]` above each rule",
                remedies=(Remedy("Write [[rule]]", edits=tuple(headers)),) if headers else (),
            )


def _ignored_keys(table: RuleTable) -> Iterator[Finding]:
    members: dict[str, Node] = table.node.value
    tests = [key for key in _TESTS if key in members and members[key].value != ""]
    for key, member in members.items():
        assert member.key_span
        severity, remedies = severity_of(table.decision), []
        if key in tests[1:]:
            effect, advice = f"`{tests[0]}` alone decides", "give each its own rule"
        elif key not in RULE_KEYS and (meant := _meant_key(key)) and meant not in members:
            effect, advice = f"this {table.decision} is wider than it looks", f"write `{meant}`"
            if meant not in _NARROWING:
                effect = "it has no effect"
            elif table.decision is Decision.ALLOW:
                severity = Severity.ERROR
            if closest(key, [meant]):
                remedies.append(Remedy(f"Write {meant}", edits=(Edit(member.key_span, meant),)))
        else:
            continue
        yield Finding(
            "misplaced-setting",
            severity if effect != "it has no effect" else Severity.WARNING,
            f"Gemini CLI ignores `{key}`, so {effect}",
            member.key_span,
            member.member_span.text,
            label="ignored",
            help=advice,
            remedies=tuple(remedies),
        )


def _meant_key(key: str) -> str | None:
    synonyms = {word: meant for meant, words in _SYNONYMS.items() for word in words.split()}
    if key == "name":  # Gemini CLI's own files name their rules so
        return None
    return synonyms.get(key) or closest(key, (*_NARROWING, "allowRedirection"), 0.8)


def _unknown_tools(table: RuleTable, agents: Collection[str]) -> Iterator[Finding]:
    names = table.node.value["toolName"].one_or_many()
    server = table.node.get("mcpName")
    for name in names if table.rules else ():
        why = None
        if server is None:
            why = misread_tool(name.value, agents)
        elif not named_tools(table.rules[0]._replace(tool=name.value)):
            why = Misreading(
                "a wildcard must be the whole `toolName`, or all of both names",
                help="name the server, and list its tools by name",
            )
        if why and name.value:
            if any(why.meant == other.value for other in names):
                why = Misreading(why.cause, help="remove it", certain=False)
            yield inert(name, table.decision, why)


def _dead_tests(table: RuleTable) -> Iterator[Finding]:
    prefixes = table.node.get("commandPrefix")
    if prefixes and prefixes.value == []:
        yield inert(
            prefixes, table.decision, Misreading("the list is empty", help="remove the rule")
        )
    rules = [rule for rule in table.rules if _is_real(rule)]
    if not rules or not rules[0].tests_arguments or tests_windows_path(rules[0]):
        return
    if prefixes is None or rules[0].prefix is None:
        node = next(n for n in table.node.children() if n.span == rules[0].origin.span)
        if found := misread_regex(node.value, rules):
            yield inert(node, table.decision, *found)
        elif table.decision is Decision.ALLOW:
            yield from _loose_alternative(node, rules[0])
    elif any(rule.names(tools.SHELL) or named_tools(rule) for rule in rules):
        for item in prefixes.one_or_many():
            yield from inert_prefix(item, table.decision, item.value)
    else:
        why = Misreading(f"only `{tools.SHELL}` has a command", help="use `argsPattern`")
        yield inert(prefixes, table.decision, why)


def _loose_alternative(node: Node, rule: EngineRule) -> Iterator[Finding]:
    if stranger := let_in_by_alternative(node.value, rule):
        grouped = toml_string(f"({node.value})")
        yield Finding(
            "overbroad-allow",
            Severity.WARNING,
            "after a `|`, this allow matches anywhere in any command",
            node.span,
            node.value,
            label="only the first alternative is tied to the start",
            witness=Witness(stranger, Decision.ASK),
            help=f"put it in parentheses: {grouped}",
            remedies=(Remedy("Group the alternatives", edits=(Edit(node.span, grouped),)),),
        )


def _is_real(rule: EngineRule) -> bool:
    """A wrong tool is reported first, and alone."""
    return rule.server is not None or misread_tool(rule.tool) is None
