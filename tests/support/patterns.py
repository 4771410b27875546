"""Seeded random Patterns over a small alphabet, each with a plain definition to compare with."""

from functools import cache
from itertools import product

from policylint.model import pattern as p
from policylint.model.charset import Translation

ALPHABET = "abA-"
_TRANSLATIONS = (Translation({"A": "a"}), Translation({"-": ""}), Translation({"A": "a", "-": ""}))


def strings(longest, alphabet=ALPHABET):
    return ["".join(chars) for n in range(longest + 1) for chars in product(alphabet, repeat=n)]


def random_pattern(random, depth=3):
    """A Pattern, and a function that says from first principles whether it holds a string."""
    if depth == 0 or random.random() < 0.15:
        return _leaf(random)
    (one, in_one), (two, in_two) = (random_pattern(random, depth - 1) for _ in range(2))
    least, most = random.choice([(0, None), (1, None), (2, None), (0, 1), (1, 3), (2, 2)])
    translation = random.choice(_TRANSLATIONS)
    pattern, holds = random.choice(
        [
            (p.concat(one, two), lambda s: any(in_one(a) and in_two(b) for a, b in _cuts(s))),
            (p.concat(one, two), lambda s: any(in_one(a) and in_two(b) for a, b in _cuts(s))),
            (p.union([one, two]), lambda s: in_one(s) or in_two(s)),
            (p.intersection([one, two]), lambda s: in_one(s) and in_two(s)),
            (p.complement(one), lambda s: not in_one(s)),
            (p.repeat(one, least, most), lambda s: _repeats(in_one, s, least, most)),
            (p.view(translation, one), lambda s: in_one(s.translate(translation.table))),
            (p.deferred(lambda: one, nullable=one.nullable), in_one),
        ]
    )
    return pattern, cache(holds)


def _leaf(random):
    text = "".join(random.choices(ALPHABET, k=random.randint(0, 2)))
    return random.choice(
        [
            (p.literal(text), lambda s: s == text),
            (p.literal(text), lambda s: s == text),
            (p.one_of(text), lambda s: len(s) == 1 and s in text),
            (p.none_of(text), lambda s: len(s) == 1 and s not in text),
            (p.ANYTHING, lambda s: True),
        ]
    )


def _cuts(text):
    return [(text[:n], text[n:]) for n in range(len(text) + 1)]


def _repeats(holds, text, least, most):
    if not text:
        return least == 0 or holds("")
    if most == 0:
        return False
    fewer = (max(least - 1, 0), most and most - 1)
    return any(holds(a) and _repeats(holds, b, *fewer) for a, b in _cuts(text)[1:])
