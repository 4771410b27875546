"""Turns the rules that were written into entries, in no order of precedence yet."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policylint.agents.claude import tool_rules
from policylint.agents.claude.path_rules import PATH_TOOLS, path_entries
from policylint.agents.claude.rule_text import Written
from policylint.agents.claude.shell_rules import ShellSpecifier, shell_entry
from policylint.model.action import Places
from policylint.model.rule import Origin, Rule


class Entries(NamedTuple):
    """`exact_lines` has the shell rules by the whole line that they match as it is spelt."""

    rules: list[Rule]
    exact_lines: dict[str, list[Origin]]
    exact: set[Origin]


def entries_of(written: Sequence[Written], places: Places) -> Entries:
    found = Entries([], {}, set())
    paths = [rule for rule in written if rule.tool in PATH_TOOLS and rule.specifier]
    found.rules.extend(path_entries(paths, places))
    for rule in written:
        if rule.tool == "Bash" and rule.specifier:
            specifier = ShellSpecifier.parse(rule.specifier)
            found.rules.append(shell_entry(rule, specifier))
            if specifier.exactly is not None:
                found.exact_lines.setdefault(specifier.exactly, []).append(rule.origin)
            if specifier.is_exact:
                found.exact.add(rule.origin)
        else:
            found.rules.extend(_other_entries(rule))
    position = {rule.origin: number for number, rule in enumerate(written)}
    found.rules.sort(key=lambda rule: position[rule.origin])
    return found


def _other_entries(rule: Written) -> Iterator[Rule]:
    if rule.specifier is None:
        yield from tool_rules.whole_tool_entries(rule)
    elif rule.tool == "WebFetch" and rule.specifier.startswith("domain:"):
        yield tool_rules.domain_entry(rule, rule.specifier.removeprefix("domain:"))
    elif rule.tool not in PATH_TOOLS:
        yield tool_rules.named_entry(rule, rule.specifier)
