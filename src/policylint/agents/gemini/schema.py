"""What a policy file must look like. One violation makes the engine skip the whole file."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from policylint.agents.gemini.rules import DECISIONS, HIGHEST_PRIORITY, MODES
from policylint.model.errors import ParseError
from policylint.model.source import Edit
from policylint.model.suggest import closest
from policylint.syntax.document import Node, did_you_mean
from policylint.syntax.toml import toml_string

_MEANT = {"ask": "ask_user", "prompt": "ask_user", "confirm": "ask_user", "block": "deny"}
_MEANT |= {"forbidden": "deny", "acceptEdits": "autoEdit"}


class Violation(NamedTuple):
    error: ParseError
    edit: Edit | None = None


_TYPES: dict[str, Callable[[Node], object]] = {
    "toolName": Node.strings,
    "commandPrefix": Node.strings,
    **dict.fromkeys(("mcpName", "argsPattern", "commandRegex", "subagent"), Node.string),
    **dict.fromkeys(("denyMessage", "deny_message", "decision"), Node.string),
    **dict.fromkeys(("interactive", "allowRedirection", "allow_redirection"), Node.boolean),
    "modes": lambda node: [mode.string() for mode in node.sequence()],
    "toolAnnotations": Node.mapping,
}
RULE_KEYS = (*_TYPES, "priority")


def violations(root: Node) -> Iterator[Violation]:
    for node in root.walk():
        # The engine's parser is of TOML 0.5.
        if isinstance(node.value, list) and len({type(item.value) for item in node.value}) > 1:
            yield Violation(node.error("a list mixes values of different types"))
            return
    for name, check in (("rule", _rule), ("safety_checker", _checker)):
        tables = root.get(name)
        if tables and isinstance(tables.value, dict) and tables.key_span:
            header = tables.span.text.startswith(f"[{name}]")
            error = ParseError(f"`{name}` is a single table", tables.key_span, f"write [[{name}]]")
            yield Violation(error, Edit(tables.key_span, f"[{name}]") if header else None)
        elif tables:
            try:
                for table in tables.sequence():
                    table.mapping()
                    yield from check(table)
            except ParseError as error:
                yield Violation(error)


def _rule(table: Node) -> Iterator[Violation]:
    for key, member in table.value.items():
        try:
            _TYPES.get(key, Node.plain)(member)
        except ParseError as error:
            yield Violation(error)
            return
    yield from _missing(table, "toolName", 'add `toolName = "run_shell_command"`, or "*" for any')
    yield from _missing(table, "decision", f"add `decision`: one of {', '.join(DECISIONS)}")
    yield from _missing(table, "priority", f"add `priority`, from 0 to {HIGHEST_PRIORITY}")
    if decision := table.get("decision"):
        yield from _choice(decision, "decision", DECISIONS)
    for mode in modes.value if (modes := table.get("modes")) else ():
        yield from _choice(mode, "mode", MODES)
    if priority := table.get("priority"):
        yield from _priority(priority)


def _checker(table: Node) -> Iterator[Violation]:
    for key in ("toolName", "checker"):
        yield from _missing(table, key, f"add `{key}`")
    kind = table.get("checker", "type")
    if checker := table.get("checker"):
        checker.required("type").choice(("in-process", "external"), "type")
        name = checker.required("name")
        if kind and kind.value == "in-process":
            name.choice(("allowed-path", "conseca"), "checker")


def _missing(table: Node, key: str, help: str) -> Iterator[Violation]:
    if key in table.value:
        return
    unknown = [other for other in table.value if other not in RULE_KEYS]
    if typo := next((other for other in unknown if closest(other, [key], 0.6)), None):
        span = table.value[typo].key_span
        yield Violation(
            ParseError(f"a rule has `{typo}` in place of `{key}`", span, f"write `{key}`"),
            Edit(span, key),
        )
        return
    header = table.span._replace(end=table.span.start + len(table.span.text.splitlines()[0]))
    commands = {"commandPrefix", "commandRegex"} & table.value.keys()
    server = "mcpName" in table.value
    added = {"priority": "100", "toolName": '"run_shell_command"' if commands else '"*"' * server}
    edit = None
    if added.get(key) and header.text.startswith("[["):
        line = f"{header.source.newline}{key} = {added[key]}"
        edit = Edit(header._replace(start=header.end), line)
    yield Violation(ParseError(f"a rule has no `{key}`", header, help), edit)


def _choice(node: Node, what: str, options: Collection[str]) -> Iterator[Violation]:
    if node.value not in options:
        meant = _MEANT.get(node.value.lower(), _MEANT.get(node.value))
        meant = meant if meant in options else closest(node.value, options)
        error = node.error(f"unknown {what} `{node.value}`", did_you_mean(meant or "", options))
        yield Violation(error, Edit(node.span, toml_string(meant)) if meant else None)


def _priority(node: Node) -> Iterator[Violation]:
    number = node.value
    if type(number) in (int, float) and 0 <= number <= HIGHEST_PRIORITY and number % 1 == 0:
        return
    if isinstance(number, str) and number.isascii() and number.isdigit() and len(number) < 9:
        number = int(number)
    message = f"the priority {node.span.text} is no whole number from 0 to {HIGHEST_PRIORITY}"
    nearest = str(min(max(number, 0), HIGHEST_PRIORITY)) if type(number) is int else None
    error = node.error(message, nearest and f"write {nearest}")
    yield Violation(error, Edit(node.span, nearest) if nearest else None)
