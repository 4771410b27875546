"""An agent that is nothing but its tables, and a plain evaluator to hold the proofs against."""

from fnmatch import fnmatchcase
from itertools import product
from typing import NamedTuple

from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob
from policylint.model.pattern import ANYTHING, NOTHING
from policylint.model.policy import Policy
from policylint.model.rule import Opaque, Origin, Role, Rule, Scope
from policylint.model.source import Source
from tests.support.projects import PLACES

_SOURCE = Source("toy.rules", "rule\n" * 50)


class Entry(NamedTuple):
    decision: str
    glob: str
    kind: str = "shell"
    opaque: bool = False
    sandboxed: bool = False


class _Tables:
    def steps(self, policy, action):
        return [policy.lookup(action)]

    def spell(self, spec):
        return None


def rule_of(entry, line=0):
    decision, glob = Decision(entry.decision), Glob(Kind(entry.kind), entry.glob)
    span = _SOURCE.span(5 * (line % 50), 5 * (line % 50) + 4)
    origin = Origin(f"{decision} {entry.glob}", decision, Role.RULE, Scope.PROJECT, span)
    pattern = glob.pattern(PLACES)
    opaque = Opaque(pattern, "only a run would tell") if entry.opaque else None
    sure = NOTHING if opaque else pattern
    return Rule(glob.kind, sure, decision, origin, (glob,), None, opaque, entry.sandboxed)


def toy(*entries, default="ask", **fields):
    """`default` is for commands; other actions that no entry matches prompt."""
    rules = [rule_of(Entry(*entry), line) for line, entry in enumerate(entries)]
    for kind in Kind:
        decision = Decision(default if kind is Kind.SHELL else "ask")
        rules.append(Rule(kind, ANYTHING, decision, Origin("default", decision, Role.DEFAULT)))
    return Policy("toy", "Toy", PLACES, _Tables(), (_SOURCE,), tuple(rules), **fields)


# Rules use `a` and `b`, so `c` stands for every other character.
UNIVERSE = ["".join(word) for size in range(1, 6) for word in product("abc", repeat=size)]


def random_glob(random):
    return "".join(random.choices("ab*", k=random.randint(1, 3)))


def random_entries(random, most=5, opaque=0.0):
    return [
        Entry(
            random.choice([*Decision]).value, random_glob(random), opaque=random.random() < opaque
        )
        for _ in range(random.randint(0, most))
    ]


def plain_decision(entries, default, command, matching=()):
    """`matching` are the opaque entries that turn out to match."""
    live = (entry for entry in entries if not entry.opaque or entry in matching)
    return next((entry.decision for entry in live if fnmatchcase(command, entry.glob)), default)


def outcomes_of_opaque(*sides):
    """Every way in which the opaque entries could turn out."""
    opaque = sorted({entry for side in sides for entry in side if entry.opaque})
    for choice in product((False, True), repeat=len(opaque)):
        yield {entry for entry, matches in zip(opaque, choice, strict=True) if matches}
