import random
import tomllib

import pytest

from policylint.model.errors import LimitError, ParseError
from policylint.model.source import Source
from policylint.syntax.toml import parse_toml, toml_string

SAMPLE = '''\
# a comment with "quotes" and [brackets]
title = "a # b" # trailing
"quoted.key".'x y' = 1.5e3
text = """
one "" two\\"""""
raw = \'\'\'it's\'\'\'

[[rule]]
names = [
  "a", # first
  'b',
]
inline = { k = [1, { deep = true }], a.b = -2 }

[[rule]]
priority = 1_0
[rule.notes]
on = false

[ outer . inner ]
empty = []
[outer]
last = {}
'''


def parse(text):
    return parse_toml(Source("f.toml", text))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_scalar_span_holds_its_value(newline):
    root = parse(SAMPLE.replace("\n", newline))
    assert root.plain() == tomllib.loads(SAMPLE)
    for node in root.walk():
        if not isinstance(node.value, dict | list):
            assert tomllib.loads(f"k = {node.span.text}")["k"] == node.value


def test_spans_of_keys_and_tables():
    root = parse(SAMPLE).value
    first, second = root["rule"].value
    assert first.span.text.startswith("[[rule]]\nnames")
    assert first.span.text.endswith("-2 }")
    assert second.span.text == "[[rule]]\npriority = 1_0"
    assert second.value["notes"].span.text == "[rule.notes]\non = false"
    assert root["rule"].key_span.text == "rule"
    assert root["quoted.key"].value["x y"].key_span.text == "'x y'"
    assert root["outer"].span.text == "[outer]\nlast = {}"
    assert first.value["inline"].value["k"].span.text == "[1, { deep = true }]"


def test_a_date_stays_text():
    assert parse("at = 1979-05-27 07:32:00.5").plain() == {"at": "1979-05-27 07:32:00.5"}


@pytest.mark.parametrize(
    ("text", "cause", "column"),
    [
        ("a = \u201cx\u201d", "typographic", 5),
        ('a = "\\s+"', "`\\s` is no escape", 6),
        ("// note", "comment", 1),
        ("a = 1\na = 2", "already set", 1),
        ('a = "x\n', "not closed", 7),
        ("a = allow", "invalid value", 5),
    ],
)
def test_errors_name_cause_and_place(text, cause, column):
    with pytest.raises(ParseError) as raised:
        parse(text)
    assert cause in raised.value.message
    assert raised.value.span.location.column == column


@pytest.mark.parametrize("text", ["a = " + "[" * 5000, "a" + ".a" * 5000 + " = 1"])
def test_deep_nesting_is_refused(text):
    with pytest.raises(LimitError):
        parse(text)


def test_damaged_text_is_parsed_like_tomllib_or_refused():
    rng = random.Random(1)
    for _ in range(1500):
        at = rng.randrange(len(SAMPLE))
        text = (
            SAMPLE[:at] + rng.choice(["", *"\"'[]{}.,=#\n \\a1"]) + SAMPLE[at + rng.randrange(3) :]
        )
        try:
            expected = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            with pytest.raises(ParseError):
                parse(text)
        else:
            assert parse(text).plain() == expected


@pytest.mark.parametrize("text", ["", "plain", r"a\s", 'it\'s "x"\\', "line\nbreak\x7f", "é"])
def test_strings_are_written_back(text):
    assert tomllib.loads(f"k = {toml_string(text)}")["k"] == text


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_version_1_1_is_read_on_request(newline):
    text = 'x = {a = "\\e\\x41\\\\e", # one\n "\\x62" = [\n1,\n],\n}\ny = 2\n'.replace(
        "\n", newline
    )
    root = parse_toml(Source("f.toml", text), version_1_1=True)
    assert root.plain() == {"x": {"a": "\x1bA\\e", "b": [1]}, "y": 2}
    assert root.get("y").span.location.line == 6
    with pytest.raises(ParseError):
        parse(text)
    with pytest.raises(ParseError) as raised:
        parse_toml(Source("f.toml", text + "z = {,}"), version_1_1=True)
    assert raised.value.span.location.line == 7
