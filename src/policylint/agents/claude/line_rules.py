"""All that `lines.py` consults beside the tables, so that two policies can be compared."""

import re
from collections.abc import Iterator, Sequence

from policylint.agents.claude.entries import Entries
from policylint.agents.claude.line_syntax import is_simple
from policylint.agents.claude.lines import Lifts
from policylint.agents.claude.modes import PermissionMode
from policylint.agents.claude.read_only import read_only_entries
from policylint.agents.claude.shell_rules import ShellSpecifier
from policylint.agents.claude.unchecked import KEYWORDS
from policylint.model.action import Decision, Kind
from policylint.model.policy import LineRule
from policylint.model.rule import Origin, Role, Rule

_SYNTAX = re.compile(
    rf"""[;&|<>()`#\n'"\\]|\$\[|\A(?:[!{{}}[]|(?:{KEYWORDS.replace(" ", "|")})\b)"""
)
_USUAL = ("ls &", "(ls)", "ls > /etc/notes")
_CONFINED = "any command in the sandbox"

Specifiers = Sequence[tuple[Origin, ShellSpecifier]]


def line_rules(
    entries: Entries, rules: Sequence[Rule], mode: PermissionMode, lifts: Lifts
) -> Iterator[LineRule]:
    specifiers = entries.specifiers
    # A guard that decides as a prompt does may not show in the table.
    hidden = [(o, s) for o, s in specifiers if o.decision in (Decision.ASK, mode.prompt)]
    spanning = [s for o, s in specifiers if o.decision is not Decision.ALLOW and any(s.pieces[1:])]
    for origin, specifier in specifiers:
        example = "x".join(specifier.pieces)
        is_allow = origin.decision is Decision.ALLOW
        if _SYNTAX.search(example) and not is_simple(example):
            near = frozenset(s for _, s in hidden if is_allow and s.pieces[0] in example)
            yield LineRule((origin.decision, specifier, near), origin, is_allow, (example,))
        elif (origin, specifier) in hidden and specifier in spanning:
            yield LineRule((origin.decision, specifier), origin, False, _across(specifier))
        elif is_allow and not specifier.pieces[0] and (commands := _only_wrapped(specifier)):
            yield LineRule(specifier, origin, False, tuple(f"{own};" for own in commands))
    if mode.refusing:
        yield LineRule("prompts are refused", mode.refusing, False, _USUAL)
    if entries.reads_denied:
        yield LineRule("a read is denied", entries.reads_denied, False, ("cd src; cat notes",))
    yield from _of_lifts(entries, rules, lifts, hidden, spanning)


def _across(guard: ShellSpecifier) -> tuple[str, ...]:
    return tuple(gap.join(guard.pieces) for gap in ("x | cat", "x < ", "< x"))


def _only_wrapped(allow: ShellSpecifier) -> list[str]:
    """The built-in allows, which hold only in plain lines, that it seems to cover and does not."""
    commands = (entry.globs[0].text.removesuffix(" *") for entry in read_only_entries())
    body = allow.body(None, None)
    return [own for own in commands if body.matches(f"nice {own}") and not body.matches(own)]


def _of_lifts(
    entries: Entries,
    rules: Sequence[Rule],
    lifts: Lifts,
    hidden: Specifiers,
    spanning: Sequence[ShellSpecifier],
) -> Iterator[LineRule]:
    """Whether a guard sees a whole pipeline depends on how each part of it is allowed."""
    widens = None if spanning else True
    if blanket := lifts.blanket:
        allows = [r for r in rules if r.decision is Decision.ALLOW and r.origin.span]
        others = [r for r in allows if r.kind is Kind.SHELL or r.kind.is_path]
        is_weak = blanket.origin.role is Role.RULE
        beside = frozenset((r.kind, r.pattern) for r in others if is_weak or spanning)
        named = (
            f"{'x'.join(s.pieces)} &" for o, s in entries.specifiers if o.decision is Decision.ALLOW
        )
        probes = (*_USUAL, *named, *(line for guard in spanning for line in _across(guard)))
        yield LineRule(("any command", is_weak, beside), blanket.origin, widens, probes)
    if answer := lifts.answer:
        yield LineRule("prompts are answered", answer.origin, True, _USUAL)
    if sandbox := lifts.sandbox:
        yield LineRule(_CONFINED, sandbox.origin, True, _USUAL)
        for setting, excluded, _ in lifts.exclusions:
            probes = (f"({'x'.join(excluded.pieces)})", f"{'x'.join(excluded.pieces)} &")
            yield LineRule(("excluded", excluded), setting.origin(), False, probes, _CONFINED)
        # It answers the prompt for an excluded command that stays inside, unless a guard makes it.
        for origin, guard in hidden if lifts.exclusions else ():
            probes = (f"{'x'.join(guard.pieces)} | cat",)
            yield LineRule(("stays inside", guard), origin, False, probes, _CONFINED)
