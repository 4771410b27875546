"""Codex's one built-in guard: `rm` with a force option, wherever it is spelt out in a line."""

from collections.abc import Iterator, Sequence

from policylint.agents.codex import lines
from policylint.model import command
from policylint.model.command import ANY_WORD, WORD_CHAR
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    concat,
    either,
    intersection,
    literal,
    none_of,
    optional,
    repeat,
    without,
)
from policylint.syntax.shell import parse_shell

_SHELLS = ("sh", "bash", "zsh")
_SCRIPT_FLAGS = ("-c", "-lc")
_ENV_FLAGS = ("-i", "--ignore-environment")

_REST_OF_WORD = repeat(WORD_CHAR)
FOLDER = optional(_REST_OF_WORD, "/")
_ENV_SETTING = concat(none_of(" -="), _REST_OF_WORD, "=", _REST_OF_WORD)
_FORCE = either("--force", concat("-", optional(none_of(" -"), _REST_OF_WORD), "f", _REST_OF_WORD))


def _surely() -> Pattern:
    folder = optional(repeat(none_of(" =")), "/")  # with `=`, the word may be an assignment
    settings = repeat(concat(either(*_ENV_FLAGS, _ENV_SETTING), " "))
    wrapper = concat(folder, either("sudo ", concat("env ", settings, optional("-- "))))
    operands = repeat(concat(without(ANY_WORD, literal("--")), " "))
    words = concat(repeat(wrapper), folder, "rm ", operands, _FORCE)
    rest = optional(lines.GAP, repeat(none_of("'\"\\$`;&|<>(){}[]#=")))
    through_option = intersection([lines.LITERAL_WORDS, command.words(words)])
    return concat(through_option, optional(lines.GAP, lines.LITERAL_WORDS), rest)


def _possibly() -> Pattern:
    script = concat(either(*_SHELLS), " ", ANYTHING, either(*_SCRIPT_FLAGS))
    wrapped = concat(either("sudo ", "env ", "trap ", script), ANYTHING, "r", ANYTHING, "m")
    assignments = optional(_REST_OF_WORD, "=", ANYTHING, " ")
    return command.words(
        concat(assignments, FOLDER, either("rm ", wrapped), ANYTHING, "f", ANYTHING)
    )


# Scripts within scripts are not regular, so `is_forced_rm` settles what lies between these two.
SURELY = _surely()
POSSIBLY = _possibly()


def is_forced_rm(words: Sequence[str]) -> bool:
    pending = [words]
    while pending:
        program, *arguments = pending.pop() or [""]
        name = program.rpartition("/")[2]
        if name == "rm":
            options = arguments[: arguments.index("--")] if "--" in arguments else arguments
            if any(_FORCE.matches(command.inside_word(option)) for option in options):
                return True
        else:
            pending += _wrapped(name, arguments)
    return False


def _wrapped(name: str, arguments: list[str]) -> Iterator[list[str]]:
    if name == "sudo":
        yield arguments
    elif name == "env":
        own = next((n for n, word in enumerate(arguments) if not _is_env_s(word)), len(arguments))
        yield _after_dashes(arguments[own:])
    elif name == "trap":
        for action in _after_dashes(arguments)[:1]:
            yield from () if action.startswith("-") else _commands_in(action)
    elif name in _SHELLS and len(arguments) == 2 and arguments[0] in _SCRIPT_FLAGS:
        yield from _commands_in(arguments[1])


def _is_env_s(word: str) -> bool:
    return word in _ENV_FLAGS or _ENV_SETTING.matches(command.inside_word(word))


def _after_dashes(words: list[str]) -> list[str]:
    return words[1:] if words[:1] == ["--"] else words


def _commands_in(script: str) -> Iterator[list[str]]:
    """Codex leaves out the words that it cannot know, and commands whose program is one."""
    line = parse_shell(script)
    for simple in () if line.broken else line.commands:
        words = lines.literal_words(simple)
        if words and words[0] is not None:
            yield [word for word in words if word is not None]
