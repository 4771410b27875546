"""The table for shell commands.

Lines that Codex matches whole come first, so the entries after them need not exclude those.
"""

import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from policylint.agents.codex import forced_rm, lines
from policylint.agents.codex.calls import PrefixRule, Words
from policylint.agents.codex.inert import is_inert
from policylint.agents.codex.settings import Settings
from policylint.model import command
from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob, escape
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    concat,
    either,
    intersection,
    literal,
    optional,
    repeat,
    union,
)
from policylint.model.policy import LineRule
from policylint.model.rule import Opaque, Origin, Role, Rule

Executables = Mapping[str, Sequence[str]]

_MOST_GLOBS = 200
_SEPARATOR = concat("/", repeat(either("/", "./")))
_ROUNDABOUT = concat(forced_rm.FOLDER, "../", forced_rm.FOLDER)


class Unmatched(NamedTuple):
    """The entries for commands that no rule matches."""

    forced: Rule
    other: Rule


def unmatched(settings: Settings) -> Unmatched:
    approval = settings.approval
    guard = Origin("the built-in guard against rm with a force option", approval.prompt)
    maybe = Opaque(forced_rm.POSSIBLY, "Codex also looks for a forced rm inside scripts")
    forced = Rule(Kind.SHELL, forced_rm.SURELY, guard.decision, guard, opaque=maybe)
    if approval.asks_always:
        origin = Origin("an untrusted project's prompt", Decision.ASK, Role.DEFAULT)
    elif settings.profile.is_unconfined:
        origin = settings.profile.origin
    else:
        origin = Origin("no rule matches: it runs in the sandbox", Decision.ALLOW, Role.DEFAULT)
    confined = origin.decision is Decision.ALLOW and not settings.profile.is_unconfined
    return Unmatched(
        forced, Rule(Kind.SHELL, ANYTHING, origin.decision, origin, sandboxed=confined)
    )


def shell_entries(
    rules: Iterable[PrefixRule], executables: Executables, settings: Settings, rest: Unmatched
) -> list[Rule]:
    """The strictest rule wins, but one that names the program's path beats all that do not."""
    lowering = _Lowering(executables, settings)
    whole: dict[bool, list[Rule]] = {True: [], False: []}
    split: dict[bool, list[Rule]] = {True: [], False: []}
    for rule in sorted(rules, key=lambda rule: -rule.origin.decision.strictness):
        for by_path in (True, False):
            programs = [p for p in rule.words[0] if ("/" in p) == by_path and lines.is_plain(p)]
            if programs:
                split[by_path].append(lowering.split_entry(rule, programs, by_path))
                whole[by_path] += lowering.whole_entries(rule, programs)
    unmatched_whole = [
        replace(
            entry,
            pattern=intersection([entry.pattern, lines.WHOLE]),
            opaque=entry.opaque
            and replace(entry.opaque, within=intersection([entry.upper, lines.WHOLE])),
        )
        for entry in rest
    ]
    return [*whole[True], *whole[False], *unmatched_whole, *split[True], *split[False], *rest]


def line_rules(rules: Iterable[PrefixRule]) -> Iterator[LineRule]:
    """A saved approval of a whole script matches a line that is no simple command."""
    for rule in rules:
        if len(rule.words) == 3 and any(word.endswith("bash") for word in rule.words[0]):
            decision = rule.origin.decision
            scripts = [
                s for s in rule.words[2] if not command.SIMPLE_COMMANDS.matches(command.encode(s))
            ]
            if scripts:
                key = (rule.words, decision)
                yield LineRule(key, rule.origin, decision is Decision.ALLOW, tuple(scripts))


class _Lowering(NamedTuple):
    executables: Executables
    settings: Settings

    def entry(self, rule: PrefixRule, pattern: Pattern) -> Rule:
        decision = rule.origin.decision
        if decision is Decision.ASK:
            decision = self.settings.approval.rule_prompt
        # No rule lifts a sandbox that hides files.
        confined = decision is Decision.ALLOW and self.settings.profile.hides_files
        return Rule(Kind.SHELL, pattern, decision, rule.origin, sandboxed=confined)

    def split_entry(self, rule: PrefixRule, programs: list[str], by_path: bool) -> Rule:
        tail = concat(*(concat(" ", _any_of(words)) for words in rule.words[1:]))

        def calling(folder: Pattern | str, names: Iterable[str]) -> Pattern:
            bodies = (concat(command.word(name), tail, command.MORE_WORDS) for name in names)
            return command.words(concat(folder, union(bodies)))

        bare = calling("", programs)
        # What an inert rule does match, such as a quoted star, is not what its author named.
        inert = is_inert(rule)
        globs = () if inert else _globs((tuple(programs), *rule.words[1:]))
        entry = replace(self.entry(rule, bare), globs=globs, implied=inert)
        if by_path:
            return entry
        pinned = [name for name in programs if name in self.executables]
        spellings = [calling(forced_rm.FOLDER, (name for name in programs if name not in pinned))]
        spellings += [calling(self.folders_of(name), [name]) for name in pinned]
        pattern = union(spellings)
        opaque = None
        if listed := [name for name in pinned if self.executables[name]]:
            reason = "a program's path with `..` may lead to one that host_executable lists"
            opaque = Opaque(either(pattern, calling(_ROUNDABOUT, listed)), reason)
        return replace(entry, pattern=pattern, bare=bare, opaque=opaque)

    def folders_of(self, name: str) -> Pattern:
        spellings = []
        for path in self.executables[name]:
            folder = posixpath.dirname(path)
            spellings.append(concat(_SEPARATOR, _segments(folder)))
            relative = posixpath.relpath(folder, self.settings.places.root)
            spellings.append(concat(optional(".", _SEPARATOR), _segments(relative)))
        return either("", *spellings)

    def whole_entries(self, rule: PrefixRule, programs: list[str]) -> list[Rule]:
        """A line that is not split is the third word of `/bin/bash -lc LINE`."""
        name = posixpath.basename(lines.SHELL)
        by_name = name in programs and lines.SHELL in self.executables.get(name, [lines.SHELL])
        _, *rest = rule.words
        flagged = not rest or self.settings.shell_flag in rest[0]
        if not (by_name or lines.SHELL in programs) or not flagged or len(rest) > 2:
            return []
        scripts = command.spelt(either(*rest[1])) if len(rest) == 2 else ANYTHING
        return [replace(self.entry(rule, intersection([scripts, lines.WHOLE])), implied=True)]


def _any_of(words: Iterable[str]) -> Pattern:
    return union(map(command.word, words))


def _segments(folder: str) -> Pattern:
    names = [name for name in folder.split("/") if name not in ("", ".")]
    return concat(*(concat(literal(command.inside_word(name)), _SEPARATOR) for name in names))


def _globs(words: Words) -> tuple[Glob, ...]:
    choices = list(islice(product(*words), _MOST_GLOBS + 1))
    if len(choices) > _MOST_GLOBS:
        return ()
    return tuple(Glob(Kind.SHELL, f"{escape(lines.spelling([*each]))} *") for each in choices)
