"""The table for simple commands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

from policylint.agents.entries import fixed
from policylint.agents.gemini import tools, wrappers
from policylint.agents.gemini.arguments import COMMAND_KEY, matched
from policylint.agents.gemini.entries import entry
from policylint.agents.gemini.heuristics import DANGEROUS, known_safe, may_be_safe
from policylint.agents.gemini.rules import DEFAULT, EngineRule
from policylint.model.action import Decision, Kind, Places
from policylint.model.command import spelt
from policylint.model.glob import Glob, escape
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    complement,
    deferred,
    intersection,
    union,
    without,
)
from policylint.model.rule import Opaque, Origin, Rule
from policylint.solver.answers import Absent, Query
from policylint.solver.structure import includes_plainly
from policylint.solver.walk import walk
from policylint.syntax.regex import RegexBounds

SAFE = Origin("known-safe commands", Decision.ALLOW)
UNSAFE = Origin("known-dangerous commands", Decision.ASK)
SUBSTITUTION = Origin("command substitution is refused", Decision.DENY)
_SCRIPT = Origin("a shell's script needs an allow of its own", Decision.ASK)
_INNER_DENY = Origin("a deny also holds inside a shell's script", Decision.DENY)
_REGEX_DECIDES = "the decision on a shell's script depends on a regex that is not fully analysed"
_PARSE_DECIDES = "the decision depends on how Gemini CLI parses a shell's script"
_MOST_STATES = 300

_INTRICATE = deferred(lambda: spelt(wrappers.intricate()), nullable=False)
_SUBSTITUTING = deferred(lambda: spelt(wrappers.wrapped_substitution()), nullable=False)


class ShellRule(NamedTuple):
    """`lines` are over the text of a command line."""

    rule: EngineRule
    lines: RegexBounds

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


def shell_entries(
    rules: Sequence[ShellRule], places: Places, *, wary: bool = True
) -> Iterator[Rule]:
    """The opaque entries do not depend on other rules, so two tables can be compared past them."""
    yield fixed(Kind.SHELL, _SUBSTITUTING, SUBSTITUTION)
    yield from _denied_scripts(rules)
    yield _perhaps(_INTRICATE, _INNER_DENY)
    allowed = cache(lambda: _allowed(rules))
    whole_tool = next(own.rule for own in rules if not own.rule.tests_arguments)
    for rule, lines in rules:
        if rule is whole_tool and rule.decision is Decision.ASK:
            yield from _known_safe(rules, places)
        elif rule is whole_tool and rule.decision is Decision.ALLOW and wary:
            yield fixed(Kind.SHELL, DANGEROUS, UNSAFE)
        commands = RegexBounds(spelt(lines.lower), spelt(lines.upper), lines.doubt)
        if rule.decision is Decision.ALLOW and _may_be_unusual(rule, lines):
            yield from _unless_script_allowed(commands, allowed())
        yield from entry(Kind.SHELL, commands, rule, *_globs(rule, lines))


def _perhaps(within: Pattern, origin: Origin) -> Rule:
    return replace(fixed(Kind.SHELL, NOTHING, origin), opaque=Opaque(within, _PARSE_DECIDES))


def _between(lower: Pattern, upper: Pattern, origin: Origin) -> Rule:
    opaque = Opaque(upper, _REGEX_DECIDES) if upper is not lower else None
    return replace(fixed(Kind.SHELL, lower, origin), opaque=opaque, implied=True)


def _known_safe(rules: Sequence[ShellRule], places: Places) -> Iterator[Rule]:
    """`bash -lc` is not taken for a wrapper, so its script needs no rule. That of `-c` does."""
    commands, login_scripts, scripts = known_safe(places)
    yield fixed(Kind.SHELL, commands, SAFE)
    yield _between(login_scripts, login_scripts, SAFE)
    bearing = [own for own in rules if own.program is None or may_be_safe(own.program)]
    surely, perhaps, _ = _allowed(bearing)
    if perhaps is not NOTHING:
        lower, upper = (intersection([scripts, _wrapping(own)]) for own in (surely, perhaps))
        yield _between(lower, upper, SAFE)
        yield replace(_perhaps(intersection([scripts, _INTRICATE]), SAFE), implied=True)


def _wrapping(script: Pattern) -> Pattern:
    return spelt(wrappers.wrapped(script))


def _denied_scripts(rules: Sequence[ShellRule]) -> Iterator[Rule]:
    """A deny also stops its commands inside a wrapper, whatever the rules say of the wrapper."""
    passing: dict[str | None, list[RegexBounds]] = {None: []}
    for own in rules:
        rule, lines = own
        if rule.decision is not Decision.DENY:
            passing.setdefault(own.program, []).append(lines)
        else:
            programs = passing if own.program is None else (None, own.program)
            earlier = [bounds for program in programs for bounds in passing.get(program, ())]
            surely = without(lines.lower, *(bounds.upper for bounds in earlier))
            perhaps = without(lines.upper, *(bounds.lower for bounds in earlier))
            if surely is not ANYTHING:  # else the wrapper itself is denied
                yield _between(_wrapping(surely), _wrapping(perhaps), rule.origin)
        if lines.lower is ANYTHING:
            return


def _allowed(rules: Sequence[ShellRule]) -> RegexBounds:
    """The scripts that rules allow. The list of safe commands does not count inside a wrapper."""
    surely = perhaps = NOTHING
    deciding = reversed(_deciding(rules))
    for allows, neighbours in groupby(deciding, lambda r: r.rule.decision is Decision.ALLOW):
        run = [own.lines for own in neighbours]
        lower, upper = union(own.lower for own in run), union(own.upper for own in run)
        surely = union([surely, lower]) if allows else without(surely, upper)
        perhaps = union([perhaps, upper]) if allows else without(perhaps, lower)
    return RegexBounds(surely, perhaps)


def _deciding(rules: Sequence[ShellRule]) -> list[ShellRule]:
    """Without the allows that another prefix plainly covers.

    Removing one then leaves the Pattern of scripts as it is, which z3 would need minutes to see.
    """
    by_program: dict[str | None, list[int]] = {}
    for number, own in enumerate(rules):
        by_program.setdefault(own.program, []).append(number)
    idle: set[int] = set()
    for number, own in enumerate(rules):
        if own.program is None or own.rule.decision is not Decision.ALLOW:
            continue
        near = sorted({*by_program[own.program], *by_program.get(None, ())} - idle - {number})
        for place in near:
            if place > number and rules[place].rule.decision is not Decision.ALLOW:
                break
            if includes_plainly(rules[place].lines.lower, own.lines.upper):
                idle.add(number)
                break
    return [own for number, own in enumerate(rules) if number not in idle]


def _unless_script_allowed(commands: RegexBounds, allowed: RegexBounds) -> Iterator[Rule]:
    if allowed.lower is not ANYTHING:
        lower = intersection([commands.lower, _wrapping(complement(allowed.upper))])
        upper = intersection([commands.upper, _wrapping(complement(allowed.lower))])
        yield _between(lower, upper, _SCRIPT)
    yield _perhaps(intersection([commands.upper, _INTRICATE]), _SCRIPT)


def _may_be_unusual(rule: EngineRule, lines: RegexBounds) -> bool:
    if rule.prefix is not None:
        return wrappers.unusual().after(f"{rule.prefix} ") is not NOTHING
    answer, _ = walk(Query((lines.upper, wrappers.unusual())), _MOST_STATES)
    return not isinstance(answer, Absent)


def _globs(rule: EngineRule, lines: RegexBounds) -> list[Glob]:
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
