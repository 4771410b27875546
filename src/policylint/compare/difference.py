"""Searches one entry of a table for a subject that another table decides otherwise."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from policylint.compare.alignment import first_positions, freedom_of, meaning
from policylint.model.action import Decision
from policylint.model.pattern import ANYTHING, Pattern
from policylint.model.rule import Origin, Role, Rule, Table
from policylint.solver.answers import Absent, Found, Query, Undecided
from policylint.solver.search import search
from policylint.solver.structure import factored, includes_plainly, is_boolean


class Lemma(NamedTuple):
    """What `rule` and one of `rivals` match, one of `cover` matches too, if `query` has no member.

    With no rivals, that holds of all that the rule matches.
    """

    query: Query
    rule: Rule
    rivals: tuple[Rule, ...]
    cover: tuple[Rule, ...]


class Difference(NamedTuple):
    """The subjects that `rule` decides in `own`, and a rival decides in `other`.

    `is_rival` may depend only on an entry's decision, sandboxing and role. The entries of `ignored`
    are taken to be gone from `other`, and from before the rule in `own`.
    """

    own: Table
    rule: Rule
    other: Table
    is_rival: Callable[[Rule], bool]
    ignored: Container[Origin] = ()

    def find(
        self,
        within: Sequence[Pattern] = (),
        *,
        candidates: Sequence[str] = (),
        accept: Callable[[str], bool] | None = None,
        prefer: Sequence[Pattern] = (),
        surely: bool = False,
    ) -> Found | Undecided | list[Lemma]:
        """A member, or the lemmas by which there is none.

        Opaque entries count towards a difference; with `surely`, against it.
        """
        end, lemmas = self._end()
        if next(self._rivals(end), None) and (lemma := self._shadowed(candidates)):
            return [lemma]
        undecided = None
        covered_from = len(self.other.rules)
        own = self.rule.pattern if surely else self.rule.upper
        for start, rivals in self._rivals(end):
            if start >= covered_from:
                continue
            used: dict[Pattern, Rule] = {}
            theirs = factored(rule.pattern if surely else rule.upper for rule in rivals)
            answer = search(
                self.rule.kind,
                (own, *within, theirs) if theirs is not ANYTHING else (own, *within),
                self._blocker(start, used, surely),
                candidates=candidates,
                accept=accept,
                prefer=prefer,
            )
            if isinstance(answer, Found):
                return answer
            if not isinstance(answer, Absent):
                undecided = undecided or answer
                continue
            (query,) = answer.queries
            cover = tuple(used[pattern] for pattern in query.outside if pattern in used)
            is_whole = theirs not in query.inside or theirs is own
            if query.inside == (theirs,) or not is_whole:
                lemmas.append(Lemma(query, self.rule, rivals, cover))
            else:
                lemmas.append(Lemma(query, self.rule, (), cover))
                after = (self.other.position[r] + 1 for r in cover if not self._precedes(r))
                covered_from = max(after, default=0)
        return undecided or lemmas

    def _shadowed(self, candidates: Sequence[str]) -> Lemma | None:
        """Where earlier entries leave an allow nothing, the rivals need not be searched at all."""
        rule = self.rule
        if rule.decision is not Decision.ALLOW:
            return None
        # Guards that stop its bare commands, and see past wrappers, stop all of it.
        lemma = None if rule.opaque else self._covered(rule.unwrapped, candidates, bare=True)
        if lemma or self.own is self.other or rule.origin.role is Role.RULE:
            return lemma
        return self._covered(rule.upper, [*filter(rule.upper.matches, candidates)], bare=False)

    def _covered(self, members: Pattern, candidates: Sequence[str], *, bare: bool) -> Lemma | None:
        used: dict[Pattern, Rule] = {}

        def blocker(subject: str) -> Pattern | None:
            for rule in filter(self._precedes, self.own.matching(subject)):
                if (rule.past_wrappers or not bare) and rule.origin not in self.ignored:
                    used[rule.pattern] = rule
                    return rule.pattern
            return None

        if bare and not any(map(blocker, candidates)):
            return None
        answer = search(self.rule.kind, [members], blocker, candidates=candidates, quickly=True)
        if not isinstance(answer, Absent):
            return None
        (query,) = answer.queries
        return Lemma(query, self.rule, (), tuple(used[p] for p in query.outside if p in used))

    def _precedes(self, rule: Rule) -> bool:
        return self.own.position.get(rule, len(self.own.rules)) < self.own.position[self.rule]

    def _rivals(self, end: int) -> Iterator[tuple[int, tuple[Rule, ...]]]:
        """Runs of rivals, and where each starts. The last comes first: its cover serves most."""
        place = self.own.position[self.rule]
        for start, latest, run in reversed(_runs(self.other, self.own)):
            # What also stands before the rule in its own table has not matched where it decides.
            if start < end and latest > place and self.is_rival(run[0][1]):
                live = (rule for home, rule in run[: end - start] if home > place)
                if rivals := tuple(rule for rule in live if rule.origin not in self.ignored):
                    yield start, rivals

    def _end(self) -> tuple[int, list[Lemma]]:
        """Nothing that it matches gets past an entry of the other table that plainly holds it."""
        rule, rules = self.rule, self.other.rules
        if rule.origin in self.ignored:
            return len(rules), []
        if rule.opaque:
            return _first_positions(self.other).get(meaning(rule), len(rules)), []
        end = _positions_by_pattern(self.other).get(rule.pattern, len(rules) - 1)
        is_shaped = rule.origin.role is Role.SETTING and is_boolean(rule.pattern)
        for own in rules[:end] if is_shaped else ():
            if not own.opaque and includes_plainly(own.pattern, rule.pattern):
                query = Query((rule.pattern,), (own.pattern,))
                return self.other.position[own] + 1, [Lemma(query, rule, (), (own,))]
        return end + 1, []

    def _blocker(
        self, start: int, used: dict[Pattern, Rule], surely: bool
    ) -> Callable[[str], Pattern | None]:
        def deciding_first(subject: str) -> Iterator[Rule]:
            yield from filter(self._precedes, self.own.nearby(subject))
            for rule in self.other.nearby(subject):
                if self.other.position[rule] < start and not self.is_rival(rule):
                    yield rule

        def blocker(subject: str) -> Pattern | None:
            for rule in deciding_first(subject):
                pattern = rule.upper if surely else rule.pattern
                if rule.origin not in self.ignored and self.own.matches(pattern, subject):
                    used[pattern] = rule
                    return pattern
            return None

        return blocker


_first_positions = lru_cache(maxsize=4)(first_positions)


@lru_cache(maxsize=4)
def _positions_by_pattern(table: Table) -> dict[Pattern, int]:
    return {own.pattern: table.position[own] for own in reversed(table.rules) if not own.opaque}


@lru_cache(maxsize=4)
def _runs(table: Table, home: Table) -> list[tuple[int, int, list[tuple[int, Rule]]]]:
    """Neighbours that decide alike: their start, and their last and each position in `home`."""
    positions = {} if table is home else _first_positions(home)
    runs = []
    for _, rules in groupby(table.rules, lambda rule: (freedom_of(rule), rule.origin.role)):
        if table is home:
            run = [(table.position[rule], rule) for rule in rules]
        else:
            run = [(positions.get(meaning(rule), len(home.rules)), rule) for rule in rules]
        runs.append((table.position[run[0][1]], max(place for place, _ in run), run))
    return runs
