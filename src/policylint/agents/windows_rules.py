"""Says so, in `check` and in each proof, where a rule holds a path for Windows."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from policylint.agents.defects import as_one
from policylint.model.action import Decision
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.policy import Policy
from policylint.model.rule import Origin
from policylint.model.source import Edit, Source
from policylint.syntax.windows_paths import is_windows_path, is_windows_rooted, with_slashes


class WindowsRule(NamedTuple):
    """`portable` is its path with slashes, if that is all that it needs."""

    origin: Origin
    portable: str | None = None


def windows_rules(paths: Iterable[tuple[Origin, str]]) -> list[WindowsRule]:
    return [
        WindowsRule(origin, None if is_windows_rooted(path) else with_slashes(path))
        for origin, path in paths
        if is_windows_path(path)
    ]


def with_windows_rules(policy: Policy, rules: Iterable[WindowsRule]) -> Policy:
    alike: dict[tuple[Source, bool], list[Finding]] = {}
    rules = list(rules)
    for rule in rules:
        finding = _finding(rule)
        alike.setdefault((finding.span.source, bool(rule.portable)), []).append(finding)
    if not alike:
        return policy
    return replace(
        policy,
        defects=(*policy.defects, *map(as_one, alike.values())),
        for_windows=tuple(rule.origin for rule in rules),
    )


def _finding(rule: WindowsRule) -> Finding:
    """Neither is an error: on its author's machine the rule may well work."""
    origin, portable = rule
    span = origin.span
    assert span
    if portable is None:
        message = "Windows paths are not modelled, so nothing is checked or proved of this one"
        return Finding("inert-rule", Severity.INFO, message, span, origin.text)
    respelt = re.sub(r"\\+", "/", span.text)
    is_plain = portable in respelt  # else the file spells it with escapes of its own
    return Finding(
        "inert-rule",
        Severity.INFO if origin.decision is Decision.ALLOW else Severity.WARNING,
        f"this {origin.decision} misses what it names on Linux and macOS: "
        "there a backslash does not separate folders",
        span,
        origin.text,
        help=f"write `{portable}`",
        remedies=(Remedy("Separate folders with /", edits=(Edit(span, respelt),)),) * is_plain,
    )
