"""The commands that run with no rule: read-only ones, and in `acceptEdits` mode a few that write."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from policylint.agents.claude.read_only_options import OPTIONS
from policylint.agents.claude.wrappers import DURATION, NAME_CHAR, NUMBER
from policylint.model import charset
from policylint.model.action import Decision, Kind
from policylint.model.command import (
    ANY_WORD,
    GLOBBING,
    MORE_WORDS,
    WORD_CHAR,
    containing_unquoted,
    inside_word,
    words,
)
from policylint.model.glob import Glob
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    chars,
    concat,
    deferred,
    either,
    none_of,
    one_of,
    optional,
    repeat,
    without,
)
from policylint.model.rule import Origin, Rule

READ_ONLY = Origin("a built-in read-only command", Decision.ALLOW)

_ANY_OPTIONS = [
    "basename",
    "cal",
    "cat",
    "cmp",
    "column",
    "comm",
    "cut",
    "df",
    "diff",
    "dirname",
    "du",
    "echo",
    "expand",
    "expr",
    "false",
    "find",
    "fmt",
    "fold",
    "free",
    "groups",
    "head",
    "hexdump",
    "id",
    "locale",
    "ls",
    "nl",
    "nproc",
    "numfmt",
    "od",
    "paste",
    "pr",
    "readlink",
    "realpath",
    "rev",
    "seq",
    "sleep",
    "stat",
    "strings",
    "tac",
    "tail",
    "tr",
    "true",
    "tsort",
    "type",
    "uname",
    "unexpand",
    "uptime",
    "wc",
] + ["docker ps", "docker images"]
_TAKE_GLOBS = [
    "basename",
    "cat",
    "cd",
    "cmp",
    "column",
    "cut",
    "df",
    "diff",
    "dirname",
    "du",
    "echo",
    "egrep",
    "fgrep",
    "grep",
    "head",
    "hexdump",
    "ls",
    "md5sum",
    "nl",
    "od",
    "readlink",
    "realpath",
    "rev",
    "sha1sum",
    "sha256sum",
    "stat",
    "strings",
    "tac",
    "tail",
    "tr",
    "wc",
]
_EXACTLY = ("pwd", "whoami", "ip addr", "node -v", "node --version", "python --version")
_EXACTLY += ("python3 --version", "claude -h", "claude --help", "arch", "arch --help", "arch -h")

_IN_WORD = repeat(WORD_CHAR)
_OPERAND = concat(none_of("- "), _IN_WORD)
_LETTERS = repeat(chars(charset.LETTERS), 1)


def _each(word: Pattern) -> Pattern:
    return repeat(concat(" ", word))


def _holding(*parts: Pattern | str) -> Pattern:
    return concat(ANYTHING, *parts, ANYTHING)


def _option(command: str) -> Pattern:
    """One safe option with its value. Only options without a value can be bundled."""
    found: list[Pattern] = []
    for entry in OPTIONS[command].split():
        name, _, value = entry.partition("=")
        spelling = either(name) if name.startswith("--") else concat("-", one_of(name[1:]))
        if value:
            sorts = name == "--sort" and command.startswith("git")
            argument = NUMBER if value == "N" else ANY_WORD if sorts else _OPERAND
            found.append(concat(spelling, one_of(" ="), argument))
        else:
            found.append(
                spelling if name.startswith("--") else concat("-", repeat(one_of(name[1:]), 1))
            )
    if command.startswith("git") and command != "git remote":
        found.append(concat("-", NUMBER))
    if command in ("grep", "egrep", "fgrep", "rg"):
        found.append(concat("-", one_of("ABCm"), NUMBER))
    return either(*found)


def _with_options(command: str) -> Pattern:
    option = _option(command)
    anything = concat(_each(either(option, _OPERAND, "-")), optional(" --", MORE_WORDS))
    if command in ("git branch", "git tag"):
        lists = either(" -l", " --list", " --merged", " --no-merged")
        return either(_each(option), concat(_each(option), lists, anything))
    if command == "git reflog":
        return concat(_each(option), optional(" show", anything))
    if command == "git remote":
        return either(_each(option), concat(" show -n ", repeat(either(NAME_CHAR, "-"), 1)))
    if command == "xargs":
        targets = either("echo", "printf", "wc", "grep", "egrep", "fgrep", "head", "tail")
        return concat(_each(option), optional(" ", targets, MORE_WORDS))
    operand = {
        "date": concat("+", _IN_WORD),
        "hostname": NOTHING,
        "git ls-remote": NOTHING,
        "ss": NOTHING,
        "ps": without(_OPERAND, concat(repeat(chars(charset.LETTERS)), "e", optional(_LETTERS))),
        "lsof": without(_OPERAND, concat("+m", _IN_WORD)),
        "tput": without(_OPERAND, either("clear", "reset", "init")),
    }.get(command)
    return anything if operand is None else _each(either(option, operand))


def _sed_printing() -> Pattern:
    option = either(concat("-", repeat(one_of("nErz"), 1)), "--quiet", "--silent", "--posix")
    quiet = either(
        concat("-", repeat(one_of("Erz")), "n", repeat(one_of("nErz"))), "--quiet", "--silent"
    )
    lines = concat(optional(NUMBER, optional(",", NUMBER)), "p")
    script = concat(lines, repeat(concat(";", optional(inside_word(" ")), lines)))
    return concat(_each(option), " ", quiet, _each(option), " ", script, _each(_OPERAND))


def _sed_replacing(*more_options: str) -> Pattern:
    text = repeat(either(none_of("/\\; "), concat("\\", WORD_CHAR)))
    script = concat("s/", text, "/", text, "/", repeat(one_of("gpimIM123456789")))
    return concat(
        _each(either("-E", "-r", "--regexp-extended", "--posix", *more_options)), " ", script
    )


@cache
def sed_only_prints() -> Pattern:
    return words(concat("sed", either(_sed_printing(), _sed_replacing())))


def _jq() -> Pattern:
    loading = either("-f", "-L", "--from-file", "--rawfile", "--slurpfile", "--run-tests")
    name = concat(none_of(".$"), either("env", "include", "import"))
    standing_alone = either(
        "", concat(chars(~(charset.LETTERS | charset.DIGITS | charset.of("_"))), ANYTHING)
    )
    return without(
        concat(_each(concat("-", _IN_WORD)), " ", _OPERAND, MORE_WORDS),
        _holding(" ", loading),
        concat(ANYTHING, name, standing_alone),
    )


def _test() -> Pattern:
    comparison = either("-eq", "-ne", "-lt", "-le", "-gt", "-ge")
    unary = concat(" -", one_of("bcdefghkLnprsSuwxz"), " ", _OPERAND)
    return either(optional(" ", _OPERAND), unary, concat(" ", NUMBER, " ", comparison, " ", NUMBER))


def _printf() -> Pattern:
    numbers = concat(" ", _OPERAND, _each(NUMBER))
    text = concat(optional(" --"), optional(" ", _OPERAND, MORE_WORDS))
    conversion = concat("%", repeat(one_of("-+#.0123456789")), one_of("diouxXeEfFgGn"))
    return either(without(text, _holding(conversion)), without(numbers, _holding("%n")))


_ARGUMENTS: dict[str, Callable[[], Pattern]] = {
    **dict.fromkeys(_ANY_OPTIONS, lambda: MORE_WORDS),
    **{command: partial(_with_options, command) for command in OPTIONS},
    "cd": lambda: concat(" ", _OPERAND),
    "history": lambda: optional(" ", NUMBER),
    "ifconfig": lambda: optional(" ", chars(charset.LETTERS), repeat(NAME_CHAR)),
    "jq": _jq,
    "printf": _printf,
    "sed": lambda: either(_sed_printing(), _sed_replacing()),
    "test": _test,
    "uniq": lambda: _each(
        either(
            concat("-", _LETTERS), concat("--", ANY_WORD), concat("-", one_of("fsw"), " ", NUMBER)
        )
    ),
    "which": lambda: _each(either(_OPERAND, "-a", "--version")),
}
_NEED_ARGUMENTS = ("cd", "jq", "sed")


def _arguments(command: str) -> Pattern:
    """All that may follow the command's name."""
    refused = [containing_unquoted("$`!{}"), _holding(" ~")]
    if command not in _TAKE_GLOBS:
        refused.append(GLOBBING)
    if command != "echo":
        refused.append(words(_holding(one_of("$`"))))
    if command in OPTIONS:
        refused.append(words(_holding("{", _IN_WORD, either(",", ".."))))
    return without(words(_ARGUMENTS[command]()), *refused)


@cache
def read_only_entries() -> list[Rule]:
    wrapper = either(concat("timeout ", DURATION), "command", "command -p", "builtin", "noglob")
    before = words(repeat(concat(wrapper, " ")))
    entries = []
    for command in _ARGUMENTS:
        arguments = deferred(partial(_arguments, command), nullable=command not in _NEED_ARGUMENTS)
        bare = concat(words(either(command)), arguments)
        entries.append(_entry(READ_ONLY, concat(before, bare), bare, f"{command} *"))
    for command in _EXACTLY:
        bare = words(either(command))
        entries.append(_entry(READ_ONLY, concat(before, bare), bare, command))
    return entries


def editing_entries(origin: Origin) -> Iterator[Rule]:
    """Wrappers and variables are not looked through here."""
    for program in ("mkdir", "touch", "rm", "rmdir", "cp"):
        yield _entry(origin, words(concat(program, MORE_WORDS)), None, f"{program} *")
    arguments = deferred(
        lambda: concat(_sed_replacing("-i", "--in-place"), _each(_OPERAND)), nullable=False
    )
    yield _entry(origin, words(concat("sed", arguments)), None, "sed -i *")


def _entry(origin: Origin, pattern: Pattern, bare: Pattern | None, text: str) -> Rule:
    return Rule(Kind.SHELL, pattern, Decision.ALLOW, origin, (Glob(Kind.SHELL, text),), bare)
