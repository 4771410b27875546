import contextlib
import random

import pytest

from policylint.model.errors import LimitError, ParseError
from policylint.model.source import Source
from policylint.syntax.frontmatter import find_frontmatter
from policylint.syntax.yaml import parse_yaml


def parsed(text):
    return parse_yaml(Source("a.yaml", text))


def test_scalars_are_those_of_yaml_1_2():
    root = parsed("on: [no, true, '1', -1, 1.5, ~, 2024-01-01, -f, 1:30, !!str 2]\n2:")
    expected = ["no", True, "1", -1, 1.5, None, "2024-01-01", "-f", "1:30", "2"]
    assert root.plain() == {"on": expected, "2": None}
    assert parsed("# nothing\n").value is None


def test_spans_count_characters():
    root = parsed("é😀: 1\r\nb:\r\n  - 'x'\r\n  - [y]\r\n# end\r\nc: 2")
    assert root.get("b").span.text == "- 'x'\r\n  - [y]"
    assert root.get("c").member_span.text == "c: 2"


def test_aliases_and_merges_are_expanded():
    root = parsed("a: &a {x: 1, y: 2}\nb: *a\nc: {<<: *a, y: 3}")
    assert root.plain() == {"a": {"x": 1, "y": 2}, "b": {"x": 1, "y": 2}, "c": {"x": 1, "y": 3}}


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("a:\n\t- b", "tab", 2),
        ("a: 1\nb: *.env", "alias", 2),
        ("a: &a [*a]", "no anchor", 1),
        ("a: 1\n---\nb: 2", "second document", 2),
        ("a: !!python/object:os.system x", "tag", 1),
        ("a: 1\nb: \udce9", "not UTF-8", 2),
        ("é: 1\nb: \x1b", "control character", 2),
        ("[a]: 1", "plain text", 1),
    ],
)
def test_an_error_names_its_cause(text, cause, line):
    with pytest.raises(ParseError, match=cause) as raised:
        parsed(text)
    assert raised.value.span.location.line == line


def test_alias_bombs_and_deep_nesting_are_refused():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    for text in ("\n".join(["a0: &a0 x", *levels]), "[" * 100_000):
        with pytest.raises(LimitError):
            parsed(text)


def test_damaged_text_gives_a_tree_or_a_parse_error():
    chance = random.Random(1)
    sample = "a: &x [1, 'b']\nc:\n  - d: *x\n    <<: {e: \"f\"}\n  - |\n    g\n"
    for _ in range(2000):
        at = chance.randrange(len(sample))
        text = sample[:at] + chance.choice("{}[]'\":\\ \n\t*&!-?%#\0") + sample[at + 1 :]
        with contextlib.suppress(ParseError):
            assert all(node.span.end <= len(text) for node in parsed(text).walk())


def test_frontmatter_has_the_spans_of_its_file():
    root = parse_yaml(*find_frontmatter(Source("a.md", "---\r\nname: x\r\n---\r\n# T\r\n---\r\n")))
    assert root.get("name").span.location[1:3] == (2, 7)
    assert find_frontmatter(Source("a.md", "# Title\n---\na: b\n---\n")) is None
