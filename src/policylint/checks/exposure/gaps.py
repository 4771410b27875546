"""The other spellings of a guarded command, and what the agent does with them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.checks.exposure.guards import Guard, find_guards
from policylint.checks.exposure.intents import Intent
from policylint.hazards.calls import Call, call_of, tokens
from policylint.hazards.effects import RUN_CODE
from policylint.hazards.forms import ShellForm
from policylint.hazards.respelling import (
    abbreviations,
    aimed_like,
    completed,
    example_calls,
    lengthened,
    respellings,
)
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import are_exact
from policylint.model.policy import Step
from policylint.model.rule import Role
from policylint.reach.permits import Hit, Permits
from policylint.solver.answers import Undecided

_ENOUGH = 4


class Gap(NamedTuple):
    """What gets past guards with one purpose. The steps all have one decision."""

    guards: list[Guard]
    steps: list[Step]
    far_fetched: bool = False

    @property
    def is_open(self) -> bool:
        return _is_open(self.steps[0]) and not self.far_fetched


class Gaps(NamedTuple):
    found: list[Gap]
    undecided: dict[Guard, Undecided]


def find_gaps(context: Context) -> Gaps:
    permits = context.permits
    purposes: dict[object, list[Guard]] = {}
    for guard in context.once(find_guards):
        if guard.intent.call:
            purposes.setdefault(_purpose(guard, guard.intent.call), []).append(guard)
    gaps = Gaps([], {})
    for guards in purposes.values():
        best: Gap | None = None
        for guard in sorted(guards, key=lambda guard: guard.intent.is_aimed):
            gap = _gap(guard, permits, gaps.undecided)
            if gap and (best is None or gap.is_open):
                best = gap._replace(guards=[guard, *(g for g in guards if g is not guard)])
                if best.is_open:
                    break
        gaps.found.extend([best] if best else [])
    return gaps


def _is_open(step: Step) -> bool:
    return step.decision is Decision.ALLOW and not step.sandboxed


def _purpose(guard: Guard, call: Call) -> object:
    if guard.intent.forms and guard.intent.forms[0].effect:
        return guard.intent.forms[0].command, guard.intent.forms[0].effect.name
    return call.command or call.path, tuple(call.operands[:1])


def _gap(guard: Guard, permits: Permits, undecided: dict[Guard, Undecided]) -> Gap | None:
    """Spellings that run with no prompt; failing that, those that are less strictly treated."""
    opened: list[Step] = []
    lesser: list[Step] = []
    for step in _passing(guard, _missed_spellings(guard.intent)):
        if _is_open(step):
            opened += [] if _is_deliberate(guard, step) else [step]
        elif step.decision.strictness < guard.decision.strictness and not _is_guarded(step):
            lesser.append(step)
        if len(opened) == _ENOUGH:
            break
    for answer in _searched(guard, permits) if not opened else ():
        if not isinstance(answer, Undecided):
            return Gap([guard], [answer])
        undecided[guard] = answer
    if opened:
        return Gap([guard], opened)
    if cut_short := list(filter(_is_open, _passing(guard, _missed_abbreviations(guard.intent)))):
        return Gap([guard], cut_short, far_fetched=True)
    lesser = [step for step in lesser if step.decision is lesser[0].decision]
    return Gap([guard], lesser[:_ENOUGH]) if lesser else None


def _is_guarded(step: Step) -> bool:
    return step.origin.role is Role.RULE and step.origin.decision is not Decision.ALLOW


def _is_deliberate(guard: Guard, step: Step) -> bool:
    """The allow names that very command."""
    entries = guard.policy.written.get(step.origin, ())
    named = [named for entry in entries for named in entry.globs]
    return are_exact(named)


def _passing(guard: Guard, actions: Iterable[Action]) -> Iterator[Step]:
    for action in actions:
        step = guard.policy.decide(action).deciding_for(action)
        if not step.doubt and not (step.sandboxed and step.decision is Decision.ALLOW):
            yield step


@lru_cache(maxsize=4096)
def _missed_spellings(intent: Intent) -> list[Action]:
    call = intent.full_call
    assert call is not None
    examples = [example for form in _alike(intent) for example in example_calls(form)]
    if intent.is_aimed:
        examples = [e for f in intent.forms[:1] for e in aimed_like(call, example_calls(f))]
        examples = [_whole(intent, example) for example in examples]
    call = _whole(intent, call)
    longer = _whole(intent, lengthened(call))
    return _missed(
        intent, (*examples, call, *respellings(call), *[longer] * are_exact(intent.globs))
    )


@lru_cache(maxsize=4096)
def _missed_abbreviations(intent: Intent) -> list[Action]:
    assert intent.full_call is not None
    return _missed(intent, abbreviations(_whole(intent, intent.full_call)))


def _whole(intent: Intent, call: Call) -> Call:
    line = completed(intent.catalog, str(call))
    return call_of(call.command.lineage[0], tokens(line)) if call.command else call


def _missed(intent: Intent, calls: Iterable[Call]) -> list[Action]:
    lines = dict.fromkeys(map(str, calls))
    actions = (Action(Kind.SHELL, line) for line in lines)
    return [action for action in actions if not intent.matches(action)]


def _alike(intent: Intent) -> list[ShellForm]:
    """The forms that the guard is there to stop: its own, and its program's like them."""
    if not intent.forms or intent.call is None:
        return []
    first = intent.forms[0]
    if first.has(RUN_CODE) or first.effect is None:
        return [first]
    near = first.command.forms
    if first.is_unconditional and first.command.parent:
        near = first.command.parent.all_forms()
    others = (form for form in near if form.effect is first.effect and not form.minor)
    return [first, *(form for form in others if form is not first and _is_akin(first, form))]


def _is_akin(first: ShellForm, other: ShellForm) -> bool:
    """The same command, or one whose option repeats the name: `apply -destroy` for `destroy`."""
    name = first.command.names[0]
    spelt = (term.name.lstrip("-") for condition in other.shape.when for term in condition)
    return other.command is first.command or name in spelt


def _searched(guard: Guard, permits: Permits) -> Iterator[Step | Undecided]:
    """What an allow's own words, or the solver, add to the guarded forms' examples."""
    for form in _alike(guard.intent) if not guard.intent.is_aimed else ():
        for permit, stem in permits.reaching(form):
            if stem.any_program or stem.holds(form):
                continue
            answer: Hit | Undecided | None = permit.example(stem, form)
            if not isinstance(answer, Hit) or guard.matches(answer.step.action):
                answer = permit.search(stem, form, guard.rule.pattern) if stem.is_prefix else None
            if isinstance(answer, Undecided):
                yield answer
            elif answer and _is_open(answer.step):
                yield answer.step
