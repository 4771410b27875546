from random import Random
from threading import Event

import pytest

from policylint.model import command
from policylint.model.action import SUBJECTS, Kind
from policylint.model.errors import Cancelled
from policylint.model.glob import wildcard
from policylint.model.pattern import ANY_CHAR, ANYTHING, concat, literal, repeat
from policylint.solver import automata, smt
from policylint.solver import search as search_module
from policylint.solver.answers import Absent, Found, Query, Undecided
from policylint.solver.automata import automata_script
from policylint.solver.budget import SPENT, limited
from policylint.solver.cancellation import cancellable
from policylint.solver.confirm import Confirmed, confirm
from policylint.solver.search import ask_z3, search
from policylint.solver.smtlib import regex_script
from policylint.solver.structure import factored, includes
from policylint.solver.walk import walk
from tests.support.patterns import random_pattern, strings


def shell(glob):
    return command.spelt(wildcard(glob))


@pytest.mark.parametrize("seed", range(3))
def test_the_matcher_equals_z3(seed):
    random = Random(seed)
    for _ in range(20):
        pattern, _ = random_pattern(random)
        for text in random.sample(strings(3), 4):
            answer = ask_z3(Query((pattern, literal(text))))
            assert answer == Found(text) if pattern.matches(text) else isinstance(answer, Absent)


@pytest.mark.parametrize("seed", range(3))
def test_the_walk_equals_z3(seed):
    random = Random(seed)
    for _ in range(40):
        (one, in_one), (two, in_two), (out, in_out) = (random_pattern(random) for _ in range(3))
        query = Query((one, two), (out,))
        answers = walk(query, 10_000)[0], ask_z3(query)
        assert type(answers[0]) is type(answers[1])
        for answer in answers:
            if isinstance(answer, Found):
                assert in_one(answer.subject) and in_two(answer.subject)
                assert not in_out(answer.subject)


@pytest.mark.parametrize("seed", range(3))
def test_the_automata_are_unsatisfiable_just_when_there_is_no_member(seed):
    random, answers = Random(seed), set()
    for _ in range(60):
        (one, _), (two, _), (out, _) = (random_pattern(random) for _ in range(3))
        query = Query((one, two), (out,))
        is_empty = isinstance(ask_z3(query), Absent)
        assert isinstance(smt.solve(automata_script(query)), smt.Unsat) == is_empty
        assert isinstance(confirm(query), Confirmed) == is_empty
        answers.add(is_empty)
    assert answers == {True, False}


def test_z3_notices_a_set_of_states_that_the_search_missed(monkeypatch):
    query = Query((wildcard("ab*"),), (wildcard("a*b*"),))
    assert isinstance(smt.solve(automata_script(query)), smt.Unsat)
    explore = automata._explore
    for kept in (slice(1, None), slice(-1)):
        monkeypatch.setattr(automata, "_explore", lambda *own, kept=kept: explore(*own)[kept])
        assert isinstance(smt.solve(automata_script(query)), smt.Model)


def test_the_search_equals_a_plain_query_with_every_rule():
    random = Random(0)
    verdicts = set()
    for _ in range(60):
        globs = ["".join(random.choices("ab-**", k=random.randint(1, 4))) for _ in range(7)]
        inside, *outside = map(wildcard, globs)
        plain = ask_z3(Query((inside, SUBJECTS[Kind.TOOL]), tuple(outside)))
        assert type(search(Kind.TOOL, [inside], outside)) is type(plain), globs
        verdicts.add(type(plain))
    assert verdicts == {Found, Absent}


def test_structural_shortcuts_are_exact():
    random = Random(0)
    proved = 0
    for _ in range(1500):
        (one, _), (two, _), (shared, _) = (random_pattern(random, 2) for _ in range(3))
        for outer, inner in ((one, two), (concat(shared, one), concat(shared, two))):
            if includes(outer, inner):
                proved += 1
                assert isinstance(walk(Query((inner,), (outer,)), 10_000)[0], Absent)
        whole = factored([outer, inner, one])
        for text in random.sample(strings(3), 5):
            assert whole.matches(text) == any(p.matches(text) for p in (outer, inner, one))
    assert proved > 100


def test_a_candidate_is_preferred_to_a_searched_member():
    candidates = ["git push --force", "git push origin main -f"]
    answer = search(Kind.SHELL, [shell("git *")], [shell("*--force*")], candidates=candidates)
    assert answer == Found("git push origin main -f")


def test_a_searched_member_is_put_in_words():
    assert search(Kind.SHELL, [shell("git * push")]) == Found("git example push")


def test_quoting_gets_round_a_rule_on_the_spelling():
    answer = search(Kind.SHELL, [command.words(literal("git push"))], [shell("*push*")])
    line = command.decode(answer.subject)
    assert "push" not in line
    assert command.split(line) == ["git", "push"]


def test_a_member_that_does_not_replay_is_never_shown():
    assert isinstance(search(Kind.SHELL, [shell("ls *")], accept=lambda _: False), Undecided)


def test_z3_takes_over_from_a_walk_that_grows_too_large(monkeypatch):
    monkeypatch.setattr(search_module, "WALK_STATES", 1)
    covered = search(Kind.TOOL, [wildcard("a*b*c")], [wildcard("*bc"), wildcard("a*b*")])
    assert isinstance(covered, Absent)
    assert search(Kind.TOOL, [wildcard("a*b*c")], [wildcard("*bc")]).subject.startswith("a")


def test_running_out_of_resources_is_undecided():
    far_from_end = [concat(ANYTHING, c, repeat(ANY_CHAR, 30, 30)) for c in "ab"]
    assert isinstance(smt.solve(regex_script(Query(tuple(far_from_end))), 100), Undecided)


def test_a_character_that_smtlib_lacks_is_undecided():
    assert isinstance(ask_z3(Query((literal("\U000e0041"),))), Undecided)


def test_a_search_past_its_budget_is_undecided_and_no_proof():
    query = Kind.TOOL, [wildcard("a*b*c")], [wildcard("*bc"), wildcard("a*b*")]
    with limited(4):
        assert search(Kind.TOOL, [wildcard("abc*d")]) == Undecided(SPENT)
    with limited(4_000):
        assert isinstance(search(*query), Absent)


def test_a_stale_search_is_cancelled():
    with cancellable(lambda: True), pytest.raises(Cancelled):
        search(Kind.SHELL, [shell("ls *")])


def test_a_search_does_not_get_lost_among_ill_formed_subjects():
    """Only a stand-in for a blank, with no quote before it, would make this start a variable."""
    rule = shell("git status*" + ")" * 40)
    setting = command.words(
        concat(repeat(command.WORD_CHAR, 1), "=", ANYTHING, "a", repeat(ANY_CHAR, 50, 50))
    )
    with limited(4_000):
        assert isinstance(search(Kind.SHELL, [rule, setting]), Absent)


def test_z3_is_stopped_where_its_count_does_not_stop_it(monkeypatch):
    interrupted = Event()
    monkeypatch.setattr(smt, "_MOST_CPU_SECONDS", 0)
    monkeypatch.setattr(smt.z3.Solver, "check", lambda _: interrupted.wait())
    monkeypatch.setattr(smt.z3.Context, "interrupt", lambda _: interrupted.set())
    assert isinstance(ask_z3(Query((literal("a"),))), Undecided)
    assert interrupted.is_set()
