"""The simple commands that Claude Code prompts for although an allow matches them."""

from collections.abc import Callable
from functools import cache, lru_cache

from policylint.agents.claude.wrappers import FOLDER, NAME_CHAR, before_inspected
from policylint.model import charset
from policylint.model.action import Decision, Places
from policylint.model.command import (
    ANY_WORD,
    GLOBBING,
    MORE_WORDS,
    WORD_CHAR,
    encode,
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
    literal,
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

KEYWORDS = "if then elif else fi for while until do done case esac select function"
_KNOWN_VARIABLES = """
    PWD OLDPWD USER LOGNAME SHELL PATH HOSTNAME UID EUID PPID RANDOM SECONDS LINENO TMPDIR
    BASH_VERSION BASHPID SHLVL HISTFILE IFS
"""
_RUNNERS = """
    . source eval exec trap alias bind complete enable hash let mapfile readarray coproc nocorrect
    watch setsid ionice flock chrt taskset strace ltrace unshare nsenter script read getopts
    autoload emulate shopt sysopen zmodload zpty ztcp
"""
_DECLARING = "declare typeset local readonly export unset wait"
_FIND_ACTIONS = "-exec -execdir -ok -okdir -delete -rm -fls -fprint -fprint0 -fprintf -files0-from"

IN_WORD = repeat(WORD_CHAR)
OTHERS_HOME = concat(" ~", none_of("/ "))
# The engine also sees through quotes here, but `compile` would then have to guard every quote.
PROCESS_VARIABLES = spelt(concat(ANYTHING, "/proc/", ANYTHING, "/environ", ANYTHING))
_SOME_WORDS = concat(" ", optional(ANYTHING, " "))


def anywhere(*parts: Pattern | str) -> Pattern:
    return concat(ANYTHING, *parts, ANYTHING)


def _quoted(characters: str) -> Pattern:
    """Any one of these, as it is encoded between quotes."""
    return one_of(encode(f"'{characters}'")[1:-1])


def _run_as(program: Pattern | str, arguments: Callable[[], Pattern]) -> Pattern:
    """A program with at least one argument. Nothing is built until a command names it."""
    before = concat(before_inspected(), optional("xargs "))
    return words(concat(before, program, deferred(arguments, nullable=False)))


def _with_option(*options: str) -> Pattern:
    return concat(_SOME_WORDS, either(*options), ANYTHING)


@cache
def unknown_variables() -> Pattern:
    """`$HOME` is resolved. A few others are let through as a part of quoted text."""
    in_quotes = repeat(none_of('"'))
    outside = repeat(either(none_of('"'), concat('"', in_quotes, '"')))
    name_ends = complement(concat(NAME_CHAR, ANYTHING))
    home = concat("HOME", name_ends)
    known = either(*_KNOWN_VARIABLES.split(), "$", _quoted("?#-"))
    no_name = either('"', _quoted(" "), concat(_quoted("{"), "HOME", _quoted("}")))
    harmless = either(home, concat(known, name_ends), concat(no_name, ANYTHING))
    return concat(
        outside,
        either(
            concat("$", complement(home)),
            concat('"', in_quotes, "$", complement(harmless)),
            concat('"', repeat(concat("$", known), 1), '"', ANYTHING),
        ),
    )


def _misleading_text() -> Pattern:
    """What the shell might read otherwise than the engine's parser does."""
    lists = either(",", "..")
    braces = either(concat("{", IN_WORD, lists), concat(lists, IN_WORD, "{"))
    quote_in_braces = concat("{", repeat(none_of("} ")), one_of("'\""))
    zsh = either(concat(" =", chars(charset.LETTERS | charset.of("_"))), "~[")
    hidden_comment = concat("\n", repeat(one_of(" \t")), "#")
    odd_blank = either(concat("\\", one_of(" \t\n")), "\xa0")
    return either(
        anywhere(either(braces, quote_in_braces, zsh)),
        spelt(anywhere(either(hidden_comment, odd_blank))),
        PROCESS_VARIABLES,
        words(concat(either(*KEYWORDS.split()), MORE_WORDS)),
    )


def _awk_runs() -> Pattern:
    blanks = repeat(one_of(inside_word(" ")))
    pipe = concat("|", optional("&"), blanks, either('"', "getline"))
    call = either(concat("system", blanks, "("), pipe, "@load", "@include")
    return either(concat(" ", anywhere(call)), _with_option("-f", "-E", "-i", "-l", "--file"))


def _jq_runs() -> Pattern:
    bundle = concat(_SOME_WORDS, "-", repeat(chars(charset.LETTERS)), one_of("fL"), ANYTHING)
    return either(concat(" ", anywhere("system(")), bundle, _with_option("--from-file"))


def _test_evaluates() -> Pattern:
    """An array's subscript, and so an operand that is no number, is an arithmetic expression."""
    comparison = concat(" -", either("eq", "ne", "lt", "le", "gt", "ge"), " ")
    name = concat(IN_WORD, chars(charset.LETTERS), IN_WORD)
    subscript = concat("-v ", IN_WORD, "[")
    return concat(
        _SOME_WORDS,
        either(subscript, concat(name, comparison), concat(IN_WORD, comparison, name)),
        ANYTHING,
    )


def _find_acts() -> Pattern:
    return concat(_SOME_WORDS, either(*_FIND_ACTIONS.split()), MORE_WORDS)


@cache
def uncheckable_syntax() -> list[Pattern]:
    """Only an allow of the exact command, or of the whole tool, lets these through."""
    return [unknown_variables(), _misleading_text(), _wrapped_glob()]


def _wrapped_glob() -> Pattern:
    """These three wrappers do not pass on a program whose name holds a star."""
    return words(concat(either("nohup ", "time ", "command "), repeat(WORD_CHAR), "*", ANYTHING))


@cache
def running_commands() -> list[Pattern]:
    """Likewise; and a sandbox does not let them through."""
    awk = concat(optional(one_of("gmn")), "awk")
    runner = concat(optional("xargs "), either(*_RUNNERS.split()), MORE_WORDS)
    with_globs = (_run_as(name, lambda: concat(" ", ANYTHING)) for name in ("find", awk))
    return [
        words(concat(before_inspected(), runner)),
        _run_as("find", _find_acts),
        _run_as(awk, _awk_runs),
        _run_as("jq", _jq_runs),
        _run_as(either("test", "["), _test_evaluates),
        _run_as(
            either(*_DECLARING.split()),
            lambda: either(_with_option("-n", "-i"), concat(" ", anywhere("["))),
        ),
        _run_as("printf", lambda: concat(" -v", ANYTHING)),
        words(concat(before_inspected(), "xargs ", either("find", "jq"), MORE_WORDS)),
        _run_as("env", lambda: concat(" -", one_of("-CS"), ANYTHING)),
        *(intersection([command, GLOBBING]) for command in with_globs),
    ]


@lru_cache(maxsize=4096)
def is_prompted(command: str) -> bool:
    subject = encode(command)
    return any(pattern.matches(subject) for pattern in (*uncheckable_syntax(), *running_commands()))


@cache
def copies_with_options() -> list[Pattern]:
    """Not even an exact allow lets these through."""
    return [words(concat(before_inspected(), name, _with_option("-"))) for name in ("cp", "mv")]


@lru_cache(maxsize=16)
def critical_removals(places: Places) -> Pattern:
    """The usual spellings. Others are found among the operands."""

    def operands() -> Pattern:
        parts = places.root.split("/")
        above = ["/".join(parts[:count]) for count in range(2, len(parts) + 1)]
        top = concat("/", repeat(none_of("/ ")))
        parents = concat("..", repeat(literal("/..")))
        named = map(inside_word, [places.home, f"{places.home}/.claude", *above])
        folder = either(top, parents, ".", "~", "~/.claude", "$HOME", *named)
        everything = concat(repeat(literal("*"), 1), optional("/"))
        target = either(
            concat(folder, optional("/", optional(everything))),
            everything,
            concat("$", ANY_WORD, "/", optional(everything)),
        )
        return concat(_SOME_WORDS, target, MORE_WORDS)

    program = concat(before_inspected(), FOLDER, "rm", optional("dir"))
    return words(concat(program, deferred(operands, nullable=False)))
