"""The files that Claude Code finds among a command's arguments."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from policylint.agents.claude.unchecked import unknown_variables
from policylint.agents.claude.wrappers import before_inspected
from policylint.model.action import Kind
from policylint.model.command import MORE_WORDS, encode, inside_word, words
from policylint.model.pattern import Pattern, concat, either, without

READERS = """
    awk base64 cat cd cmp column comm cp cut diff egrep expand fgrep file find fmt fold gawk grep
    head hexdump jq ls mawk md5sum mv nawk nl numfmt od paste pr rev rg sed sha1sum sha256sum sort
    stat strings tac tail tsort unexpand uniq wc
"""
_WRITERS = "cp mkdir mv rm rmdir sed tee touch"
_IMPLIED = {"cd": ["~"], "ls": ["."], "find": ["."], "rg": ["."]}
_DEVICES = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty")


class Operand(NamedTuple):
    kind: Kind
    path: str


class _Script(NamedTuple):
    """A program whose first operand is a pattern or script, unless an option `gives` it."""

    gives: str
    files: str
    valued: str


_GREP = _Script(
    "-e --regexp -f --file",
    "-f --file",
    "-A -B -C -m --after-context --before-context --context --max-count --include --exclude"
    " --include-dir --exclude-dir",
)
_AWK = _Script("-f --file -e --source", "-f --file", "-F -v --field-separator --assign")
_SCRIPTS = {
    **dict.fromkeys(("grep", "egrep", "fgrep", "git grep"), _GREP),
    **dict.fromkeys(("awk", "gawk", "mawk", "nawk"), _AWK),
    "rg": _GREP._replace(valued=f"{_GREP.valued} -t -T -g -r --type --type-not --glob --max-depth"),
    "sed": _Script("-e --expression -f --file", "-f --file", ""),
    "jq": _Script("-f --from-file", "-f --from-file", "--indent"),
}
_NAMED_VALUES = {"--arg": False, "--argjson": False, "--rawfile": True, "--slurpfile": True}
_VALUED = {
    "cut": "-d -f -b -c --delimiter --fields --bytes --characters --output-delimiter",
    "paste": "-d --delimiters",
    "column": "-s -o -c --separator --output-separator",
}
_FIND_PATHS = r"-(?:[ac]?newer\w*|samefile|i?path|i?wholename|i?lname)"


@cache
def reads_checked() -> Pattern:
    return _run_plainly([*READERS.split(), "git diff", "git grep"])


@cache
def writes_checked() -> Pattern:
    return _run_plainly(_WRITERS.split())


def _run_plainly(programs: Sequence[str]) -> Pattern:
    """With a variable among the arguments, none of them is checked."""
    named = words(concat(before_inspected(), either(*programs), MORE_WORDS))
    return without(named, unknown_variables())


def unwrapped(argv: Sequence[str]) -> Sequence[str]:
    """The words from the last place where a program may stand."""
    state, start = before_inspected(), 0
    for number, word in enumerate(argv[:-1], 1):
        state = state.after(inside_word(word) + " ")
        if state.nullable:
            start = number
    return argv[start:]


def is_checked(command: str) -> bool:
    subject = encode(command)
    return reads_checked().matches(subject) or writes_checked().matches(subject)


def operands(argv: Sequence[str], *, edits: bool) -> list[Operand]:
    """`edits` is false for a `sed` that is known only to print."""
    program, *arguments = argv
    if program == "git" and arguments:
        program = f"git {arguments.pop(0)}"
    paths = list(_paths(program, arguments))
    if program in ("cp", "mv"):
        # The last operand is also taken for a folder.
        inside = [posixpath.join(paths[-1], PurePosixPath(own).name) for own in paths[:-1]]
        written = paths if program == "mv" else paths[-1:]
        return [*_each(Kind.READ, paths[:-1]), *_each(Kind.WRITE, [*written, *inside])]
    if program == "sed" and edits:
        return [*_each(Kind.READ, paths), *_each(Kind.WRITE, paths)]
    if program == "tee":
        return _each(Kind.WRITE, [path for path in paths if path not in _DEVICES])
    if program in _WRITERS.split() and program != "sed":
        return _each(Kind.WRITE, paths)
    return _each(Kind.READ, paths or _IMPLIED.get(program, []))


def _each(kind: Kind, paths: Sequence[str]) -> list[Operand]:
    return [Operand(kind, path) for path in paths]


def _paths(program: str, arguments: Sequence[str]) -> Iterator[str]:
    if program == "find":
        for earlier, word in pairwise(["find", *arguments]):
            is_value = earlier.startswith("-") and earlier not in ("-H", "-L", "-P")
            if re.fullmatch(_FIND_PATHS, earlier) or not (is_value or word.startswith("-")):
                yield word
    else:
        script = _SCRIPTS.get(program)
        yield from _after_script(
            script or _Script("", "", _VALUED.get(program, "")), arguments, script is not None
        )


def _after_script(grammar: _Script, arguments: Sequence[str], expects_script: bool) -> list[str]:
    gives, files, valued = (options.split() for options in grammar)
    named: list[str] = []
    positional: list[str] = []
    rest = iter(arguments)
    for word in rest:
        option, equals, value = word.partition("=")
        if word == "--":
            positional += rest
        elif not word.startswith("-"):
            positional.append(word)
        elif word in _NAMED_VALUES:
            _, value = next(rest, ""), next(rest, "")
            named += [value] * _NAMED_VALUES[word]
        elif option in gives or option in valued:
            value = value if equals else next(rest, "")
            named += [value] * (option in files)
            expects_script &= option not in gives
        elif option in ("--files0-from", "--from-file", "--to-file"):
            named.append(value)
    return [path for path in (*named, *positional[expects_script:]) if path]
