"""A shell line as plain data. What to make of it is each dialect's business."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from policylint.model.command import split


class Construct(StrEnum):
    """Shell syntax beyond words joined by `&&`, `||`, `;` and newlines."""

    PIPELINE = "pipeline"
    BACKGROUND = "background job"
    NEGATION = "negation"
    SUBSHELL = "subshell"
    GROUP = "command group"
    LOOP = "loop"
    CONDITIONAL = "conditional"
    FUNCTION = "function"
    TEST = "test expression"  # `[ … ]` and `[[ … ]]`
    DECLARATION = "declaration"  # `export`, `local`, `declare`, `unset` and the like
    ASSIGNMENT = "assignment"
    REDIRECTION = "redirection"
    HEREDOC = "here-document"
    SUBSTITUTION = "command substitution"
    PROCESS_SUBSTITUTION = "process substitution"
    VARIABLE = "variable"
    ARITHMETIC = "arithmetic"
    DOLLAR_QUOTE = "dollar quote"  # `$'…'` and `$"…"`
    COMMENT = "comment"


class Word(NamedTuple):
    """One word or assignment, as spelt."""

    text: str

    @property
    def value(self) -> str:
        """Unquoted, and not expanded."""
        return " ".join(split(self.text))


class Redirect(NamedTuple):
    """`2> log` has the descriptor `2`. A here-document's target is its delimiter."""

    operator: str
    target: Word
    descriptor: str = ""

    @property
    def writes(self) -> bool:
        """Whether the target is a file that is opened for writing."""
        if self.operator == ">&":
            return not re.fullmatch(r"\d+-?|-", self.target.value)
        return self.operator in (">", ">>", ">|", "&>", "&>>", "<>")

    @property
    def reads(self) -> bool:
        return self.operator in ("<", "<>")


class SimpleCommand(NamedTuple):
    """A simple command, a declaration, a test expression, or assignments alone (no `words`).

    `text` is the source of tree-sitter's node, which leaves out trailing redirections; `statement`
    has them where tree-sitter hangs them on this very command. `redirects` are those that bash
    applies to it, an enclosing group's or loop's included. `within` is what encloses it.
    """

    text: str
    statement: str
    words: tuple[Word, ...]
    assignments: tuple[Word, ...] = ()
    redirects: tuple[Redirect, ...] = ()
    within: frozenset[Construct] = frozenset()
    node_type: str = "command"  # tree-sitter's name for it
    start: int = 0  # of `text` in the line, in characters

    @property
    def argv(self) -> tuple[str, ...]:
        return tuple(word.value for word in self.words)

    @property
    def spelling(self) -> str:
        """The words as spelt, one space apart, without assignments and redirections."""
        return " ".join(word.text for word in self.words)


class Line(NamedTuple):
    """Every command, nested ones too, in the order in which they start.

    `broken` means a syntax error; the rest is then what tree-sitter recovered. `node_types` has
    tree-sitter's name for each named node, for agents that accept only some.
    """

    commands: tuple[SimpleCommand, ...]
    redirects: tuple[Redirect, ...] = ()
    operators: tuple[str, ...] = ()  # `&&`, `||`, `;`, `|`, `|&`, `&`, a stray `;;`; no newlines
    constructs: frozenset[Construct] = frozenset()
    node_types: frozenset[str] = frozenset()
    broken: bool = False


DECLARING_WORDS = frozenset(
    ["declare", "typeset", "export", "readonly", "local", "unset", "unsetenv"]
)
# Words that tree-sitter-bash does not take for the name of a command.
KEYWORDS = frozenset(
    {"if", "then", "elif", "else", "fi", "case", "esac", "in", "function", "select"}
    | {"for", "while", "until", "do", "done"}
    | DECLARING_WORDS
)

_PLAIN_LINE = re.compile(
    r"[A-Za-z_./][\w./+-]*(?: (?:[\w./*~-][\w./*~+,:@%=-]*|\+[\w./:]+))*", re.A
)
_NUMBER = re.compile(r"-?(?:0x)?[0-9]+")
_PLAIN_TYPES = frozenset({"program", "command", "command_name", "word"})


@lru_cache(maxsize=4096)
def parse_shell(text: str) -> Line:
    """Substitutions nested deeper than `MAX_NESTING` are a `LimitError`."""
    if plain := plain_line(text):
        return plain
    from policylint.syntax.shell_tree import read_line

    return read_line(text)


def plain_line(text: str) -> Line | None:
    """What tree-sitter would make of one command of plain words, without the cost of loading it."""
    if not _PLAIN_LINE.fullmatch(text):
        return None
    words = text.split(" ")
    if words[0] in KEYWORDS:
        return None
    numbers = {"number"} if any(map(_NUMBER.fullmatch, words)) else set()
    command = SimpleCommand(text, text, tuple(map(Word, words)))
    return Line((command,), node_types=_PLAIN_TYPES | numbers)
