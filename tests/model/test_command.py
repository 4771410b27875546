import shlex
from random import Random

import pytest

from policylint.model import command
from policylint.model.pattern import concat, literal


def random_lines(count):
    random = Random(0)
    return ["".join(random.choices("ab '\"\\\t*", k=random.randint(1, 9))) for _ in range(count)]


def test_encoding_keeps_the_text_and_splits_as_a_shell_does():
    for line in random_lines(4000):
        line = line.strip()
        subject = command.encode(line)
        assert command.decode(subject) == line
        try:
            expected = shlex.split(line)
        except ValueError:
            expected = []
        assert command.SIMPLE_COMMANDS.matches(subject) == bool(expected), line
        assert not expected or command.split(line) == expected


@pytest.mark.parametrize(
    ("line", "spelt", "joined", "words"),
    [
        ("git push", True, True, True),
        ("git  pu'sh'", False, True, True),
        ('g\\it\t"push"', False, True, True),
        ("'git push'", False, True, False),
        ("git '' push", False, False, False),
    ],
)
def test_views(line, spelt, joined, words):
    text, subject = literal("git push"), command.encode(line)
    assert command.spelt(text).matches(subject) == spelt
    assert command.joined(text).matches(subject) == joined
    assert command.words(text).matches(subject) == words


def test_an_empty_word_is_a_word():
    pattern = command.words(concat("git -C ", command.ANY_WORD, " push"))
    assert pattern.matches(command.encode("git -C '' push"))


@pytest.mark.parametrize("line", ["a; b", "a | b", "a > b", "a $(b)", "a `b`", "a # b", "a\nb"])
def test_operators_are_not_simple_unless_quoted(line):
    assert not command.SIMPLE_COMMANDS.matches(command.encode(line))
    assert command.SIMPLE_COMMANDS.matches(command.encode(f"echo '{line}'"))


def test_a_variable_expands_in_double_quotes_only():
    assert command.EXPANDING.matches(command.encode('echo "$HOME"'))
    assert not command.EXPANDING.matches(command.encode("echo '$HOME' \\$X"))
