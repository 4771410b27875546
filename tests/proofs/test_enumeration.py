"""Holds `prove` against every string of a small alphabet, and checks that this can fail."""

from fnmatch import fnmatchcase
from random import Random

import pytest

from policylint.hazards.catalog import load_catalog
from policylint.model.pattern import union
from policylint.proofs import sets
from policylint.proofs.invariants import asserted
from policylint.proofs.prover import Prover
from policylint.reach.checkout import Checkout
from policylint.solver import confirm, search, smtlib
from tests.compare.test_policies import check_against_enumeration as check_diff
from tests.support.projects import workspace_of
from tests.support.toy import (
    UNIVERSE,
    outcomes_of_opaque,
    plain_decision,
    random_entries,
    random_glob,
    toy,
)

CHECKOUT = Checkout(workspace_of({}))
BREAKS = {
    "never": lambda inside, decision: inside and decision == "allow",
    "block": lambda inside, decision: inside and decision != "deny",
    "always": lambda inside, decision: inside and decision != "allow",
    "only": lambda inside, decision: not inside and decision == "allow",
}
OPERATORS = {
    "or": lambda left, right: left or right,
    "and": lambda left, right: left and right,
    "except": lambda left, right: left and not right,
}


def random_set(random, depth=2):
    """Its text, and a test of membership."""
    if depth == 0 or random.random() < 0.4:
        glob = random_glob(random)
        return f'shell "{glob}"', lambda command: fnmatchcase(command, glob)
    word = random.choice([*OPERATORS])
    (left, in_left), (right, in_right) = (random_set(random, depth - 1) for _ in range(2))
    return f"({left} {word} {right})", lambda c: OPERATORS[word](in_left(c), in_right(c))


def check_prove(seed):
    random = Random(seed)
    entries = random_entries(random, opaque=0.1)
    default, mode = random.choice(["allow", "ask", "deny"]), random.choice([*BREAKS])
    text, is_inside = random_set(random)
    invariant = asserted(f"{mode} {text}", (), direct=True)
    proof = Prover([toy(*entries, default=default)], load_catalog(), CHECKOUT, ()).prove(invariant)
    for matching in outcomes_of_opaque(entries):

        def breaks(command, matching=matching):
            decision = plain_decision(entries, default, command, matching)
            return BREAKS[mode](is_inside(command), decision)

        if proof.verdict == "proved":
            assert not any(map(breaks, UNIVERSE))
        elif proof.verdict == "refuted":
            command = proof.witness.action.value
            assert breaks(command)
            assert proof.witness.decision == plain_decision(entries, default, command, matching)
        else:
            assert "z3" in proof.reason or any(entry.opaque for entry in entries)
    return proof.verdict


def test_prove_agrees_with_enumeration():
    assert {check_prove(seed) for seed in range(600)} == {"proved", "refuted", "undecided"}


def test_enumeration_notices_a_wrong_meaning_of_and(monkeypatch):
    monkeypatch.setattr(sets, "intersection", union)
    with pytest.raises(AssertionError):
        for seed in range(600):
            check_prove(seed)


@pytest.mark.parametrize("check", [check_prove, check_diff])
def test_z3_alone_agrees_until_its_encoder_is_broken(check, monkeypatch):
    monkeypatch.setattr(search, "WALK_STATES", 0)
    for seed in range(12):
        check(seed)
    monkeypatch.setattr(smtlib, "_class", lambda members: "re.none")
    monkeypatch.setattr(confirm, "automata_script", lambda query, states: None)
    with pytest.raises(AssertionError):
        for seed in range(200):
            check(seed)
