"""Loads every `.rules` file. One fault in any of them loses them all."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from policylint.agents.codex.calls import (
    DECISIONS,
    HABITS,
    SIGNATURES,
    BadValue,
    HostExecutable,
    NetworkRule,
    PrefixRule,
    read_call,
)
from policylint.agents.codex.lines import spelling
from policylint.agents.codex.locations import Layer, rule_paths
from policylint.model.errors import ParseError
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.limits import check_rule_count
from policylint.model.rule import Scope
from policylint.model.source import Edit, Source
from policylint.syntax.starlark import evaluate
from policylint.syntax.starlark_sites import strings_in
from policylint.workspace import Workspace

_GUARD_NAMES = {*DECISIONS, *HABITS} - {"allow"}


class RuleFiles(NamedTuple):
    """What the files say. With any `faults`, none of it is in force."""

    sources: list[Source]
    prefixes: list[PrefixRule]
    hosts: list[NetworkRule]
    executables: dict[str, tuple[str, ...]]
    faults: list[ParseError]

    @property
    def in_force(self) -> "RuleFiles":
        return RuleFiles(self.sources, [], [], {}, self.faults) if self.faults else self


def load_rule_files(workspace: Workspace, layers: Sequence[Layer]) -> RuleFiles:
    found = RuleFiles([], [], [], {}, [])
    for layer in layers:
        for path in rule_paths(workspace, layer):
            if source := workspace.read(path):
                _add(found, source, layer.scope)
    return found


def _add(found: RuleFiles, source: Source, scope: Scope) -> None:
    found.sources.append(source)
    try:
        calls = evaluate(source, tuple(SIGNATURES))
    except ParseError as fault:
        found.faults.append(fault)
        return
    before = len(found.prefixes)
    for call in calls:
        try:
            made = read_call(call, scope)
        except ParseError as fault:
            found.faults.append(fault)
            continue
        if isinstance(made, HostExecutable):
            found.executables[made.name] = made.paths
        elif isinstance(made, NetworkRule):
            found.hosts.append(made)
        else:
            found.prefixes.append(made)
    check_rule_count(len(found.prefixes), source.first_line)
    for rule in found.prefixes[before:]:
        found.faults.extend(_failed_examples(rule, found.executables))


def _failed_examples(
    rule: PrefixRule, executables: Mapping[str, Sequence[str]]
) -> Iterator[ParseError]:
    for words, should_match, span in rule.examples:
        if _matches(rule, words, executables) != should_match:
            if should_match:
                problem = f"the `match` example `{spelling(words)}` does not match its rule"
                help = "a command must begin with the pattern's words, whole and in that order"
            else:
                problem = f"the `not_match` example `{spelling(words)}` matches its rule"
                help = "a pattern is a prefix: it also matches with any further arguments"
            yield ParseError(problem, span, help)


def _matches(rule: PrefixRule, words: list[str], executables: Mapping[str, Sequence[str]]) -> bool:
    path = posixpath.normpath(words[0])
    name = posixpath.basename(path)
    by_name = name in rule.words[0] and path in executables.get(name, (path,))
    pairs = zip(words[1:], rule.words[1:], strict=False)
    rest_matches = len(words) >= len(rule.words) and all(word in options for word, options in pairs)
    return rest_matches and (words[0] in rule.words[0] or by_name)


def guards_in(source: Source) -> int:
    """Counted from the text, which serves for a file that cannot be evaluated."""
    return sum(text.lower() in _GUARD_NAMES for text in strings_in(source.text))


def fault_findings(files: RuleFiles) -> Iterator[Finding]:
    """One for each place, however often a loop comes by it."""
    guards = sum(map(guards_in, files.sources)) if files.faults else 0
    lost = f", {guards} guard{'s' * (guards != 1)} among them" if guards else ""
    others = " of every file" if len(files.sources) > 1 else ""
    for span, fault in {fault.span: fault for fault in reversed(files.faults)}.items():
        assert span is not None
        remedies: tuple[Remedy, ...] = ()
        if isinstance(fault, BadValue) and (text := fault.replacement):
            remedies = (Remedy(f"Write {text}", edits=(Edit(span, text),)),)
        yield Finding(
            "invalid-file",
            Severity.ERROR,
            f"{fault.message}, so Codex drops all rules{others}{lost}",
            span,
            label="loses every rule",
            help=fault.help,
            remedies=remedies,
        )
