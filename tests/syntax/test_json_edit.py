import json
import random
import re

import pytest

from policylint.model.errors import ParseError
from policylint.model.source import Source
from policylint.syntax.json import parse_json
from policylint.syntax.json_edit import Addition, edit_json


def parsed(text):
    return parse_json(Source("a.json", text), comments=True, trailing_commas=True)


def edited(root, **changes):
    source = root.span.source
    return source.edited(edit_json(source, root, **changes)).text


@pytest.mark.parametrize(
    ("before", "indexes", "after"),
    [
        ("[1, 2, 3]", [0], "[2, 3]"),
        ("[1, 2, 3]", [1], "[1, 3]"),
        ("[1, 2, 3]", [1, 2], "[1]"),
        ("[ 1, 2, 3 ]", [0, 2], "[ 2 ]"),
        ("[\n  1,\n  2\n]", [0, 1], "[]"),
        ("[\r\n\t1,\r\n\t2\r\n]", [1], "[\r\n\t1\r\n]"),
        ("[\n  1,\n  2,\n]", [1], "[\n  1,\n]"),
        ("[\n  1, // one\n  2\n]", [1], "[\n  1 // one\n]"),
        ("[\n  1, // one\n  2\n]", [0], "[\n  // one\n  2\n]"),
    ],
)
def test_removal_keeps_the_layout(before, indexes, after):
    root = parsed(before)
    assert edited(root, remove=[root.value[index] for index in indexes]) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"a": [1]}', '{"a": [1, "x"]}'),
        ('{"b": 1}', '{"b": 1, "a": ["x"]}'),
        ("{}", '{\n  "a": [\n    "x"\n  ]\n}'),
        ('{\r\n\t"a": []\r\n}', '{\r\n\t"a": [\r\n\t\t"x"\r\n\t]\r\n}'),
        ('{\n "a": [\n  1 // one\n ]\n}', '{\n "a": [\n  1, // one\n  "x"\n ]\n}'),
        ('{\n    "b": 1,\n}', '{\n    "b": 1,\n    "a": [\n        "x"\n    ],\n}'),
    ],
)
def test_addition_follows_the_layout(before, after):
    assert edited(parsed(before), add=[Addition(("a",), "x")]) == after


def test_an_addition_goes_above_the_comment_of_its_successor():
    root = parsed("[\n  1,\n  // two\n  2\n]")
    added = Addition((), 9, before=root.value[1])
    assert edited(root, add=[added]) == "[\n  1,\n  9,\n  // two\n  2\n]"


def test_removing_a_member_does_not_revive_the_one_it_overrode():
    root = parsed('{"a": 1, "b": 2, "a": 3}')
    assert edited(root, remove=[root.get("a")]) == '{"b": 2}'


def test_a_blank_file_keeps_its_comment():
    source = Source("a.json", "// mine")
    edits = edit_json(source, None, add=[Addition(("a",), 1, "b")])
    assert source.edited(edits).text == '// mine\n{\n  "a": {\n    "b": 1\n  }\n}\n'


def test_a_path_through_another_type_is_refused():
    with pytest.raises(ParseError, match="expected a list"):
        edited(parsed('{"a": "text"}'), add=[Addition(("a",), 1)])


def random_text(chance, comments, depth=0):
    def gap():
        blanks = ["", " ", "\n  ", "\n\n\t", "\r\n "]
        notes = [f"/* n{chance.random()} */", f" // n{chance.random()}\n"] if comments else []
        return "".join(chance.choices(blanks + notes, k=chance.randrange(3)))

    if depth > 2 or (depth and chance.random() < 0.4):
        return json.dumps(chance.choice([1, "a, /*]", None]))
    is_mapping = depth == 0 or chance.random() < 0.5
    keys = chance.sample("abcde", chance.randrange(5))
    values = [random_text(chance, comments, depth + 1) for _ in keys]
    items = [f'"{k}": {v}' if is_mapping else v for k, v in zip(keys, values, strict=True)]
    body = ",".join(gap() + item + gap() for item in items)
    body += "," * (comments and bool(items) and chance.random() < 0.3) + gap()
    return f"{{{body}}}" if is_mapping else f"[{body}]"


def plan(chance, node, path, changes):
    """Chooses changes below a node, and returns the plain value that they should give."""
    if not isinstance(node.value, dict | list):
        return node.value
    is_mapping = isinstance(node.value, dict)
    result = []
    for key, child in [*(node.value.items() if is_mapping else enumerate(node.value)), (0, None)]:
        while path is not None and chance.random() < 0.25:
            new = f"new{len(changes['add'])}"
            value = chance.choice([new, {new: [1]}])
            changes["add"].append(Addition(path, value, new if is_mapping else None, child))
            result.append((new, value))
        if child is None:
            break
        if (roll := chance.random()) < 0.35:
            changes["remove"].append(child)
        elif roll < 0.45:
            changes["replace"][child] = ["replaced"]
            result.append((key, ["replaced"]))
        else:
            below = (*path, key) if is_mapping and path is not None else None
            result.append((key, plan(chance, child, below, changes)))
    return dict(result) if is_mapping else [value for _, value in result]


@pytest.mark.parametrize("comments", [False, True])
def test_any_changes_give_the_planned_document_and_keep_comments(comments):
    chance = random.Random(1)
    for _ in range(1500):
        text = random_text(chance, comments)
        root = parsed(text)
        changes = {"remove": [], "add": [], "replace": {}}
        expected = plan(chance, root, (), changes)
        result = edited(root, **changes)
        actual = parsed(result).plain() if comments else json.loads(result)
        assert json.dumps(actual) == json.dumps(expected), (text, result)
        dropped = "".join(node.span.text for node in [*changes["remove"], *changes["replace"]])
        assert all(note in result + dropped for note in re.findall(r"n0\.\d+", text))
