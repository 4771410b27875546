"""Guards, switches off and drops allows until a target is no wider than its source."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import product

from policylint.edits.compile.bound import Bound
from policylint.edits.compile.carrying import narrower
from policylint.edits.compile.defaults import switches_for
from policylint.edits.compile.excess import (
    ExtraAction,
    TargetAllow,
    allows_of,
    named_by,
    runs_freely,
)
from policylint.edits.compile.guards import against_command, against_prefix, guards_for
from policylint.edits.compile.result import Cause
from policylint.edits.compile.target import Draft, Piece, TargetAgent, identity
from policylint.edits.compile.variants import PROBE, compounds, prefixes_in, respellings
from policylint.edits.phrasing import includes_glob
from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from policylint.model.pattern import union
from policylint.model.rule import Origin, Role
from policylint.workspace import Workspace

# Past this many guards for one allow, the file is easier to read without that allow.
_MOST_GUARDS, _MOST_FOR_OPERANDS = 40, 4
_MOST_FAILURES = 10  # of one guard, before it is taken to be of no use in this target

_Find = Callable[[TargetAllow], Iterable[ExtraAction]]


class Tightening:
    """With `keep_builtins`, what the target allows of itself is listed, and gets no guards.

    plan:    what the files should hold, each with the excess that it ends, if it is for one
    dropped: the allows that were taken out of the plan
    """

    def __init__(
        self, bound: Bound, target: TargetAgent, specs: Iterable[RuleSpec], keep_builtins: bool
    ) -> None:
        self._bound, self._target, self._keep_builtins = bound, target, keep_builtins
        self.plan: dict[Piece, ExtraAction | None] = dict.fromkeys(specs)
        self.dropped: dict[RuleSpec, ExtraAction] = {}
        self._gaps: dict[Hashable, ExtraAction] = {}
        self._removed: dict[Hashable, ExtraAction] = {}
        self._uses: Counter[Hashable] = Counter()
        self._failures: Counter[Hashable] = Counter()
        probes = target.entries(RuleSpec(Decision.ALLOW, Glob(Kind.SHELL, f"{PROBE} *")))
        self._prefixes = prefixes_in(union(r.pattern for r in probes if r.kind is Kind.SHELL))

    def run(self, base: Workspace) -> None:
        """The last pass is over the final files, and changes nothing, so its findings stand."""
        bound, self._base = self._bound, base
        self._load()
        finders = bound.plain, bound.operands, self._examples, bound.hidden, self._spellings
        draft = None
        while draft is not self.draft:
            draft, self._gaps, bound.claims = self.draft, {}, {}
            for find, written in product(finders, (True, False)):
                self._settle(find, written=written)

    def left(self) -> list[ExtraAction]:
        """One for each cause. If there are none, the last run's files are proved no wider."""
        doubts = {_gap_key(own.allow, own.cause): own for own in self._bound.unconfirmed()}
        return [
            *self._gaps.values(),
            *(own for key, own in doubts.items() if key not in self._gaps),
        ]

    def removed_from(self, base: Workspace) -> list[ExtraAction]:
        """The wider allows that were there, and went or gave their place to a piece of the plan."""
        kept = {own.key for own in allows_of(self.draft.policies)}
        found: dict[Origin, ExtraAction] = {}
        for allow in allows_of(self._target.load(base).policies):
            if (origin := allow.rule.origin).span and allow.key not in kept and origin not in found:
                excess = self._removed.get(allow.key) or next(self._bound.plain(allow), None)
                found |= {origin: excess._replace(allow=allow)} if excess else {}
        return [*found.values()]

    def _load(self) -> None:
        self.draft, self._loaded = self._target.draft(self._base, self.plan), {*self.plan}

    def _settle(self, find: _Find, *, written: bool) -> None:
        """Drops, and guards against what is built in, come in hundreds, so those share a load."""
        left: set[Hashable] | None = None
        while left is None or left:
            draft, todo, left = self.draft, left, set()
            allows = [own for own in allows_of(draft.policies) if own.is_written == written]
            # Of built-in entries the last is the most general, and has the plainest examples.
            for allow in allows if written else reversed(allows):
                is_whole = not (allow.is_written or allow.is_builtin_command)
                is_listed = is_whole and _gap_key(allow, Cause.BUILT_IN) in self._gaps
                if is_listed or (todo and allow.key not in todo):
                    continue
                for excess in find(allow) if self.draft is draft else ():
                    if not self._mend(excess):
                        self._gaps.setdefault(_gap_key(allow, excess.cause), excess)
                        continue
                    left.add(allow.key)
                    if self.draft is not draft:
                        break
                left |= {allow.key} if self.draft is not draft else set()
            if self._loaded != {*self.plan}:
                self._load()

    def _examples(self, allow: TargetAllow) -> Iterable[ExtraAction]:
        """Other ways to write one of its commands, but for causes that are listed or guarded."""
        if (line := self._bound.common_command(allow)) is None:
            return ()
        guarded = {excess.guard for excess in self.plan.values() if excess}
        prefixed = (
            p._replace(line=p.line + line) for p in self._prefixes if p.guard not in guarded
        )
        # There are many built-in commands, and one search may rule out all their respellings.
        may_differ = allow.is_written or any(self._bound.any_spelling(allow))
        variants = (*((*prefixed, *respellings(line)) if may_differ else ()), *compounds(line))
        new = [own for own in variants if _gap_key(allow, own.cause) not in self._gaps]
        return self._bound.variants(allow, new)

    def _spellings(self, allow: TargetAllow) -> Iterable[ExtraAction]:
        """This search is the dearest, so one example will do, unless a switch might end more."""
        is_listed = _gap_key(allow, Cause.SPELLING) in self._gaps
        if is_listed and self._loaded.issuperset(
            switches_for(ExtraAction(allow, Cause.SPELLING, ""))
        ):
            return ()
        return self._bound.any_spelling(allow)

    def _mend(self, excess: ExtraAction) -> bool:
        """False if it stays. The next round shows whether a change has ended it."""
        allow, source = excess.allow, self._bound.source
        if self._keep_builtins and excess.is_of_builtin:
            return False
        if self._bound.unchecked_operands and excess.is_of_operands:
            return False
        if self._guard_untried(against_prefix(excess, self._target), excess) or self._restrain(
            excess
        ):
            return True
        if not allow.is_builtin_command:
            return excess.is_plain and self._drop(excess)
        # Not where that would end nothing, as the cause is listed for another allow anyway.
        is_new = (
            excess.before is not Decision.ALLOW and _gap_key(allow, excess.cause) not in self._gaps
        )
        choices = against_command(allow, source, self._target, self.plan)
        is_wanted = not self._keep_builtins and (excess.is_plain or is_new)
        return is_wanted and any(self._guard_untried(specs, excess) for specs in choices)

    def _guard_untried(self, specs: Sequence[RuleSpec], excess: ExtraAction) -> bool:
        """False if the loaded files hold them already. An allow that they bury would mislead."""
        new = [spec for spec in specs if spec not in self.plan]
        guarded = union(rule.pattern for spec in new for rule in self._target.entries(spec))
        for spec in self._allows() if new else ():
            if spec.glob.kind is Kind.SHELL and includes_glob(guarded, spec.glob, self._base):
                del self.plan[spec]
                self.dropped[spec] = excess
        self.plan |= dict.fromkeys(new, excess)
        return not self._loaded.issuperset(specs)

    def _restrain(self, excess: ExtraAction) -> bool:
        """With the mildest switch or guard that works."""
        allow, stopper = excess.allow, excess.stopper
        is_unasked = stopper is not None and stopper.origin.role is Role.DEFAULT
        if allow.is_written and is_unasked and not self._specs(allow):
            return False  # it was in the files, and the source has no such allow at all
        most = _MOST_FOR_OPERANDS if excess.is_of_operands else _MOST_GUARDS
        trial = allow.key, excess.cause
        if (
            self._uses[trial] >= most
            or self._failures[excess.cause, excess.guard] >= _MOST_FAILURES
        ):
            return False
        choices: list[Sequence[Piece]] = [[own] for own in switches_for(excess)]
        choices += guards_for(excess, self._target)
        if excess.is_exception and allow.rule.kind is Kind.SHELL:
            # If no guard says the exception, the default must go after all.
            choices += ([own] for own in switches_for(excess._replace(is_exception=False)))
        for pieces in choices:
            plan = self.plan | {piece: excess for piece in pieces if piece not in self.plan}
            if len(plan) > len(self.plan) and self._works(
                draft := self._target.draft(self._base, plan), excess
            ):
                self.plan, self.draft, self._loaded = plan, draft, {*plan}
                self._uses[trial] += 1
                return True
        self._failures[excess.cause, excess.guard] += bool(excess.guard) and not excess.is_plain
        return False

    def _works(self, draft: Draft, excess: ExtraAction) -> bool:
        """The action must be stopped, and the allow that let it through must still be of use."""
        allow, action = excess.allow, excess.action
        policy = next((p for p in draft.policies if p.variant == allow.policy.variant), None)
        if policy is None or not policy.loads or action is None:
            return False
        outcome, was = policy.decide(action), allow.policy.decide(action)
        # Another allow may take over; its turn comes.
        is_passed_on = excess.stopper and outcome.deciding.origin.text != was.deciding.origin.text
        if outcome.decision is Decision.ALLOW and not is_passed_on:
            return False
        if outcome.doubt and outcome.doubt == was.doubt:
            return False
        both = allow.policy, self._bound.source
        useful = [a for a in named_by(allow.rule) if all(runs_freely(own, a) for own in both)]
        return not (allow.is_written and useful) or any(runs_freely(policy, a) for a in useful)

    def _allows(self) -> list[RuleSpec]:
        return [own for own in self.plan if isinstance(own, RuleSpec) and own.decision == "allow"]

    def _specs(self, allow: TargetAllow) -> list[RuleSpec]:
        """The allows that it was written for, even if they have been dropped since."""
        specs = (*self._allows(), *(own for own in self.dropped if own in self._loaded))
        return [
            own for own in specs if identity(allow.rule) in map(identity, self._target.entries(own))
        ]

    def _drop(self, excess: ExtraAction) -> bool:
        specs = self._specs(excess.allow)
        for spec in specs:
            parts = [RuleSpec(spec.decision, glob) for glob in narrower(spec.glob)]
            kept = [own for own in parts if self._target.entries(own) and own not in self.dropped]
            self.dropped.setdefault(spec, excess)
            # Its guards go too. The next pass brings back those that another allow needs.
            self.plan = {
                new: why
                for own, why in self.plan.items()
                if not (why and why.allow.key == excess.allow.key and isinstance(own, RuleSpec))
                for new in (kept if own == spec else [own])
            }
        return self._remove(excess) or bool(specs)

    def _remove(self, excess: ExtraAction) -> bool:
        """Takes the allow out of the files that were there before."""
        key, allows = excess.allow.key, allows_of(self._target.load(self._base).policies)
        origin = next((own.rule.origin for own in allows if own.key == key), None)
        if origin is None or origin.span is None or origin.role is Role.BUILTIN:
            return False
        rewrite = self._target.agent.writer()(self._base, [origin], ())
        base = self._base.with_edits(rewrite.edits)
        draft = self._target.draft(base, self.plan)
        is_put_back = origin.role is Role.SETTING and any(
            own.key == key for own in allows_of(draft.policies)
        )
        if rewrite.unremoved or not rewrite.edits or is_put_back or not draft.policies[0].loads:
            return False
        self._base, self._removed[key] = base, excess
        self._load()
        return True


def _gap_key(allow: TargetAllow, cause: Cause) -> Hashable:
    """What is told once: each built-in, each rule that is wider as it stands, each other cause."""
    own = {Cause.BUILT_IN: allow.rule.origin.text, Cause.RULE: identity(allow.rule)}
    return allow.rule.kind, cause, own.get(cause)
