"""The arguments with which each program counts as read-only, for use in `words`."""

from collections.abc import Callable
from functools import partial

from policylint.agents.claude.read_only_options import OPTIONS
from policylint.agents.claude.unchecked import IN_WORD, anywhere
from policylint.agents.claude.wrappers import NAME_CHAR, NUMBER
from policylint.model import charset
from policylint.model.command import ANY_WORD, MORE_WORDS, WORD_CHAR, inside_word
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    chars,
    concat,
    either,
    none_of,
    one_of,
    optional,
    repeat,
    without,
)

_ANY_OPTIONS = """
    basename cal cat cmp column comm cut df diff dirname du echo expand expr false find fmt fold
    free groups head hexdump id locale ls nl nproc numfmt od paste pr readlink realpath rev seq
    sleep stat strings tac tail tr true tsort type uname unexpand uptime wc
"""

OPERAND = concat(none_of("- "), IN_WORD)
SAME_TEXT = concat(optional(" !"), " ", OPERAND, " = ", OPERAND)
_LETTER = chars(charset.LETTERS)
_NAMED_HOST = concat(repeat(one_of("46tcpudTCPUD")), "@", repeat(none_of(": ")), _LETTER)
_LETTERS = repeat(_LETTER, 1)


def each(word: Pattern) -> Pattern:
    return repeat(concat(" ", word))


def _git_format() -> Pattern:
    """Not the name of a format in git's configuration, and nothing that checks a signature."""
    named = either("", "oneline", "short", "medium", "full", "fuller", "reference", "email", "raw")
    spelt_out = either(concat(optional("t"), "format:", IN_WORD), concat(IN_WORD, "%", IN_WORD))
    return either(named, without(spelt_out, anywhere(either("%G", "%(signature"))))


def _option(command: str) -> Pattern:
    """One safe option with its value. Only options without a value can be bundled."""
    found: list[Pattern] = []
    for entry in OPTIONS[command].split():
        name, _, value = entry.partition("=")
        is_long = name.startswith("--")
        if not value:
            found.append(either(name) if is_long else concat("-", repeat(one_of(name[1:]), 1)))
            continue
        argument = NUMBER if value == "N" else _git_format() if value == "F" else OPERAND
        if name == "--sort" and command.startswith("git"):
            argument = ANY_WORD
        apart = without(argument, concat("-", ANYTHING)) if value == "F" else argument
        given = either(concat("=", argument), concat(" ", apart))
        found.append(concat(name if is_long else concat("-", one_of(name[1:])), given))
    if command.startswith("git") and command != "git remote":
        found.append(concat("-", NUMBER))
    if command in ("grep", "egrep", "fgrep", "rg"):
        found.append(concat("-", one_of("ABCm"), NUMBER))
    return either(*found)


def _with_options(command: str) -> Pattern:
    option = _option(command)
    options = each(option)
    anything = concat(each(either(option, OPERAND, "-")), optional(" --", MORE_WORDS))
    if command in ("git branch", "git tag"):
        lists = either(
            concat(" -", repeat(one_of("airv")), "l"), " --list", " --merged", " --no-merged"
        )
        return either(options, concat(options, lists, anything))
    if command == "git reflog":
        changing = concat(ANYTHING, " ", either("expire", "delete", "drop"), MORE_WORDS)
        return without(concat(options, optional(" show", anything)), changing)
    if command == "git remote":
        return either(options, concat(" show -n ", repeat(either(NAME_CHAR, "-"), 1)))
    if command == "xargs":
        targets = either("echo", "printf", "wc", "grep", "egrep", "fgrep", "head", "tail")
        return concat(options, optional(optional(" --"), " ", targets, MORE_WORDS))
    operand = {
        "date": concat("+", IN_WORD),
        "git ls-remote": NOTHING,
        "hostname": NOTHING,
        "lsof": without(OPERAND, concat(either("+m", _NAMED_HOST), IN_WORD)),
        "man": without(OPERAND, anywhere("/")),
        "ps": without(OPERAND, concat(repeat(_LETTER), "e", repeat(_LETTER))),
        "ss": NOTHING,
        "tput": without(OPERAND, either("clear", "reset", "init")),
    }.get(command)
    return anything if operand is None else each(either(option, operand))


def _docker_listing() -> Pattern:
    other_daemon = either("-H", "-c", "--host", "--context", "--config", "--url", "--connection")
    return without(MORE_WORDS, anywhere(" ", other_daemon))


def sed_replacing(*more_options: str) -> Pattern:
    text = repeat(either(none_of("/\\;{}!# "), concat("\\", without(WORD_CHAR, one_of("/#")))))
    script = concat("s/", text, "/", text, "/", repeat(one_of("gpimIM123456789")))
    options = each(either("-E", "-r", "--regexp-extended", "--posix", *more_options))
    return concat(options, " ", script)


def sed_printing() -> Pattern:
    letters = repeat(one_of("nErz"))
    quiet = either(concat("-", letters, "n", letters), "--quiet", "--silent")
    option = either(concat("-", one_of("nErz"), letters), quiet, "--posix", "--")
    lines = concat(optional(NUMBER, optional(",", NUMBER)), "p")
    script = concat(lines, repeat(concat(";", optional(inside_word(" ")), lines)))
    selecting = concat(each(option), " ", quiet, each(option), " ", script)
    return either(concat(selecting, each(either(OPERAND, option))), sed_replacing())


def _jq() -> Pattern:
    loading = either("-f", "-L", "--from-file", "--rawfile", "--slurpfile", "--run-tests")
    boundary = without(chars(charset.ALL), NAME_CHAR)
    leaking = concat(
        ANYTHING, boundary, either("env", "include", "import"), optional(boundary, ANYTHING)
    )
    filtered = concat(each(concat("-", IN_WORD)), " ", OPERAND, MORE_WORDS)
    return without(filtered, anywhere(" ", loading), leaking)


def _test() -> Pattern:
    comparison = concat(" ", NUMBER, " -", either("eq", "ne", "lt", "le", "gt", "ge"), " ", NUMBER)
    unary = concat(" -", one_of("bcdefghkLnprsStuwxz"), " ", OPERAND)
    texts = each(concat(none_of("-=! "), IN_WORD))
    other_text = concat(" ", OPERAND, " != ", OPERAND)
    return concat(optional(" !"), either(texts, unary, comparison, other_text))


def _printf() -> Pattern:
    numbers = concat(" ", OPERAND, each(concat(NUMBER, optional(".", NUMBER))))
    text = concat(optional(" --"), optional(" ", OPERAND, MORE_WORDS))
    conversion = concat("%", repeat(one_of("-+#.0123456789")), one_of("diouxXeEfFgGn"))
    return either(without(text, anywhere(conversion)), without(numbers, anywhere("%n")))


def _uniq() -> Pattern:
    skipping = concat(one_of("fsw"), " ", NUMBER)
    return each(concat("-", either(_LETTERS, concat("-", ANY_WORD), skipping)))


GRAMMARS: dict[str, Callable[[], Pattern]] = {
    **dict.fromkeys(_ANY_OPTIONS.split(), lambda: MORE_WORDS),
    **{command: partial(_with_options, command) for command in OPTIONS},
    "cd": lambda: concat(" ", OPERAND),
    "docker images": _docker_listing,
    "docker ps": _docker_listing,
    "history": lambda: optional(" ", NUMBER),
    "ifconfig": lambda: optional(" ", _LETTER, repeat(NAME_CHAR)),
    "jq": _jq,
    "printf": _printf,
    "sed": sed_printing,
    "test": _test,
    "uniq": _uniq,
    "which": lambda: concat(
        each(either(OPERAND, "-a", "--help", "--version")), optional(" --", MORE_WORDS)
    ),
}
NEED_ARGUMENTS = ("cd", "jq", "sed")
