"""Decides the files that a shell command names, in its operands and its redirections."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from policylint.agents.claude import line_syntax, operands
from policylint.agents.claude.builtins import MISLEADING, PROTECTED
from policylint.agents.claude.operands import Operand
from policylint.agents.claude.read_only import sed_only_prints
from policylint.agents.claude.unchecked import CRITICAL_REMOVAL, UNKNOWN_FILES, critical_removals
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import encode, split
from policylint.model.pattern import ANYTHING, Pattern
from policylint.model.policy import FileCheck, Policy, Step
from policylint.model.rule import Origin, Role, Rule, Table
from policylint.syntax.shell import Redirect

OUTSIDE = Origin("a shell command on a path outside the working folders", Decision.ASK)
UNRESOLVED = Origin("a path that cannot be resolved before the command runs", Decision.ASK)
REDIRECTED = Origin("a redirection writes a file that no Edit rule allows", Decision.ASK)
SCRIPTED_REMOVAL = Origin("a shell's script removes a denied or critical path", Decision.ASK)

BLOCKED = Origin("reading outside the working folders is blocked", Decision.ASK)
IN_WORKING_FOLDER = Origin("a command's file in the working folders", Decision.ALLOW)

_READ_STARTS = ("cat", "head", "tail", "wc", "sort", "grep x", "sed -n p", "base64", "git diff")
_WRITE_STARTS = ("touch", "mkdir", "rm", "tee", "cp README.md", "mv README.md", "sed -i s/a/b/")
_ALWAYS_WRITE = ("mkdir", "touch", "rm", "rmdir", "mv", "cp")
_HOME = re.compile(r"\A\$(?:HOME\b|\{HOME\})")
_UNRESOLVED = re.compile(r"[$`]|\A~[^/]|(?:\A|/)(?!\.\.?/)[^/]+/\.\.(?:/|\Z)")
_SHELL = re.compile(r"(?:\S*/)?(?:ba|da|z)?sh")
_WILDCARD = re.compile(r"[*?[{]")


class NamedFiles(NamedTuple):
    """`has_options` is set for a `cp` or `mv` only."""

    program: str = ""
    has_options: bool = False
    operands: Sequence[Operand] = ()


@lru_cache(maxsize=4096)
def files_named(command: str) -> NamedFiles:
    """Nothing for a command whose files are not checked."""
    if not operands.is_checked(command):
        return NamedFiles()
    argv = operands.unwrapped(split(command))
    program, own_words = argv[0], encode(command).split(" ")[-len(argv) :]
    edits = program == "sed" and not sed_only_prints().matches(" ".join(own_words))
    has_options = program in ("cp", "mv") and any(word[:1] == "-" for word in argv)
    return NamedFiles(program, has_options, operands.operands(argv, edits=edits))


def script_of(command: str) -> list[str]:
    """The commands that `sh -c` is given, if one of them might remove a file."""
    if "rm" not in command or "sh " not in command:
        return []
    program, *arguments = operands.unwrapped(split(command))
    options = [*takewhile(lambda word: word.startswith("-"), arguments)]
    scripts = arguments[len(options) :][:1] if _SHELL.fullmatch(program) else []
    if not scripts or not any(re.fullmatch(r"-\w*c\w*", option) for option in options):
        return []
    return [line_syntax.command_text(own) for own in line_syntax.parse_line(scripts[0]).commands]


def file_checks(
    binding: Mapping[Kind, Sequence[Rule]], working: Pattern, prompt: Decision
) -> tuple[FileCheck, ...]:
    """A command's own allow covers its files in the working folders, but not a redirection's."""

    def table(kind: Kind, inside: Origin) -> Table:
        def entries() -> Iterator[Rule]:
            for rule in binding[kind][:-1]:
                if rule.origin.role is Role.SETTING and rule.decision is Decision.DENY:
                    yield Rule(
                        kind, rule.pattern, prompt, BLOCKED if kind is Kind.READ else OUTSIDE
                    )
                elif not rule.opaque and (kind is Kind.WRITE or rule.origin is not MISLEADING):
                    yield rule
            yield Rule(kind, working, prompt if inside is REDIRECTED else Decision.ALLOW, inside)
            yield Rule(kind, ANYTHING, prompt, OUTSIDE)

        return Table(entries())

    reads = table(Kind.READ, IN_WORKING_FOLDER)
    return (
        FileCheck(Kind.READ, operands.reads_checked(), reads, _READ_STARTS),
        FileCheck(Kind.READ, ANYTHING, reads, ("cat",), redirected=True),
        FileCheck(
            Kind.WRITE,
            operands.writes_checked(),
            table(Kind.WRITE, IN_WORKING_FOLDER),
            _WRITE_STARTS,
        ),
        FileCheck(
            Kind.WRITE, ANYTHING, table(Kind.WRITE, REDIRECTED), ("echo x",), redirected=True
        ),
    )


class FileJudge(NamedTuple):
    """Only what is not allowed yields a step.

    `folder` is where a `cd` has led, if one has. In an `uncertain` line, a command may run in
    either folder.
    """

    policy: Policy
    checks: Sequence[FileCheck]
    prompt: Decision
    folder: str | None = None
    uncertain: bool = False

    def after_cd(self, target: str) -> "FileJudge":
        folder = self._resolve(target)
        return self if folder == self.policy.places.root else self._replace(folder=folder)

    def of_command(self, command: str) -> Iterator[Step]:
        if self._removes_by_script(command):
            yield Step(Action(Kind.SHELL, command), self.prompt, SCRIPTED_REMOVAL)
        program, has_options, named = files_named(command)
        if self.uncertain and not named and program in _ALWAYS_WRITE:
            yield Step(Action(Kind.SHELL, command), self.prompt, UNRESOLVED)
        for kind, text in named:
            if program in ("rm", "rmdir") and self._is_critical(self._resolve(text)):
                yield Step(Action(Kind.SHELL, command), self.prompt, CRITICAL_REMOVAL)
            steps = list(self._check(kind, text))
            if program == "cp" and kind is Kind.READ:
                steps += self._copied(text)
            for step in steps:
                yield (
                    step._replace(origin=UNKNOWN_FILES)
                    if has_options and step.origin is PROTECTED
                    else step
                )

    def _removes_by_script(self, command: str) -> bool:
        judge = self
        for inner in script_of(command):
            program, *rest = operands.unwrapped(split(inner)) or [""]
            if program == "cd" and rest:
                judge = judge.after_cd(rest[0])
            elif posixpath.basename(program) in ("rm", "rmdir"):
                is_critical = critical_removals(self.policy.places).matches(encode(inner))
                if is_critical or any(judge._is_denied(w) for w in rest if not w.startswith("-")):
                    return True
            elif judge._removes_by_script(inner):
                return True
        return False

    def _is_denied(self, text: str) -> bool:
        """It is a file that an `Edit` deny guards, or the folder of such files."""
        path, table = self._resolve(text), self._table(Kind.WRITE)
        origins = (table.first(own)[0].origin for own in (path, f"{path}/a"))
        is_denied = any(own.decision is Decision.DENY for own in origins)
        return is_denied and not _WILDCARD.search(text)

    def of_redirects(self, redirects: Sequence[Redirect]) -> Iterator[Step]:
        for redirect in redirects:
            text = redirect.target.value
            if text == "/dev/null":
                continue
            if redirect.reads:
                yield from self._check(Kind.READ, text, redirected=True)
            if redirect.writes:
                yield from self._check(Kind.WRITE, text, redirected=True)

    def _resolve(self, text: str) -> str:
        places = self.policy.places
        start = places._replace(root=self.folder) if self.folder else places
        return start.absolute(_HOME.sub("~", text) if "$" in text else text)

    def _copied(self, text: str) -> Iterator[Step]:
        """What `cp` reads must not be protected either, whatever the Edit rules say."""
        path = self._resolve(text)
        matching = self._table(Kind.WRITE).matching(path)
        origin = next(rule.origin for rule in matching if rule.origin.role is not Role.RULE)
        if origin is PROTECTED or _is_unresolved(text) or self._is_unknowable(Kind.WRITE, text):
            action = Action(Kind.WRITE, self.policy.places.spell(path))
            yield Step(action, self.prompt, PROTECTED if origin is PROTECTED else UNRESOLVED)

    def _check(self, kind: Kind, text: str, *, redirected: bool = False) -> Iterator[Step]:
        path, table = self._resolve(text), self._table(kind, redirected)
        rule = table.first(path)[0]
        if self.folder and self.uncertain:  # the `cd` may fail
            unmoved = table.first(self.policy.places.absolute(text))[0]
            rule = unmoved if unmoved.origin.decision is Decision.DENY else rule
        if objection := self._objection(rule, text, redirected):
            yield Step(Action(kind, self.policy.places.spell(path)), *objection)

    def _objection(self, rule: Rule, text: str, redirected: bool) -> tuple[Decision, Origin] | None:
        verdict = None if rule.decision is Decision.ALLOW else (rule.decision, rule.origin)
        if _is_unresolved(text):
            return self.prompt, UNRESOLVED
        if verdict and rule.origin.role is Role.RULE:
            return verdict
        if self._is_unknowable(rule.kind, text):
            return self.prompt, UNRESOLVED
        is_home = redirected and rule.kind is Kind.WRITE and text.startswith("~")
        if is_home and rule.origin not in (PROTECTED, MISLEADING):
            return self.prompt, UNRESOLVED
        return verdict

    def _table(self, kind: Kind, redirected: bool = False) -> Table:
        return next(c.table for c in self.checks if c.kind is kind and c.redirected == redirected)

    def _is_unknowable(self, kind: Kind, text: str) -> bool:
        if kind is Kind.WRITE:
            return self.uncertain or _WILDCARD.search(text) is not None
        is_relative = self.uncertain and text[:1] not in "/~"
        return is_relative and self._table(kind).rules[0].origin.decision is Decision.DENY

    def _is_critical(self, path: str) -> bool:
        path = path.removesuffix("/*") or "/"
        places = self.policy.places
        is_working = f"{places.root}/".startswith(f"{path}/") or path == self.folder
        return is_working or path == places.home or posixpath.dirname(path) == "/"


@lru_cache(maxsize=4096)
def _is_unresolved(text: str) -> bool:
    return _UNRESOLVED.search(_HOME.sub("~", text)) is not None
