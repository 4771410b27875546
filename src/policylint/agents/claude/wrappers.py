"""What Claude Code looks through before it matches a command. Guards see more than allows."""

from functools import cache

from policylint.model import charset
from policylint.model.command import ANY_WORD, WORD_CHAR, spelt, words
from policylint.model.pattern import (
    ANYTHING,
    EMPTY,
    Pattern,
    chars,
    concat,
    either,
    literal,
    none_of,
    one_of,
    optional,
    repeat,
    without,
)

_HARMLESS_VARIABLES = """
    ANTHROPIC_API_KEY BLOCKSIZE BLOCK_SIZE CGO_ENABLED CHARSET CI CLICOLOR CLICOLOR_FORCE COLORTERM
    COLUMNS DEBIAN_FRONTEND FORCE_COLOR GCC_COLORS GIT_TERMINAL_PROMPT GO111MODULE GOARCH
    GOEXPERIMENT GOOS GREP_COLOR GREP_COLORS LANGUAGE LC_TIME LINES LSCOLORS LS_COLORS NODE_ENV
    NO_COLOR PYTEST_DEBUG PYTEST_DISABLE_PLUGIN_AUTOLOAD PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED
    RUST_BACKTRACE RUST_LOG TERM TIME_STYLE TZ
"""
_LOCALE_VARIABLES = ("LANG", "LC_ALL", "LC_CTYPE")
_HARMLESS_WRAPPERS = ("timeout", "time", "nice", "nohup", "stdbuf", "command", "builtin", "noglob")

# For guards: the short options that take a value, and the number of operands before the command.
_RUNNERS = {
    "env": ("uC", 0),
    "sudo": ("ugCDhprtTU", 0),
    "doas": ("uC", 0),
    "pkexec": ("", 0),
    "exec": ("a", 0),
    "nocorrect": ("", 0),
    "xargs": ("nIPLsdEa", 0),
    "watch": ("n", 0),
    "setsid": ("", 0),
    "ionice": ("cn", 0),
    "strace": ("eopsu", 0),
    "ltrace": ("eopsu", 0),
    "unshare": ("", 0),
    "nsenter": ("t", 0),
    "flock": ("wE", 1),
    "chrt": ("", 1),
    "taskset": ("", 1),
}

NAME_CHAR = chars(charset.LETTERS | charset.DIGITS | charset.of("_"))
NUMBER = repeat(chars(charset.DIGITS), 1)
DURATION = concat(NUMBER, optional(".", NUMBER), optional(one_of("smhd")))
FOLDER = optional(repeat(none_of(" =/")), "/", optional(repeat(WORD_CHAR), "/"))
STDBUF = concat("stdbuf", repeat(concat(" -", one_of("ioe"), repeat(NAME_CHAR, 1)), 1))
BLANKS = repeat(one_of(" \t"), 1)

_NAME = concat(chars(charset.LETTERS | charset.of("_")), repeat(NAME_CHAR))
_PLAIN_VALUE = repeat(chars(charset.LETTERS | charset.DIGITS | charset.of("_./:-")), 1)
ASSIGNMENT = concat(_NAME, optional("+"), "=", repeat(WORD_CHAR))


def is_looked_through(word: str) -> bool:
    name, equals, _ = word.partition("=")
    variables = (*_HARMLESS_VARIABLES.split(), *_LOCALE_VARIABLES) if equals else ()
    return word in _HARMLESS_WRAPPERS or name in variables


@cache
def with_assignment() -> Pattern:
    """Commands with an argument that might set a variable: any with a `=`, but an option."""
    harmless = either(*_HARMLESS_VARIABLES.split(), *_LOCALE_VARIABLES)
    name = without(repeat(none_of(" =")), harmless, concat("-", ANYTHING))
    having = concat(ANYTHING, " ", name, "=", ANYTHING)
    expanding = concat(ANYTHING, "$", ANYTHING)  # the engine gives up on most of these
    return without(words(without(having, concat("dd ", ANYTHING))), expanding)


@cache
def harmless_wrapper() -> Pattern:
    valued = either("-k", "-s", "-k ", "-s ", "--kill-after=", "--signal=", "--kill-after ")
    switch = either("--foreground", "--preserve-status", "--verbose", "-v")
    timeout_option = either(switch, concat(either(valued, "--signal "), _PLAIN_VALUE))
    return either(
        concat("timeout ", repeat(concat(timeout_option, " ")), DURATION),
        concat("nice", optional(either(" -n ", " -n -", " -"), NUMBER)),
        STDBUF,
        concat("command", optional(" -p"), optional(" --")),
        "time",
        "nohup",
        "builtin",
        "noglob",
    )


def _runner(name: str, valued: str, operands: int) -> Pattern:
    option = concat(" -", none_of(f"{valued} "), repeat(WORD_CHAR))
    if valued:
        option = either(option, concat(" -", one_of(valued), optional(" "), ANY_WORD))
    return concat(name, repeat(option), repeat(concat(" ", ANY_WORD), operands, operands))


@cache
def harmless_variables() -> Pattern:
    utf8 = concat(repeat(NAME_CHAR, 1), ".", either("UTF-8", "utf8", "utf-8", "UTF8"))
    locale = concat(either(*_LOCALE_VARIABLES), "=", either("C", "POSIX", utf8))
    harmless = concat(either(*_HARMLESS_VARIABLES.split()), "=", _PLAIN_VALUE)
    return spelt(repeat(concat(either(harmless, locale), BLANKS)))


def setting_harmless_variables() -> Pattern:
    """Likewise with any value that the shell need not work out, for use in `words`."""
    name = either(*_HARMLESS_VARIABLES.split(), *_LOCALE_VARIABLES)
    return repeat(concat(name, "=", repeat(none_of(" $`")), " "))


@cache
def before_allowed(*, xargs: bool = False) -> Pattern:
    """What may come before a command that an allow names. It has its own views."""
    wrappers = repeat(concat(harmless_wrapper(), " "))
    runner = optional("xargs ") if xargs else EMPTY
    return concat(harmless_variables(), words(concat(wrappers, runner)))


@cache
def before_excluded() -> Pattern:
    """What may come before a command that `excludedCommands` names."""
    return concat(before_allowed(), repeat(concat(words(literal("env ")), before_allowed())))


@cache
def before_guarded() -> Pattern:
    """What may come before a command that a deny or an ask names, for use in `words`."""
    runners = (_runner(name, *grammar) for name, grammar in _RUNNERS.items())
    ended = concat(either("time", "time -p", "nice", "nohup"), optional(" --"))
    timeout = concat("timeout -- ", DURATION)
    program = concat(FOLDER, either(harmless_wrapper(), ended, timeout, *runners))
    return repeat(concat(either(ASSIGNMENT, program), " "))


@cache
def before_guarded_line() -> Pattern:
    """Likewise, where the guard names a whole pipeline."""
    return repeat(concat(either(ASSIGNMENT, harmless_wrapper()), " "))


@cache
def before_inspected() -> Pattern:
    """What may come before a program whose arguments are inspected, for use in `words`."""
    env = _runner("env", *_RUNNERS["env"])
    return repeat(concat(either(ASSIGNMENT, harmless_wrapper(), env), " "))
