"""Decides a shell line: its commands, its syntax, and the rules that span several commands."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple

from policylint.agents.claude import line_syntax, operands, unchecked
from policylint.agents.claude.builtins import MISLEADING, PROTECTED
from policylint.agents.claude.confinement import Confinement, Exclusion
from policylint.agents.claude.file_checks import BLOCKED, SCRIPTED_REMOVAL, FileJudge
from policylint.agents.claude.read_only import READ_ONLY
from policylint.agents.claude.wrappers import before_allowed
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import encode, split
from policylint.model.pattern import ANYTHING
from policylint.model.policy import FileCheck, Step
from policylint.model.rule import Origin, Role, Rule, Table
from policylint.syntax.shell import Construct, Line

BACKGROUND = Origin("a command that keeps running in the background", Decision.ASK)
MOVES = Origin("cd twice in a line, with a redirection, or together with git", Decision.ASK)
NEEDS_RULE = Origin("a `=` or shell syntax that needs a rule even in the sandbox", Decision.ASK)

_ASSIGNING = re.compile(r"\w+\+?=")
_NESTING = {Construct.SUBSHELL, Construct.SUBSTITUTION, Construct.ARITHMETIC}
_NESTING |= {Construct.LOOP, Construct.CONDITIONAL}
_SAFETY_CHECKS = (PROTECTED, MISLEADING, BLOCKED, unchecked.CRITICAL_REMOVAL, SCRIPTED_REMOVAL)
_BEYOND_SANDBOX = (unchecked.CRITICAL_REMOVAL, unchecked.RUNS_COMMANDS)


class Lifts(NamedTuple):
    """The allows that also answer prompts which arise from a line's syntax and files.

    blanket: of every command. It answers those that no rule or safety check makes
    answer:  by a hook that answers every prompt
    sandbox: of any command that runs sandboxed
    """

    blanket: Rule | None
    answer: Rule | None
    sandbox: Rule | None
    exclusions: Sequence[Exclusion]

    @classmethod
    def of(
        cls, rules: Sequence[Rule], answers: Sequence[Rule], confinement: Confinement
    ) -> "Lifts":
        answering = {rule.origin for rule in answers}
        whole = (r for r in rules if r.kind is Kind.SHELL and r.pattern is ANYTHING)
        first = next(whole)
        allow = first if first.decision is Decision.ALLOW else None
        blanket, answer = (None, allow) if first.origin in answering else (allow, None)
        return cls(blanket, answer, confinement.auto_allow, confinement.exclusions)

    def answering(self, origin: Origin, *, is_confined: bool = True) -> Rule | None:
        """The one that answers a prompt with this origin."""
        if self.answer:
            return self.answer if origin.decision is not Decision.DENY else None
        if origin.role is Role.RULE:
            return None
        if self.blanket:
            return None if origin in _SAFETY_CHECKS else self.blanket
        return self.sandbox if is_confined and origin not in _BEYOND_SANDBOX else None

    def applied_to(self, check: FileCheck) -> FileCheck:
        def lifted(rule: Rule) -> Rule:
            lift = None if rule.decision is Decision.ALLOW else self.answering(rule.origin)
            return (
                replace(lift, kind=rule.kind, pattern=rule.pattern, globs=(), implied=True)
                if lift
                else rule
            )

        is_lifted = self.blanket or self.answer or self.sandbox
        return check._replace(table=Table(map(lifted, check.table.rules))) if is_lifted else check


class LineJudge:
    """`exact` has the rules that match one whole line as it is spelt, whatever its syntax."""

    def __init__(
        self, files: FileJudge, exact: Mapping[str, Sequence[Origin]], lifts: Lifts
    ) -> None:
        self.files = files
        self.policy = files.policy
        self.table = files.policy.tables[Kind.SHELL]
        self.exact = exact
        self.lifts = lifts

    def steps(self, action: Action) -> list[Step]:
        text = action.value.strip(" \t\n")
        if line_syntax.is_simple(text) and not line_syntax.has_bare_unicode(text):
            named = self._lifted(list(self.files.of_command(text)), [text])
            own = self.policy.lookup(action)
            if _is_allowed(own) and any(step.sandboxed for step in named):
                own = own._replace(sandboxed=True)  # outside, one of its files would prompt
            return [own, *filterfalse(_is_allowed, named)]
        line = line_syntax.parse_line(text)
        commands = [line_syntax.command_text(command) for command in line.commands]
        steps = self._lifted(self._line(text, line), commands, _stays_in_sandbox(line))
        sandbox = self.lifts.sandbox
        is_by_sandbox = sandbox and any(step.origin is sandbox.origin for step in steps)
        if is_by_sandbox and line_syntax.needs_rule_in_sandbox(text, line):
            steps.append(Step(action, self.files.prompt, NEEDS_RULE))
        if (
            self.policy.sandbox
            and self.policy.sandbox.keeps_redirections
            and _stays_in_sandbox(line)
        ):
            steps = [step._replace(sandboxed=_is_allowed(step)) for step in steps]
        return steps or [self.policy.lookup(action)]

    def _lifted(
        self, steps: list[Step], commands: Sequence[str], stays: bool = False
    ) -> list[Step]:
        """A line leaves the sandbox only if each of its commands does, and nothing `stays`."""
        blanket, answer, sandbox, _ = self.lifts
        lift = answer or blanket or sandbox
        prompts = [step.origin for step in steps if not _is_allowed(step)]
        if lift is None or (prompts == [BACKGROUND] and lift.origin.role is Role.RULE):
            return steps  # narrower rules have decided, so a rule for the tool is not consulted
        if lift is sandbox:
            stays &= not any(map(_ASSIGNING.match, commands))
            is_confined = stays or any(lift.pattern.matches(encode(own)) for own in commands)
        else:
            is_confined = lift.sandboxed and (stays or self._any_sandboxed(commands or [""]))

        def lifted(step: Step) -> Step:
            if not _is_allowed(step) and self.lifts.answering(step.origin, is_confined=is_confined):
                return Step(step.action, Decision.ALLOW, lift.origin, is_confined)
            return step if lift.sandboxed else step._replace(sandboxed=False)

        return [*map(lifted, steps)]

    def _line(self, text: str, line: Line) -> list[Step]:
        action = Action(Kind.SHELL, text)
        steps = list(self._parts(text, line))
        whole = self._exact_step(action, text)
        if whole is None and line.operators and not line.constructs:
            whole = self._exact_step(action, line_syntax.rejoined(line))
        if whole and not _is_allowed(whole):
            return [whole, *steps]
        is_uncheckable = any(step.origin is unchecked.UNCHECKABLE for step in steps)
        in_sandbox = self.policy.sandbox is not None
        if is_uncheckable or line_syntax.is_uncheckable(text, line, in_sandbox=in_sandbox):
            return self._unchecked_line(action, line, steps, whole)
        if Construct.BACKGROUND in line.constructs:
            steps.append(Step(action, self.files.prompt, BACKGROUND))
        if Construct.PIPELINE in line.constructs:
            if not all(map(_is_allowed, steps)):
                steps += self._guards(action, line_syntax.rejoined(line))
        elif whole and Construct.BACKGROUND not in line.constructs:
            is_single = len(line.commands) == 1
            kept = (s for s in steps if _is_guarded(s) or (is_single and s.action.kind.is_path))
            return [whole, *kept]
        elif not _has_program(line) or any(r.operator.startswith("<<") for r in line.redirects):
            steps += self._guards(action, text)
        return steps

    def _unchecked_line(
        self, action: Action, line: Line, steps: list[Step], whole: Step | None
    ) -> list[Step]:
        """Guards still see each command, but seldom the files that it names."""
        expands = line.constructs & {Construct.SUBSTITUTION, Construct.VARIABLE}
        guards = [
            step
            for step in filter(_is_guarded, steps)
            if step.action.kind is Kind.SHELL or (not expands and step.origin.role is Role.RULE)
        ]
        is_as_spelt = Construct.SUBSTITUTION in expands or not _has_program(line)
        text = action.value if is_as_spelt else line_syntax.rejoined(line)
        prompt = Step(action, self.files.prompt, unchecked.UNCHECKABLE)
        return [*guards, *self._guards(action, text), whole or prompt]

    def _parts(self, text: str, line: Line) -> Iterator[Step]:
        commands = [line_syntax.command_text(command) for command in line.commands]
        argvs = [operands.unwrapped(split(command)) or [""] for command in commands]
        targets = {n: [*argv, "~"][1] for n, argv in enumerate(argvs) if argv[0] == "cd"}
        moves = any(self.files.after_cd(target).folder for target in targets.values())
        files = self.files._replace(uncertain=moves and not _moves_surely(text, line, targets))
        is_plain = line_syntax.is_plain(text, line) or self._is_confined(line, commands)
        for number, (command, own) in enumerate(zip(line.commands, commands, strict=True)):
            if command.words or not before_allowed().matches(encode(own) + " "):
                yield self._own_step(own, is_plain)
            yield from (self.files if number in targets else files).of_command(own)
            yield from files.of_redirects(command.redirects)
            files = files.after_cd(targets[number]) if number in targets else files
        whole = Action(Kind.SHELL, text)
        redirects = (own for number in targets for own in line.commands[number].redirects)
        has_file = any((r.reads or r.writes) and r.target.value != "/dev/null" for r in redirects)
        if len(targets) > 1 or has_file or (moves and any(argv[0] == "git" for argv in argvs)):
            yield Step(whole, files.prompt, MOVES)
        if (len(commands) > 1 or line.redirects) and any(map(self._needs_exact_allow, commands)):
            yield Step(whole, files.prompt, unchecked.RUNS_COMMANDS)
        if not commands:
            yield self.policy.lookup(Action(Kind.SHELL, ""))._replace(action=whole)
            yield from files.of_redirects(line.redirects)

    def _is_confined(self, line: Line, commands: Sequence[str]) -> bool:
        """In the sandbox, the built-in allows hold whatever joins the commands."""
        sets_variables = Construct.DECLARATION in line.constructs or not all(
            own.words for own in line.commands
        )
        if self.policy.sandbox is None or sets_variables:
            return False
        return _stays_in_sandbox(line) or self._any_sandboxed(commands)

    def _any_sandboxed(self, commands: Sequence[str]) -> bool:
        return any(self.table.first(encode(own))[0].sandboxed for own in commands)

    def _needs_exact_allow(self, command: str) -> bool:
        """Such an allow holds only for the command on its own."""
        return command in self.exact and unchecked.is_prompted(command)

    def _own_step(self, command: str, is_plain: bool) -> Step:
        """What would decide the command without an allow of the whole tool."""
        whole, sandbox = self.lifts.answer or self.lifts.blanket, self.lifts.sandbox

        def counts(rule: Rule) -> bool:
            if rule.decision is not Decision.ALLOW or (sandbox and rule.origin is sandbox.origin):
                return True
            is_blanket = rule.pattern is ANYTHING or (whole and rule.origin is whole.origin)
            needs_no_rule = rule.origin is READ_ONLY or rule.origin.role is Role.SETTING
            return not is_blanket and (is_plain or not needs_no_rule)

        subject = encode(line_syntax.without_substitutions(command))
        return _step(
            Action(Kind.SHELL, command), next(filter(counts, self.table.matching(subject)))
        )

    def _exact_step(self, action: Action, text: str) -> Step | None:
        written = self.policy.written
        origins = () if line_syntax.is_simple(text) else self.exact.get(text, ())
        rules = [written[origin][0] for origin in origins if origin in written]
        return _step(action, max(rules, key=lambda r: r.decision.strictness)) if rules else None

    def _guards(self, action: Action, text: str) -> list[Step]:
        steps = (_step(action, rule) for rule in self.table.matching(encode(text)))
        return [step for step in steps if _is_guarded(step)][:1]


def _has_program(line: Line) -> bool:
    return any(command.words for command in line.commands)


def _moves_surely(text: str, line: Line, targets: Mapping[int, str]) -> bool:
    """The line starts with `cd`, stops if that fails, and `CDPATH` has no say in the target."""
    target = targets.get(0, "")
    is_chained = {*line.operators} <= {"&&", "|"} and "\n" not in encode(text)
    return is_chained and target.startswith(("/", "./")) and ".." not in target


def _step(action: Action, rule: Rule) -> Step:
    return Step(action, rule.decision, rule.origin, rule.sandboxed)


def _stays_in_sandbox(line: Line) -> bool:
    is_redirected = any(r.reads or r.writes or r.operator == "<<<" for r in line.redirects)
    return is_redirected or bool(line.constructs & _NESTING)


def _is_allowed(step: Step) -> bool:
    return step.decision is Decision.ALLOW


def _is_guarded(step: Step) -> bool:
    is_written = step.origin.role is Role.RULE and not _is_allowed(step)
    return is_written or step.origin in _SAFETY_CHECKS
