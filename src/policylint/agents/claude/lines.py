"""Decides a shell line: its commands, its syntax, and the rules that span several commands."""

import re
from collections.abc import Iterator, Mapping, Sequence

from policylint.agents.claude import unchecked
from policylint.agents.claude.builtins import PROTECTED
from policylint.agents.claude.file_checks import FileChecks
from policylint.agents.claude.read_only import READ_ONLY
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import SIMPLE_COMMANDS, encode, split
from policylint.model.pattern import ANYTHING
from policylint.model.policy import Step
from policylint.model.rule import Origin, Role, Rule
from policylint.syntax.shell import Command, Construct, Line, parse_shell

BACKGROUND = Origin("a command that keeps running in the background", Decision.ASK)
MOVES = Origin("cd twice, or cd before git", Decision.ASK)

_UNCHECKABLE = {Construct.SUBSHELL, Construct.GROUP, Construct.FUNCTION, Construct.DOLLAR_QUOTE}
_UNCHECKABLE |= {Construct.PROCESS_SUBSTITUTION}
_UNCHECKABLE_NODES = {"case_statement", "for_statement", "c_style_for_statement"}
_HEREDOC_TEXT = r"""\$\(cat <<-?(['"])(\w+)\1\n.*?\n[ \t]*\2\n?[ \t]*\)"""
_LONGEST_LINE = 10_000


class LineJudge:
    """`exact` has the rules that match one whole line as it is spelt, whatever its syntax."""

    def __init__(self, files: FileChecks, exact: Mapping[str, Sequence[Origin]]) -> None:
        self.files = files
        self.policy = files.policy
        self.table = files.policy.tables[Kind.SHELL]
        self.exact = exact

    def steps(self, action: Action) -> list[Step]:
        text = action.value.strip(" \t\n")
        if SIMPLE_COMMANDS.matches(encode(text)):
            return self._lifted([self.policy.lookup(action), *self.files.of_command(text)])
        return self._lifted(self._line(text)) or [self.policy.lookup(action)]

    def _lifted(self, steps: list[Step]) -> list[Step]:
        """An allow of the whole tool answers every prompt but those of a rule or a safety check."""
        blanket = next((rule for rule in self.table.nearby("") if _is_blanket(rule)), None)
        if blanket is None or blanket.decision is not Decision.ALLOW:
            return steps
        return [_step(s.action, blanket) if _is_soft(s) else s for s in steps]

    def _line(self, text: str) -> list[Step]:
        action = Action(Kind.SHELL, text)
        line = parse_shell(_without_message(text))
        steps = list(self._parts(line))
        whole = self._exact_step(action)
        if whole and whole.decision is not Decision.ALLOW:
            return [whole, *steps]
        if _is_uncheckable(text, line) or any(s.origin is unchecked.UNCHECKABLE for s in steps):
            return self._unchecked_line(action, line, steps, whole)
        if Construct.BACKGROUND in line.constructs:
            steps.append(Step(action, self.files.prompt, BACKGROUND))
        if Construct.PIPELINE in line.constructs:
            if any(step.decision is not Decision.ALLOW for step in steps):
                steps += self._guards(action, _rejoined(line))
        elif whole and Construct.BACKGROUND not in line.constructs:
            kept = [s for s in steps if s.action.kind.is_path and len(line.commands) == 1]
            return [whole, *(s for s in steps if _is_guarded(s) or s in kept)]
        elif any(redirect.operator.startswith("<") for redirect in line.redirects):
            steps += self._guards(action, text)
        return steps

    def _unchecked_line(
        self, action: Action, line: Line, steps: list[Step], whole: Step | None
    ) -> list[Step]:
        """Guards still see each command, but not the files that it names."""
        sees_files = not line.constructs & {Construct.SUBSTITUTION, Construct.VARIABLE}
        guards = [s for s in steps if _is_guarded(s) and (sees_files or not s.action.kind.is_path)]
        text = _rejoined(line) if Construct.SUBSTITUTION not in line.constructs else action.value
        prompt = Step(action, self.files.prompt, unchecked.UNCHECKABLE)
        return [*guards, *self._guards(action, text), whole or prompt]

    def _parts(self, line: Line) -> Iterator[Step]:
        files, root = self.files, self.policy.places.root
        moves = 0
        for command in line.commands:
            text = _plain_text(command)
            action = Action(Kind.SHELL, text)
            yield self._own_step(action, command, line)
            yield from files.of_command(text)
            yield from files.of_redirects(command.redirects)
            program, *arguments = split(text) or [""]
            if program == "cd" and (folder := files.resolve([*arguments, "~"][0])) != root:
                files = files._replace(folder=folder)
            moves += program == "cd"
            if (program == "cd" and moves > 1) or (program == "git" and files.folder):
                yield Step(action, files.prompt, MOVES)
        if not line.commands:
            yield from files.of_redirects(line.redirects)

    def _own_step(self, action: Action, command: Command, line: Line) -> Step:
        """What would decide the command without an allow of the whole tool."""
        if command.statement != command.text:
            if whole := self._exact_step(Action(Kind.SHELL, command.statement)):
                return whole
        plain = not command.within - {Construct.PIPELINE} and "|&" not in line.operators
        plain &= not any(redirect.operator.startswith("<<") for redirect in command.redirects)
        for rule in self.table.matching(encode(_blanked(action.value))):
            passed_over = _is_blanket(rule) and rule.decision is Decision.ALLOW
            if not passed_over and (plain or rule.origin is not READ_ONLY):
                return _step(action, rule)
        raise LookupError("a table must end with an entry that matches everything")

    def _exact_step(self, action: Action) -> Step | None:
        written = self.policy.written
        rules = [written[o][0] for o in self.exact.get(action.value, ()) if o in written]
        return _step(action, max(rules, key=lambda r: r.decision.strictness)) if rules else None

    def _guards(self, action: Action, text: str) -> list[Step]:
        steps = (_step(action, rule) for rule in self.table.matching(encode(text)))
        return [step for step in steps if _is_guarded(step)][:1]


def _step(action: Action, rule: Rule) -> Step:
    return Step(action, rule.decision, rule.origin, rule.sandboxed)


def _is_blanket(rule: Rule) -> bool:
    return rule.pattern is ANYTHING and rule.origin.role is not Role.DEFAULT


def _is_guarded(step: Step) -> bool:
    if step.origin in (PROTECTED, unchecked.CRITICAL_REMOVAL):
        return True
    return step.origin.role is Role.RULE and step.decision is not Decision.ALLOW


def _is_soft(step: Step) -> bool:
    return step.decision is not Decision.ALLOW and not _is_guarded(step)


def _plain_text(command: Command) -> str:
    if not command.redirects and "\\\n" not in command.text:
        return command.text
    return " ".join(word.text for word in (*command.assignments, *command.words))


def _rejoined(line: Line) -> str:
    """The line as the engine rebuilds it: no redirections, and one space around each operator."""
    operators = iter(line.operators)
    texts = [_plain_text(command) for command in line.commands]
    return "".join(f" {next(operators, ';')} {t}" if n else t for n, t in enumerate(texts))


def _blanked(command: str) -> str:
    """Substitutions are judged with the line, so here they are plain text."""
    return re.sub(r"\$(?=\()|`", "_", command)


def _without_message(text: str) -> str:
    """A quoted here-document is plain text when it is a message for git or gh."""
    if "<<" not in text or not re.search(r"\b(?:git|gh) ", text):
        return text
    return re.sub(_HEREDOC_TEXT, "message", text, flags=re.DOTALL)


def _is_uncheckable(text: str, line: Line) -> bool:
    if line.broken or len(text) > _LONGEST_LINE or line.constructs & _UNCHECKABLE:
        return True
    if line.node_types & _UNCHECKABLE_NODES:
        return True
    if Construct.HEREDOC in line.constructs:
        heredocs = [r for r in line.redirects if r.operator in ("<<", "<<-")]
        if any(r.target.text == r.target.value for r in heredocs):
            return True
        if re.search(r"<<-?\s*\S+[ \t]+[>|&]", text):
            return True
    spelt = (w.text for c in line.commands for w in (*c.words, *(r.target for r in c.redirects)))
    return Construct.SUBSTITUTION in line.constructs and any(map(_is_substituted, spelt))


def _is_substituted(word: str) -> bool:
    """A substitution can be checked only as a part of quoted text."""
    encoded = encode(word)
    whole_or_bare = r'\A"(?:\$\(.*\)|`.*`)"\Z|\A(?:[^"]|"[^"]*")*?(?:\$\((?!\()|`)'
    return re.search(whole_or_bare, encoded, re.DOTALL) is not None
