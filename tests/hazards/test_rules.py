"""Every entry of `rules/` agrees with its own examples."""

import pytest

from policylint.hazards import shelf
from policylint.hazards.catalog import load_catalog
from policylint.hazards.reader import group_of
from policylint.hazards.validation import misfits
from policylint.model.action import Kind
from policylint.syntax.yaml import parse_yaml

CATALOG = load_catalog()
FILES = sorted({entry.source.path for entry in shelf.entries()})


def entries_of(path):
    return [entry for entry in shelf.entries() if entry.source.path == path]


@pytest.mark.parametrize("path", FILES)
def test_forms_match_their_examples_and_not_their_counter_examples(path):
    names = [names[0] for entry in entries_of(path) for names in group_of(entry.key)]
    forms = [form for name in names for form in CATALOG.program(name).all_forms()]
    assert [misfit for form in forms for misfit in misfits(form)] == []


@pytest.mark.parametrize("kind", [Kind.MCP, Kind.FETCH])
def test_listed_tools_and_hosts_match_their_examples(kind):
    assert [misfit for form in CATALOG.listed(kind) for misfit in misfits(form)] == []


@pytest.mark.parametrize("path", FILES)
def test_the_quick_scan_sees_what_the_parser_sees(path):
    entries = entries_of(path)
    assert [entry.key for entry in entries] == list(parse_yaml(entries[0].source).mapping())
    for entry in entries:
        assert entry.is_complete == CATALOG.program(group_of(entry.key)[0][0]).complete


def test_no_program_is_described_twice():
    names = [name for entry in shelf.entries() for own in group_of(entry.key) for name in own]
    assert sorted({name for name in names if names.count(name) > 1}) == []
