"""A short seeded run of the fuzzer."""

import pytest

from scripts import fuzz


@pytest.mark.parametrize("name", fuzz.TARGETS)
def test_no_fault(name):
    results = [fuzz.fuzz(name, seed=0, number=number) for number in range(50)]
    assert [result for result in results if isinstance(result, fuzz.Fault)] == []
    assert results.count(True) >= 5  # or the mutations would test nothing but the refusals


def test_a_crash_is_a_fault(monkeypatch):
    monkeypatch.setitem(fuzz.TARGETS, "broken", fuzz.Target(["a"], lambda text, random: {}[text]))
    assert fuzz.fuzz("broken", seed=0, number=0).place.startswith("KeyError")
