"""The commands that need no rule: read-only ones, and in `acceptEdits` mode a few that write."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from policylint.agents.claude import read_only_grammars as grammars
from policylint.agents.claude.read_only_options import OPTIONS
from policylint.agents.claude.unchecked import IN_WORD, OTHERS_HOME, anywhere
from policylint.agents.claude.wrappers import (
    DURATION,
    NAME_CHAR,
    NUMBER,
    STDBUF,
    before_allowed,
    harmless_variables,
)
from policylint.model.action import Decision, Kind
from policylint.model.command import GLOBBING, MORE_WORDS, WORD_CHAR, words
from policylint.model.glob import Glob
from policylint.model.pattern import (
    ANY_CHAR,
    ANYTHING,
    EMPTY,
    Pattern,
    complement,
    concat,
    deferred,
    either,
    intersection,
    literal,
    one_of,
    optional,
    repeat,
    without,
)
from policylint.model.rule import Origin, Rule

READ_ONLY = Origin("a built-in read-only command", Decision.ALLOW)
UNNAMED_FILES = Origin("xargs may read a file that a rule guards", Decision.ASK)

_TAKE_GLOBS = """
    basename cat cd cmp column cut df diff dirname du echo egrep fgrep grep head hexdump ls md5sum
    nl od readlink realpath rev sha1sum sha256sum stat strings tac tail tr wc
"""
_EXACTLY = (
    *("arch", "arch -h", "arch --help", "claude -h", "claude --help", "ip addr", "pwd", "whoami"),
    *("node -v", "node --version", "python --version", "python3 --version"),
)

_NO_NAME = without(ANY_CHAR, NAME_CHAR)
# No built-in allow applies to a line that holds one of these unquoted.
ELABORATE = anywhere(either(one_of("$`!{}[]\n"), " =", concat(_NO_NAME, "~")))
# In the sandbox they do, as long as the engine can tell what each word comes to.
_UNRESOLVED = anywhere(either(" =", OTHERS_HOME, concat("$", _NO_NAME)))
_VARIABLE = concat(ANYTHING, "$", complement(concat("HOME", ANYTHING)))


def _read_only_arguments(command: str, syntax: Pattern) -> Pattern:
    refused = [syntax]
    if command not in _TAKE_GLOBS.split():
        refused.append(GLOBBING)
    if command in OPTIONS:
        refused.append(words(anywhere(either("`", concat("{", IN_WORD, either(",", ".."))))))
        refused.append(words(anywhere("$") if syntax is ELABORATE else _VARIABLE))
    if command in ("grep", "egrep", "fgrep", "rg"):
        refused.append(words(anywhere("\n")))
    if command in ("jq", "printf", "sed"):
        refused.append(words(anywhere(one_of("$`"))))
    return without(words(grammars.GRAMMARS[command]()), *refused)


def _wrappers(*more: Pattern | str) -> Pattern:
    wrapper = either(
        concat("timeout ", DURATION), "command", "command -p", "builtin", "noglob", *more
    )
    return words(repeat(concat(wrapper, " ")))


@cache
def read_only_entries() -> list[Rule]:
    exact = (_entry(READ_ONLY, _wrappers(), command, EMPTY) for command in _EXACTLY)
    return [*exact, *_with_arguments(_wrappers(), ELABORATE)]


def _with_arguments(before: Pattern, syntax: Pattern) -> Iterator[Rule]:
    for command in grammars.GRAMMARS:
        nullable = command not in grammars.NEED_ARGUMENTS
        arguments = deferred(partial(_read_only_arguments, command, syntax), nullable=nullable)
        yield _entry(READ_ONLY, before, command, arguments)


@cache
def _confined_reading() -> list[Rule]:
    test = either(grammars.GRAMMARS["test"](), grammars.SAME_TEXT)
    before = concat(harmless_variables(), _wrappers())
    brackets = {"[": " ]", "[[": " ]]"}.items()
    tests = (_entry(READ_ONLY, before, own, words(concat(test, end))) for own, end in brackets)
    return [*_with_arguments(before, _UNRESOLVED), *tests]


def confined_entries(accepting: Origin | None) -> Iterator[Rule]:
    """Further spellings of the built-in commands, which hold only inside the sandbox."""
    editing = _editing(accepting, before_allowed(), _UNRESOLVED) if accepting else ()
    for rule in (*_confined_reading(), *editing):
        yield replace(rule, sandboxed=True, implied=True)


@cache
def reading_unnamed_files() -> Pattern:
    """Read-only, but whether a deny holds one of their files cannot be told."""
    readers = either("wc", "grep", "egrep", "fgrep", "head", "tail")
    options = optional(" -", ANYTHING)
    return concat(_wrappers(), words(concat("xargs", options, " ", readers, MORE_WORDS)))


@cache
def sed_only_prints() -> Pattern:
    return words(concat("sed", grammars.sed_printing()))


def editing_entries(origin: Origin) -> Iterator[Rule]:
    nice = concat("nice", optional(" -n ", NUMBER))
    yield from _editing(origin, _wrappers("nohup", nice, STDBUF), ELABORATE)


def _editing(origin: Origin, before: Pattern, syntax: Pattern) -> Iterator[Rule]:
    plain = without(words(MORE_WORDS), syntax)
    for program in ("mkdir", "rm", "rmdir", "cp"):
        yield _entry(origin, before, program, plain)
    yield _entry(origin, EMPTY, "touch", plain)
    yield _entry(origin, before, "sed", _SED_IN_PLACE)


def _sed_in_place() -> Pattern:
    """With `-i`, a file's name is also read as a script, which must not seem to write or run."""
    acting = one_of("eEwW")
    scripts = either(
        concat(optional(NUMBER), one_of("ewWy"), ANYTHING),
        one_of("acdghilnpqrtxzACDGHINPQRT"),
        intersection([anywhere("y", WORD_CHAR), anywhere(acting)]),
    )
    files = grammars.each(without(grammars.OPERAND, scripts))
    replacing = either(
        concat(grammars.sed_replacing("-i", "--in-place"), files),
        concat(grammars.sed_replacing(), grammars.each(grammars.OPERAND)),
    )
    return without(words(replacing), ELABORATE, words(anywhere("$")))


_SED_IN_PLACE = deferred(_sed_in_place, nullable=False)


def _entry(origin: Origin, before: Pattern, command: str, arguments: Pattern) -> Rule:
    bare = concat(words(literal(command)), arguments)
    glob = Glob(Kind.SHELL, command if arguments is EMPTY else f"{command} *")
    pattern, at_most = concat(before, bare), Kind.READ if origin is READ_ONLY else Kind.WRITE
    return Rule(Kind.SHELL, pattern, Decision.ALLOW, origin, (glob,), bare, at_most=at_most)
