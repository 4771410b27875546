"""Guards the counterexamples that were shown, and that the agent's built-in commands still run.

A proof takes those commands for harmless, so the rounds end without them. But whoever was shown an
action, and then told that it is repaired, will try that action, and others like it.
"""

import re
from collections.abc import Iterable, Iterator

from policylint.edits.repair.guards import option_stem
from policylint.edits.repair.moves import Guard
from policylint.edits.repair.rounds import Rounds
from policylint.edits.repair.steps import Reason
from policylint.hazards.forms import ShellForm
from policylint.hazards.terms import Slot
from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from policylint.model.policy import Policy

# Up to the first option or unspelt word: that is what takes a harmless command to other files.
_HEAD = re.compile(r".*?(?: -[\w-]+|[*?$])|.*")


def leftover_guards(rounds: Rounds, shown: Iterable[Reason]) -> dict[Guard, Reason]:
    guards: dict[Guard, Reason] = {}
    for reason in shown:
        if line := _running(rounds.edited_policies[0], reason.action):
            choices = (
                Guard(tuple(RuleSpec(Decision.ASK, Glob(Kind.SHELL, text)) for text in texts))
                for texts in _globs(line, reason)
            )
            if guard := next(filter(rounds.rewriter.can_write, choices), None):
                guards.setdefault(guard, reason._replace(stopped=True))
    return guards


def unguarded_notes(policy: Policy, reasons: Iterable[Reason]) -> Iterator[str]:
    """No glob says every spelling, short of one for the whole program."""
    for reason in reasons:
        line = reason.action.value
        bundled = re.sub(r" -(?=\w( |$))", " -s", line, count=1)
        others = (Action(Kind.SHELL, own) for own in (bundled, line.replace("*", "?")))
        for other in others:
            if part := _running(policy, other):
                whole = RuleSpec(Decision.ASK, Glob(Kind.SHELL, f"{_program(part, reason)} *"))
                note = f"`{other}` still runs, as a command that is built into {policy.title}"
                rule = policy.dialect.spell(whole)
                yield f"{note}; to stop every spelling, ask for {rule}" if rule else note
                break


def _running(policy: Policy, action: Action) -> str | None:
    """The last command of the line, if the line runs outside any sandbox."""
    outcome = policy.decide(action)
    commands = [step.action.value for step in outcome.steps if step.action.kind is Kind.SHELL]
    runs = outcome.decision is Decision.ALLOW and not outcome.sandboxed
    return commands[-1] if commands and runs else None


def _program(line: str, reason: Reason) -> str:
    depth = len(reason.form.command.lineage) if isinstance(reason.form, ShellForm) else 1
    return " ".join(line.split(" ")[:depth])


def _globs(line: str, reason: Reason) -> Iterator[list[str]]:
    """Every name of the option at fault, or any wildcard, wherever it stands; else this line."""
    program, form = _program(line, reason), reason.form
    if command.GLOBBING.matches(command.encode(line)) and "*" in line:
        yield [rf"{program} *\**"]
    elif isinstance(form, ShellForm):
        options = form.command.grammar.options
        terms = (term for condition in form.shape.when for term in condition)
        at_fault = {options[term.name] for term in terms if term.slot is Slot.OPTION}
        used = (options[word] for word in command.split(line) if options.get(word) in at_fault)
        if option := next(used, None):
            yield [*dict.fromkeys(f"{program}* {option_stem(form, n)}*" for n in option.names)]
    yield [_HEAD.findall(line)[0].rstrip("*?") + "*"]
