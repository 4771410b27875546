import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from policylint.model.errors import LimitError, ParseError
from policylint.model.source import Source
from policylint.syntax.starlark import evaluate, starlark_string
from policylint.syntax.starlark_sites import outline


def calls_in(text):
    return evaluate(Source("a.rules", text), ("rule",))


def test_constant_calls_keep_the_place_of_each_argument():
    (call,) = calls_in('# é\nrule(\n    ["a", ["b"]],  # )\n    why = "c)",\n)\n')
    assert (call.positional, call.named) == ([["a", ["b"]]], {"why": "c)"})
    assert {name: span.text for name, span in call.sites[0].arguments.items()} == {
        0: '["a", ["b"]]',
        "why": '"c)"',
    }


def test_computed_calls_know_how_they_came_about():
    text = 'def f(x):\n    rule(f"{x}!", (1,))\nfor x in ["a"]:\n    f(x); rule("b"); rule("c")\nf'
    calls = calls_in(text)
    assert [call.positional for call in calls] == [["a!", {"type": "tuple"}], ["b"], ["c"]]
    assert [[site.span.text for site in call.sites] for call in calls] == [
        ['rule(f"{x}!", (1,))', "f(x)"],
        ['rule("b")'],
        ['rule("c")'],
    ]


@pytest.mark.parametrize(
    "text", ['rule("a" * 9)', 'rule(["a"][0])', 'rule("a".upper())', 'len("a")', 'rule("a")\nx = 1']
)
def test_only_constant_calls_run_in_this_process(text):
    assert outline(Source("a.rules", 'rule(["a"], b="c")\n'), ["rule"]).flat
    assert not outline(Source("a.rules", text), ["rule"]).flat


@pytest.mark.parametrize(
    ("text", "line", "place"),
    [
        ('x = "é"\r\ny = "é" + nope', 2, "nope"),
        ('rule("a")\nrule("b"\nrule("c")', 2, "("),
        ('def f():\n    fail("no")\nf()', 2, 'fail("no")'),
        ("def f():\n    f()\nf()", 2, "f()"),
    ],
)
def test_an_error_has_its_place(text, line, place):
    with pytest.raises(ParseError) as raised:
        calls_in(text)
    assert (raised.value.span.location.line, raised.value.span.text) == (line, place)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("for i in range(2000000000):\n    pass", "steps"),
        ('for i in range(2000000000):\n    rule("a")', "calls"),
        ('x = "a" * 1000000\nfor i in range(99):\n    rule(x)', "characters"),
        ("rule(" + "[" * 5000 + "]" * 5000 + ")", "nested"),
        ('x = f"{1 + 1}"', "f-string"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_past_a_limit_is_refused(text, limit):
    with pytest.raises(LimitError, match=limit):
        calls_in(text)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
@pytest.mark.parametrize("text", ['"a" * 2000000000', 'x = "a"\nfor i in range(99):\n    x += x'])
def test_a_huge_string_is_refused(text):
    with pytest.raises(LimitError, match="memory"):
        calls_in(text)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_interrupt_ends_the_evaluation():
    program = (
        # A background job inherits an ignored SIGINT.
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from policylint.syntax.starlark import Source, evaluate;"
        "evaluate(Source('a', 'max(range(2000000000))'), ())"
    )
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as parent:
        children = Path(f"/proc/{parent.pid}/task/{parent.pid}/children")
        while not (child := children.read_text().strip()):
            time.sleep(0.01)
        time.sleep(0.2)
        os.kill(parent.pid, signal.SIGINT)
        assert b"KeyboardInterrupt" in parent.communicate()[1]
    time.sleep(0.2)
    state = Path(f"/proc/{child}/stat")
    assert not state.exists() or state.read_text().split()[2] == "Z"


@pytest.mark.parametrize("text", ["", 'a"b\\c', "line\nend\r\t\x00\x7f", "é😀"])
def test_a_written_string_reads_back(text):
    assert calls_in(f"rule({starlark_string(text)})")[0].positional == [text]
