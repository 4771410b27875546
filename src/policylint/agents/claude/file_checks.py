"""Decides the files that a shell command names, in its operands and its redirections."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from policylint.agents.claude import operands
from policylint.agents.claude.builtins import MISLEADING, PROTECTED
from policylint.agents.claude.operands import Operand
from policylint.agents.claude.read_only import sed_only_prints
from policylint.agents.claude.unchecked import CRITICAL_REMOVAL, UNKNOWN_FILES
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import encode, split
from policylint.model.pattern import ANYTHING, Pattern
from policylint.model.policy import Policy, Step
from policylint.model.rule import Origin, Role, Rule
from policylint.syntax.shell import Redirect

OUTSIDE = Origin("a shell command on a path outside the working folders", Decision.ASK)
UNRESOLVED = Origin("a path that cannot be resolved before the command runs", Decision.ASK)
REDIRECTED = Origin("a redirection writes a file that no Edit rule allows", Decision.ASK)

_ALWAYS_WRITE = ("mkdir", "touch", "rm", "rmdir", "mv", "cp")
_HOME = re.compile(r"\A\$(?:HOME\b|\{HOME\})")
_UNRESOLVED = re.compile(r"[$`]|\A~[^/]|(?:\A|/)(?!\.\.?/)[^/]+/\.\.(?:/|\Z)")
_WILDCARD = re.compile(r"[*?[{]")


class Named(NamedTuple):
    """`has_options` is set for a `cp` or `mv` only."""

    program: str = ""
    has_options: bool = False
    operands: Sequence[Operand] = ()


@lru_cache(maxsize=4096)
def files_named(command: str) -> Named:
    """Nothing for a command whose files are not checked."""
    if not operands.is_checked(command):
        return Named()
    argv = operands.unwrapped(split(command))
    program, own_words = argv[0], encode(command).split(" ")[-len(argv) :]
    edits = program == "sed" and not sed_only_prints().matches(" ".join(own_words))
    has_options = program in ("cp", "mv") and any(word[:1] == "-" for word in argv)
    return Named(program, has_options, operands.operands(argv, edits=edits))


class FileChecks(NamedTuple):
    """Only what is not allowed yields a step.

    `folder` is where a `cd` has led, if one has. In an `uncertain` line, a command may run in
    either folder.
    """

    policy: Policy
    working: Pattern
    prompt: Decision
    folder: str | None = None
    uncertain: bool = False

    def after_cd(self, target: str) -> "FileChecks":
        folder = self._resolve(target)
        return self if folder == self.policy.places.root else self._replace(folder=folder)

    def of_command(self, command: str) -> Iterator[Step]:
        program, has_options, named = files_named(command)
        if self.uncertain and not named and program in _ALWAYS_WRITE:
            yield Step(Action(Kind.SHELL, command), self.prompt, UNRESOLVED)
        for kind, text in named:
            if program in ("rm", "rmdir") and self._is_critical(self._resolve(text)):
                yield Step(Action(Kind.SHELL, command), self.prompt, CRITICAL_REMOVAL)
            steps = list(self._check(kind, text))
            if program == "cp" and kind is Kind.READ:
                steps += [
                    s for s in self._check(Kind.WRITE, text) if s.origin in (PROTECTED, UNRESOLVED)
                ]
            for step in steps:
                yield (
                    step._replace(origin=UNKNOWN_FILES)
                    if has_options and step.origin is PROTECTED
                    else step
                )

    def of_redirects(self, redirects: Sequence[Redirect]) -> Iterator[Step]:
        for redirect in redirects:
            text = redirect.target.value
            if text == "/dev/null":
                continue
            if redirect.reads:
                yield from self._check(Kind.READ, text)
            if redirect.writes:
                yield from self._check(Kind.WRITE, text, redirected=True)

    def _resolve(self, text: str) -> str:
        places = self.policy.places
        start = places._replace(root=self.folder) if self.folder else places
        return start.absolute(_HOME.sub("~", text) if "$" in text else text)

    def _check(self, kind: Kind, text: str, *, redirected: bool = False) -> Iterator[Step]:
        path = self._resolve(text)
        rule = self._path_rule(kind, path)
        if self.folder and self.uncertain:  # the `cd` may fail
            unmoved = self._path_rule(kind, self.policy.places.absolute(text))
            rule = unmoved if unmoved.origin.decision is Decision.DENY else rule
        if objection := self._objection(rule, text, path, redirected):
            yield Step(Action(kind, self.policy.places.spell(path)), *objection)

    def _objection(
        self, rule: Rule, text: str, path: str, redirected: bool
    ) -> tuple[Decision, Origin] | None:
        is_allowed = rule.decision is Decision.ALLOW
        if _is_unresolved(text):
            return self.prompt, UNRESOLVED
        if rule.origin.role is Role.RULE and not is_allowed:
            return rule.decision, rule.origin
        if self._is_unknowable(rule.kind, text):
            return self.prompt, UNRESOLVED
        if rule.origin in (PROTECTED, MISLEADING):
            return rule.decision, rule.origin
        if redirected and text.startswith("~"):
            return self.prompt, UNRESOLVED
        if not is_allowed and not self.working.matches(path):
            return self.prompt, OUTSIDE
        return (self.prompt, REDIRECTED) if redirected and not is_allowed else None

    def _path_rule(self, kind: Kind, path: str) -> Rule:
        return next(filter(_binds_shell, self.policy.tables[kind].matching(path)))

    def _is_unknowable(self, kind: Kind, text: str) -> bool:
        if kind is Kind.WRITE:
            return self.uncertain or _WILDCARD.search(text) is not None
        is_relative = self.uncertain and text[:1] not in "/~"
        rules = filter(_binds_shell, self.policy.tables[kind].rules)
        return is_relative and any(rule.origin.decision is Decision.DENY for rule in rules)

    def _is_critical(self, path: str) -> bool:
        path = path.removesuffix("/*") or "/"
        places = self.policy.places
        is_working = f"{places.root}/".startswith(f"{path}/") or path == self.folder
        return is_working or path == places.home or posixpath.dirname(path) == "/"


@lru_cache(maxsize=4096)
def _is_unresolved(text: str) -> bool:
    return _UNRESOLVED.search(_HOME.sub("~", text)) is not None


def _binds_shell(rule: Rule) -> bool:
    """Asks, rules for a whole tool, and the write that a read deny implies bind only the tools."""
    if rule.origin.role is not Role.RULE:
        return rule.kind is Kind.WRITE or rule.origin is not MISLEADING
    if rule.origin.decision is Decision.ASK or rule.pattern is ANYTHING:
        return False
    is_implied_deny = rule.implied and rule.origin.decision is Decision.DENY
    return not is_implied_deny and not rule.origin.text.endswith("(*)")
