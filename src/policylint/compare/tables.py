"""Compares an old and a new table, entry by changed entry."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from policylint.compare.alignment import freedom_of, meaning, unshared
from policylint.compare.changes import Change, Doubt
from policylint.compare.difference import Difference, Lemma
from policylint.model import command
from policylint.model.action import Action, Decision, Kind, Places
from policylint.model.pattern import ANYTHING, Pattern, concat
from policylint.model.rule import Rule, Table
from policylint.solver import logic
from policylint.solver.answers import Found, Undecided
from policylint.solver.search import is_well_formed

# What a subject, for which the tables differ in this direction, changes for the agent; or why only
# the agent could tell.
Replay = Callable[[str, bool], Change | str | None]


class TablePair:
    def __init__(self, old: Table, new: Table, places: Places, replay: Replay) -> None:
        self.old, self.new, self.places, self.replay = old, new, places, replay
        self.kind = new.rules[-1].kind
        gone, added = unshared(old, new)
        self.edited = [EditedEntry(self, rule, removed=False) for rule in added]
        self.edited += [EditedEntry(self, rule, removed=True) for rule in gone]

    def formula(self, name: str, lemmas: Sequence[Lemma]) -> tuple[list[str], str, str]:
        """Declarations and facts, and the freedom that each table gives an unknown subject.

        A Boolean says whether the subject matches an entry. Entries that stand alike in both tables
        and are in no lemma share one.
        """
        runs = [[[*run] for _, run in groupby(t.rules, freedom_of)] for t in (self.old, self.new)]
        places: dict[Hashable, dict[int, int]] = {}
        for side, own in enumerate(runs):
            for number, rule in ((n, rule) for n, run in enumerate(own) for rule in run):
                places.setdefault(_match(rule), {}).setdefault(side, number)
        apart = {_match(r) for own in lemmas for r in (own.rule, *own.rivals, *own.cover)}
        atoms: dict[Hashable, str] = {}

        def atom(rule: Rule) -> str:
            key = _match(rule)
            if rule.pattern is ANYTHING:
                return logic.TRUE
            shared = key if key in apart else tuple(places[key].items())
            return atoms.setdefault(shared, f"{name}_{len(atoms)}")

        def freedom(side: int) -> str:
            *earlier, last = runs[side]
            tests = (
                f"(ite {logic.any_of(atom(r) for r in run if places[_match(r)][side] == number)} "
                f"{freedom_of(run[0])} "
                for number, run in enumerate(earlier)
            )
            return f"{''.join(tests)}{freedom_of(last[0])}{')' * len(earlier)}"

        before, after = freedom(0), freedom(1)
        facts = []
        for _, rule, rivals, cover in lemmas:
            both = logic.all_of([atom(rule), logic.any_of(map(atom, rivals or [rule]))])
            facts.append(f"(assert {logic.implies(both, logic.any_of(map(atom, cover)))})")
        return [*map(logic.declared, atoms.values()), *facts], before, after


def _match(rule: Rule) -> Hashable:
    return meaning(rule) if rule.opaque else rule.pattern


class EditedEntry:
    """An entry that one table has, and the other does not share."""

    def __init__(self, pair: TablePair, rule: Rule, *, removed: bool) -> None:
        self.rule = rule
        self.removed = removed
        self._pair = pair
        self._own, self._other = (pair.old, pair.new) if removed else (pair.new, pair.old)

    @cached_property
    def examples(self) -> list[Action]:
        globs = (glob for glob in self.rule.globs if glob.kind is self._pair.kind)
        return [action for glob in globs for action in glob.examples()]

    def among(
        self, widens: bool, inside: Sequence[Pattern] = (), candidates: Iterable[Action] = ()
    ) -> Change | None:
        """A change that the entry brings about in one of these actions, or in its own examples."""
        for subject in map(self._pair.places.subject, (*candidates, *self.examples)):
            if (
                self._own.first(subject)[0] is self.rule
                and self._is_rival(self._other.first(subject)[0], widens)
                and all(pattern.matches(subject) for pattern in inside)
                and is_well_formed(self._pair.kind, subject)
                and isinstance(change := self._pair.replay(subject, widens), Change)
            ):
                return self.blamed(change)
        return None

    def find(
        self, widens: bool, effect: Sequence[Pattern] = (), *, bare: bool = False
    ) -> Change | Doubt | list[Lemma]:
        """A change in this direction that the entry brings about, or why there is none.

        With an `effect`, only an action in all its Patterns that now has no prompt counts. With
        `bare`, only one without wrappers.
        """

        def is_rival(rule: Rule) -> bool:
            now = rule if self.removed else self.rule
            return self._is_rival(rule, widens) and (not effect or now.decision is Decision.ALLOW)

        pair = self._pair
        inside = [*effect, self.rule.core] if bare else effect
        difference = Difference(self._own, self.rule, self._other, is_rival)
        doubt = None
        for surely in (False, True):

            def accept(subject: str, surely: bool = surely) -> bool:
                outcome = pair.replay(subject, widens)
                return isinstance(outcome, Change) or (outcome is not None and not surely)

            answer = difference.find(
                inside,
                candidates=[*map(pair.places.subject, self.examples)],
                accept=accept,
                prefer=[self.rule.core, *self._natural()],
                surely=surely,
            )
            if isinstance(answer, Found):
                outcome = pair.replay(answer.subject, widens)
                if isinstance(outcome, Change):
                    return self.blamed(outcome)
                doubt = outcome
            elif not surely:
                return Doubt(widens, answer.reason) if isinstance(answer, Undecided) else answer
        return Doubt(widens, str(doubt))

    def _natural(self) -> Iterator[Pattern]:
        if self._pair.kind is Kind.SHELL:
            yield command.PLAIN_COMMANDS
        elif self._pair.kind.is_path:
            yield concat(self._pair.places.root.rstrip("/") + "/", ANYTHING)

    def _is_rival(self, rule: Rule, widens: bool) -> bool:
        gain = freedom_of(self.rule) - freedom_of(rule)
        return gain != 0 and ((gain > 0) != self.removed) == widens

    def blamed(self, change: Change) -> Change:
        """Point at this entry, unless only the entry on the other side is written in a file."""
        if self.rule.origin.span is None and change.span is not None:
            return change
        return change._replace(cause=self.rule.origin, removed=self.removed)
