"""A team's own programs and effects, from `policylint.yaml`."""

import textwrap

import pytest

from policylint.model.errors import ParseError
from tests.support.projects import claude, project_of

SHIPIT = """
effects:
  release: {does: release to production, weight: 90}
programs:
  shipit|ship:
    options: -q
    commands:
      release:
        options: -e|--env=
        forms:
          - effect: release
            when: --env=prod*
            reason: it releases to production
            examples: [shipit release --env prod]
"""


def findings(config, **permissions):
    files = claude(**permissions) | {"policylint.yaml": "version: 1\n" + config}
    return project_of(files).check(fixes=False).findings


def test_an_allow_is_checked_against_them():
    (finding,) = findings(SHIPIT, allow=["Bash(ship *)"])
    assert finding.message == "this allow also lets the agent release to production"
    assert finding.witness.action.value == "ship release --env prod"


def test_a_guard_is_checked_against_them():
    found = findings(
        SHIPIT, allow=["Bash(shipit release *)"], deny=["Bash(shipit release --env *)"]
    )
    gap = next(finding for finding in found if finding.check == "guard-gap")
    assert gap.witness.action.value == "shipit release -e prod"


def test_an_entry_adds_to_a_bundled_program():
    config = "programs:\n  git:\n    commands:\n      town: harmless\n"
    found = findings(config, allow=["Bash(git push *)"], deny=["Bash(git push --force *)"])
    assert found[0].message == "this deny misses other ways to force-push"


@pytest.mark.parametrize(
    ("form", "message", "text"),
    [
        ("{effect: run-cod, reason: r, examples: [x]}", "unknown effect 'run-cod'", "run-cod"),
        ("{effect: run-code, examples: [x]}", "missing key 'reason'", "{effect"),
        ("{effect: run-code, reads: $1, examples: [x]}", "exactly one of", "{effect"),
        ("{effect: run-code, when: -g, reason: r, examples: [x]}", "-g is not declared", "-g"),
        ("{effect: run-code, when: -f=1, reason: r, examples: [x]}", "takes no value", "-f=1"),
        ("{effect: run-code, when: now, reason: r, examples: [x]}", "no option, operand", "now"),
        ("{effect: run-code, when: $1~(, reason: r, examples: [x]}", "$1~(", "$1~("),
        ("{effect: run-code, when: -f, reason: r, examples: [x -q]}", "does not match", "x -q"),
        ("{effect: run-code, reason: r, examples: [x], not: [x y]}", "counter-example", "x y"),
        ("{reads: $1=name, examples: [x FILE]}", "no slot for `reads`", "$1=name"),
        ("{wraps: $1, examples: [x ls]}", "needs COMMAND", "[x ls]"),
        ("{wraps: $1, example: []}", "unknown key 'example'", "example"),
    ],
)
def test_a_wrong_entry_is_an_error_at_its_place(form, message, text):
    config = "programs:\n  x:\n    options: -f\n    forms:\n" + textwrap.indent(
        f"- {form}", " " * 6
    )
    with pytest.raises(ParseError) as raised:
        findings(config, allow=["Bash(ls *)"])
    assert message in raised.value.message
    assert raised.value.span.text.startswith(text)
    assert raised.value.span.location[:2] == ("policylint.yaml", 6)
