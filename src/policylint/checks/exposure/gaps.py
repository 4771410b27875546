"""The other spellings of a guarded command, and what the agent does with them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.checks.exposure.guards import Guard, find_guards
from policylint.checks.exposure.permits import Permits, find_permits
from policylint.hazards.calls import Call
from policylint.hazards.effects import RUN_CODE
from policylint.hazards.forms import ShellForm
from policylint.hazards.respelling import aimed_like, example_calls, respellings
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import encode
from policylint.model.policy import Step
from policylint.model.rule import Role
from policylint.solver.answers import Undecided

_ENOUGH = 4


class Gap(NamedTuple):
    """What gets past guards with one purpose. The steps all have one decision."""

    guards: list[Guard]
    steps: list[Step]

    @property
    def is_open(self) -> bool:
        return self.steps[0].decision is Decision.ALLOW and not self.steps[0].sandboxed


class Gaps(NamedTuple):
    found: list[Gap]
    undecided: dict[Guard, Undecided]


def find_gaps(context: Context) -> Gaps:
    permits = context.once(find_permits)
    purposes: dict[object, list[Guard]] = {}
    for guard in context.once(find_guards):
        if guard.call:
            purposes.setdefault(_purpose(guard, guard.call), []).append(guard)
    gaps = Gaps([], {})
    for guards in purposes.values():
        found = (_gap(guard, guards, permits, gaps) for guard in _representatives(guards))
        best = None
        for gap in filter(None, found):
            best = gap if best is None or gap.is_open else best
            if gap.is_open:
                break
        if best:
            gaps.found.append(best)
    return gaps


def _purpose(guard: Guard, call: Call) -> object:
    if guard.forms and guard.forms[0].effect:
        return guard.forms[0].program, guard.forms[0].effect.name
    return call.command or call.path, tuple(call.operands[:1])


def _representatives(guards: list[Guard]) -> list[Guard]:
    return sorted(guards, key=lambda guard: guard.is_aimed)


def _gap(guard: Guard, fellows: list[Guard], permits: Permits, gaps: Gaps) -> Gap | None:
    assert guard.call is not None
    guards = (
        [guard, *(other for other in fellows if other is not guard)]
        if len(fellows) < 50
        else [guard]
    )
    opened: list[Step] = []
    lesser: list[Step] = []
    for step in _missed(guard):
        if step.decision is Decision.ALLOW and not step.sandboxed:
            if not _is_deliberate(guard, step):
                opened.append(step)
        elif step.decision.strictness < guard.decision.strictness and not _is_guarded(step):
            lesser.append(step)
        if len(opened) == _ENOUGH:
            break
    if not opened:
        for answer in _searched(guard, permits):
            if isinstance(answer, Undecided):
                gaps.undecided[guard] = answer
            else:
                return Gap(guards, [answer])
    steps = opened or [step for step in lesser if step.decision is lesser[0].decision]
    return Gap(guards, steps[:_ENOUGH]) if steps else None


def _is_guarded(step: Step) -> bool:
    return step.origin.role is Role.RULE and step.origin.decision is not Decision.ALLOW


def _is_deliberate(guard: Guard, step: Step) -> bool:
    """The allow names that very command."""
    entries = guard.policy.written.get(step.origin, ())
    named = [named for entry in entries for named in entry.globs]
    return bool(named) and all(glob.is_exact for glob in named)


def _missed(guard: Guard) -> Iterator[Step]:
    seen = set()
    for call in _spellings(guard):
        line = str(call)
        if line not in seen:
            seen.add(line)
            action = Action(Kind.SHELL, line)
            if not guard.matches(action):
                outcome = guard.policy.decide(action)
                if not outcome.doubt:
                    yield outcome.deciding._replace(action=action, sandboxed=outcome.sandboxed)


def _spellings(guard: Guard) -> Iterator[Call]:
    call = guard.full_call
    assert call is not None
    examples = [example for form in _alike(guard) for example in example_calls(form)]
    if guard.is_aimed:
        examples = [e for f in guard.forms[:1] for e in aimed_like(call, example_calls(f))]
    yield from examples
    yield from respellings(call)


def _alike(guard: Guard) -> list[ShellForm]:
    """The forms that the guard is there to stop: its own, and its program's like them."""
    if not guard.forms or guard.call is None:
        return []
    first = guard.forms[0]
    if first.has(RUN_CODE) or first.effect is None:
        return [first]
    program = first.command.lineage[0]
    others = (
        form for form in program.all_forms() if form.effect is first.effect and not form.minor
    )
    return [first, *(form for form in others if form is not first and _is_akin(first, form))]


def _is_akin(first: ShellForm, other: ShellForm) -> bool:
    """The same command, or one whose option repeats the name: `apply -destroy` for `destroy`."""
    name = first.command.names[0]
    spelt = (term.name.lstrip("-") for condition in other.shape.when for term in condition)
    return other.command is first.command or name in spelt


def _searched(guard: Guard, permits: Permits) -> Iterator[Step | Undecided]:
    """What the solver finds of the guard's forms that no example shows."""
    if guard.is_aimed:
        return
    for form in _alike(guard):
        for permit in permits.by_program.get(form.program, ()):
            for stem, reachable in permit.forms:
                if reachable is form and not stem.any_program and not stem.holds(form):
                    if guard.rule.pattern.matches(encode(str(stem.call))) and not stem.is_bare:
                        continue
                    answer = permit.example(stem, form)
                    if answer is None or guard.matches(answer.step.action):
                        found = permit.search(stem, form, guard.rule.pattern)
                        if found is not None:
                            yield found if isinstance(found, Undecided) else found.step
                    else:
                        yield answer.step
