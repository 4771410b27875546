import json
import random

import pytest

from policylint.model.errors import LimitError, ParseError
from policylint.model.source import Source
from policylint.syntax.json import is_blank, parse_json
from policylint.workspace import decode


def test_spans_cover_keys_and_values():
    root = parse_json(Source("a", '{"é😀": [1, "x\\n"], "b": {}}'))
    member = root.get("é😀")
    assert (member.key_span.text, member.span.text) == ('"é😀"', '[1, "x\\n"]')
    assert root.find(member.value[1].span) is member.value[1]
    assert root.find(member.key_span) is member


def test_the_last_duplicate_wins_in_the_first_position():
    root = parse_json(Source("a", '{"a": 1, "b": 2, "a": 3, "a": 4}'))
    assert list(root.plain().items()) == [("a", 4), ("b", 2)]
    assert [node.value for node in root.get("a").overridden] == [1, 3]


@pytest.mark.parametrize(
    ("text", "cause", "at"),
    [
        (" \n", "empty", ""),
        ('{"a": 1} // why\n', "no comments", "// why"),
        ('{"a": [1,]}', "trailing comma", ","),
        ("{\u201ca\u201d: 1}", "typographic", "\u201c"),
        ('{"a": "b\u201d\n}', "typographic", "\u201d"),
        ("{'a': 1}", "single quotes", "'"),
        ('["a"\n"b"]', "comma is missing", '"'),
        ('["C:\\Users"]', "not a valid escape", "\\U"),
        ('["C:\\users"]', "not a valid escape", "\\u"),
        ('["a\tb"]', "tab", "\t"),
        ('["abc\n]', "never closed", '"abc'),
        ('{"a": [1', "never closed", "["),
        ('{"a": True}', "expected a value", "True"),
        ("{a: 1}", "a key in double quotes", "a"),
        ("{\n<<<<<<< HEAD\n}", "merge conflict", "<<<<<<< HEAD"),
        ("{}}", "the end of the file", "}"),
    ],
)
def test_an_error_names_its_cause(text, cause, at):
    with pytest.raises(ParseError, match=cause) as raised:
        parse_json(Source("a", text))
    assert raised.value.span.text == at


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_is_named(encoding):
    with pytest.raises(ParseError, match="UTF-16"):
        parse_json(decode("a", "{}".encode(encoding)))


def test_comments_and_trailing_commas_on_request():
    source = Source("a", '/* a */ {"a": "//", // b\r\n}')
    assert parse_json(source, comments=True, trailing_commas=True).plain() == {"a": "//"}
    assert not is_blank(source)
    assert is_blank(Source("a", "// a\n/* b */"))


def test_deep_nesting_is_refused():
    with pytest.raises(LimitError):
        parse_json(Source("a", "[" * 100_000))


def test_damaged_text_is_read_as_the_standard_library_reads_it():
    chance = random.Random(1)
    sample = '{"a": [1, -2.5e3, true, null, "x\\u00e9\\n"], "b": {"c": ""}, "a": 0}'
    for _ in range(5000):
        at = chance.randrange(len(sample))
        damage = chance.choice(["", *'{}[]",:\\ \n/0e.-u\0'])
        text = (sample[:at] + damage + sample[at + chance.randrange(3) :])[: chance.randrange(300)]
        try:
            expected = json.loads(text)
        except ValueError:
            with pytest.raises(ParseError):
                parse_json(Source("a", text))
        else:
            assert parse_json(Source("a", text)).plain() == expected
