"""`diff` sees what a change does to `policylint.yaml`."""

import json

import pytest
from jsonschema import validate

from tests.support.projects import claude
from tests.support.schemas import schema_of

CONFIG = "policylint.yaml"
GATE = ("diff", "--fail-on", "wider")
ENV, KEYS = 'read ".env*"', 'read "keys/**"'
DOCS, PYPI = 'fetch "https://docs.python.org/*"', 'fetch "https://pypi.org/*"'


def stating(*texts, **keys):
    named = [{"name": f"rule {n}", "assert": text, **keys} for n, text in enumerate(texts, 1)]
    return {"invariants": named}


def changed(policylint, old, new, path=CONFIG):
    return policylint.commit({**claude(), path: json.dumps(old)}).write({path: json.dumps(new)})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (stating(f"never {ENV}"), {}, "removed invariant"),
        ({"extends": ["git-history"]}, {}, "removed invariant"),
        (stating(f"never {ENV}"), stating('never read ".env"'), "weakened invariant"),
        (stating(f"never {ENV} or {KEYS}"), stating(f"never {ENV}"), "weakened invariant"),
        (
            stating(f"never {ENV}"),
            stating(f'never {ENV} except read ".env.prod"'),
            "weakened invariant",
        ),
        (stating(f"only {DOCS}"), stating(f"only {DOCS} or {PYPI}"), "weakened invariant"),
        (stating(f'only {DOCS} or mcp "a/*"'), stating(f"only {DOCS}"), "weakened invariant"),
        (stating('always shell "make *"'), stating('always shell "make a"'), "weakened invariant"),
        (stating(f"block {ENV}"), stating(f"never {ENV}"), "may ask for less"),
        (stating(f"never {ENV}"), stating(f"block {ENV}"), "may ask for less"),
        (
            stating("never effect git-force-push"),
            stating('never effect git-force-push except shell "git push -f*"'),
            "may ask for less",
        ),
        (stating(f"never {ENV}"), stating(f"never {ENV}", routes="direct"), "direct routes only"),
        (stating(f"never {ENV}"), stating(f"never {ENV}", agents=["codex"]), "covers claude"),
        ({"trust": ["make a"]}, {"trust": ["make *"]}, "new `trust` entry"),
        ({}, {"exclude": ["pkg"]}, "new `exclude` entry"),
        (
            {"ignore": [{"check": "guard-gap", "rule": "Bash(a)", "reason": "x"}]},
            {"ignore": [{"check": "guard-gap", "reason": "x"}]},
            "new `ignore` entry",
        ),
        ({}, {"programs": {"deploy": {"otherwise": "harmless"}}}, "new `programs` entry"),
        ({"programs": {"deploy": {"otherwise": "harmless"}}}, {}, "removed `programs` entry"),
    ],
)
def test_asking_for_less_stops_the_gate(policylint, old, new, message):
    run = changed(policylint, old, new)(*GATE, "--format", "json")
    assert run.code == 1, run
    validate(run.json, schema_of("diff"))
    assert message in run.json["loosened"][0]["message"]
    assert [own["verdict"] for own in run.json["results"]] == ["equal"]
    assert policylint("diff").code == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({}, {"extends": ["secrets"]}),
        ({"extends": ["secrets", "git-history"]}, {"extends": ["git-history", "secrets"]}),
        (stating(f"never {ENV} or {KEYS}"), stating(f"never {KEYS}", f"never {ENV}")),
        (stating('never read ".env"'), stating(f"never {ENV}")),
        (stating(f"never {ENV}", routes="direct"), stating(f"block {ENV}")),
        (stating(f"never {ENV}", agents=["codex"]), stating(f"never {ENV}")),
        (stating(f"only {DOCS} or {PYPI}"), stating(f"only {DOCS}")),
        ({"trust": ["a", "b"]}, {"trust": ["b"]}),
        ({"invariants": "broken"}, stating(f"never {ENV}")),
    ],
)
def test_asking_for_as_much_passes(policylint, old, new):
    run = changed(policylint, old, new)(*GATE, "--format", "json")
    assert (run.code, run.json["loosened"]) == (0, [])


@pytest.mark.parametrize("format", ["text", "github", "markdown", "sarif", "html"])
def test_every_format_shows_the_action_that_is_lost(policylint, format):
    changed(policylint, stating(f'never {ENV} or read "id_rsa"'), stating(f"never {ENV}"))
    out = policylint("diff", "--format", format).out
    assert "weakened invariant" in out
    assert "read id_rsa" in out


def test_a_team_pack_counts(policylint):
    policylint.write({CONFIG: "extends: [team.yaml]"})
    assert changed(policylint, stating(f"never {ENV}"), {}, "team.yaml")(*GATE).code == 1


def test_a_given_config_has_a_past(policylint):
    changed(policylint, stating(f"never {ENV}"), {}, "org/rules.yaml")
    assert "was at org/rules.yaml" in policylint(*GATE, "--config", "org/rules.yaml").out


def test_a_nested_file_cannot_drop_the_invariants_above_it(policylint):
    policylint.commit({CONFIG: json.dumps(stating(f"never {ENV}")), "a/.claude/settings.json": {}})
    run = policylint.write({f"a/{CONFIG}": "invariants: []"})(*GATE, "--format", "json")
    assert (run.code, [own["project"] for own in run.json["loosened"]]) == (1, ["a"])


def test_a_deleted_file(policylint):
    policylint.commit({**claude(), CONFIG: "extends: [secrets]"}).git("rm", "-q", CONFIG)
    assert policylint(*GATE).code == 1
