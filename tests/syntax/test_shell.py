import random
import subprocess
import sys

import pytest

from policylint.model.errors import LimitError
from policylint.syntax.shell import KEYWORDS, Construct, parse_shell, plain_line
from policylint.syntax.shell_tree import read_line


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ("a b && c || d; e | f\ng", ["a b", "c", "d", "e", "f", "g"]),
        ("echo $(rm x) `id` <(ls)", ["echo $(rm x) `id` <(ls)", "rm x", "id", "ls"]),
        ("for f in a; do rm $f; done", ["rm $f"]),
        ("echo 'é; ü' && rm  \"ß\"", ["echo 'é; ü'", 'rm  "ß"']),
        ("cat <<END | sh\n$(id)\nEND", ["cat", "sh", "id"]),
        ("cat <<'END'\n$(id)\nEND", ["cat"]),
        ("A=1; export B=$(id)", ["A=1", "export B=$(id)", "id"]),
        ("a\ud800 b; c", ["a\ud800 b", "c"]),
        ("# nothing", []),
        ("", []),
    ],
)
def test_finds_every_command_with_its_source_text(line, commands):
    found = parse_shell(line).commands
    assert [command.text for command in found] == commands
    assert all(line.startswith(command.text, command.start) for command in found)


@pytest.mark.parametrize(
    ("line", "argv"),
    [
        ("A=1 g'i't \"a b\" '' c\\ d", ("git", "a b", "", "c d")),
        ("git > log push 2>&1 -f", ("git", "push", "-f")),
        ("git >&- push", ("git", "push")),
        ("r\\\nm x", ("rm", "x")),
        ("cat <<END a b\nx\nEND", ("cat", "a", "b")),
        ("[ -f x -a ! -d y ]", ("[", "-f", "x", "-a", "!", "-d", "y", "]")),
        ("A=1 B=2", ()),
    ],
)
def test_words_are_those_that_bash_passes(line, argv):
    assert parse_shell(line).commands[0].argv == argv


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("a && b > f", [[], ["f"]]),
        ("a | b >> 'f g' 2>&1", [[], ["f g"]]),
        ("{ a; b >g; } &> f", [["f"], ["f", "g"]]),
        ("> f a $(b)", [["f"], []]),
        ("a >& f < g", [["f"]]),
        ("cat <<END > f\nx\nEND", [["f"]]),
    ],
)
def test_a_redirection_belongs_to_the_commands_that_bash_applies_it_to(line, written):
    commands = parse_shell(line).commands
    assert [[r.target.value for r in c.redirects if r.writes] for c in commands] == written


def test_a_redirection_without_a_command_is_kept():
    assert [(r.target.value, r.reads) for r in parse_shell("echo $(<.env)").redirects] == [
        (".env", True)
    ]


def test_a_command_knows_what_encloses_it():
    line = parse_shell("a & (b); while c; do echo $(d); done")
    assert [set(command.within) for command in line.commands] == [
        {Construct.BACKGROUND},
        {Construct.SUBSHELL},
        {Construct.LOOP},
        {Construct.LOOP},
        {Construct.LOOP, Construct.SUBSTITUTION},
    ]


@pytest.mark.parametrize("line", ["((1 & 2))", "[[ a && b ]]", "case a in a|b) x;; esac", "a '&'"])
def test_other_uses_of_an_operator_s_sign_are_no_operators(line):
    assert parse_shell(line).operators == ()


@pytest.mark.parametrize("line", ['a "b', "a &&", "if a", "a )"])
def test_a_syntax_error_is_reported(line):
    assert parse_shell(line).broken


def test_long_and_deep_lines_need_no_recursion():
    assert len(parse_shell(" && ".join(["a"] * 3000)).commands) == 3000
    assert len(parse_shell("( " * 3000 + "a" + " )" * 3000).commands) == 1
    with pytest.raises(LimitError):
        parse_shell("a $(" * 3000 + "a" + ")" * 3000)


def test_the_fast_path_agrees_with_the_grammar():
    choose = random.Random(1)
    pieces = [*"ab01x_./*~+,:@%=-#", *" " * 8, "0x", *sorted(KEYWORDS)]
    lines = ["".join(choose.choices(pieces, k=choose.randint(1, 7))) for _ in range(10_000)]
    plain = [line for line in lines if plain_line(line)]
    assert len(plain) > 1000
    assert [line for line in plain if plain_line(line) != read_line(line)] == []


def test_plain_words_do_not_load_the_grammar():
    program = (
        "import sys; from policylint.syntax.shell import parse_shell;"
        "parse_shell('git push --force origin +main'); sys.exit('tree_sitter' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
