"""Reads one TOML policy file as the engine's loader does."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from policylint.agents.defects import severity_of
from policylint.agents.gemini.arguments import COMMAND_KEY, why_unsafe
from policylint.agents.gemini.rules import DECISIONS, EngineRule
from policylint.agents.gemini.schema import Violation, violations
from policylint.agents.gemini.settings import refusal
from policylint.model.action import Decision
from policylint.model.errors import LimitError, ParseError
from policylint.model.finding import Finding, Related, Remedy, Severity
from policylint.model.limits import check_pattern, check_rule_count
from policylint.model.rule import Origin, Role, Scope
from policylint.model.source import Edit, Source
from policylint.syntax.document import Node
from policylint.syntax.pasted import refuse_mark
from policylint.syntax.regex import js_regex
from policylint.syntax.toml import parse_toml, toml_string

_GUARD_LINE = r"""(?mi)^[ \t]*decision\s*=\s*\W?(?:deny|ask)"""


class RuleTable(NamedTuple):
    """One `[[rule]]`, and the rules that the engine makes of it."""

    node: Node
    rules: list[EngineRule]

    @property
    def decision(self) -> Decision:
        return DECISIONS[self.node.value["decision"].value]


class TomlPolicy(NamedTuple):
    """`root` is None if the engine skips the file. With any `fatal`, the CLI does not start."""

    source: Source
    root: Node | None
    tables: list[RuleTable]
    defects: list[Finding]
    fatal: list[Finding]

    @property
    def rules(self) -> list[EngineRule]:
        return [rule for table in self.tables for rule in table.rules]


def read_policy_file(source: Source, scope: Scope, tier: int) -> TomlPolicy:
    try:
        root = parse_toml(source)
        refuse_mark(source)
    except ParseError as error:
        return TomlPolicy(source, None, [], [_skipped(source, [Violation(error)])], [])
    if found := list(violations(root)):
        return TomlPolicy(source, None, [], [_skipped(source, found)], [])
    file = TomlPolicy(source, root, [], [], [])
    nodes = root.value["rule"].value if "rule" in root.value else []
    _check_size(nodes)
    for node in nodes:
        file.fatal.extend(_empty_names(node))
        table = RuleTable(node, [])
        file.tables.append(table)
        tests = list(_tests(node))
        for item, _, regex in tests:
            if item and regex and (dropped := _dropped(table, item, regex)):
                file.defects.append(dropped)
                break
        else:
            table.rules.extend(_rules(table, tests, scope, tier))
    return file


def _check_size(tables: list[Node]) -> None:
    """A table stands for one rule per tool and prefix."""
    count = 0
    for table in tables:
        names = table.value["toolName"].one_or_many()
        tests = [item for item, _, _ in _tests(table)]
        count += len(names) * len(tests)
        check_rule_count(count, table.span)
        for item in filter(None, (*names, *tests)):
            check_pattern(item.value, item.span, "")


def count_guards(source: Source) -> int:
    """By the text alone, so that it also works on a file that does not parse."""
    return len(re.findall(_GUARD_LINE, source.text.replace("\0", "")))


def guards_lost(source: Source) -> str:
    count = count_guards(source)
    return f", and {count} {'guard' if count == 1 else 'guards'} with it" if count else ""


def _skipped(source: Source, found: list[Violation]) -> Finding:
    first, *others = (violation.error for violation in found)
    edits = tuple(violation.edit for violation in found if violation.edit)
    return Finding(
        "invalid-file",
        Severity.ERROR,
        f"Gemini CLI ignores this whole file{guards_lost(source)}: {first.message}",
        first.span or source.first_line,
        related=tuple(Related(error.span, error.message) for error in others[:9] if error.span),
        help=first.help,
        remedies=(Remedy("Make the file load", edits=edits),) if len(edits) == len(found) else (),
    )


def _empty_names(table: Node) -> Iterator[Finding]:
    scoped = table.get("mcpName") is not None
    for key in ("mcpName" if scoped else "toolName", "subagent"):
        for name in member.one_or_many() if (member := table.get(key)) else ():
            if not name.value:
                yield refusal(name.error(f"`{key}` is empty", 'write "*" for any tool or server'))


_Test = tuple[Node | None, str | None, str | None]


def _tests(table: Node) -> Iterator[_Test]:
    """Each test of the arguments: its node, and its prefix or regex. The first kind given wins."""
    prefixes, command, arguments = map(table.get, ("commandPrefix", "commandRegex", "argsPattern"))
    if prefixes and prefixes.value != "":
        yield from ((item, item.value, None) for item in prefixes.one_or_many())
    elif command and command.value:
        yield command, None, COMMAND_KEY + command.value
    elif arguments and arguments.value:
        yield arguments, None, arguments.value
    else:
        yield None, None, None


def _rules(table: RuleTable, tests: list[_Test], scope: Scope, tier: int) -> Iterator[EngineRule]:
    given: dict[str, Any] = {key: member.value for key, member in table.node.value.items()}
    server = given.get("mcpName")
    modes = tuple(mode.value for mode in given.get("modes", ()))
    for item, prefix, regex in tests:
        shared = item and Origin(item.value, table.decision, Role.RULE, scope, item.span)
        for name in table.node.value["toolName"].one_or_many():
            text = f"mcp_{server}_{name.value}" if server else name.value
            yield EngineRule(
                name.value,
                shared or Origin(text, table.decision, Role.RULE, scope, name.span),
                tier + given["priority"] / 1000,
                prefix,
                regex,
                server,
                modes,
                given.get("subagent"),
                interactive=given.get("interactive"),
                annotated="toolAnnotations" in given,
                redirects=given.get("allowRedirection", given.get("allow_redirection", False)),
            )


def _dropped(table: RuleTable, item: Node, regex: str) -> Finding | None:
    remedies: tuple[Remedy, ...] = ()
    if unsafe := why_unsafe(regex):
        cause, advice = f"deems its regex unsafe, as it {unsafe}", "split it into simpler rules"
        simpler = re.sub(r"(?<!\\)\)\?(?!\?)", "|)", item.value)
        if not why_unsafe(regex.replace(item.value, simpler)):
            advice = f"write an optional group as `(x|)`: {toml_string(simpler)}"
            edit = Edit(item.span, toml_string(simpler))
            remedies = (Remedy("Rewrite the optional group", edits=(edit,)),)
    else:
        try:
            js_regex(regex)
        except LimitError as error:
            raise LimitError(error.message, item.span) from error
        except ParseError as error:
            cause = f"cannot compile its regex, because {error.message}"
            advice = "write a JavaScript regex with no flags; `.*` is any text"
        else:
            return None
    return Finding(
        "invalid-rule",
        severity_of(table.decision),
        f"Gemini CLI drops this {table.decision}: it {cause}",
        item.span,
        item.value,
        label="dropped",
        help=advice,
        remedies=remedies,
    )
