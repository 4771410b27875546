"""Searches inside one changed entry for an action that the other policy treats differently."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby

from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import pieces
from policylint.model.pattern import ANYTHING, Pattern, concat
from policylint.model.policy import Policy
from policylint.model.rule import Rule, Table
from policylint.proofs.alignment import first_positions, freedom_of, meaning, unshared
from policylint.proofs.changes import Change, Doubt, replayed
from policylint.solver.answers import Absent, Answer, Found, Undecided
from policylint.solver.search import is_well_formed, search
from policylint.solver.structure import factored


class TablePair:
    """The old and the new entries of one kind, or of the file tool named `tool`."""

    def __init__(self, old: Policy, new: Policy, kind: Kind, tool: str | None = None) -> None:
        self.old, self.new, self.kind, self.tool = old, new, kind, tool
        before, after = (self._table(policy) for policy in (old, new))
        gone, added = unshared(before, after)
        self.edited = [Edited(self, rule, after, before, removed=False) for rule in added]
        self.edited += [Edited(self, rule, before, after, removed=True) for rule in gone]

    def _table(self, policy: Policy) -> Table:
        own = (tool.table for tool in policy.file_tools if tool.name == self.tool)
        return next(own, policy.tables[self.kind])

    def action(self, subject: str) -> Action:
        action = self.new.places.action(self.kind, subject)
        return Action(Kind.TOOL, self.tool, action.value) if self.tool else action


class Edited:
    """An entry of `own` that `other` does not share."""

    def __init__(
        self, pair: TablePair, rule: Rule, own: Table, other: Table, *, removed: bool
    ) -> None:
        self.rule = rule
        self.removed = removed
        self._pair = pair
        self._own = own
        self._other = other

    @cached_property
    def examples(self) -> list[Action]:
        globs = (glob for glob in self.rule.globs if glob.kind is self._pair.kind)
        return [action for glob in globs for action in glob.examples()]

    def among(
        self, widens: bool, inside: Sequence[Pattern], candidates: Iterable[Action] = ()
    ) -> Change | None:
        """A change that the entry brings about in one of these actions, or in its own examples."""
        for subject in map(self._pair.new.places.subject, (*candidates, *self.examples)):
            if (
                self._own.first(subject)[0] is self.rule
                and all(pattern.matches(subject) for pattern in inside)
                and is_well_formed(self._pair.kind, subject)
                and isinstance(change := self._replay(subject, widens), Change)
            ):
                return change
        return None

    def find(self, widens: bool, inside: Sequence[Pattern] = ()) -> Change | Doubt | None:
        """A change in this direction that the entry brings about. None is a proof."""
        if example := self.among(widens, inside):
            return example
        subjects = [*map(self._pair.new.places.subject, self.examples)]
        doubt = None
        for start, run in self._rivals(widens):
            answer = self._search(start, run, widens, inside, subjects, surely=False)
            if isinstance(answer, Found):
                outcome = self._replay(answer.subject, widens)
                if isinstance(outcome, str):
                    sure = self._search(start, run, widens, inside, subjects, surely=True)
                    answer = sure if isinstance(sure, Found) else Undecided(outcome)
            if isinstance(answer, Found):
                if isinstance(change := self._replay(answer.subject, widens), Change):
                    return change
            elif not isinstance(answer, Absent):
                doubt = doubt or Doubt(widens, answer.reason)
        return None if doubt and self._is_stopped_by_its_files() else doubt

    def _is_stopped_by_its_files(self) -> bool:
        """An allow changes nothing if the agent stops its commands for a path that all name."""
        old, new = self._pair.old, self._pair.new
        if self.rule.decision is not Decision.ALLOW or len(self.rule.globs) != 1:
            return False
        (glob,), line = self.rule.globs, self.examples[0]
        fixed = command.split(pieces(glob.text)[0])[: None if glob.is_exact else -1]
        step = (old if self.removed else new).decide(line).deciding
        return (
            step.action.kind.is_path
            and step.decision is not Decision.ALLOW
            and new.places.subject(step.action) in map(new.places.absolute, fixed)
            and replayed(old, new, line) is None
        )

    def _is_rival(self, rule: Rule, widens: bool) -> bool:
        gain = freedom_of(self.rule) - freedom_of(rule)
        return gain != 0 and ((gain > 0) != self.removed) == widens

    def _rivals(self, widens: bool) -> Iterator[tuple[int, tuple[Rule, ...]]]:
        """Runs of the other table's entries that would decide otherwise, and where each starts."""
        place = self._own.position[self.rule]
        twin = _first_positions(self._other).get(meaning(self.rule), len(self._other.rules))
        for start, run in _runs(self._other, self._own):
            if start < twin and self._is_rival(run[0][1], widens):
                # What also stands before this entry at home has not matched where it decides.
                live = tuple(rule for home, rule in run if home > place)
                if live:
                    yield start, live

    def _search(
        self,
        start: int,
        run: tuple[Rule, ...],
        widens: bool,
        inside: Sequence[Pattern],
        subjects: Sequence[str],
        *,
        surely: bool,
    ) -> Answer:
        """Opaque entries count towards a change, or against it where a witness must be sure."""
        sides: tuple[tuple[Table, int, Callable[[Rule], bool]], ...] = (
            (self._other, start, lambda rule: not self._is_rival(rule, widens)),
            (self._own, self._own.position[self.rule], lambda rule: True),
        )

        def blocker(subject: str) -> Pattern | None:
            for table, end, blocks in sides:
                for rule in table.nearby(subject):
                    pattern = rule.upper if surely else rule.pattern
                    if table.position[rule] < end and blocks(rule) and pattern.matches(subject):
                        return pattern
            return None

        def accept(subject: str) -> bool:
            outcome = self._replay(subject, widens)
            return isinstance(outcome, Change) or (outcome is not None and not surely)

        kind = self._pair.kind
        prefer = [self.rule.core]
        if kind is Kind.SHELL:
            prefer.append(command.PLAIN_COMMANDS)
        elif kind.is_path:
            prefer.append(concat(self._pair.new.places.root.rstrip("/") + "/", ANYTHING))
        own = self.rule.pattern if surely else self.rule.upper
        wanted = (own, *inside, _united(run, surely))
        return search(kind, wanted, blocker, candidates=subjects, accept=accept, prefer=prefer)

    def _replay(self, subject: str, widens: bool) -> Change | str | None:
        outcome = replayed(self._pair.old, self._pair.new, self._pair.action(subject))
        if not isinstance(outcome, Change):
            return outcome
        return self.blamed(outcome) if outcome.widens == widens else None

    def blamed(self, change: Change) -> Change:
        """Point at this entry, unless only the entry on the other side is written in a file."""
        if self.rule.origin.span is None and change.span is not None:
            return change
        return change._replace(cause=self.rule.origin, removed=self.removed)


_first_positions = lru_cache(maxsize=4)(first_positions)


@lru_cache(maxsize=4)
def _runs(table: Table, home: Table) -> list[tuple[int, list[tuple[int, Rule]]]]:
    """Neighbours that decide alike: where they start, and each with its position in `home`."""
    positions, nowhere = _first_positions(home), len(home.rules)
    runs = (list(run) for _, run in groupby(table.rules, freedom_of))
    return [
        (table.position[run[0]], [(positions.get(meaning(r), nowhere), r) for r in run])
        for run in runs
    ]


@lru_cache(maxsize=64)
def _united(run: tuple[Rule, ...], surely: bool) -> Pattern:
    return factored(rule.pattern if surely else rule.upper for rule in run)
