"""How OpenCode takes a shell line apart: each command as spelt, and the folders that some name."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache

from policylint.agents.opencode.builtin import EXTERNAL
from policylint.agents.opencode.config import Permission
from policylint.agents.opencode.matching import deciding, language
from policylint.agents.opencode.spelling import spell
from policylint.model import charset
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import MORE_WORDS, encode
from policylint.model.glob import RuleSpec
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
)
from policylint.model.policy import Policy, Step
from policylint.model.rule import Origin, Rule
from policylint.syntax.shell import DECLARING_WORDS, SimpleCommand, parse_shell
from policylint.workspace import Workspace

MOVES = ("cd", "chdir", "popd", "pushd", "push-location", "set-location")
_READERS = (*MOVES, "cat", "get-content")
_WRITERS = (
    *("rm", "cp", "mv", "mkdir", "touch", "chmod", "chown", "set-content", "add-content"),
    *("copy-item", "move-item", "remove-item", "new-item", "rename-item"),
)

_NEEDS_NO_RULE = Origin("cd, assignments and [ tests ] need no rule", Decision.ALLOW)
_GAP = one_of(encode("a\tb")[1] + " ")
_BLANKS = concat(_GAP, repeat(one_of(encode("a  \tb")[2:4])))
_IN_WORD = none_of(encode("a\tb")[1] + " ")


@cache
def _assignments() -> tuple[Pattern, Pattern]:
    """One assignment, and any number of them before a command."""
    name = repeat(chars(charset.LETTERS | charset.DIGITS | charset.of("_")), 1)
    one = concat(name, optional("[", name, "]"), either("=", "+="), repeat(_IN_WORD))
    return one, repeat(concat(one, _BLANKS))


def unchecked_commands(entries: Sequence[Permission]) -> Rule:
    """Commands that are matched against no pattern. Only denying the whole tool stops them."""
    assignment, prefix = _assignments()
    rest = either(MORE_WORDS, concat(_GAP, ANYTHING))
    pattern = either(
        concat(prefix, either(assignment, concat(either(*MOVES), rest))),
        concat(either(*DECLARING_WORDS), rest),
        concat("[", ANYTHING, "]"),
    )
    withheld = _withholding(entries)
    return Rule(Kind.SHELL, NOTHING if withheld else pattern, Decision.ALLOW, _NEEDS_NO_RULE)


def _withholding(entries: Sequence[Permission]) -> Origin | None:
    """The rule for which the model is not offered the shell at all."""
    last = next(entry for entry in reversed(entries) if language(entry.key).matches("bash"))
    return last.origin if last.pattern == "*" and last.decision is Decision.DENY else None


def leaving_project(kind: Kind) -> Pattern:
    """Commands with an operand that may lie outside, which `external_directory` then decides."""
    programs = either(*(_READERS if kind is Kind.READ else _WRITERS))
    home = one_of("/~" + encode("'~'")[1])
    outside = either(concat(_BLANKS, optional(one_of("'\"")), home), concat(_GAP, ANYTHING, ".."))
    return concat(_assignments()[1], programs, optional(_GAP, ANYTHING), outside, ANYTHING)


class OpenCodeDialect:
    def __init__(self, entries: Sequence[Permission], workspace: Workspace) -> None:
        self.withheld = _withholding(entries)
        self.gates = deciding(entries, EXTERNAL)
        self.workspace = workspace

    def spell(self, spec: RuleSpec) -> str | None:
        return spell(spec, self.workspace.places)

    def steps(self, policy: Policy, action: Action) -> Sequence[Step]:
        if action.kind is not Kind.SHELL:
            return [policy.lookup(action)]
        if self.withheld:
            return [Step(action, Decision.DENY, self.withheld)]
        steps: list[Step] = []
        for command in parse_shell(action.value).commands:
            part = Action(Kind.SHELL, command.statement.strip())
            if command.node_type != "command" or not command.words:
                steps.append(Step(part, Decision.ALLOW, _NEEDS_NO_RULE))
                continue
            steps += self.folder_steps(command)
            if command.words[0].text in MOVES:
                steps.append(Step(part, Decision.ALLOW, _NEEDS_NO_RULE))
            else:
                steps.append(policy.lookup(part))
        return steps or [Step(action, Decision.ALLOW, _NEEDS_NO_RULE)]

    def folder_steps(self, command: SimpleCommand) -> Iterator[Step]:
        """Only a prompt or a denial is a step: to pass is no part of allowing the command."""
        places = self.workspace.places
        program = command.words[0].text
        if program not in _READERS and program not in _WRITERS:
            return
        for operand in _operands(command):
            path = places.absolute(operand)
            if (path + "/").startswith(places.root.rstrip("/") + "/"):
                continue
            as_file, as_folder = self.gate(posixpath.dirname(path)), self.gate(path)
            is_folder = self.is_folder(path)
            gate = as_folder if is_folder else as_file
            doubt = gate.variable and f"{gate.variable} is only known when OpenCode starts"
            if is_folder is None and as_file.decision is not as_folder.decision:
                doubt = f"it depends on whether {places.spell(path)} is a folder"
            if doubt or gate.decision is not Decision.ALLOW:
                access = places.action(Kind.READ if program in _READERS else Kind.WRITE, path)
                yield Step(access, gate.decision, gate.origin, doubt=doubt)

    def gate(self, folder: str) -> Permission:
        asked = posixpath.join(folder, "*").replace("\\", "/")
        return next(gate for gate in self.gates if language(gate.pattern).matches(asked))

    def is_folder(self, path: str) -> bool | None:
        """None if only the user's machine could tell, and that is not being looked at."""
        workspace = self.workspace
        if any(f"{known}/".startswith(path.rstrip("/") + "/") for known in workspace.places):
            return True
        return os.path.isdir(workspace.on_disk(path)) if workspace.user_layers else None


def _operands(command: SimpleCommand) -> Iterator[str]:
    """Each literal operand, up to its first wildcard. Quotes count only around a whole word."""
    for word in command.words[1:]:
        text = word.text
        is_option = text.startswith("-") or (text[0] == "+" and command.words[0].text == "chmod")
        if is_option or text not in command.text:
            continue
        if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
            text = text[1:-1]
        text = re.split(r"[?*\[]", text, maxsplit=1)[0]
        if text and not re.search(r"^@?\(|[$`]", text):
            yield text
