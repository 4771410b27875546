from random import Random

from policylint.model.pattern import concat
from policylint.model.recall import Recall
from tests.support.patterns import random_pattern, strings


def test_a_list_that_keeps_changing_never_hides_a_match():
    random = Random(0)

    def any_pattern():
        return concat(random.choice(["", "abAb", "b-ab"]), random_pattern(random, 2)[0])

    patterns = [any_pattern() for _ in range(30)]
    subjects = [start + rest for start in ("", "abAb", "b-ab") for rest in strings(2)]
    for _ in range(40):
        patterns[random.randrange(30)] = random.choice([any_pattern(), random.choice(patterns)])
        random.shuffle(patterns)
        recall = Recall("test", patterns)
        for subject in subjects:
            positions, matches = recall.look_up(subject)
            found = [position for position in positions if matches[patterns[position]]]
            assert found == [n for n, pattern in enumerate(patterns) if pattern.matches(subject)]
