"""How a change to `policylint.yaml` makes `check` or `prove` ask for less."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from policylint.config import Config, Ignore
from policylint.model.action import Action
from policylint.model.policy import Policy
from policylint.model.source import Json, Span
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import AnyOf, Assertion, EffectName, Mode, Named, Term, leaves
from policylint.proofs.sets import ActionSet
from policylint.solver.answers import Absent, Found
from policylint.solver.search import search
from policylint.syntax.document import Node

if TYPE_CHECKING:
    from policylint.hazards.catalog import Catalog


class Loosening(NamedTuple):
    """`key` is the file's. With `removed`, `span` lies in the old file.

    `action` is one that an invariant covered, and none covers now.
    """

    key: str
    subject: str
    message: str
    span: Span
    removed: bool = False
    action: Action | None = None

    def to_json(self) -> Json:
        return {
            "key": self.key,
            "subject": self.subject,
            "message": self.message,
            "location": self.span.location.to_json(),
            "removed": self.removed,
            "action": self.action.to_json() if self.action else None,
        }


def new_excuses(old: Config, new: Config) -> Iterator[Loosening]:
    for key, before, after in (
        ("trust", old.trust_entries, new.trust_entries),
        ("exclude", old.exclude_entries, new.exclude_entries),
    ):
        known = {node.value for node in before}
        for node in (node for node in after if node.value not in known):
            yield Loosening(key, node.value, f"new `{key}` entry", node.span)
    for ignore in new.ignore:
        if not any(_hides_as_much(earlier, ignore) for earlier in old.ignore):
            subject = " ".join(filter(None, (ignore.check, ignore.rule, ignore.path)))
            yield Loosening("ignore", subject, "new `ignore` entry", ignore.span)
    yield from _redefined("programs", old.programs, new.programs)
    yield from _redefined("effects", old.effects, new.effects)


def _hides_as_much(old: Ignore, new: Ignore) -> bool:
    return old.check == new.check and old.rule in (None, new.rule) and old.path in (None, new.path)


def _redefined(key: str, old: Node | None, new: Node | None) -> Iterator[Loosening]:
    """An entry can call a program harmless, and a removed one may have named a danger."""
    before, after = (own.mapping() if own else {} for own in (old, new))
    for name, node in (before | after).items():
        span = node.key_span or node.span
        if name not in after:
            yield Loosening(key, name, f"removed `{key}` entry", span, removed=True)
        elif name not in before:
            yield Loosening(key, name, f"new `{key}` entry", span)
        elif before[name].plain() != node.plain():
            yield Loosening(key, name, f"changed `{key}` entry", span)


class Successors(NamedTuple):
    """The invariants after a change. `policy` only says where paths start."""

    invariants: Sequence[Invariant]
    agents: Sequence[str]
    policy: Policy
    catalog: Catalog

    def loosening_of(self, old: Invariant) -> Loosening | None:
        """None if, for each agent that it covered, the successors together ask for as much."""
        agents = [agent for agent in self.agents if old.covers(agent)]
        heirs = [new for new in self.invariants if _is_as_strict(new, old)]
        by_agent = {agent: tuple(new for new in heirs if new.covers(agent)) for agent in agents}
        gaps = {own: self._gap(old, own) for own in dict.fromkeys(by_agent.values())}
        lost = [agent for agent in agents if gaps[by_agent[agent]]]
        if not lost:
            return None
        gap = gaps[by_agent[lost[0]]]
        action = gap if isinstance(gap, Action) else None
        new = next((new for new in self.invariants if new.name == old.name), None)
        if new is None:
            return Loosening("invariants", old.name, "removed invariant", old.span, True, action)
        if len(lost) < len(agents) or not new.covers(lost[0]):
            message = f"invariant that no longer covers {', '.join(lost)}"
        elif new.assertion.mode is old.assertion.mode and new not in heirs:
            message, action = "invariant that now covers direct routes only", None
        elif action and new in heirs:
            message = "weakened invariant"
        else:
            message, action = "changed invariant, which may ask for less", None
        return Loosening("invariants", old.name, message, new.span, False, action)

    def _gap(self, old: Invariant, heirs: Sequence[Invariant]) -> Action | bool:
        """An action that only `old` covers; True if there may be one.

        What an effect covers depends on the policy, so it is kept only where it is still named.
        """
        theirs = [part for new in heirs for part in _alternatives(new.assertion)]
        shapes = {_shape(part.term) for part in theirs}
        unmatched = [own for own in _alternatives(old.assertion) if _shape(own.term) not in shapes]
        others = [self._actions(part) for part in theirs if not _has_effects(part)]
        for part in unmatched:
            if _has_effects(part):
                return True
            own = self._actions(part)
            for kind in own.kinds:
                outside = [other.members(kind) for other in others if kind in other.kinds]
                examples = (a for glob in own.globs if glob.kind is kind for a in glob.examples())
                subjects = map(self.policy.places.subject, examples)
                answer = search(kind, [own.members(kind)], outside, candidates=subjects)
                if isinstance(answer, Found):
                    effects = map(self._actions, filter(_has_effects, theirs))
                    may_be_covered = any(kind in effect.kinds for effect in effects)
                    return may_be_covered or self.policy.places.action(kind, answer.subject)
                if not isinstance(answer, Absent):
                    return True
        return False

    def _actions(self, assertion: Assertion) -> ActionSet:
        return ActionSet(assertion, self.policy, self.catalog)


def _is_as_strict(new: Invariant, old: Invariant) -> bool:
    """About the same actions. What is denied does not run, though another route to it may."""
    modes = new.assertion.mode, old.assertion.mode
    is_alike = modes[0] is modes[1] or modes == (Mode.BLOCK, Mode.NEVER)
    return is_alike and (new.is_routed or not old.is_routed)


def _alternatives(assertion: Assertion) -> Iterator[Assertion]:
    """`never A or B` is two invariants; `only A or B` is one."""
    if isinstance(assertion.term, AnyOf) and assertion.mode is not Mode.ONLY:
        for option in assertion.term.options:
            yield from _alternatives(assertion._replace(term=option))
    else:
        yield assertion


def _has_effects(assertion: Assertion) -> bool:
    return any(isinstance(leaf, EffectName) for leaf in leaves(assertion.term, excepted=True))


def _shape(term: Term) -> Hashable:
    """A term without its order and its places in the file."""
    if isinstance(term, Named):
        return term.kind, term.glob
    if isinstance(term, EffectName):
        return term.name
    if isinstance(term, AnyOf):
        return frozenset(map(_shape, term.options))
    return frozenset(map(_shape, term.parts)), frozenset(map(_shape, term.excepted))
