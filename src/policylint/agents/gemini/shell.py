"""The table for simple commands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

from policylint.agents.gemini import tools, wrappers
from policylint.agents.gemini.arguments import COMMAND_KEY, matched
from policylint.agents.gemini.entries import entry, fixed
from policylint.agents.gemini.heuristics import DANGEROUS, known_safe
from policylint.agents.gemini.rules import DEFAULT, EngineRule
from policylint.model.action import Decision, Kind, Places
from policylint.model.command import encode, spelt
from policylint.model.glob import Glob, escape
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    complement,
    concat,
    deferred,
    intersection,
    union,
    without,
)
from policylint.model.rule import Opaque, Origin, Rule
from policylint.solver.answers import Absent, Query
from policylint.solver.walk import walk
from policylint.syntax.regex import Bounds

SAFE = Origin("known-safe commands", Decision.ALLOW)
UNSAFE = Origin("known-dangerous commands", Decision.ASK)
SUBSTITUTION = Origin("command substitution is refused", Decision.DENY)
_SCRIPT = Origin("a shell's script needs an allow of its own", Decision.ASK)
PARSE_DECIDES = "the decision depends on how Gemini CLI parses a shell's script"
_MOST_STATES = 300

_SUBSTITUTING = deferred(
    lambda: union(
        [spelt(wrappers.wrapped_substitution()), concat(ANYTHING, encode('"$("')[1:3], ANYTHING)]
    ),
    nullable=False,
)


class ShellRule(NamedTuple):
    """`lines` are over the text of a command line."""

    rule: EngineRule
    lines: Bounds

    @property
    def program(self) -> str | None:
        """Rules of different programs match no line in common. None: it may be any."""
        prefix = self.rule.prefix
        return None if prefix is None else re.split(r'[\s"]', prefix)[0]


def shell_rules(rules: Sequence[EngineRule]) -> list[ShellRule]:
    """The last one matches everything."""
    own = [rule for rule in rules if rule.names(tools.SHELL)]
    own.append(EngineRule(tools.SHELL, DEFAULT, 0))
    found = (ShellRule(rule, matched(rule, tools.SHELL)) for rule in own)
    return [each for each in found if each.lines.upper is not NOTHING]


def shell_entries(rules: Sequence[ShellRule], places: Places) -> Iterator[Rule]:
    yield fixed(Kind.SHELL, _SUBSTITUTING, SUBSTITUTION)
    yield from _denied_scripts(rules)
    unallowed = cache(lambda: _unallowed_scripts(rules))
    whole_tool = next(own.rule for own in rules if not own.rule.tests_arguments)
    for rule, lines in rules:
        if rule is whole_tool and rule.decision is Decision.ASK:
            safe = known_safe(places)
            yield _unless_script_allowed(Bounds(safe, safe), unallowed())
            yield fixed(Kind.SHELL, safe, SAFE)
        elif rule is whole_tool and rule.decision is Decision.ALLOW:
            yield fixed(Kind.SHELL, DANGEROUS, UNSAFE)
        commands = Bounds(spelt(lines.lower), spelt(lines.upper), lines.doubt)
        if rule.decision is Decision.ALLOW and _may_be_unusual(rule, lines):
            yield _unless_script_allowed(commands, unallowed())
        yield from entry(Kind.SHELL, commands, rule, *_globs(rule, lines))


def _denied_scripts(rules: Sequence[ShellRule]) -> Iterator[Rule]:
    """A deny also stops its commands inside a wrapper, whatever the rules say of the wrapper."""
    passing: dict[str | None, list[Bounds]] = {None: []}
    for own in rules:
        rule, lines = own
        if rule.decision is not Decision.DENY:
            passing.setdefault(own.program, []).append(lines)
            continue
        programs = passing if own.program is None else (None, own.program)
        earlier = [bounds for program in programs for bounds in passing.get(program, ())]
        if any(bounds.lower is ANYTHING for bounds in earlier) or (
            lines.lower is ANYTHING and not earlier
        ):
            return  # one rule decides the wrapper and its script alike
        surely = wrappers.wrapped(without(lines.lower, *(bounds.upper for bounds in earlier)))
        perhaps = wrappers.wrapped(without(lines.upper, *(bounds.lower for bounds in earlier)))
        needle = re.split(r'[\\"$]', rule.prefix or "")[0]
        containing = concat(ANYTHING, needle, ANYTHING)
        upper = intersection([containing, union([perhaps, wrappers.intricate()])])
        opaque = Opaque(spelt(upper), lines.doubt or PARSE_DECIDES)
        denial = fixed(Kind.SHELL, spelt(surely), rule.origin)
        yield replace(denial, opaque=opaque, implied=True)


def _unallowed_scripts(rules: Sequence[ShellRule]) -> Bounds:
    """Wrappers whose script no rule allows. The list of safe commands does not count there."""
    surely = perhaps = NOTHING
    for allows, neighbours in groupby(reversed(rules), lambda r: r.rule.decision is Decision.ALLOW):
        run = [own.lines for own in neighbours]
        lower, upper = union(own.lower for own in run), union(own.upper for own in run)
        surely = union([surely, lower]) if allows else without(surely, upper)
        perhaps = union([perhaps, upper]) if allows else without(perhaps, lower)
    upper = union([wrappers.wrapped(complement(surely)), wrappers.intricate()])
    return Bounds(spelt(wrappers.wrapped(complement(perhaps))), spelt(upper))


def _unless_script_allowed(commands: Bounds, unallowed: Bounds) -> Rule:
    opaque = Opaque(intersection([commands.upper, unallowed.upper]), PARSE_DECIDES)
    asked = fixed(Kind.SHELL, intersection([commands.lower, unallowed.lower]), _SCRIPT)
    return replace(asked, opaque=opaque)


def _may_be_unusual(rule: EngineRule, lines: Bounds) -> bool:
    if rule.prefix is not None:
        return wrappers.unusual().after(f"{rule.prefix} ") is not NOTHING
    answer, _ = walk(Query((lines.upper, wrappers.unusual())), _MOST_STATES)
    return not isinstance(answer, Absent)


def _globs(rule: EngineRule, lines: Bounds) -> list[Glob]:
    if lines.lower is ANYTHING:
        return [Glob(Kind.SHELL, "*")]
    if rule.prefix is not None:
        return [Glob(Kind.SHELL, f"{escape(rule.prefix)} *")]
    regex = (rule.regex or "").removeprefix(COMMAND_KEY)
    plain = re.fullmatch(r'((?:[\w /=:,@-]|\\[./-]|\.\*)+?)("|\[ "\]|\.\*)?', regex)
    if not plain or regex == rule.regex:
        return []
    text = plain[1].replace(".*", "*").replace("\\", "")
    return [Glob(Kind.SHELL, text + {'"': "", '[ "]': " *"}.get(plain[2], "*"))]
