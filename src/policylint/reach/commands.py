"""Bounds on what the commands of an allow, or of a hook, can do.

The questions are about words: an allow is first shown to hold only commands that start with some
words, and those are then held against `rules/`, with no quoting left to slow the solver.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from operator import is_
from typing import NamedTuple

from policylint.hazards.catalog import Catalog
from policylint.hazards.commands import Command, Footprint
from policylint.hazards.forms import Wrapper
from policylint.hazards.harmless import Matters, clear_of, harmless
from policylint.model import charset, command
from policylint.model.action import Kind
from policylint.model.glob import pieces
from policylint.model.pattern import (
    ANYTHING,
    EMPTY,
    NOTHING,
    Pattern,
    chars,
    concat,
    either,
    none_of,
    optional,
    repeat,
    union,
    without,
)
from policylint.model.policy import Policy
from policylint.model.rule import XARGS, Rule, Table
from policylint.solver.actions import NATURAL, allows, find_subject
from policylint.solver.answers import Absent, Answer, Found, Query
from policylint.solver.budget import limited
from policylint.solver.search import search
from policylint.syntax.shell import SimpleCommand

# Past either limit an entry has no bound, which can only leave a verdict undecided.
_STATES, _MOST_PROGRAMS = 12_000, 8
_ANY_FOLDER = command.words(optional(repeat(none_of(" ")), "/"))
_FIRST = charset.LETTERS | charset.of("_")
_ASSIGNING = concat(
    chars(_FIRST), repeat(chars(_FIRST | charset.DIGITS)), optional("+"), "=", ANYTHING
)
_LONG_OPTION = re.compile(r"(?<= )--[\w-]+(?=[= ]|$)")
_UNSETTLED = re.compile(r"""[$`*?[{;&|<>()]|^[^'"]*['"][^'"]*$""")


class Start(NamedTuple):
    """The commands that begin with these words. If `is_whole`, no more follow.

    `options` are the long ones that are spelt later, which the program may not be known to have.
    """

    words: tuple[str, ...]
    is_whole: bool = False
    options: tuple[str, ...] = ()

    @classmethod
    def of(cls, spelt: Sequence[str], *, is_whole: bool = True) -> Start:
        """Up to the first word whose value the shell works out."""
        fixed = [*takewhile(_is_fixed, spelt)]
        words = tuple(" ".join(command.split(word)) for word in fixed)
        return cls(words, is_whole and len(fixed) == len(spelt))

    @classmethod
    def of_command(cls, simple: SimpleCommand) -> Start:
        return cls.of([word.text for word in (*simple.assignments, *simple.words)])

    @property
    def pattern(self) -> Pattern:
        gaps = (part for word in self.words for part in (" ", command.word(word)))
        text = concat(*[*gaps][1:], EMPTY if self.is_whole else command.MORE_WORDS)
        return command.words(text) if self.words else ANYTHING

    @property
    def files(self) -> Pattern:
        """All that one of its words might name, from any folder, with an option before it."""
        names = {word.rstrip("/").rpartition("/")[2] for word in self.words[1:]}
        joined = (name for name in names if re.search("^-|[=:@,]", name))
        names |= {name[cut:] for name in joined for cut in range(len(name))}
        return concat(ANYTHING, "/", union(map(concat, sorted(names))))


def _is_fixed(spelt: str) -> bool:
    return spelt == "[" or not _UNSETTLED.search(command.encode(spelt).replace('"', "'"))


class Allowed:
    """The commands of one allowing entry.

    `starts` hold them all, as `queries` show. There are none where its text does not tell.
    """

    def __init__(self, rule: Rule, policy: Policy) -> None:
        self.rule = rule
        # Where a lemma covers the wrappers that the agent strips, they need no question.
        self.commands = rule.core if policy.agent in harmless().agents else rule.upper
        self.commands = rule.upper if rule.opaque else self.commands
        # A rule with an operator may match a whole line, which the solver does not range over.
        self.is_simple = not any(
            command.OPERATOR.search(command.encode(g.text)) for g in rule.globs
        )
        self.gets_arguments = rule.pattern.after(XARGS) is not NOTHING
        starts = tuple(dict.fromkeys(self._starts()))
        answer = None
        if starts and all(start.words for start in starts):
            answer = search(Kind.SHELL, [self.commands], [union(s.pattern for s in starts)])
        self.starts = starts if isinstance(answer, Absent) else ()
        self.queries = answer.queries if isinstance(answer, Absent) else ()

    def unguarded(self, members: Pattern, table: Table) -> Answer | None:
        """A member with one of its starts that no guard before it stops, whatever wraps it.

        For members that go by a program's name, in whichever folder. None if it has no starts.
        """
        starts, shown = self.starts, self.queries
        is_whole = bool(starts) and self.commands is self.rule.upper
        if not starts:
            starts = tuple(start for start in self._starts() if start.words)
            anywhere = concat(_ANY_FOLDER, union(own.pattern for own in starts))
            earlier = table.rules[: table.position[self.rule]]
            # `a=b/make x` runs x, so some entry before this one has to take such a line.
            others = [own.pattern for own in earlier if own.pattern.matches("a=b/make x")]
            called = without(anywhere, _ASSIGNING)
            found = absence([self.commands], [called, *others]) if starts else None
            if found is None:
                return None
            shown = tuple(found)

        def blocker(subject: str) -> Pattern | None:
            guards = (
                r for r in table.nearby(subject) if not allows(r) and (is_whole or r.past_wrappers)
            )
            before = (r for r in guards if table.position[r] < table.position[self.rule])
            return next((rule.pattern for rule in before if rule.pattern.matches(subject)), None)

        commands = union(start.pattern for start in starts)
        answer = search(Kind.SHELL, [commands, members], blocker, prefer=[NATURAL[Kind.SHELL]])
        if isinstance(answer, Found) and not self.commands.matches(answer.subject) and self.starts:
            # The start of `git log*` is only `git`, so its own text has to settle it.
            with limited(_STATES):
                answer = search(Kind.SHELL, [self.commands, members], blocker, quickly=True)
        return Absent((*shown, *answer.queries)) if isinstance(answer, Absent) else answer

    def never_becomes(self, commands: Pattern, table: Table) -> Sequence[Query] | None:
        """No guard sees the words that the shell or xargs supply, so those must not get through."""
        supplied = either(
            command.EXPANDING, concat(ANYTHING, XARGS, ANYTHING) if self.gets_arguments else NOTHING
        )
        answer = find_subject(
            table, [either(commands, supplied)], partial(is_, self.rule), quickly=True
        )
        return answer.queries if isinstance(answer, Absent) else None

    def _starts(self) -> Iterator[Start]:
        for glob in self.rule.globs:
            head, *later = pieces(glob.text)
            spelt = [command.decode(word) for word in command.encode(head).split(" ")]
            is_cut = bool(later) and not head.endswith(" ")
            start = Start.of(spelt[: -1 if is_cut else None], is_whole=not later)
            options = (own for own in _LONG_OPTION.findall(glob.text) if own not in start.words)
            yield start._replace(options=tuple(options))


class Bounds:
    """Each method gives the queries that show its claim, or None if it does not hold."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._leads: dict[tuple[Start, Matters], list[str]] = {}
        self._known: dict[tuple[Start | Allowed, Matters], Sequence[Query] | None] = {}

    def start_avoids(self, start: Start, matters: Matters) -> Sequence[Query] | None:
        if not start.words:
            return None
        if (start, matters) not in self._known:
            clear = clear_of(self._catalog, matters, (*start.words, *start.options)).spelt_out
            answer = search(Kind.SHELL, [start.pattern], [clear], quickly=True)
            self._known[start, matters] = answer.queries if isinstance(answer, Absent) else None
            self._leads[start, matters] = [answer.subject] if isinstance(answer, Found) else []
        return self._known[start, matters]

    def entry_avoids(
        self, allowed: Allowed, policy: Policy, matters: Matters
    ) -> Sequence[Query] | None:
        """With the guards that come before the entry, which is far slower."""
        if (allowed, matters) not in self._known:
            self._known[allowed, matters] = self._entry_avoids(allowed, policy, matters)
        return self._known[allowed, matters]

    def _entry_avoids(
        self, allowed: Allowed, policy: Policy, matters: Matters
    ) -> Sequence[Query] | None:
        """A program's entry joins the query once a command that gets through has named it."""
        names = dict.fromkeys(w for start in allowed.starts for w in (*start.words, *start.options))
        attempts = [lead for own in allowed.starts for lead in self._leads.get((own, matters), ())]
        attempts += map(command.encode, _attempts(allowed.rule))
        with limited(_STATES):
            for _ in range(_MOST_PROGRAMS):
                clear = clear_of(self._catalog, matters, names)
                bounded = (
                    NOTHING
                    if allowed.gets_arguments
                    else without(clear.spelt_out, command.EXPANDING)
                )
                answer = find_subject(
                    policy.tables[Kind.SHELL],
                    [],
                    partial(is_, allowed.rule),
                    outside=[clear.inert, bounded],
                    candidates=attempts,
                    quickly=True,
                )
                if not isinstance(answer, Found):
                    return answer.queries if isinstance(answer, Absent) else None
                words = command.split(command.decode(answer.subject))
                if not (new := [w for w in words if w not in names and self._catalog.named(w)]):
                    break
                # The shortest command of a regex holds the options that it spells out.
                names |= dict.fromkeys(new if names or allowed.rule.globs else words)
        return None

    def appends(self, starts: Iterable[Start]) -> bool:
        """Whether a wrapper, such as xargs, may add words to those that are spelt out."""
        forms = (form for program in self._programs(starts) for form in program.forms)
        return any(isinstance(form, Wrapper) and form.appends for form in forms)

    def footprints(self, starts: Iterable[Start]) -> list[Footprint]:
        """Those of these programs and of all their sub-commands."""
        return [own.footprint for program in self._programs(starts) for own in program.walk()]

    def _programs(self, starts: Iterable[Start]) -> Iterator[Command]:
        return (p for start in starts for word in start.words for p in self._catalog.named(word))


def may_have(built_in: Rule, policy: Policy, effects: Collection[str]) -> bool:
    """For an entry that a lemma bounds."""
    name = built_in.globs[0].text.removesuffix(" *") if built_in.globs else ""
    listed = harmless().agents[policy.agent].effects
    return any(effect in effects for own, effect in listed.items() if name in (own, ""))


def _attempts(rule: Rule) -> Iterator[str]:
    for action in (action for glob in rule.globs for action in glob.examples()):
        yield from (action.value, f"{action.value} $x", f"{action.value} *")
    yield "unlisted-program"


def absence(
    inside: Sequence[Pattern], outside: Sequence[Pattern] = (), kind: Kind = Kind.SHELL
) -> Sequence[Query] | None:
    answer = search(kind, inside, outside, quickly=True)
    return answer.queries if isinstance(answer, Absent) else None
