"""The commands that Gemini CLI deems safe or dangerous, when a rule for the whole tool decides.

It reads the words with a simpler splitter than bash's: a variable is empty, and a `#` starts a
comment even inside a word.
"""

import posixpath
import re
from functools import lru_cache, partial
from typing import NamedTuple

from policylint.model import charset, command
from policylint.model.action import Places
from policylint.model.command import ANY_WORD, MORE_WORDS, WORD_CHAR, inside_word
from policylint.model.pattern import (
    ANYTHING,
    EMPTY,
    Pattern,
    chars,
    concat,
    deferred,
    either,
    intersection,
    none_of,
    one_of,
    optional,
    repeat,
    view,
    without,
)

_HARMLESS = "echo expr false id pwd seq tr true uname which whoami __write"
_READERS = "cat cut head ls nl numfmt paste rev stat tac tail uniq wc __read"
_FIND_ACTIONS = "-exec -execdir -ok -okdir -delete -fls -fprint -fprint0 -fprintf"
_GIT_VALUED = "-C --exec-path --git-dir --namespace --super-prefix --work-tree"
_BRANCH_LISTS = "--list -l --show-current -a --all -r --remotes -v -vv --verbose"
_SYSTEM_FOLDERS = "/usr/bin /bin /usr/local/bin /opt/homebrew/bin /usr/sbin /sbin"
_DEEPEST_DETOUR = 3  # folders that a path may enter and leave again with `..`

_UNQUOTED = charset.Translation({"'": "", '"': "", "\t": " "})
_REST = repeat(WORD_CHAR)
_OPTION = concat("-", _REST)
_TOKEN = (
    r"""(?s)'[^']*'|"(?:[^"\\]|\\.)*"|(#.*|\\?\n|\s)|\\.|(&&|\|[|&]|;;|<<<|>>|[<>]&|[&;()|<>])"""
)


class KnownSafe(NamedTuple):
    """Shells that are given nothing but such `commands`: with `-lc`, and with `-c`."""

    commands: Pattern
    login_scripts: Pattern
    scripts: Pattern


@lru_cache(maxsize=16)
def known_safe(places: Places) -> KnownSafe:
    def commands() -> Pattern:
        # A quoted `$` reaches the test of paths, and fails it.
        unquoted = repeat(none_of(command.encode("'$'")[1]))
        reading = _before_comment(_reading(_inside(places)))
        return either(_before_comment(_pathless()), intersection([reading, unquoted]))

    def scripts(flag: str) -> Pattern:
        return _safe_script(flag, either(_pathless(), _reading(_inside(places))))

    builders = (commands, partial(scripts, "-lc"), partial(scripts, "-c"))
    return KnownSafe(*(deferred(build, nullable=False) for build in builders))


def may_be_safe(program: str) -> bool:
    names = f"{_HARMLESS} {_READERS} cd grep rg base64 find sed git"
    return program.rpartition("/")[2] in names.split()


DANGEROUS = deferred(lambda: _before_comment(_dangerous()), nullable=False)


def as_one_command(line: str) -> str:
    """The subject of a whole line: to the splitter, its operators are further words."""

    def plain(token: re.Match[str]) -> str:
        return " " if token[1] else f" '{token[2]}' " if token[2] else token[0]

    return command.encode(re.sub(_TOKEN, plain, line))


def _names(text: str) -> Pattern:
    return either(*text.split())


def _each(word: Pattern, least: int = 0) -> Pattern:
    return repeat(concat(" ", word), least)


def _some(word: Pattern) -> Pattern:
    return concat(_each(ANY_WORD), " ", word, MORE_WORDS)


def _valued(names: str) -> Pattern:
    return concat(_names(names), optional("=", _REST))


def _before_comment(inner: Pattern) -> Pattern:
    whole = intersection([command.words(inner), repeat(none_of("#"))])
    return concat(whole, optional("#", ANYTHING))


def _inside(places: Places) -> Pattern:
    """Words that, read as paths, stay in the project."""
    name = concat("/", without(repeat(none_of("/ `"), 1), either(".", "..")))
    detour = stay = either("/", "/.")
    for _ in range(_DEEPEST_DETOUR):
        detour = either(stay, concat(name, repeat(detour), "/.."))
    below = repeat(either(name, detour))
    roots = {places.root, f"../{posixpath.basename(places.root)}"}
    if places.root.startswith(f"{places.home}/") or places.root == places.home:
        roots.add("~" + places.root.removeprefix(places.home))
    relative = without(below.after("/"), concat(one_of("/~"), ANYTHING))
    letter = chars(charset.LETTERS | charset.DIGITS | charset.of("_"))
    variable = concat("$", either(repeat(letter, 1), concat("{", repeat(none_of("}"), 1), "}")))
    lone_dollar = concat("$", optional(without(WORD_CHAR, letter, one_of("{*@#?!-")), ANYTHING))
    return without(
        either(relative, concat(either(*map(inside_word, sorted(roots))), below)),
        concat(repeat(variable, 1), either("/", "~", "../"), ANYTHING),
        concat(ANYTHING, lone_dollar),
    )


def _pathless() -> Pattern:
    return either(concat(_names(_HARMLESS), MORE_WORDS), _git_viewing())


def _reading(inside: Pattern) -> Pattern:
    operand = without(inside, _OPTION, EMPTY)
    option = concat("-", repeat(none_of(" =")), optional("=", inside))
    argument = either(operand, option)
    pattern_file = without(concat("-f", _REST), concat("-f", inside))
    searched = without(argument, pattern_file)
    loose = either(operand, _OPTION)
    number = repeat(chars(charset.DIGITS), 1)
    return either(
        concat(_names(_READERS), _each(argument)),
        concat("cd", _each(_OPTION), " ", operand, _each(loose)),
        concat("grep", _each(searched)),
        concat(_names(_SYSTEM_FOLDERS), "/rg", _each(without(searched, _rg_runs()))),
        concat("base64", _each(without(loose, _base64_writes()))),
        concat("find", _each(without(loose, _names(_FIND_ACTIONS)))),
        concat("sed -n ", number, optional(",", number), "p", optional(" ", inside)),
    )


def _safe_script(flag: str, safe: Pattern) -> Pattern:
    """`bash -lc 'ls && pwd'`. In the script, a quoted blank still parts two words."""
    shell = concat(either("bash ", "zsh "), f"{flag} ")
    plain = none_of("()<>;&|\n'\"\\#`")
    quoted = either(plain, *(concat(quote, repeat(plain), quote) for quote in "'\""))
    part = intersection([view(_UNQUOTED, safe), repeat(quoted)])
    blanks = repeat(one_of(" "))
    joint = concat(blanks, either("&&", "||", ";", "|", "\n"), blanks)
    script = concat(shell, part, repeat(concat(joint, part)))
    return intersection([command.words(concat(shell, ANY_WORD)), command.joined(script)])


def _dangerous() -> Pattern:
    symbolic = either("--symbolic", without(concat("-", _REST, "s", _REST), concat("--", _REST)))
    alone = either(
        concat("ln", _some(symbolic)),
        concat("rm ", either("-f", "-rf", "-fr"), MORE_WORDS),
        concat("find", _some(_names(_FIND_ACTIONS))),
        concat(optional(_REST, "/"), "rg", optional(".exe"), _some(_rg_runs())),
        concat("base64", _some(_base64_writes())),
        _git_dangerous(),
    )
    return concat(repeat(concat("sudo ")), alone)


def _rg_runs() -> Pattern:
    return either(_valued("--pre --hostname-bin"), "--search-zip", "-z")


def _base64_writes() -> Pattern:
    return either(concat("-o", _REST), _valued("--output"))


def _git() -> Pattern:
    """`git` and its own options, up to the sub-command."""
    valued = _names(_GIT_VALUED)
    return concat(
        "git", _each(either(concat(valued, " ", ANY_WORD), without(_OPTION, valued))), " "
    )


def _git_viewing() -> Pattern:
    viewing = concat(_git(), _names("status log diff show branch"), MORE_WORDS)
    return without(viewing, _git_dangerous())


def _git_dangerous() -> Pattern:
    effects = either(_valued("--output --exec"), _names("--ext-diff --textconv --paginate"))
    listing = either(_names(_BRANCH_LISTS), concat("--format=", _REST))
    changing = without(ANY_WORD, listing)
    return either(
        concat("git", _some(either(concat("-c", _REST), _valued("--config-env")))),
        concat(_git(), _names("status log diff show"), _some(effects)),
        concat(_git(), "branch", _some(changing)),
    )
