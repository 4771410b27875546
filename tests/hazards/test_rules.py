"""Every entry of `rules/` agrees with its own examples."""

from itertools import chain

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
    commands = [own for name in names for own in CATALOG.program(name).walk()]
    forms = [form for command in commands for form in command.bounding_forms]
    for case in (case for command in commands for case in command.cases):
        for term in chain(*case.when, *case.unless):
            term.check()
    assert [misfit for form in forms for misfit in misfits(form)] == []


@pytest.mark.parametrize("kind", [Kind.MCP, Kind.FETCH])
def test_listed_tools_and_hosts_match_their_examples(kind):
    assert [misfit for form in CATALOG.listed(kind) for misfit in misfits(form)] == []


@pytest.mark.parametrize("path", FILES)
def test_the_quick_scan_sees_what_the_parser_sees(path):
    entries = entries_of(path)
    assert [entry.key for entry in entries] == list(parse_yaml(entries[0].source).mapping())


def test_no_program_is_described_twice():
    names = [name for entry in shelf.entries() for own in group_of(entry.key) for name in own]
    assert sorted({name for name in names if names.count(name) > 1}) == []
