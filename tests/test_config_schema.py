"""The schema that editors are given accepts just what policylint does."""

import json

import pytest
from jsonschema import Draft7Validator

from policylint import PolicylintError
from tests.support.projects import project_of
from tests.support.schemas import schema_of

ASSERTION = 'never read "a"'
ENTRIES = {
    "ignore": {"check": "guard-gap", "reason": "x", "rule": "a", "path": "a"},
    "invariants": {"assert": ASSERTION, "name": "a", "agents": ["claude"], "routes": "all"},
}
WORDS = {"extends": "secrets", "agents": "codex", "assert": ASSERTION, "routes": "direct"}


def values_for(key):
    word = WORDS.get(key, "guard-gap")
    return [None, True, 1, 2, word, [], [word], [1], {}]


def documents(key):
    yield from ({key: value} for value in values_for(key))
    entry = ENTRIES.get(key, {})
    for name in entry:
        yield {key: [{other: own for other, own in entry.items() if other != name}]}
        yield from ({key: [entry | {name: value}]} for value in values_for(name))
    yield from [{key: [entry | {"unknown": 1}]}] * bool(entry)


def is_read(document):
    try:
        _ = project_of({"policylint.yaml": json.dumps(document)}).invariants
    except PolicylintError:
        return False
    return True


@pytest.mark.parametrize("key", [*schema_of("config")["properties"], "unknown"])
def test_the_schema_and_the_reader_agree(key):
    validator = Draft7Validator(schema_of("config"))
    assert [own for own in documents(key) if validator.is_valid(own) != is_read(own)] == []
