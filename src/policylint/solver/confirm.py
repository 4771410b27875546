"""Has z3 confirm that a query has no member. Nothing else may say so to a user."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from policylint.model.pattern import ANYTHING, Concat, Literal, Pattern, View, concat, view
from policylint.solver.answers import Absent, Query, Undecided
from policylint.solver.automata import MOST_STATES, automata_script
from policylint.solver.boolean import boolean_script
from policylint.solver.smtlib import Unencodable, is_plain, regex_script
from policylint.solver.structure import factored, is_boolean, is_starred
from policylint.solver.walk import walk

_STATES_FOR_SLICING = 3_000
_STATES_IF_QUICK = 1_000


class Confirmed(NamedTuple):
    """z3 answered `unsat` to `script`, which keeps only `needed` of the Patterns outside."""

    script: str
    needed: tuple[Pattern, ...]


def confirm_all(queries: Sequence[Query]) -> Iterator[tuple[list[Query], Confirmed | Undecided]]:
    """Queries that differ only in their first Pattern are asked as one."""
    groups: dict[Query, list[Query]] = {}
    for query in queries:
        groups.setdefault(query._replace(inside=query.inside[1:]), []).append(query)
    for rest, own in groups.items():
        first = factored(_loosened(query).inside[0] for query in own)
        yield own, confirm(rest._replace(inside=(first, *rest.inside)))


@lru_cache(maxsize=512)  # the invariants of one policy share most of their queries
def confirm(query: Query, *, quickly: bool = False) -> Confirmed | Undecided:
    """With `quickly`, a query that would take seconds is Undecided."""
    from policylint.solver.smt import REGEX_RESOURCE_LIMIT, Model, Unsat, solve

    if len(query.outside) == 1 and is_boolean(query.inside[0]):
        script = boolean_script(query)
        if isinstance(solve(script), Unsat):
            return Confirmed(script, query.outside)
    needed, sliced = _sliced(_loosened(query))
    answer: Model | Unsat | Undecided = Undecided("the question is too large for z3's limits")
    for script, is_regex in _encodings(sliced, quickly):
        answer = solve(script, REGEX_RESOURCE_LIMIT) if is_regex else solve(script)
        if isinstance(answer, Unsat):
            return Confirmed(script, needed)
    return answer if isinstance(answer, Undecided) else Undecided("z3 did not confirm the search")


def _encodings(query: Query, quickly: bool) -> Iterator[tuple[str, bool]]:
    """The quickest first. The flag says whether it is one of regular expressions."""
    regex_first = is_plain(query)
    states = _STATES_IF_QUICK if quickly else MOST_STATES
    for is_regex in (regex_first, not regex_first)[: 1 if quickly and not regex_first else 2]:
        try:
            if script := regex_script(query) if is_regex else automata_script(query, states):
                yield script, is_regex
        except Unencodable:
            continue


@lru_cache(maxsize=1024)
def _sliced(query: Query) -> tuple[tuple[Pattern, ...], Query]:
    """The Patterns outside that matter, and a smaller query that has a member if this one has."""
    for pattern in query.outside if len(query.outside) > 1 else ():
        fewer = Query(query.inside, tuple(other for other in query.outside if other is not pattern))
        query = fewer if _seems_empty(fewer) else query
    return query.outside, _cut(_without_head(_without_view(query)))


def _loosened(query: Query) -> Query:
    """Where a rule's start settles it, or its start and its end, the rest is left out."""
    first, *others = query.inside
    wider = (query._replace(inside=(_ends(first, last), *others)) for last in (False, True))
    return next((own for own in wider if own != query and _seems_empty(own)), query)


def _ends(pattern: Pattern, last: bool) -> Pattern:
    """Up to the first wildcard, and with `last` from the last one. It holds all of the Pattern."""
    match pattern:
        case Concat(head=head, tail=tail) if head is not ANYTHING:
            return concat(head, _ends(tail, last))
        case Concat():
            end, rest = pattern, pattern.tail
            while last and isinstance(rest, Concat):
                end, rest = rest if rest.head is ANYTHING else end, rest.tail
            return end if last else ANYTHING
        case View(translation=translation, inner=inner):
            return view(translation, _ends(inner, last))
    return pattern


def _seems_empty(query: Query) -> bool:
    return isinstance(walk(query, _STATES_FOR_SLICING)[0], Absent)


def _without_head(query: Query) -> Query:
    """Where the rules look through the same wrappers, what follows those settles it."""
    first = query.inside[0]
    if len(query.inside) > 1 or not isinstance(first, Concat):
        return query
    sharing = [p for p in query.outside if isinstance(p, Concat) and p.head is first.head]
    rests = [Query((first.tail,), tuple(p.tail for p in sharing))]
    if is_starred(first.head):  # more wrappers may follow
        rests.append(Query((first.tail,), tuple(sharing)))
    return next(filter(_seems_empty, rests if sharing else ()), query)


def _without_view(query: Query) -> Query:
    """Where all sides see a command's words, its quoting cannot matter."""
    patterns = (*query.inside, *query.outside)
    views = [pattern for pattern in patterns if isinstance(pattern, View)]
    if len(views) < len(patterns) or len({view.translation for view in views}) > 1:
        return query
    inner = tuple(view.inner for view in views)
    return Query(inner[: len(query.inside)], inner[len(query.inside) :])


def _cut(query: Query) -> Query:
    """Of each Pattern, only the part that begins with the first one's literal text."""
    first, *others = query.inside
    head = first.head if isinstance(first, Concat) else first
    if not isinstance(head, Literal):
        return query

    def cut(pattern: Pattern) -> Pattern:
        rest = pattern.after(head.text)
        return pattern if is_plain(Query((pattern,))) else concat(head.text, rest)

    inside = (cut(pattern) for pattern in others if pattern is not ANYTHING)
    return Query((first, *inside), tuple(map(cut, query.outside)))
