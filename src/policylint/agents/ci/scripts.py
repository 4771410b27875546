"""Finds the commands in a job's script that start an agent."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from policylint.syntax.excerpt import Excerpt
from policylint.syntax.shell import SimpleCommand, parse_shell

_PROGRAMS = {
    "claude": r"claude|@anthropic-ai/claude-code",
    "codex": r"codex|@openai/codex",
    "gemini": r"gemini|@google/gemini-cli",
    "opencode": r"opencode|opencode-ai",
    "cursor": r"cursor-agent|agent",
}
_BEFORE = r"sudo|env|exec|time|timeout|nohup|stdbuf|npx|bunx|pnpm|yarn|dlx"
_BEFORE += r"|-[\w=-]+|[\d.]+[smh]?|\w+=.*|\u2039.*"
_NO_SESSION = (
    r"(?:-v|-h|--version|--help|mcp|extensions?|skills?|hooks?|plugins?|config|auth|update)(?: .*)?"
)
# What tells a session from another use of the program.
_SESSION = {
    "claude": r"(?:.* )?(?:-p|--print|--dangerously-skip-\S+|--allowed-?[tT]ools)(?:[ =].*)?",
    "codex": r"(?:.* )?(?:exec|e)(?: .*)?",
    "gemini": r".+",
    "opencode": r"(?:.* )?run(?: .*)?",
    "cursor": r"(?:.* )?(?:-p|--print)(?: .*)?",
}


class AgentStart(NamedTuple):
    agent: str
    program: Excerpt
    words: list[Excerpt]
    variables: Mapping[str, Excerpt]


def calls_in(script: Excerpt, variables: Mapping[str, Excerpt]) -> Iterator[AgentStart]:
    """A variable that the script sets more than once, or in a branch, is taken to be unknown."""
    if not re.search(r"\b(?:claude|codex|gemini|opencode|agent)\b", script.text):
        return
    known = dict(variables)
    for command in parse_shell(script.text).commands:
        own = known if not command.words or command.argv[0] == "export" else dict(known)
        spelt = [*_spelt(command, script)]
        for word in (own for own in spelt if re.match(r"\w+\+?=", own.text)):
            name, _, value = word.text.partition("=")
            is_once = len(re.findall(rf"\b{name.rstrip('+')}\+?=", script.text)) == 1
            is_plain = own is not known or (is_once and not command.within and value[:1] != "(")
            values = word.cut(len(name) + 1).words(known.get)
            own.pop(name.rstrip("+"), None)
            if is_plain and len(values) == 1:
                own[name] = values[0]
        words = [word for text in spelt for word in text.words(known.get)]
        while words and re.fullmatch(_BEFORE, words[0].text, re.DOTALL) and not _agent_of(words[0]):
            words.pop(0)
        agent = _agent_of(words[0]) if words else None
        line = " ".join(re.sub(r"\s", "_", word.text) for word in words[1:])
        if agent == "cursor" and "cursor" not in script.whole.source.text.lower():
            continue
        if agent and re.fullmatch(_SESSION[agent], line) and not re.fullmatch(_NO_SESSION, line):
            yield AgentStart(agent, words[0], words[1:], own)


def _spelt(command: SimpleCommand, script: Excerpt) -> Iterator[Excerpt]:
    """Its assignments and words, without the redirections among them."""
    at = command.start
    for word in (*command.assignments, *command.words):
        if (start := script.text.find(word.text, at)) >= 0:
            at = start + len(word.text)
            yield script.cut(start, at)


def _agent_of(word: Excerpt) -> str | None:
    for agent, names in _PROGRAMS.items():
        if re.fullmatch(rf"(?:\S*/bin/)?(?:{names})(?:@\S+)?", word.text):
            return agent
    return None
