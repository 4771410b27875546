from random import Random

import pytest

from policylint.model import charset
from policylint.model.glob import wildcard
from policylint.model.index import PatternIndex
from policylint.model.pattern import NOTHING, concat, deferred, literal
from tests.support.patterns import random_pattern, strings


@pytest.mark.parametrize("seed", range(6))
def test_the_matcher_follows_the_definition(seed):
    random = Random(seed)
    for _ in range(25):
        pattern, holds = random_pattern(random)
        for text in strings(4):
            assert pattern.matches(text) == holds(text)
            assert pattern.after(text[:2]).matches(text[2:]) == holds(text)
            assert not holds(text) or len(text) >= pattern.shortest


def test_the_index_never_hides_a_match():
    random = Random(0)
    patterns = [
        concat(*(random_pattern(random, 2)[0], "abAb")[:: random.choice([1, -1])])
        for _ in range(60)
    ]
    index = PatternIndex(patterns)
    for text in [f"{a}abAb{b}" for a in strings(2) for b in strings(2)]:
        matching = {n for n, pattern in enumerate(patterns) if pattern.matches(text)}
        assert matching <= set(index.candidates(text))


def test_the_index_leaves_out_unrelated_patterns_even_behind_a_wildcard():
    index = PatternIndex([wildcard(f"* tool{n}x *") for n in range(500)])
    assert index.candidates("run tool77x now") == [77]


def test_many_wildcards_do_not_backtrack():
    assert not wildcard("*a" * 30 + "*b").matches("a" * 5000)


def test_a_deferred_pattern_is_built_only_when_reached():
    built = []
    pattern = concat("git ", deferred(lambda: built.append(1) or literal("log"), nullable=False))
    assert pattern.after("npm test") is NOTHING
    assert not built
    assert pattern.matches("git log")
    assert built == [1]


def test_ranges_of_a_complement_reach_the_last_code_point():
    members = ~charset.of("bcé")
    assert list(charset.ranges(members)) == [(0, 97), (100, 232), (234, 0x10FFFF)]
