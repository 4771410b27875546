"""Searches a table for a subject that gets a given decision, and replays what it finds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.command import PLAIN_COMMANDS
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    concat,
    none_of,
    optional,
    repeat,
    without,
)
from policylint.model.policy import FileTool, Outcome, Policy
from policylint.model.rule import Rule, Table
from policylint.solver.answers import Absent, Answer, Found, Query, Undecided
from policylint.solver.budget import limited
from policylint.solver.search import Blocker, any_of, is_well_formed, search
from policylint.solver.structure import factored

_STATES_FOR_GUARDS = 8_000
_NAMED_FILE = concat(ANYTHING, "/", none_of("./"), optional(repeat(none_of("/")), none_of("./")))
# What a witness looks like, where there is a choice.
NATURAL: Mapping[Kind, Pattern] = {
    **dict.fromkeys(Kind, ANYTHING),
    Kind.SHELL: without(PLAIN_COMMANDS, concat(ANYTHING, " =", ANYTHING)),
    Kind.READ: _NAMED_FILE,
    Kind.WRITE: _NAMED_FILE,
    Kind.FETCH: concat("https://", ANYTHING),
}


class Reached(NamedTuple):
    """A replayed action, and the entry that decides it."""

    witness: Witness
    rule: Rule
    outcome: Outcome


def allows(rule: Rule) -> bool:
    return rule.decision is Decision.ALLOW


def find_subject(
    table: Table,
    inside: Sequence[Pattern],
    counts: Callable[[Rule], bool] = allows,
    *,
    outside: Sequence[Pattern] = (),
    bare: bool = False,
    surely: bool = False,
    candidates: Sequence[str] = (),
    accept: Callable[[str], bool] | None = None,
    prefer: Sequence[Pattern] = (),
    quickly: bool = False,
) -> Answer:
    """A subject in all of `inside` and none of `outside` that an entry which `counts` may decide.

    bare:   range over each entry's `core`, without the wrappers that the agent strips; far quicker
    surely: opaque entries count against a subject, and not for it
    """
    kind, excluded = table.rules[-1].kind, any_of(outside)
    for subject in candidates:
        fits = counts(table.first(subject)[0]) and all(p.matches(subject) for p in inside)
        is_sure = fits and not (surely and table.first(subject)[1]) and excluded(subject) is None
        if is_sure and is_well_formed(kind, subject) and (accept is None or accept(subject)):
            return Found(subject)

    def blocking_before(first: Rule, subject: str) -> Pattern | None:
        for rule in table.nearby(subject):
            blocking = rule.upper if surely else rule.pattern
            is_earlier = table.position[rule] < table.position[first]
            if is_earlier and not counts(rule) and blocking.matches(subject):
                return blocking
        return excluded(subject)

    # Neighbours that all count are one query: their order among themselves cannot matter.
    runs = [[*run] for wanted, run in groupby(table.rules, counts) if wanted]
    if len(runs) > 1 and inside:
        guarded = _all_guarded(kind, inside, partial(blocking_before, runs[0][0]), candidates)
        if guarded:
            return guarded
    queries: list[Query] = []
    undecided = None
    for run in runs:
        own = factored(
            rule.upper if rule.opaque and not surely else rule.core if bare else rule.pattern
            for rule in run
        )
        answer = search(
            kind,
            (own, *inside),
            partial(blocking_before, run[0]),
            candidates=candidates,
            accept=accept,
            prefer=prefer,
            quickly=quickly,
        )
        if isinstance(answer, Found):
            return answer
        if isinstance(answer, Absent):
            queries += answer.queries
        else:
            undecided = undecided or answer
    return undecided or Absent(tuple(queries))


def _all_guarded(
    kind: Kind, inside: Sequence[Pattern], blocker: Blocker, candidates: Sequence[str]
) -> Absent | None:
    """Where the first guards take all that is sought, no later entry needs a search."""
    members = [own for own in candidates if all(pattern.matches(own) for pattern in inside)]
    if not (members and all(map(blocker, members))):
        return None
    with limited(_STATES_FOR_GUARDS):
        answer = search(kind, inside, blocker, candidates=members, quickly=True)
    return answer if isinstance(answer, Absent) else None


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
    """An action that surely gets one of `decisions`, from an entry that `by` accepts.

    Absent speaks of the kind's table, or that of `tool`. A command may be treated more strictly for
    the files that it names, so Absent does not rule out such a prompt or denial.
    """
    wanted, places = frozenset(decisions), policy.places
    table = tool.table if tool else policy.tables[kind]
    subjects = [places.subject(action) for action in candidates if action.kind is kind]
    if kind.is_path:
        prefer = (*prefer, concat(places.root.rstrip("/") + "/", ANYTHING))

    def action_of(subject: str) -> Action:
        action = places.action(kind, subject)
        return Action(Kind.TOOL, tool.name, action.value) if tool else action

    doubt = None
    for surely in (False, True):

        def replays(subject: str, surely: bool = surely) -> bool:
            action = action_of(subject)
            outcome = policy.decide(action)
            if outcome.doubt:
                return not surely
            return outcome.decision in wanted and (accept is None or accept(action, outcome))

        answer = find_subject(
            table,
            inside,
            lambda rule: rule.decision in wanted and (by is None or by(rule)),
            outside=outside,
            bare=bare,
            surely=surely,
            candidates=subjects,
            accept=replays,
            prefer=prefer,
        )
        if isinstance(answer, Found):
            outcome = policy.decide(action := action_of(answer.subject))
            if not (doubt := outcome.doubt):
                rule = table.first(answer.subject)[0]
                return Reached(Witness(action, outcome.decision), rule, outcome)
        elif not surely:
            return answer
    return Undecided(str(doubt))
