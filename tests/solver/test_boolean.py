from random import Random

from policylint.model.pattern import intersection, without
from policylint.solver.answers import Query
from policylint.solver.boolean import boolean_script
from policylint.solver.smt import Unsat, solve
from tests.support.patterns import random_pattern, strings


def test_a_query_that_fails_as_a_formula_has_no_member():
    random, refuted = Random(0), 0
    for _ in range(200):
        pool = [random_pattern(random, 2)[0] for _ in range(3)]
        inner, outer = (
            without(intersection(random.sample(pool, 2)[: random.randint(1, 2)]), *pool[:cut])
            for cut in (random.randint(0, 1), random.randint(0, 1))
        )
        if isinstance(solve(boolean_script(Query((inner,), (outer,)))), Unsat):
            refuted += 1
            assert not any(inner.matches(own) and not outer.matches(own) for own in strings(3))
    assert 20 < refuted < 180
