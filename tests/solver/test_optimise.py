import itertools
import random

import pytest

from policylint.solver.optimise import (
    FALSE,
    TRUE,
    all_of,
    any_of,
    cheapest,
    chosen,
    holds,
    implies,
    negated,
)

A, B, C = map(chosen, "abc")


def test_one_dear_option_beats_two_that_cost_more_together():
    required = [any_of([A, C]), any_of([B, C])]
    assert cheapest(required, {negated(A): 2, negated(B): 2, negated(C): 3}) == {"c"}
    assert cheapest(required, {negated(A): 2, negated(B): 2, negated(C): 5}) == {"a", "b"}


def test_conditions_that_contradict_each_other_leave_no_choice():
    assert cheapest([A, implies(A, B), negated(B)], {}) is None


def test_constants_fold_away():
    assert all_of([]) == any_of([A, TRUE]) == implies(FALSE, A) == TRUE
    assert any_of([]) == all_of([A, FALSE]) == FALSE
    assert all_of([A, TRUE, A]) == negated(negated(A)) == A


@pytest.mark.parametrize("seed", range(10))
def test_the_choice_is_as_cheap_as_the_best_of_all(seed):
    dice = random.Random(seed)

    def formula(depth):
        if depth == 0:
            return dice.choice([chosen, lambda o: negated(chosen(o))])(dice.randrange(5))
        return dice.choice([all_of, any_of, any_of])([formula(depth - 1), formula(depth - 1)])

    def cost(options):
        return sum(weight for wish, weight in wishes.items() if not holds(wish, options))

    required = [formula(2), formula(2)]
    wishes = {formula(1): dice.randint(1, 9) for _ in range(8)}
    subsets = (set(own) for size in range(6) for own in itertools.combinations(range(5), size))
    possible = [own for own in subsets if all(holds(f, own) for f in required)]
    choice = cheapest(required, wishes)
    assert choice in (possible or [None])
    assert choice is None or cost(choice) == min(map(cost, possible))
