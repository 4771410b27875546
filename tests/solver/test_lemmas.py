"""Facts that no policy changes. Proofs take them for granted, so z3 confirms them here."""

import pytest

from policylint.agents.claude.wrappers import before_allowed
from policylint.model.action import Kind
from policylint.model.command import SIMPLE_COMMANDS, WELL_QUOTED, words
from policylint.model.pattern import concat, either, literal
from policylint.solver.answers import Absent, Query
from policylint.solver.confirm import Confirmed, confirm
from policylint.solver.search import search
from tests.support.projects import claude, policy_of


def is_empty(inside, outside):
    answer = search(Kind.SHELL, inside, outside)
    queries = answer.queries if isinstance(answer, Absent) else [None]
    return all(query and isinstance(confirm(query), Confirmed) for query in queries)


def test_the_light_grammar_holds_every_simple_command():
    assert isinstance(confirm(Query((SIMPLE_COMMANDS,), (WELL_QUOTED,))), Confirmed)


@pytest.mark.parametrize(
    ("guard", "command"),
    [
        ("Bash(x y *)", "x y"),
        ("Bash(a/x)", "a/x"),
        ("Bash(*x)", "x"),
        ("Bash(x 'y')", "x 'y'"),
        ("Bash(y)", "source x"),
        ("Bash(y)", "find -delete"),
        ("Bash(A=1 x)", "A=1 x"),
    ],
)
def test_a_guard_sees_past_wrappers_just_where_it_says_so(guard, command):
    """One guard of each shape: the text of a rule plays no part in what comes before it."""
    rule = policy_of("claude", claude(deny=[guard])).tables[Kind.SHELL].first(command)[0]
    assert rule.pattern.matches(command)
    wrapped = concat(before_allowed(), command)
    assert is_empty([wrapped], [rule.pattern]) == rule.past_wrappers


def test_an_allow_looks_through_nothing_but_wrappers_and_xargs():
    rule = policy_of("claude", claude(allow=["Bash(x *)"])).tables[Kind.SHELL].first("x")[0]
    through = concat(before_allowed(), either("", words(literal("xargs "))), rule.core)
    assert is_empty([rule.pattern], [through])
    assert rule.unwrapped.matches("xargs x")
