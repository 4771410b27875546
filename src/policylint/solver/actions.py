"""Searches a policy for an action that gets a given decision, and replays what it finds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.pattern import ANYTHING, Pattern, concat
from policylint.model.policy import FileTool, Outcome, Policy
from policylint.model.rule import Rule
from policylint.solver.answers import Absent, Answer, Found, Query, Undecided
from policylint.solver.search import any_of, search
from policylint.solver.structure import factored


class Reached(NamedTuple):
    """A replayed action, and the entry that decides it."""

    witness: Witness
    rule: Rule
    outcome: Outcome


def find_action(
    policy: Policy,
    kind: Kind,
    inside: Sequence[Pattern],
    decisions: Iterable[Decision] = (Decision.ALLOW,),
    *,
    outside: Sequence[Pattern] = (),
    by: Callable[[Rule], bool] | None = None,
    bare: bool = False,
    candidates: Iterable[Action] = (),
    accept: Callable[[Action, Outcome], bool] | None = None,
    prefer: Sequence[Pattern] = (),
    tool: FileTool | None = None,
) -> Reached | Absent | Undecided:
    """Find an action in all of `inside` and none of `outside` that gets one of `decisions`.

    by:     only entries that it accepts may be the one that decides
    bare:   range over each entry's `core`, without the wrappers that the agent strips; far quicker
    accept: a further test of each replayed action
    tool:   search this tool's table, not the kind's

    Absent speaks of the table. A command in `reads_checked` or `writes_checked` may be treated
    more strictly than the table says, so Absent does not rule out such a prompt or denial.
    """
    wanted = frozenset(decisions)
    table = tool.table if tool else policy.tables[kind]
    places = policy.places
    excluded = any_of(outside)
    if kind.is_path:
        prefer = (*prefer, concat(places.root.rstrip("/") + "/", ANYTHING))

    def counts(rule: Rule) -> bool:
        return rule.decision in wanted and (by is None or by(rule))

    def action_of(subject: str) -> Action:
        action = places.action(kind, subject)
        return Action(Kind.TOOL, tool.name, action.value) if tool else action

    def replays(subject: str, surely: bool) -> bool:
        action = action_of(subject)
        outcome = policy.decide(action)
        if outcome.doubt:
            return not surely
        return outcome.decision in wanted and (accept is None or accept(action, outcome))

    def reached(subject: str) -> Reached:
        action = action_of(subject)
        outcome = policy.decide(action)
        return Reached(Witness(action, outcome.decision), table.first(subject)[0], outcome)

    def among(run: list[Rule], surely: bool) -> Answer:
        """Opaque entries count for the claim, or against it where a witness must be sure."""
        start = table.position[run[0]]

        def blocker(subject: str) -> Pattern | None:
            for rule in table.nearby(subject):
                blocking = rule.upper if surely else rule.pattern
                if table.position[rule] < start and not counts(rule) and blocking.matches(subject):
                    return blocking
            return excluded(subject)

        own = factored(
            rule.upper if rule.opaque and not surely else rule.core if bare else rule.pattern
            for rule in run
        )
        return search(
            kind,
            (own, *inside),
            blocker,
            candidates=subjects,
            accept=lambda subject: replays(subject, surely),
            prefer=prefer,
        )

    subjects = [places.subject(action) for action in candidates if action.kind is kind]
    for subject in subjects:
        fits = counts(table.first(subject)[0]) and all(p.matches(subject) for p in inside)
        if fits and excluded(subject) is None and replays(subject, surely=True):
            return reached(subject)
    return _first_reached(_runs(table.rules, counts), among, reached)


def _runs(rules: Sequence[Rule], counts: Callable[[Rule], bool]) -> Iterator[list[Rule]]:
    """Neighbours that all count are one query: their order among themselves cannot matter."""
    return (list(run) for wanted, run in groupby(rules, counts) if wanted)


def _first_reached(
    runs: Iterable[list[Rule]],
    among: Callable[[list[Rule], bool], Answer],
    reached: Callable[[str], Reached],
) -> Reached | Absent | Undecided:
    queries: list[Query] = []
    undecided = None
    for run in runs:
        answer = among(run, False)
        if isinstance(answer, Found) and (doubt := reached(answer.subject).outcome.doubt):
            sure = among(run, True)
            answer = sure if isinstance(sure, Found) else Undecided(doubt)
        if isinstance(answer, Found):
            return reached(answer.subject)
        if isinstance(answer, Absent):
            queries += answer.queries
        else:
            undecided = undecided or answer
    return undecided or Absent(tuple(queries))
