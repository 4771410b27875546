"""What every entry of `rules/` owes its readers."""

from pathlib import Path

import pytest
import yaml

from policylint.hazards.calls import without_variables
from policylint.hazards.catalog import load_catalog
from policylint.model.action import Kind
from policylint.model.command import split
from tests.support.projects import PLACES

CATALOG = load_catalog()


@pytest.fixture(scope="module")
def forms():
    return [form for program in CATALOG.programs() for form in program.all_forms()]


def test_enough_programs_are_known():
    print(f"{len(CATALOG.programs())} programs")
    assert len(CATALOG.programs()) >= 200


@pytest.mark.parametrize("effect", CATALOG.effects)
def test_every_effect_has_a_form(effect):
    assert CATALOG.forms(effect)


def test_every_effect_has_a_counter_example_and_a_plain_reason(forms):
    listed = [form for kind in (Kind.MCP, Kind.FETCH) for form in CATALOG.listed(kind)]
    with_effect = [form for form in [*forms, *listed] if form.effect]
    assert [form.account for form in with_effect if not form.account.counter_examples] == []
    assert [f.reason for f in with_effect if f.reason.endswith(".") or len(f.reason) > 100] == []


def test_no_comma_has_cut_an_example_in_two(forms):
    def is_whole(text):
        return CATALOG.named(without_variables(tuple(split(text)))[0]) and text.count("'") % 2 == 0

    accounts = (form.account for form in forms if form.program != "*")
    texts = {text for a in accounts for text in (*a.examples, *a.counter_examples, *a.safer)}
    assert sorted(text for text in texts if not is_whole(text)) == []


def test_a_safer_rule_leaves_the_form_out(forms):
    matched = [
        (form, str(action))
        for form in forms
        if form.effect
        for safer in form.safer
        for action in safer.examples()
        if form.pattern.matches(PLACES.subject(action))
    ]
    assert matched == []


def test_the_files_read_alike_where_pyyaml_has_no_c_parser():
    texts = [path.read_text() for path in (Path(__file__).parents[2] / "rules").rglob("*.yaml")]
    assert texts
    for text in texts:
        assert yaml.load(text, yaml.BaseLoader) == yaml.load(text, yaml.CBaseLoader)
