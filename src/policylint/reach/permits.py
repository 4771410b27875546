"""The shell allows that a user wrote, and the commands with a given form that each lets through."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from policylint.hazards.catalog import Catalog
from policylint.hazards.forms import ShellForm
from policylint.hazards.usage import PLAIN_WORD, usual_arguments, with_usual_operands
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.command import encode
from policylint.model.pattern import (
    EMPTY,
    NOTHING,
    Pattern,
    concat,
    optional,
)
from policylint.model.policy import Policy, Step
from policylint.model.rule import Origin, Role, Rule
from policylint.model.source import Span
from policylint.reach.openings import Opening, opening_of
from policylint.reach.stems import Stem
from policylint.solver.actions import Reached, find_action
from policylint.solver.answers import Undecided

_HITS_PER_FORM = 3
# No list of programs names the first two, so an entry that holds them all is a catch-all.
UNRELATED = ("unlisted-program", "./some/script --flag value", "ssh host", "python3 -c 1")


def passage(policy: Policy, action: Action) -> Step | None:
    """The step that decides an action, if the agent surely runs it with no prompt."""
    step = policy.decide(action).deciding_for(action)
    return step if step.decision is Decision.ALLOW and not step.doubt else None


def is_built_in(policy: Policy, step: Step) -> bool:
    """The agent would allow it with no rule at all, so no rule is to blame."""
    if step.origin.span is None:
        return True
    if step.action.kind is not Kind.SHELL:
        return False
    rules = policy.tables[Kind.SHELL].matching(encode(step.action.value.partition(" > ")[0]))
    others = (r for r in rules if r.origin.span is None or r.decision is not step.decision)
    fallback = next(others, None)
    return fallback is not None and fallback.decision is step.decision and not fallback.sandboxed


class Hit(NamedTuple):
    """A command that a permit lets run with no prompt, and the form that it has."""

    permit: Permit
    stem: Stem
    form: ShellForm
    step: Step

    @property
    def witness(self) -> Witness:
        return Witness(self.step.action, Decision.ALLOW)


class Permit:
    """One entry of a written allow that has a wildcard."""

    def __init__(self, policy: Policy, rule: Rule, span: Span, opening: Opening) -> None:
        self.policy = policy
        self.rule = rule
        self.origin = rule.origin
        self.span = span
        self.opening = opening

    def example(self, stem: Stem, form: ShellForm, **values: str) -> Hit | None:
        for action in self.opening.candidates(stem, form, **values):
            if step := passage(self.policy, action):
                return Hit(self, stem, form, step)
        return None

    def search(self, stem: Stem, form: ShellForm, *outside: Pattern) -> Hit | Undecided | None:
        """A command with the form that no example leads to, spelt as its manual would."""
        lead = "".join(f"{encode(word)} " for word in stem.call.lead)
        start = encode(" ".join(stem.call.own_words))
        if stem.holds(form) or form.pattern.after(f"{start} {stem.partial}") is NOTHING:
            return None
        begun = concat(" ", stem.partial, optional(PLAIN_WORD)) if stem.partial else EMPTY
        found = find_action(
            self.policy,
            Kind.SHELL,
            [concat(lead, start, begun, usual_arguments(form)), concat(lead, form.pattern)],
            outside=outside,
            by=lambda rule: rule is self.rule,
            bare=True,
        )
        if not isinstance(found, Reached):
            return found if isinstance(found, Undecided) else None
        line = found.witness.action.value
        for wording in (with_usual_operands(line, form), line):
            subject = encode(wording)
            fits = form.pattern.matches(subject[len(lead) :]) and self.opening.matches(wording)
            if fits and (step := passage(self.policy, Action(Kind.SHELL, wording))):
                return Hit(self, stem, form, step)
        return None


class Permits(NamedTuple):
    """`blanket` is what lets every command run, if anything does. The others then add nothing."""

    all: list[Permit]
    by_form: dict[ShellForm, list[tuple[Permit, Stem]]]
    blanket: Origin | None

    def hits(self, wanted: Callable[[ShellForm], bool], **values: str) -> Iterator[Hit]:
        """Examples of the wanted forms that hold the values and get through; a few per form.

        An allow gives no more once it is plainly to blame for one.
        """
        shown: set[Permit] = set()
        for form in filter(wanted, self.by_form):
            found = 0
            for permit, stem in self.by_form[form]:
                if permit not in shown:
                    hit = permit.example(stem, form, **values)
                    if not hit or not all(map(hit.step.action.value.__contains__, values.values())):
                        continue
                    if not hit.step.sandboxed and not is_built_in(permit.policy, hit.step):
                        shown.add(permit)
                    yield hit
                found += 1
                if found == _HITS_PER_FORM:
                    break

    def reaching(self, form: ShellForm) -> list[tuple[Permit, Stem]]:
        return self.by_form.get(form, [])

    @property
    def prompts_off(self) -> bool:
        """`prompts-off` reports an error, which is the cause of all that gets through."""
        return self.blanket is not None and self.blanket.span is not None


def blanket_allows(policy: Policy) -> list[Origin]:
    """What lets any command that no guard names run unconfined, in order of precedence."""
    subjects = [*map(encode, UNRELATED)]
    found = []
    for rule in policy.tables[Kind.SHELL].matching(subjects[0]):
        if all(rule.pattern.matches(subject) for subject in subjects):
            if rule.decision is not Decision.ALLOW or rule.sandboxed:
                break
            found.append(rule.origin)
    return list(dict.fromkeys(found))


def permits_of(policy: Policy, catalog: Catalog) -> Permits:
    blankets = blanket_allows(policy)
    if blankets:
        return Permits([], {}, next((origin for origin in blankets if origin.span), blankets[0]))
    permits: list[Permit] = []
    for rule in policy.tables[Kind.SHELL].rules:
        span = rule.origin.span
        if span and rule.decision is Decision.ALLOW and rule.origin.role is Role.RULE:
            opening = opening_of(rule.core, rule.globs, catalog)
            if opening.stems:
                permits.append(Permit(policy, rule, span, opening))
    permits.sort(key=lambda permit: (permit.span.source.path, permit.span.start))
    by_form: dict[ShellForm, list[tuple[Permit, Stem]]] = {}
    for permit in permits:
        for stem, form in permit.opening.forms:
            by_form.setdefault(form, []).append((permit, stem))
    return Permits(permits, by_form, None)
