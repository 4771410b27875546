"""Realistic actions to try before any search, and where no search reaches."""

import shlex
from collections.abc import Iterable, Iterator

from policylint.model.action import Action, Kind, Places
from policylint.model.rule import Rule

ELSEWHERE = "/srv/notes.txt"
EVERYDAY = {
    Kind.SHELL: ("make deploy", "export PATH=bin", "ls", "git status"),
    Kind.READ: ("example", "~/notes.txt"),
    Kind.WRITE: ("example", "~/notes.txt"),
    Kind.FETCH: ("https://example.com/",),
    Kind.MCP: ("example/example",),
}


def examples_of(rule: Rule) -> list[Action]:
    return [action for glob in rule.globs if glob.kind is rule.kind for action in glob.examples()]


def respelt(action: Action) -> Iterator[Action]:
    """Spellings that some agents take for the same action, and others do not."""
    kind, text, _ = action
    if kind is Kind.SHELL:
        texts = [f"./{text}", f"{text} $FILE", f"timeout 60 {text}"]
        texts += [each.value for each in quoted(action)]
    else:
        folder, slash, name = text.rpartition("/")
        texts = [text.upper(), folder + slash + name.upper()] if kind.is_path else []
    return (Action(kind, each) for each in texts)


def quoted(action: Action) -> Iterator[Action]:
    """The command with one word quoted whole, and then with one quoted in part."""
    words = action.value.split(" ")
    for kept in (0, 1):
        for number, word in enumerate(words):
            for quote in "\"'" if word[kept:] and shlex.quote(word) == word else "":
                spelling = f"{word[:kept]}{quote}{word[kept:]}{quote}"
                yield Action(
                    Kind.SHELL, " ".join((*words[:number], spelling, *words[number + 1 :]))
                )


def with_operands(line: str, guarded: Iterable[Action], places: Places) -> list[Action]:
    """The command on guarded files, and on one outside the project."""
    paths = [places.absolute(a.value) if "~" in a.value else a.value for a in guarded]
    operands = map(shlex.quote, (*paths, ELSEWHERE))
    texts = (f"{line} {before}{operand}" for operand in operands for before in ("", "example "))
    return [Action(Kind.SHELL, text) for text in texts]
