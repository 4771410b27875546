"""The one witness search."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from policylint.model import command
from policylint.model.action import SUBJECTS, Kind
from policylint.model.pattern import Pattern, complement, literal
from policylint.solver.answers import Absent, Answer, Found, Query, Undecided
from policylint.solver.budget import SPENT, Budget, current_budget
from policylint.solver.cancellation import checkpoint
from policylint.solver.structure import includes
from policylint.solver.walk import walk
from policylint.solver.wording import reworded

# Given a subject, a Pattern that holds it and of which no member qualifies; or None.
Blocker = Callable[[str], Pattern | None]

WALK_STATES = 100_000  # per search, before z3 takes over
_STATES_FOR_WISHES = 2_000
_MOST_ROUNDS = 400
_MOST_Z3_ROUNDS = 25
_MOST_REJECTED = 12
# z3's count leaves out much of its work on a large regex, where it would not bound the time.
_LONGEST_SCRIPT = 40_000


def search(
    kind: Kind,
    inside: Sequence[Pattern],
    outside: Sequence[Pattern] | Blocker = (),
    *,
    candidates: Iterable[str] = (),
    accept: Callable[[str], bool] | None = None,
    prefer: Sequence[Pattern] = (),
    quickly: bool = False,
) -> Answer:
    """Find a well-formed subject in all of `inside` and none of `outside`.

    Put the narrowest Pattern first. `candidates` are tried before anything is searched. A Pattern
    of `outside` joins the query only once it has hit a member, so thousands cost little when given
    as a Blocker. `accept` replays a member: one that it refuses is excluded, and after a few the
    answer is Undecided. A member that had to be searched for also lies in each of `prefer`, where
    one can. With `quickly`, it is taken as it comes.
    """
    blocker = outside if callable(outside) else any_of(outside)
    searching = _Search(kind, blocker, accept or (lambda _: True))
    return searching.run(tuple(inside), candidates, None if quickly else prefer)


def any_of(patterns: Sequence[Pattern]) -> Blocker:
    return lambda subject: next((p for p in patterns if p.matches(subject)), None)


@lru_cache(maxsize=4096)
def is_well_formed(kind: Kind, subject: str) -> bool:
    if kind is Kind.SHELL and command.encode(command.decode(subject)) != subject:
        return False
    return SUBJECTS[kind].matches(subject)


class _Search:
    def __init__(self, kind: Kind, blocker: Blocker, accept: Callable[[str], bool]) -> None:
        self._kind = kind
        self._grammar = command.WELL_QUOTED if kind is Kind.SHELL else SUBJECTS[kind]
        self._blocker = blocker
        self._accept = accept
        self._outside: list[Pattern] = []
        self._most_states = self._states_left = WALK_STATES
        self._z3_rounds_left = _MOST_Z3_ROUNDS
        self._rejected = 0

    def run(
        self,
        inside: tuple[Pattern, ...],
        candidates: Iterable[str],
        prefer: Sequence[Pattern] | None,
    ) -> Answer:
        checkpoint()
        for candidate in candidates:
            if not all(pattern.matches(candidate) for pattern in inside):
                continue
            if blocking := self._blocker(candidate):
                if proof := self._exclude(inside, blocking):
                    return proof
            elif is_well_formed(self._kind, candidate) and self._accept(candidate):
                return Found(candidate)
        answer = self._refine(inside)
        if not isinstance(answer, Found) or prefer is None:
            return answer
        # A nicer witness is worth a short walk only.
        self._most_states = self._states_left = _STATES_FOR_WISHES
        self._z3_rounds_left = 0
        for wish in prefer:
            better = answer if wish.matches(answer.subject) else self._refine((*inside, wish))
            if isinstance(better, Found):
                answer, inside = better, (*inside, wish)
        return Found(reworded(self._kind, answer.subject, lambda s: self._qualifies(inside, s)))

    def _qualifies(self, inside: tuple[Pattern, ...], subject: str) -> bool:
        return (
            all(pattern.matches(subject) for pattern in inside)
            and is_well_formed(self._kind, subject)
            and self._blocker(subject) is None
            and self._accept(subject)
        )

    def _refine(self, inside: tuple[Pattern, ...]) -> Answer:
        for _ in range(_MOST_ROUNDS):
            answer = self._member(Query(inside, tuple(self._outside)))
            if not isinstance(answer, Found):
                return answer
            blocking = self._objection(answer.subject)
            if blocking is None:
                return answer
            if self._rejected > _MOST_REJECTED:
                return Undecided("the actions that the search found did not replay")
            if proof := self._exclude(inside, blocking):
                return proof
        return Undecided("too many rules bear on the question")

    def _objection(self, subject: str) -> Pattern | None:
        for grammar in (self._grammar, SUBJECTS[self._kind]):
            if not grammar.matches(subject):
                return complement(grammar)
        if blocking := self._blocker(subject):
            return blocking
        if is_well_formed(self._kind, subject) and self._accept(subject):
            return None
        self._rejected += 1
        return literal(subject)

    def _exclude(self, inside: tuple[Pattern, ...], blocking: Pattern) -> Absent | None:
        if blocking not in self._outside:
            self._outside.append(blocking)
            for pattern in inside:
                if includes(blocking, pattern):
                    return Absent((Query((pattern,), (blocking,)),))
        return None

    def _member(self, query: Query) -> Answer:
        if budget := current_budget():
            return _within(budget, query, self._grammar)
        if self._states_left > 0:
            # The same bound each time, so that the walk's memory of earlier answers serves.
            answer, visited = walk(query, self._most_states, self._grammar)
            self._states_left -= visited
            if not isinstance(answer, Undecided):
                return answer
        if not self._z3_rounds_left:
            return Undecided("z3 reached its resource limit")
        self._z3_rounds_left -= 1
        return ask_z3(query)


def ask_z3(query: Query) -> Answer:
    from policylint.solver.smt import REGEX_RESOURCE_LIMIT, Model, Unsat, solve
    from policylint.solver.smtlib import Unencodable, regex_script

    try:
        script = regex_script(query)
    except Unencodable as error:
        return Undecided(str(error))
    if len(script) > _LONGEST_SCRIPT:
        return Undecided("the question is too large for the solver's limits")
    answer = solve(script, REGEX_RESOURCE_LIMIT)
    if isinstance(answer, Model):
        return Found(answer.text or "")
    return Absent((query,)) if isinstance(answer, Unsat) else answer


def _within(budget: Budget, query: Query, grammar: Pattern) -> Answer:
    if budget.left <= 0:
        return Undecided(SPENT)
    answer, visited = walk(query, budget.per_query, grammar)
    budget.left -= visited
    return Undecided(SPENT) if isinstance(answer, Undecided) else answer
