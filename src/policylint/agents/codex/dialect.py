"""How Codex takes a command line apart, and how it spells a rule."""

from collections.abc import Sequence
from typing import NamedTuple

from policylint.agents.codex import lines
from policylint.agents.codex.calls import Words, rule_text
from policylint.agents.codex.commands import Unmatched
from policylint.agents.codex.forced_rm import is_forced_rm
from policylint.model import command
from policylint.model.action import Action, Kind
from policylint.model.glob import Glob, RuleSpec, pieces
from policylint.model.policy import Policy, Step
from policylint.model.rule import Role
from policylint.syntax.shell import parse_shell


class CodexDialect(NamedTuple):
    unmatched: Unmatched

    def steps(self, policy: Policy, action: Action) -> Sequence[Step]:
        if action.kind is not Kind.SHELL:
            return [policy.lookup(action)]
        line = action.value
        subject = command.encode(line)
        if lines.SPLIT.matches(subject):
            return [self._step(policy, line, command.split(line))]
        parts = [] if command.SIMPLE_COMMANDS.matches(subject) else lines.split(parse_shell(line))
        return [
            self._step(policy, lines.spelling(words), words)._replace(
                action=Action(Kind.SHELL, simple.text)
            )
            for simple, words in parts
        ] or [self._step(policy, line, [lines.SHELL, "-lc", line])]

    def _step(self, policy: Policy, line: str, words: list[str]) -> Step:
        step = policy.lookup(Action(Kind.SHELL, line))
        if step.origin.role is Role.RULE:
            return step
        forced, other = self.unmatched
        doubt = None if forced.opaque and step.doubt == forced.opaque.reason else step.doubt
        if is_forced_rm(words):
            return Step(step.action, forced.decision, forced.origin, doubt=doubt)
        if step.origin is forced.origin:
            return Step(step.action, other.decision, other.origin, other.sandboxed, doubt)
        return step._replace(doubt=doubt)

    def spell(self, spec: RuleSpec) -> str | None:
        words, exact = prefix_of(spec.glob)
        return rule_text(words, spec.decision) if exact else None


def prefix_of(glob: Glob) -> tuple[Words, bool]:
    """The whole words that all of a glob's commands begin with, and whether it says no more."""
    if glob.kind is not Kind.SHELL:
        return (), False
    head, *rest = pieces(glob.text)
    exact = rest == [""] and head.endswith(" ")
    fixed = head.rpartition(" ")[0] if rest else head
    while fixed and not lines.SPLIT.matches(command.encode(fixed)):
        fixed, exact = fixed.rpartition(" ")[0], False
    return tuple((word,) for word in command.split(fixed)), exact and bool(fixed)
