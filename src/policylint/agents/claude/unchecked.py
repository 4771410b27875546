"""The simple commands that Claude Code prompts for although an allow matches them."""

from collections.abc import Callable
from functools import cache

from policylint.agents.claude.wrappers import ASSIGNMENT, FOLDER, NAME_CHAR, before_inspected
from policylint.model import charset
from policylint.model.action import Decision, Places
from policylint.model.command import (
    ANY_WORD,
    GLOBBING,
    MORE_WORDS,
    WORD_CHAR,
    inside_word,
    spelt,
    words,
)
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    chars,
    complement,
    concat,
    deferred,
    either,
    intersection,
    none_of,
    one_of,
    optional,
    repeat,
)
from policylint.model.rule import Origin

UNCHECKABLE = Origin("shell syntax that cannot be checked before it runs", Decision.ASK)
RUNS_COMMANDS = Origin("a command that can run or change others", Decision.ASK)
UNKNOWN_FILES = Origin("cp or mv with options, whose files cannot be checked", Decision.ASK)
CRITICAL_REMOVAL = Origin("removing the project, the home or a top-level folder", Decision.ASK)

_KNOWN_VARIABLES = """
    PWD OLDPWD USER LOGNAME SHELL PATH HOSTNAME UID EUID PPID RANDOM SECONDS LINENO TMPDIR
    BASH_VERSION BASHPID SHLVL HISTFILE IFS
"""
RUNNERS = [
    ".",
    "source",
    "eval",
    "exec",
    "trap",
    "alias",
    "bind",
    "complete",
    "enable",
    "hash",
    "let",
    "mapfile",
    "readarray",
    "coproc",
    "nocorrect",
    "watch",
    "setsid",
    "ionice",
    "flock",
    "chrt",
    "taskset",
    "strace",
    "ltrace",
    "unshare",
    "nsenter",
    "script",
    "read",
    "getopts",
    "autoload",
    "emulate",
    "shopt",
    "sysopen",
    "zmodload",
    "zpty",
    "ztcp",
]
KEYWORDS = [
    "if",
    "then",
    "elif",
    "else",
    "fi",
    "for",
    "while",
    "until",
    "do",
    "done",
    "case",
    "esac",
    "select",
    "function",
]
_FIND_ACTIONS = "-exec -execdir -ok -okdir -delete -fls -fprint -fprint0 -fprintf -files0-from"

_IN_WORD = repeat(WORD_CHAR)
_SOME_WORDS = concat(" ", optional(ANYTHING, " "))


def anywhere(*parts: Pattern | str) -> Pattern:
    return concat(ANYTHING, *parts, ANYTHING)


def run_as(program: Pattern | str, arguments: Callable[[], Pattern]) -> Pattern:
    """A program with at least one argument. Nothing is built until a command names it."""
    return words(concat(before_inspected(), program, deferred(arguments, nullable=False)))


@cache
def unknown_variables() -> Pattern:
    """`$HOME` is resolved. A few others are let through as a part of quoted text."""
    in_quotes = repeat(none_of('"'))
    outside = repeat(either(none_of('"'), concat('"', in_quotes, '"')))
    name_ends = complement(concat(NAME_CHAR, ANYTHING))
    home = concat("HOME", name_ends)
    known = either(*_KNOWN_VARIABLES.split())
    no_name = either("{HOME}", one_of('?$"-' + inside_word(" ")))
    harmless = either(home, concat(known, name_ends), concat(no_name, ANYTHING))
    return concat(
        outside,
        either(
            concat("$", complement(home)),
            concat('"', in_quotes, "$", complement(harmless)),
            concat('"$', either(known, one_of("?$-")), '"', ANYTHING),
        ),
    )


def _braces() -> Pattern:
    lists = either(",", "..")
    after = concat("{", _IN_WORD, either(lists, one_of("'\"")))
    return anywhere(either(after, concat(lists, _IN_WORD, "{")))


def _odd_text() -> Pattern:
    process_variables = concat("/proc/", ANYTHING, "/environ")
    hidden_comment = concat("\n", repeat(one_of(" \t")), "#")
    equals = concat(" =", chars(charset.LETTERS | charset.of("_")))
    return either(
        spelt(anywhere(either(process_variables, hidden_comment, "\\ ", "\\\t", "\xa0"))),
        anywhere(either(equals, "~[")),
    )


def _find_actions() -> Pattern:
    return concat(_SOME_WORDS, either(*_FIND_ACTIONS.split()), MORE_WORDS)


def _awk_runs() -> Pattern:
    blanks = repeat(one_of(inside_word(" ")))
    call = concat("system", blanks, "(")
    pipe = concat("|", optional("&"), blanks, "getline")
    return concat(
        " ", either(anywhere(either(call, pipe)), concat(optional(ANYTHING, " "), "-f", ANYTHING))
    )


@cache
def uncheckable_commands() -> list[tuple[Origin, Pattern]]:
    """Only an allow of the exact command, or of the whole tool, lets these through."""
    runners = words(concat(before_inspected(), either(*RUNNERS), MORE_WORDS))
    no_command = either(concat(either(*KEYWORDS), MORE_WORDS), ASSIGNMENT)
    awk = concat(optional(one_of("gmn")), "awk")
    find = run_as("find", lambda: concat(" ", ANYTHING))
    piped = spelt(anywhere("|", optional("&"), repeat(one_of(" ")), '"'))
    return [
        (UNCHECKABLE, unknown_variables()),
        (UNCHECKABLE, either(_braces(), _odd_text(), words(no_command))),
        (RUNS_COMMANDS, runners),
        (RUNS_COMMANDS, run_as("find", _find_actions)),
        (RUNS_COMMANDS, intersection([find, GLOBBING])),
        (RUNS_COMMANDS, run_as(awk, _awk_runs)),
        (RUNS_COMMANDS, intersection([run_as(awk, lambda: concat(" ", ANYTHING)), piped])),
        (RUNS_COMMANDS, run_as("jq", lambda: concat(" ", anywhere("system(")))),
        (RUNS_COMMANDS, run_as("printf", lambda: concat(" -v", ANYTHING))),
    ]


@cache
def copies_with_options() -> list[Pattern]:
    """Not even an exact allow lets these through."""
    return [run_as(name, lambda: concat(_SOME_WORDS, "-", ANYTHING)) for name in ("cp", "mv")]


def critical_removals(places: Places) -> Pattern:
    """The usual spellings. Others are found among the operands."""

    def operands() -> Pattern:
        parts = places.root.split("/")
        above = ["/".join(parts[:count]) for count in range(2, len(parts) + 1)]
        top = concat("/", repeat(none_of("/ ")))
        parents = concat("..", repeat(concat("/..")))
        folder = either(top, parents, ".", "~", "$HOME", *map(inside_word, [places.home, *above]))
        target = either(
            concat(folder, optional("/"), optional("/*")), "*", concat("$", ANY_WORD, "/*")
        )
        return concat(_SOME_WORDS, target, MORE_WORDS)

    return run_as(concat(FOLDER, "rm", optional("dir")), operands)
