"""Compares two policies of one agent by meaning. It needs no knowledge of what programs do."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import partial
from itertools import filterfalse

from policylint.compare import surroundings
from policylint.compare.alignment import is_exact
from policylint.compare.changes import Change, Comparison, Doubt, replayed
from policylint.compare.difference import Lemma
from policylint.compare.listing import Listing
from policylint.compare.tables import TablePair
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import path_word
from policylint.model.pattern import ANYTHING
from policylint.model.policy import FileCheck, Policy
from policylint.model.rule import Origin, Rule, Table, open_table
from policylint.solver import logic
from policylint.solver.answers import Found, Undecided
from policylint.solver.confirm import confirm
from policylint.solver.search import search

Pair = tuple[Policy, Policy]

_DIRECTIONS = (True, False)
NOT_ASKED = "the comparison ended once the policies were seen to differ"


class Wanted(Enum):
    """Short of the whole verdict, a direction that is not ruled out has the doubt NOT_ASKED."""

    VERDICT = auto()
    CHANGES = auto()  # all that the search finds; z3 is asked only if it finds none
    EQUALITY = auto()  # the first change ends the search


def compare(pairs: Iterable[Pair], wanted: Wanted = Wanted.VERDICT) -> Comparison:
    """Pairs of an old and a new policy with equal `places`: an agent's, then its variants'.

    There is one change for each changed rule and direction. A direction with no change and no doubt
    is one that z3 has ruled out.
    """
    pairs = list(pairs)
    found = [own for old, new in pairs for own in _beside_the_tables(old, new)]
    tables = [own for old, new in pairs for own in _all_table_pairs(old, new)]
    lemmas: dict[bool, dict[TablePair, list[Lemma]]] = {way: {} for way in _DIRECTIONS}
    pending = []
    for pair in tables:
        for entry, way in ((entry, way) for entry in pair.edited for way in _DIRECTIONS):
            if change := entry.among(way):
                found.append(change)
            else:
                pending.append((pair, entry, way))
    listing = Listing(len(pending))
    causes = {way: _causes(found, way) for way in _DIRECTIONS}
    # Where a doubt stands anyway, a long search could only turn "wider" into "mixed".
    may_narrow = any(isinstance(own, Doubt) and not own.widens for own in found)
    for pair, entry, way in sorted(pending, key=lambda own: own[1].rule.implied):
        if found and wanted is Wanted.EQUALITY:
            break
        if entry.rule.origin in causes[way]:
            continue
        known = len(found)
        if causes[way] or (causes[True] and may_narrow):
            found += listing.further_change(entry, way)
        elif isinstance(answer := entry.find(way), list):
            lemmas[way].setdefault(pair, []).extend(answer)
        else:
            found.append(answer)
        for direction in _DIRECTIONS:
            causes[direction] |= _causes(found[known:], direction)
    for way in _DIRECTIONS:
        if any(own.widens == way for own in found):
            continue
        if found and wanted is not Wanted.VERDICT:
            found.append(Doubt(way, NOT_ASKED))
        elif undecided := _rule_out(way, tables, lemmas[way]):
            found.append(Doubt(way, undecided.reason))
    changes, doubts = _comparison(found)
    return Comparison(changes, (*doubts, *listing.doubts(changes)))


def allows_no_more(old: Policy, new: Policy) -> bool:
    """True only if that is proved. A deny may have become a prompt."""
    if any(own.widens for own in _beside_the_tables(old, new)):
        return False
    entries = (entry for pair in _all_table_pairs(old, new) for entry in pair.edited)
    answers = (entry.find(True, [ANYTHING]) for entry in entries)
    return all(isinstance(own, list) and not _unconfirmed(own) for own in answers)


def _causes(found: Sequence[Change | Doubt], widens: bool) -> set[Origin]:
    return {own.cause for own in found if isinstance(own, Change) and own.widens == widens}


def _comparison(found: Sequence[Change | Doubt]) -> Comparison:
    changes: dict[object, Change] = {}
    shown: set[tuple[Action, Decision, Decision, str | None]] = set()
    for change in (own for own in found if isinstance(own, Change)):
        if (outcome := (change.action, change.before, change.after, change.note)) not in shown:
            shown.add(outcome)
            place = change.span and change.span.location
            changes.setdefault((place, change.cause.text, change.removed, change.widens), change)
    ordered = sorted(changes.values(), key=lambda change: not change.widens)
    witnessed = {change.widens for change in ordered}
    doubts = (own for own in found if isinstance(own, Doubt) and own.widens not in witnessed)
    return Comparison(tuple(ordered), tuple(dict.fromkeys(doubts)))


def _unconfirmed(lemmas: Iterable[Lemma]) -> Undecided | None:
    answers = map(confirm, dict.fromkeys(lemma.query for lemma in lemmas))
    return next((own for own in answers if isinstance(own, Undecided)), None)


def _rule_out(
    widens: bool, tables: Sequence[TablePair], lemmas: dict[TablePair, list[Lemma]]
) -> Undecided | None:
    """Asks z3 for each lemma, and then for a subject that some table treats so despite them."""
    from policylint.solver.smt import Unsat, solve

    if failure := _unconfirmed(lemma for own in lemmas.values() for lemma in own):
        return failure
    lines, differences = [], []
    for number, pair in enumerate(tables):
        facts, before, after = pair.formula(f"table{number}", lemmas.get(pair, ()))
        lines += facts
        differences.append(f"({'>' if widens else '<'} {after} {before})")
    answer = solve(logic.script("QF_LIA", [*lines, f"(assert {logic.any_of(differences)})"]))
    if isinstance(answer, Unsat):
        return None
    return answer if isinstance(answer, Undecided) else Undecided("z3 did not confirm the search")


def table_pairs(old: Policy, new: Policy) -> Iterator[TablePair]:
    """Those that decide an action directly: one for each kind, and for each other file tool."""
    places = new.places
    for kind in Kind:
        before, after = _in_effect(old, new, kind), _in_effect(new, old, kind)
        yield _pair(old, new, before, after, partial(_itself, new, kind))
    for name, kind in {t.name: t.kind for t in (*new.file_tools, *old.file_tools)}.items():
        before, after = (
            next((t.table for t in p.file_tools if t.name == name), p.tables[kind])
            for p in (old, new)
        )

        def using(path: str, name: str = name) -> list[Action]:
            return [Action(Kind.TOOL, name, places.spell(path))]

        yield _pair(old, new, before, after, using)


def _in_effect(policy: Policy, other: Policy, kind: Kind) -> Table:
    """Without an allow of one command that both policies stop alike, for a file that it names.

    Nor does confining a command count as wider, for the further spellings that come with that.
    """
    table = policy.tables[kind]
    if kind is not Kind.SHELL or not policy.file_checks:
        return table
    shared = {rule.pattern for rule in other.tables[kind].rules}

    def is_idle(rule: Rule) -> bool:
        if rule.pattern in shared or rule.decision is not Decision.ALLOW:
            return False
        if rule.respells or not is_exact(rule):
            return rule.respells
        line = rule.globs[0].examples()[0]
        step = policy.decide(line).deciding
        is_stopped = step.action.kind.is_path and step.decision is not Decision.ALLOW
        return is_stopped and replayed(policy, other, line) is None

    kept = [*filterfalse(is_idle, table.rules)]
    return table if len(kept) == len(table.rules) else Table(kept)


def _all_table_pairs(old: Policy, new: Policy) -> Iterator[TablePair]:
    yield from table_pairs(old, new)
    if any(map(surroundings.runs_commands, (old, new))):
        for before, after in _checks(old, new):
            yield _pair(old, new, before.table, after.table, partial(_naming, new, after))
        yield from surroundings.sandbox_tables(old, new)


def _pair(
    old: Policy, new: Policy, before: Table, after: Table, actions: Callable[[str], list[Action]]
) -> TablePair:
    def replay(subject: str, widens: bool) -> Change | str | None:
        return _first_change(old, new, actions(subject), widens)

    return TablePair(before, after, new.places, replay)


def _first_change(
    old: Policy, new: Policy, actions: Iterable[Action], widens: bool
) -> Change | str | None:
    doubt = None
    for action in actions:
        outcome = replayed(old, new, action)
        if isinstance(outcome, Change) and outcome.widens == widens:
            return outcome
        doubt = doubt or (outcome if isinstance(outcome, str) else None)
    return doubt


def _itself(policy: Policy, kind: Kind, subject: str) -> list[Action]:
    return [policy.places.action(kind, subject)]


def _naming(policy: Policy, check: FileCheck, path: str) -> list[Action]:
    """Commands that the check sees this file in."""
    word = path_word(policy.places.spell(path))
    if not check.redirected:
        return [Action(Kind.SHELL, f"{start} {word}") for start in check.starts]
    sign = "<" if check.kind is Kind.READ else ">"
    starts = (*check.starts, *surroundings.usual_commands(policy))
    return [Action(Kind.SHELL, f"{start} {sign} {word}") for start in starts]


def _checks(old: Policy, new: Policy) -> Iterator[tuple[FileCheck, FileCheck]]:
    """Each with its counterpart, or with one that lets every file through."""
    before, after = (
        {(c.kind, c.redirected, c.starts): c for c in p.file_checks} for p in (old, new)
    )
    for key, check in (before | after).items():
        free = check._replace(table=open_table(check.kind))
        yield before.get(key, free), after.get(key, free)


def _beside_the_tables(old: Policy, new: Policy) -> Iterator[Change | Doubt]:
    if old.loads != new.loads:
        side = "old" if new.loads else "new"
        yield Doubt(new.loads, f"{new.title} refuses to start with the {side} policy")
    yield from _in_line_rules(old, new)
    yield from _in_checked_commands(old, new)
    yield from surroundings.differences(old, new)


def _in_line_rules(old: Policy, new: Policy) -> Iterator[Change | Doubt]:
    """The solver ranges over simple commands, so these end in a witness or else in a doubt."""
    if not (old.line_rules or new.line_rules):
        return
    before, after = ((*policy.line_rules, *policy.part_rules) for policy in (old, new))
    for own, other, removed in ((after, before, False), (before, after, True)):
        shared = {None, *(rule.key for rule in other)}
        for rule in (r for r in own if r.key not in shared and r.under in shared):
            for way in _DIRECTIONS if rule.widens is None else [rule.widens != removed]:
                lines = (Action(Kind.SHELL, line) for line in rule.probes)
                if isinstance(change := _first_change(old, new, lines, way), Change):
                    yield change._replace(cause=rule.origin, removed=removed)
                else:
                    yield Doubt(way, f"{rule.origin.text} also bears on compound lines")


def _in_checked_commands(old: Policy, new: Policy) -> Iterator[Change | Doubt]:
    """The agent may check the files of other commands than before."""
    for before, after in _checks(old, new):
        for way, more, less in ((True, before, after), (False, after, before)):
            if more.commands is less.commands:
                continue
            answer = search(Kind.SHELL, [more.commands], [less.commands])
            change = None
            if isinstance(answer, Found):
                start = new.places.action(Kind.SHELL, answer.subject).value
                lines = _naming(new, more._replace(starts=(start,)), f"{new.places.home}/notes.txt")
                change = _first_change(old, new, lines, way)
            elif not isinstance(answer, Undecided) and not any(
                isinstance(confirm(query), Undecided) for query in answer.queries
            ):
                continue
            reason = "the agent checks the files of other commands than before"
            yield change if isinstance(change, Change) else Doubt(way, reason)
