"""Finds what a target's policy runs with no prompt, and its source does not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice

from policylint.edits.compile import samples
from policylint.edits.compile.difference import Counterpart, find_difference, named, ordinary
from policylint.edits.compile.excess import WEB_SEARCH, Excess, Extent, WrittenAllow, runs_freely
from policylint.edits.compile.samples import examples_of
from policylint.edits.compile.variants import Variant, compounds, respellings
from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import Glob
from policylint.model.pattern import NOTHING, Pattern, complement, literal, union
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role, Rule, Table
from policylint.solver.answers import Absent, Found, Undecided
from policylint.solver.confirm import confirm
from policylint.solver.search import search

_OPERANDS_DECIDE = "the source also checks the files that this command names"
_MOST_ENCLOSED = 30


class Bound:
    """The source's policy, as the most that a target may run with no prompt.

    unchecked_operands: an allow stays although only the source checks the files that it names
    keep_builtins:      the commands and wrappers that the target allows of itself get no guards
    """

    def __init__(self, source: Policy, unchecked_operands: bool, keep_builtins: bool) -> None:
        self.keep_builtins = keep_builtins
        self.source = source
        self.unchecked_operands = unchecked_operands
        self._checked = union(own.commands for own in source.file_checks if not own.redirected)
        self._guarded_subjects = cache(
            lambda kind, respell: self._subjects(self._stopped[kind], respell)
        )
        self._enclosed = lru_cache(maxsize=8)(self._past_guards)
        self._counterparts: dict[tuple[Kind, bool, bool], Counterpart] = {}

    def excess(self, entry: WrittenAllow, reach: Extent) -> Excess | None:
        """None is a proof, unless the reach is one of examples. See also `variants`."""
        kind = entry.rule.kind
        if kind is Kind.TOOL:
            return self._of_web_search(entry) if reach is Extent.ORDINARY else None
        if reach in (Extent.ORDINARY, Extent.SPELLINGS):
            return self._searched(entry, reach)
        if kind is not Kind.SHELL:
            return None
        if reach is Extent.OPERANDS:
            if entry.is_exact:
                return self._shown(entry, reach, examples_of(entry.rule))
            return None if self._checked is NOTHING else self._searched(entry, reach)
        own = (action for subject, action in self._quoted if entry.rule.pattern.matches(subject))
        return self._shown(entry, reach, own)

    def variants(
        self, entry: WrittenAllow, reach: Extent, prefixes: Sequence[str]
    ) -> Iterator[Excess]:
        """The other ways to write a command that both agents run, which only the target runs."""
        if entry.rule.kind is not Kind.SHELL or entry.rule.sandboxed:
            return
        for line in islice(self._common_commands(entry), 1):
            is_compound = reach is Extent.COMPOUND
            for variant in compounds(line) if is_compound else respellings(line, prefixes):
                if found := self._shown(entry, reach, [Action(Kind.SHELL, variant.line)]):
                    yield found._replace(variant=variant)

    def _common_commands(self, entry: WrittenAllow) -> Iterator[str]:
        """Plain ones that the entry decides and both agents run. A regex has no examples."""

        def is_common(line: str) -> bool:
            is_own = entry.table.first(command.encode(line))[0] is entry.rule
            action = Action(Kind.SHELL, line)
            return is_own and runs_freely(entry.policy, action) and runs_freely(self.source, action)

        yield from filter(is_common, (action.value for action in examples_of(entry.rule)))
        if not entry.is_builtin_command:
            own = (
                line for line in self._allowed if entry.rule.pattern.matches(command.encode(line))
            )
            yield from filter(is_common, own)
        if entry.is_written and not entry.rule.globs:
            inside = [entry.rule.core, ordinary(Kind.SHELL, self.source.places)]
            if isinstance(found := search(Kind.SHELL, inside, accept=is_common), Found):
                yield found.subject

    @cached_property
    def _allowed(self) -> list[str]:
        rules = (r for r in self.source.tables[Kind.SHELL].rules if r.decision is Decision.ALLOW)
        return ["ls", *(action.value for rule in rules for action in examples_of(rule))]

    def enclosed(self, entry: WrittenAllow) -> Iterator[Excess]:
        """Guarded commands that the entry lets through once the target takes their line whole."""
        if entry.rule.kind is Kind.SHELL:
            for origin, variant in self._enclosed(entry.policy):
                if origin is entry.rule.origin:
                    action = Action(Kind.SHELL, variant.line)
                    yield Excess(entry, Extent.ENCLOSED, action, action, variant=variant)

    def _past_guards(self, target: Policy) -> list[tuple[Origin, Variant]]:
        def is_stopped(policy: Policy, line: str) -> bool:
            return policy.decide(Action(Kind.SHELL, line)).decision is not Decision.ALLOW

        examples = (a.value for rule in self._guards(Kind.SHELL) for a in examples_of(rule)[:1])
        lines = (line for line in examples if is_stopped(target, line))
        return [
            (target.decide(Action(Kind.SHELL, variant.line)).deciding.origin, variant)
            for line in islice(lines, _MOST_ENCLOSED)
            for variant in compounds(line)
            if not is_stopped(target, variant.line) and is_stopped(self.source, variant.line)
        ]

    def tolerates(self, excess: Excess) -> bool:
        """Whether the user would rather have it listed than stopped."""
        if self.keep_builtins and excess.is_of_builtin_command:
            return True
        return self.unchecked_operands and excess.reach is Extent.OPERANDS

    def _searched(self, entry: WrittenAllow, reach: Extent) -> Excess | None:
        kind, places = entry.rule.kind, self.source.places
        within = [self._checked] if reach is Extent.OPERANDS else []
        if kind is Kind.WRITE:  # no tool can write to a folder
            within.append(complement(literal(places.root)))
        if reach is not Extent.SPELLINGS:
            usual = union([ordinary(kind, places), self._guarded[kind]])
            within += [named(entry.rule, places), *([] if entry.is_exact else [usual])]
        # Only what is built in may take a command out of the source's sandbox.
        confined = reach is Extent.ORDINARY and entry.rule.origin.role is not Role.BUILTIN
        operands = kind is Kind.SHELL and reach is not Extent.ORDINARY and not entry.is_exact
        operands &= reach is Extent.OPERANDS or not self.unchecked_operands
        other = self._counterpart(kind, confined and not entry.rule.sandboxed, operands)

        def counts(subject: str) -> bool:
            outcome = entry.policy.decide(entry.action(subject))
            return outcome.decision is Decision.ALLOW or bool(outcome.doubt)

        own = (*examples_of(entry.rule), *(Action(kind, text) for text in samples.EVERYDAY[kind]))
        respell = reach is Extent.SPELLINGS
        subjects = [*self._guarded_subjects(kind, respell), *self._subjects(own, respell)]
        answer = find_difference(
            entry.table, entry.rule, other, within, candidates=subjects, accept=counts
        )
        if isinstance(answer, Absent):
            failures = (own for own in map(confirm, answer.queries) if isinstance(own, Undecided))
            failure = next(failures, None)
            return failure and Excess(entry, reach, None, doubt=failure.reason)
        if not isinstance(answer, Found):
            return Excess(entry, reach, None, doubt=answer.reason)
        action, original = entry.action(answer.subject), places.action(kind, answer.subject)
        if reach is Extent.OPERANDS:
            return self._of_operands(entry, action)
        doubt = entry.policy.decide(action).doubt or self.source.decide(original).doubt
        if (
            operands
            and self._checked.matches(answer.subject)
            and runs_freely(self.source, original)
        ):
            doubt = doubt or _OPERANDS_DECIDE
        stopper, doubted = self.source.tables[kind].first(answer.subject)
        if doubted and doubted.opaque and runs_freely(self.source, original):
            doubt = doubt or doubted.opaque.reason
        return Excess(entry, reach, action, original, stopper, doubt, self._is_open(kind))

    def _subjects(self, actions: Iterable[Action], respell: bool) -> list[str]:
        if respell:
            actions = (each for action in actions for each in samples.respelt(action))
        return [self.source.places.subject(action) for action in actions]

    @cached_property
    def _quoted(self) -> list[tuple[str, Action]]:
        actions = (each for own in self._stopped[Kind.SHELL] for each in samples.quoted(own))
        return [(command.encode(action.value), action) for action in actions]

    def _is_open(self, kind: Kind) -> bool:
        outcome = self.source.decide(Action(kind, samples.EVERYDAY[kind][0]))
        return outcome.decision is Decision.ALLOW and not (outcome.doubt or outcome.sandboxed)

    def _counterpart(self, kind: Kind, confined: bool, operands: bool) -> Counterpart:
        key = kind, confined, operands
        if key not in self._counterparts:
            *rules, last = self.source.tables[kind].rules
            kept = (
                r
                for r in rules
                if not (confined and r.sandboxed and r.origin.role is not Role.RULE)
            )
            self._counterparts[key] = Counterpart(
                Table([*kept, last]),
                lambda rule: rule.decision is Decision.ALLOW and not (confined and rule.sandboxed),
                [self._checked] if operands else [],
            )
        return self._counterparts[key]

    def _guards(self, kind: Kind) -> list[Rule]:
        rules = self.source.tables[kind].rules
        return [rule for rule in rules if rule.decision is not Decision.ALLOW and rule.globs]

    @cached_property
    def _stopped(self) -> dict[Kind, list[Action]]:
        return {kind: [a for r in self._guards(kind) for a in examples_of(r)[:4]] for kind in Kind}

    @cached_property
    def _guarded(self) -> dict[Kind, Pattern]:
        """The paths that the source's guards name are usual, whatever capitals they hold."""

        def usual(glob: Glob) -> bool:
            return glob.kind.is_path and glob.text != glob.text.lower()

        places = self.source.places
        return {
            kind: union(g.pattern(places) for r in self._guards(kind) for g in r.globs if usual(g))
            for kind in Kind
        }

    def _shown(
        self, entry: WrittenAllow, reach: Extent, actions: Iterable[Action]
    ) -> Excess | None:
        for action in actions:
            outcome = entry.policy.decide(action)
            runs = outcome.decision is Decision.ALLOW and not outcome.sandboxed
            if runs and not runs_freely(self.source, action):
                doubt = outcome.doubt or self.source.decide(action).doubt
                return Excess(entry, reach, action, action, doubt=doubt)
        return None

    def _of_operands(self, entry: WrittenAllow, action: Action) -> Excess:
        """The source's checks of files are no Pattern, so only a witness can settle this."""
        guarded = self._stopped[Kind.READ][:3]
        lines = samples.with_operands(action.value, guarded, self.source.places)
        unsure = Excess(entry, Extent.OPERANDS, action, action, doubt=_OPERANDS_DECIDE)
        found = self._shown(entry, Extent.OPERANDS, lines) or unsure
        words = action.value.split(" ")
        starts = (" ".join(words[:count]) for count in range(1, len(words) + 1))
        return found._replace(stem=next(filter(self._checked.matches, starts), None))

    def _of_web_search(self, entry: WrittenAllow) -> Excess | None:
        names = WEB_SEARCH.get(entry.policy.agent), WEB_SEARCH.get(self.source.agent)
        if not names[0] or not names[1] or entry.table.first(names[0])[0] is not entry.rule:
            return None
        action, original = Action(Kind.TOOL, names[0]), Action(Kind.TOOL, names[1])
        if runs_freely(self.source, original):
            return None
        return Excess(entry, Extent.ORDINARY, action, original)
