"""Decides a command line as Gemini CLI does: the whole line first, then each command in it."""

from collections.abc import Iterator, Sequence

from policylint.agents.gemini import wrappers
from policylint.agents.gemini.heuristics import DANGEROUS, as_one_command, known_safe
from policylint.agents.gemini.rules import EngineRule
from policylint.agents.gemini.shell import SAFE, SUBSTITUTION, UNSAFE, ShellRule
from policylint.model.action import SUBJECTS, Action, Decision, Kind, Places
from policylint.model.command import decode
from policylint.model.errors import LimitError
from policylint.model.glob import RuleSpec
from policylint.model.limits import MAX_NESTING
from policylint.model.pattern import either
from policylint.model.policy import Policy, Step
from policylint.model.rule import Origin
from policylint.syntax.shell import Construct, parse_shell

_EMPTY = Origin("an empty command is refused", Decision.DENY)
_NO_URL = Origin("only http and https URLs are fetched", Decision.DENY)
_UNPARSED = Origin("the line holds no command that can be parsed", Decision.ASK)
REDIRECTION = Origin("a redirection needs `allowRedirection`", Decision.ASK)


class GeminiDialect:
    """`rules` are empty where the shell tool is withheld. A `wary` one asks before dangers."""

    def __init__(
        self,
        rules: Sequence[ShellRule],
        places: Places,
        auto_edit: bool,
        *,
        wary: bool = True,
        in_job: bool = False,
    ) -> None:
        self._in_job = in_job
        self._wary = wary
        self.has_shell = bool(rules)
        self._rules = rules
        self._places = places
        self._auto_edit = auto_edit

    def spell(self, spec: RuleSpec) -> str | None:
        from policylint.agents.gemini.spelling import describe, listed_command

        if self._in_job and (listed := listed_command(spec)):
            return listed
        is_overruled = spec.decision is Decision.ASK and spec.glob.kind is Kind.WRITE
        return None if is_overruled and self._auto_edit else describe(spec, self._places)

    def steps(self, policy: Policy, action: Action) -> Sequence[Step]:
        if action.kind is Kind.FETCH:
            return [_fetch(policy, action)]
        step = policy.lookup(action)
        if action.kind is not Kind.SHELL or not self.has_shell:
            return [step]
        line, subject = action.value, self._places.subject(action)
        if not step.doubt and SUBJECTS[Kind.SHELL].matches(subject) and decode(subject) == line:
            return [step]
        return self.line_steps(line)

    def line_steps(self, line: str) -> tuple[Step, ...]:
        """Decides any line from the rules themselves, without the table."""
        if not line.strip():
            return (_step(line, _EMPTY),)
        if wrappers.substitutes(wrappers.script_of(line)):
            return (_step(line, SUBSTITUTION),)
        return tuple(dict.fromkeys(self._check(line, 0)))

    def _check(self, line: str, depth: int) -> Iterator[Step]:
        """The lists of safe and dangerous commands count only at the top."""
        if depth > MAX_NESTING:
            raise LimitError(f"a command is nested deeper than the limit of {MAX_NESTING} levels")
        rule, whole = self._first(line)
        if depth == 0 and not rule.tests_arguments and whole.decision is not Decision.DENY:
            whole = self._by_reputation(whole)
        parsed = parse_shell(line)
        texts = [own.text.strip() for own in parsed.commands if own.words]
        if whole.decision is Decision.DENY or not line:
            yield whole
            return
        has_parts = texts or parsed.redirects or Construct.SUBSHELL in parsed.constructs
        if parsed.broken or not has_parts or "@P}" in line:
            yield _step(line, _UNPARSED) if self._wary or rule.tests_arguments else whole
            return
        if whole.decision is not Decision.ALLOW or whole.doubt or texts in ([line], []):
            yield whole
        redirected = parsed.redirects or Construct.HEREDOC in parsed.constructs
        if redirected and not (rule.redirects or self._auto_edit):
            yield _step(line, REDIRECTION)
        for text in texts:
            if text != line:
                yield from self._check(text, depth + 1)
            elif (script := wrappers.script_of(text)) != text:
                yield from self._check(script, depth + 1)

    def _first(self, line: str) -> tuple[EngineRule, Step]:
        position = next(n for n, own in enumerate(self._rules) if own.lines.lower.matches(line))
        rule = self._rules[position].rule
        doubts = (
            lines.doubt
            for other, lines in self._rules[:position]
            if lines.doubt and other.decision is not rule.decision and lines.upper.matches(line)
        )
        return rule, _step(line, rule.origin)._replace(doubt=next(doubts, None))

    def _by_reputation(self, step: Step) -> Step:
        subject = as_one_command(step.action.value)
        if step.decision is Decision.ALLOW and self._wary and DANGEROUS.matches(subject):
            return step._replace(decision=Decision.ASK, origin=UNSAFE)
        if step.decision is Decision.ASK and either(*known_safe(self._places)).matches(subject):
            return step._replace(decision=Decision.ALLOW, origin=SAFE)
        return step


def _step(line: str, origin: Origin) -> Step:
    return Step(Action(Kind.SHELL, line), origin.decision, origin)


def _fetch(policy: Policy, action: Action) -> Step:
    """Rules see the URL as the model spells it."""
    if not action.value.strip().lower().startswith(("http://", "https://")):
        return Step(action, _NO_URL.decision, _NO_URL)
    rule, doubted = policy.tables[Kind.FETCH].first(action.value)
    doubt = doubted.opaque.reason if doubted and doubted.opaque else None
    return Step(action, rule.decision, rule.origin, doubt=doubt)
