"""Guards, switches off and drops allows until a target is no wider than its source."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from policylint.edits.compile.bound import Bound
from policylint.edits.compile.builtin_guards import (
    against_command,
    against_prefix,
    buried,
    unguarded_prefixes,
)
from policylint.edits.compile.carrying import narrower, nearest
from policylint.edits.compile.defaults import switches_for
from policylint.edits.compile.excess import (
    Excess,
    Extent,
    WrittenAllow,
    allows_of,
    runs_freely,
)
from policylint.edits.compile.guards import guards_for
from policylint.edits.compile.ledger import Ledger, Settled
from policylint.edits.compile.result import Cause
from policylint.edits.compile.samples import examples_of
from policylint.edits.compile.target import Draft, Plan, Target, identity
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import RuleSpec
from policylint.model.rule import Origin, Role
from policylint.workspace import Workspace

# Past this many guards for one allow, the file is easier to read without that allow.
_MOST_GUARDS = {Extent.OPERANDS: 4}
_MOST_OTHER_GUARDS = 40
_MOST_FAILURES = 10  # of one guard, before it is taken to be of no use in this target
_DROPPED_FOR = (Extent.ORDINARY, Extent.OPERANDS)


class Tightened(NamedTuple):
    """`gaps` are all that is left, one for each cause. `removed` were in the target's files.

    `causes` say why an allow was dropped, or a guard added.
    """

    draft: Draft
    settled: Settled
    gaps: tuple[Excess, ...]
    causes: dict[RuleSpec, Excess]
    removed: tuple[tuple[Origin, Excess], ...]
    guards_against_builtins: int


def tighten(bound: Bound, target: Target, ledger: Ledger, plan: Plan) -> Tightened:
    """It ends with a whole pass over the final files that changes nothing: that is the proof."""
    work = _Work(bound, target, plan)
    # Planning with no files first makes the rules the same, whatever an earlier run has written.
    work.run()
    fresh = work.draft.policies[0]
    if target.hidden:
        workspace = ledger.without_stale(fresh)
        work.move_to(workspace)
        work.run()
        work.removed += _overwritten(bound, target.load(workspace), work)
    return Tightened(
        work.draft,
        ledger.settled(work.draft.workspace, fresh),
        tuple(_told_once([*work.gaps.values()])),
        work.causes,
        tuple(work.removed),
        len(work.against_builtins),
    )


def _told_once(gaps: Sequence[Excess]) -> Iterator[Excess]:
    """The search for spellings ends at its first example, which a named cause may show too."""
    named = [gap for gap in gaps if gap.cause is not Cause.SPELLING]
    shown = {gap.action for gap in named if gap.action}
    yield from named
    for gap in (gap for gap in gaps if gap.cause is Cause.SPELLING):
        doubt = "there may be others than those above"
        yield gap._replace(action=None, doubt=doubt) if gap.action in shown else gap


def _overwritten(bound: Bound, before: Draft, work: _Work) -> list[tuple[Origin, Excess]]:
    """The wider allows that gave their place to a switch or a guard."""
    kept = {(e.policy.variant, identity(e.rule)) for _, e in _keyed(work.draft)}
    told = {origin.text for origin, _ in work.removed}
    found: dict[Origin, Excess] = {}
    for _, entry in _keyed(before):
        origin = entry.rule.origin
        is_gone = origin.span and (entry.policy.variant, identity(entry.rule)) not in kept
        if is_gone and origin.text not in told and (excess := bound.excess(entry, Extent.ORDINARY)):
            found.setdefault(origin, excess)
    return list(found.items())


class _Work:
    def __init__(self, bound: Bound, target: Target, plan: Plan) -> None:
        self._bound, self._target, self.plan = bound, target, plan
        self._attempts: Counter[Hashable] = Counter()
        self._gone: set[Hashable] = set()
        self._failures: Counter[Hashable] = Counter()
        self._unloaded: dict[RuleSpec, Excess] = {}  # guards in the plan that the draft may lack
        self._prefixes = lru_cache(maxsize=4)(partial(unguarded_prefixes, target))
        self.against_builtins: set[RuleSpec] = set()
        self.gaps: dict[Hashable, Excess] = {}
        self.causes: dict[RuleSpec, Excess] = {}
        self.removed: list[tuple[Origin, Excess]] = []
        self.move_to(target.blank)

    def move_to(self, base: Workspace) -> None:
        self._base, self.draft = base, self._target.draft(base, self.plan)
        self._guards: dict[Hashable, list[RuleSpec]] = {}

    def run(self) -> None:
        while self._improve():
            pass

    def _improve(self) -> bool:
        """One pass over every allow. False if it changed nothing."""
        before = self.plan, self._base
        self.gaps = {}
        for reach in Extent:
            done: set[Hashable] = set()
            self._gone, self._unloaded = set(), {}
            while self._settle(reach, done):
                pass
            for spec, excess in buried(self.plan, self._unloaded, self._target):
                self.plan, self.causes[spec] = self.plan.dropping(spec), excess
            if self._gone or self._unloaded:
                self.draft = self._target.draft(self._base, self.plan)
        return before != (self.plan, self._base)

    def _settle(self, reach: Extent, done: set[Hashable]) -> bool:
        """Goes on through the allows that are not `done`. True if the draft was replaced."""
        draft = self.draft
        for key, entry in _keyed(draft):
            if key in done or identity(entry.rule) in self._gone:
                continue
            for excess in self._excesses(entry, reach):
                if self._bound.tolerates(excess):
                    self.gaps.setdefault(_gap_key(entry, excess.cause), excess)
                elif self._guard_unloaded(against_prefix(excess, self._target), excess):
                    continue
                elif self._restrain(excess):
                    return True
                elif not (self._guard_builtin(excess) or self._drop(excess)):
                    self.gaps.setdefault(_gap_key(entry, excess.cause), excess)
            if self.draft is not draft:
                return True
            done.add(key)
        return False

    def _excesses(self, entry: WrittenAllow, reach: Extent) -> Iterator[Excess]:
        """What is listed already is not looked for again, unless it might be stopped here."""
        is_listed = not entry.is_written and _gap_key(entry, Cause.BUILT_IN) in self.gaps
        is_misspelt = _gap_key(entry, Cause.SPELLING) in self.gaps
        is_known = is_listed and not entry.is_builtin_command
        if reach is Extent.ENCLOSED:
            yield from () if is_known else self._bound.enclosed(entry)
        elif reach is Extent.COMPOUND:
            yield from self._bound.variants(entry, reach, ())
        elif reach is Extent.RESPELT:
            if is_misspelt:  # or else the search has ruled out every respelling
                yield from self._bound.variants(entry, reach, self._prefixes(entry.policy))
        else:
            is_known |= is_misspelt and reach is Extent.SPELLINGS
            if not is_known or self._has_switch(entry, reach):
                yield from filter(None, [self._bound.excess(entry, reach)])

    def _has_switch(self, entry: WrittenAllow, reach: Extent) -> bool:
        return any(s not in self.plan.switches for s in switches_for(Excess(entry, reach, None)))

    def _restrain(self, excess: Excess) -> bool:
        key = identity(excess.entry.rule)
        is_foreign = excess.entry.is_written and not self._specs(excess)
        most = _MOST_GUARDS.get(excess.reach, _MOST_OTHER_GUARDS)
        if self._attempts[key, excess.reach] >= most or (is_foreign and _is_plainly_wider(excess)):
            return False
        guard = excess.variant and (excess.cause, excess.variant.guard)
        if guard and self._failures[guard] >= _MOST_FAILURES:
            return False
        for plan in self._proposals(excess):
            if plan != self.plan and self._works(
                draft := self._target.draft(self._base, plan), excess
            ):
                self._attempts[key, excess.reach] += 1
                added = plan.specs[len(self.plan.specs) :]
                self._guards.setdefault(key, []).extend(added)
                self.causes |= dict.fromkeys(added, excess)
                self.plan, self.draft = plan, draft
                return True
        self._failures[guard] += 1
        return False

    def _guard_builtin(self, excess: Excess) -> bool:
        """Not where that would end nothing: the cause is listed for another allow anyway."""
        entry, source = excess.entry, self._bound.source
        if not entry.is_builtin_command or self._bound.keep_builtins:
            return False
        if excess.cause is not Cause.BUILT_IN:
            is_shown = excess.original and not runs_freely(source, excess.original)
            if not is_shown or _gap_key(entry, excess.cause) in self.gaps:
                return False
        specs = against_command(excess, source, self._target, self.plan)
        return self._guard_unloaded(specs, excess)

    def _guard_unloaded(self, specs: Sequence[RuleSpec], excess: Excess) -> bool:
        """False if the loaded files hold them already, so that they are of no use."""
        new = dict.fromkeys((spec for spec in specs if spec not in self.plan.specs), excess)
        self.plan = self.plan.adding(*new)
        self.causes |= new
        self._unloaded |= new
        self.against_builtins.update(new)
        return any(spec in self._unloaded for spec in specs)

    def _proposals(self, excess: Excess) -> Iterator[Plan]:
        switches = list(switches_for(excess))
        yield from map(self.plan.switching, switches)
        for globs in guards_for(excess):
            is_own = excess.stopper and excess.stopper.globs == globs
            decision = excess.stopper.decision if excess.stopper and is_own else Decision.ASK
            specs = [spec for glob in globs for spec in nearest(self._target, decision, glob)]
            yield self.plan.adding(*specs)
        if excess.is_exception and excess.entry.rule.kind is Kind.SHELL:
            # No guard says the exception, so the default must go after all.
            yield from map(self.plan.switching, switches_for(excess._replace(is_exception=False)))

    def _works(self, draft: Draft, excess: Excess) -> bool:
        """The action must be stopped, and the allow that let it through must still be of use."""
        entry, action = excess.entry, excess.action
        policy = next((p for p in draft.policies if p.variant == entry.policy.variant), None)
        if policy is None or not policy.loads or action is None:
            return False
        outcome = policy.decide(action)
        was = entry.policy.decide(action)
        # Another allow may take over; its turn comes.
        is_passed_on = outcome.deciding.origin.text != was.deciding.origin.text
        if outcome.decision is Decision.ALLOW and not (is_passed_on and excess.stopper):
            return False
        if outcome.doubt and outcome.doubt == was.doubt:
            return False
        useful = [a for a in examples_of(entry.rule) if self._is_wanted(entry, a)]
        may_go = not entry.is_written and not excess.variant
        return may_go or not useful or any(runs_freely(policy, a) for a in useful)

    def _is_wanted(self, entry: WrittenAllow, action: Action) -> bool:
        return runs_freely(entry.policy, action) and runs_freely(self._bound.source, action)

    def _specs(self, excess: Excess) -> list[RuleSpec]:
        return self._target.specs_behind(excess.entry.rule, self.plan)

    def _drop(self, excess: Excess) -> bool:
        entry = excess.entry
        if entry.rule.origin.span is None or excess.reach not in _DROPPED_FOR:
            return False
        specs = self._specs(excess)
        for spec in specs:
            parts = [RuleSpec(spec.decision, glob) for glob in narrower(spec.glob)]
            kept = [p for p in parts if self._target.entries(p) and p not in self.causes]
            self.plan = self.plan.dropping(spec, *kept)
            self.causes[spec] = excess
        if specs:
            self._gone.add(identity(entry.rule))
            # The next pass brings back those that another allow needs.
            for guard in self._guards.pop(identity(entry.rule), ()):
                self.plan = self.plan.dropping(guard)
        return self._remove(excess) or bool(specs)

    def _remove(self, excess: Excess) -> bool:
        """Takes the allow out of the files that were there before."""
        wanted = identity(excess.entry.rule)
        policies = self._target.load(self._base).policies
        own = (p for p in policies if p.variant == excess.entry.policy.variant)
        rules = (entry.rule for policy in own for entry in allows_of(policy))
        origin = next((rule.origin for rule in rules if identity(rule) == wanted), None)
        if origin is None or origin.span is None or origin.role is Role.BUILTIN:
            return False
        rewrite = self._target.agent.writer()(self._base, [origin], ())
        base = self._base.with_edits(rewrite.edits)
        draft = self._target.draft(base, self.plan)
        is_put_back = origin.role is Role.SETTING and any(
            identity(rule) == wanted for rule in draft.policies[0].rules
        )
        if rewrite.unremoved or not rewrite.edits or is_put_back or not draft.policies[0].loads:
            return False
        self._base, self.draft = base, draft
        self.removed.append((origin, excess))
        return True


def _gap_key(entry: WrittenAllow, cause: Cause) -> Hashable:
    """What is told once: each built-in, each rule that is wider as it stands, each other cause."""
    own = {Cause.BUILT_IN: entry.rule.origin.text, Cause.RULE: identity(entry.rule)}
    return entry.rule.kind, cause, own.get(cause)


def _is_plainly_wider(excess: Excess) -> bool:
    """No guard of the source's stops the action: no rule there allows it at all."""
    return excess.stopper is not None and excess.stopper.origin.role is Role.DEFAULT


def _keyed(draft: Draft) -> Iterator[tuple[Hashable, WrittenAllow]]:
    """Each allow, under a key that outlasts a change to the files. Written ones come first."""
    seen: Counter[Hashable] = Counter()
    entries = [entry for policy in draft.policies for entry in allows_of(policy)]
    built_in = [entry for entry in entries if not entry.is_written]
    # Of built-in entries the last is the most general, and has the plainest examples.
    for entry in [entry for entry in entries if entry.is_written] + built_in[::-1]:
        key = entry.policy.variant, entry.tool, identity(entry.rule)
        seen[key] += 1
        yield (key, seen[key]), entry
