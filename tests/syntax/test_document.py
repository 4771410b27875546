import pytest

from policylint.model.errors import ParseError
from policylint.model.source import Source
from policylint.syntax.yaml import parse_yaml

ROOT = parse_yaml(Source("a.yaml", "name: x\ncount: true\nlist: [a, 1]\ntwice: {a: 1, a: 2}"))


@pytest.mark.parametrize(
    ("read", "message", "at", "help"),
    [
        (lambda: ROOT.mapping(["names"]), "unknown key 'name'", "name", "did you mean 'names'?"),
        (lambda: ROOT.get("twice").mapping(), "'a' is given twice", "a", "merge the two"),
        (lambda: ROOT.get("twice").required("b"), "missing key 'b'", "{a: 1, a: 2}", None),
        (lambda: ROOT.get("name").sequence(), "name: expected a list, found a string", "x", None),
        (lambda: ROOT.get("count").integer(), "expected a whole number", "true", None),
        (lambda: ROOT.get("list").strings(), "expected a string", "1", "put it in quotes"),
        (lambda: ROOT.get("name").choice(["a", "b"]), "unknown value", "x", "choose from: a, b"),
    ],
)
def test_accessors_point_at_the_fault(read, message, at, help):
    with pytest.raises(ParseError, match=message) as raised:
        read()
    assert (raised.value.span.text, raised.value.help) == (at, help)


def test_accessors_return_plain_values():
    assert ROOT.required("name").strings() == ("x",)
    assert ROOT.required("count").boolean() is True
    assert ROOT.get("name", "below") is None
