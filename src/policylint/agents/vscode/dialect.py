"""Decides a command line as VS Code does: each command in it, the line, and what it writes."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policylint.agents.vscode.terminal import FILE_WRITE, NO_COMMAND, CommandRule
from policylint.model.action import SUBJECTS, Action, Decision, Kind
from policylint.model.command import encode, inside_word
from policylint.model.glob import RuleSpec
from policylint.model.pattern import Pattern
from policylint.model.policy import Policy, Step
from policylint.model.rule import Origin, Role
from policylint.syntax.shell import Line, parse_shell

DEFAULT = Origin("no rule matches", Decision.ASK, Role.DEFAULT)
# VS Code does not take a lone expansion or a descriptor for a file.
_NO_FILE = r"""(?s)\d+|-|("?)(?:\$\w+|\$\{[^}]*\}|\$\(.*\)|`.*`)\1|[<>]\(.*\)"""


class Terminal(NamedTuple):
    """`targets` are the words that a line may not write to, and `writing` the commands that do.

    `doubt` says why there may be other rules than these.
    """

    rules: Sequence[CommandRule]
    targets: Pattern
    writing: Pattern
    doubt: str | None


class VSCodeDialect:
    """Without a `terminal`, one setting decides every line."""

    def __init__(self, terminal: Terminal | None) -> None:
        self._terminal = terminal

    def spell(self, spec: RuleSpec) -> str | None:
        from policylint.agents.vscode.spelling import describe

        return describe(spec)

    def steps(self, policy: Policy, action: Action) -> Sequence[Step]:
        step = policy.lookup(action)
        if action.kind is not Kind.SHELL or self._terminal is None:
            return [step]
        line = action.value.lstrip()
        if SUBJECTS[Kind.SHELL].matches(encode(line)):
            return [step]
        return self.line_steps(line)

    def line_steps(self, line: str) -> tuple[Step, ...]:
        """Decides any line from the rules themselves, without the table."""
        assert self._terminal
        parsed, rules = parse_shell(line), self._terminal.rules
        texts = [own.text for own in parsed.commands if own.node_type == "command"]
        if not texts:
            return (_step(line, NO_COMMAND),)
        parts = [_first(rules, text, whole_line=False) for text in texts]
        whole = _first(rules, line, whole_line=True)
        doubt = next((step.doubt for step in (whole, *parts) if step.doubt), self._terminal.doubt)
        if whole.decision is Decision.ALLOW:
            parts = [whole, *filter(_is_refused, parts)]
        elif _is_refused(whole):
            parts.append(whole)
        parts[0] = parts[0]._replace(doubt=doubt)
        return (*dict.fromkeys(parts), *_writes(self._terminal, parsed, line))


def _step(text: str, origin: Origin, doubt: str | None = None) -> Step:
    return Step(Action(Kind.SHELL, text), origin.decision, origin, doubt=doubt)


def _is_refused(step: Step) -> bool:
    return step.decision is Decision.ASK and step.origin is not DEFAULT


def _first(rules: Sequence[CommandRule], text: str, whole_line: bool) -> Step:
    doubt = None
    for rule in rules:
        if rule.whole_line == whole_line:
            if rule.texts.lower.matches(text):
                return _step(text, rule.origin, doubt)
            if rule.texts.doubt and rule.texts.upper.matches(text):
                doubt = rule.texts.doubt
    return _step(text, DEFAULT, doubt)


def _writes(terminal: Terminal, parsed: Line, line: str) -> Iterator[Step]:
    """A redirection from a file counts too."""
    named = (own.target for own in parsed.redirects if not own.operator.startswith("<<"))
    paths = (posixpath.normpath(own.value) for own in named if not re.fullmatch(_NO_FILE, own.text))
    redirects = any(terminal.targets.matches(inside_word(path)) for path in paths)
    if redirects or any(terminal.writing.matches(encode(own.text)) for own in parsed.commands):
        yield _step(line, FILE_WRITE)
