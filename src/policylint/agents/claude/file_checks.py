"""Decides the files that a shell command names, in its operands and its redirections."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policylint.agents.claude import operands
from policylint.agents.claude.builtins import PROTECTED
from policylint.agents.claude.read_only import sed_only_prints
from policylint.agents.claude.unchecked import CRITICAL_REMOVAL
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import encode, split
from policylint.model.pattern import ANYTHING, Pattern
from policylint.model.policy import Policy, Step
from policylint.model.rule import Origin, Role, Rule
from policylint.syntax.shell import Redirect

OUTSIDE = Origin("a shell command on a path outside the working folders", Decision.ASK)
UNRESOLVED = Origin("a path that cannot be resolved before the command runs", Decision.ASK)
REDIRECTED = Origin("a redirection writes a file that no Edit rule allows", Decision.ASK)

_HOME = re.compile(r"\A\$(?:HOME\b|\{HOME\})")
_UNRESOLVED = re.compile(r"[$`]|\A~[^/]|(?:\A|/)(?!\.\.?/)[^/]+/\.\.(?:/|\Z)")
_WILDCARD = re.compile(r"[*?[]")


class FileChecks(NamedTuple):
    """`folder` is where a `cd` has led, if one has. Only what is not allowed yields a step."""

    policy: Policy
    working: Pattern
    prompt: Decision
    folder: str | None = None

    def of_command(self, command: str) -> Iterator[Step]:
        if not operands.is_checked(command):
            return
        argv = operands.unwrapped(split(command))
        edits = argv[0] == "sed" and not sed_only_prints().matches(
            " ".join(encode(command).split(" ")[-len(argv) :])
        )
        for kind, text in operands.operands(argv, edits=edits):
            if argv[0] in ("rm", "rmdir") and self._is_critical(self.resolve(text)):
                yield Step(Action(Kind.SHELL, command), self.prompt, CRITICAL_REMOVAL)
            if argv[0] == "cp" and kind is Kind.READ:
                yield from (s for s in self._check(Kind.WRITE, text) if s.origin is PROTECTED)
            yield from self._check(kind, text)

    def of_redirects(self, redirects: Sequence[Redirect]) -> Iterator[Step]:
        for redirect in redirects:
            text = redirect.target.value
            if text == "/dev/null":
                continue
            if redirect.reads:
                yield from self._check(Kind.READ, text)
            if redirect.writes:
                yield from self._check(Kind.WRITE, text, redirected=True)

    def resolve(self, text: str) -> str:
        places = self.policy.places
        return places._replace(root=self.folder or places.root).absolute(_HOME.sub("~", text))

    def _check(self, kind: Kind, text: str, *, redirected: bool = False) -> Iterator[Step]:
        places, path = self.policy.places, self.resolve(text)
        action = Action(kind, places.spell(path))
        rule = self._path_rule(kind, path)
        unresolved = _UNRESOLVED.search(_HOME.sub("~", text))
        if kind is Kind.WRITE:
            unresolved = unresolved or _WILDCARD.search(text) or (redirected and text[:1] == "~")
        if unresolved and not _WILDCARD.search(text):
            yield Step(action, self.prompt, UNRESOLVED)
        elif rule.decision is not Decision.ALLOW and rule.origin.role is not Role.DEFAULT:
            yield Step(action, rule.decision, rule.origin)
        elif unresolved or (self.folder and self._depends_on_folder(kind, text)):
            yield Step(action, self.prompt, UNRESOLVED)
        elif rule.decision is not Decision.ALLOW and not self.working.matches(path):
            yield Step(action, self.prompt, OUTSIDE)
        elif rule.decision is not Decision.ALLOW and redirected:
            yield Step(action, self.prompt, REDIRECTED)

    def _path_rule(self, kind: Kind, path: str) -> Rule:
        return next(filter(_binds_shell, self.policy.tables[kind].matching(path)))

    def _depends_on_folder(self, kind: Kind, text: str) -> bool:
        if kind is Kind.WRITE:
            return True
        rules = filter(_binds_shell, self.policy.tables[kind].rules)
        return text[:1] not in "/~" and any(r.origin.decision is Decision.DENY for r in rules)

    def _is_critical(self, path: str) -> bool:
        path = path.removesuffix("/*") or "/"
        places = self.policy.places
        above_project = (places.root + "/").startswith(path + "/")
        return above_project or path == places.home or posixpath.dirname(path) == "/"


def _binds_shell(rule: Rule) -> bool:
    """Asks, rules for a whole tool, and the write that a read deny implies bind only the tools."""
    if rule.origin.role is not Role.RULE:
        return True
    is_implied_deny = rule.implied and rule.origin.decision is Decision.DENY
    return not (is_implied_deny or rule.origin.decision is Decision.ASK or rule.pattern is ANYTHING)
