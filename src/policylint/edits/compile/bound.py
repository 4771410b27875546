"""Asks `compare/` what a target's allow runs with no prompt and its source stops, and names why."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, islice

from policylint.compare.difference import Difference
from policylint.edits.compile.excess import (
    WEB_SEARCH,
    ExtraAction,
    TargetAllow,
    named_by,
    runs_freely,
)
from policylint.edits.compile.plain import named, ordinary
from policylint.edits.compile.result import Cause
from policylint.edits.compile.variants import ELSEWHERE, Variant, compounds, quoted
from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import are_exact, escape
from policylint.model.pattern import NOTHING, Pattern, complement, literal, union
from policylint.model.policy import Policy
from policylint.model.rule import Opaque, Origin, Role, Rule, Table
from policylint.solver.answers import Found, Query, Undecided
from policylint.solver.confirm import confirm, confirm_all
from policylint.solver.search import search

_EVERYDAY = {
    Kind.SHELL: ("make deploy", "export PATH=bin", "ls", "git status"),
    Kind.READ: ("example", "~/notes.txt"),
    Kind.WRITE: ("example", "~/notes.txt"),
    Kind.FETCH: ("https://example.com/",),
    Kind.MCP: ("example/example",),
}
_THINGS = {Kind.SHELL: "command", Kind.FETCH: "URL", Kind.MCP: "MCP tool"}
_OPERANDS_DECIDE = "the source also checks the files that this command names"
_MOST_HIDDEN = 30


class Bound:
    """The source's policy, as the most that a target may run with no prompt.

    A search that finds no excess leaves `claims`, which are no proof until z3 has confirmed them.
    With `unchecked_operands`, an allow stays although only the source checks the files it names.
    """

    def __init__(self, source: Policy, unchecked_operands: bool) -> None:
        self.source = source
        self.unchecked_operands = unchecked_operands
        self._checked = union(own.commands for own in source.file_checks if not own.redirected)
        rules = [rule for rule in source.rules if rule.globs]
        self._guards = [rule for rule in rules if rule.decision is not Decision.ALLOW]
        allows = (r for r in rules if r.decision is Decision.ALLOW and r.kind is Kind.SHELL)
        self._allowed = [Action(Kind.SHELL, "ls"), *(a for r in allows for a in named_by(r))]
        self._table, self._stopped = cache(self._as_table), cache(self._stopped_examples)
        self.claims: dict[Query, tuple[TargetAllow, Cause]] = {}
        self._hidden = lru_cache(maxsize=8)(self._past_guards)

    def plain(self, allow: TargetAllow) -> Iterator[ExtraAction]:
        """Among the actions that the allow names, plainly spelt."""
        if allow.rule.kind is not Kind.TOOL:
            yield from self._searched(allow, Cause.RULE, self._plainly(allow.rule))
            return
        own, other = WEB_SEARCH.get(allow.policy.agent), WEB_SEARCH.get(self.source.agent)
        if own and other and allow.table.first(own)[0] is allow.rule:
            original = Action(Kind.TOOL, other)
            if not runs_freely(self.source, original):
                yield self._excess(allow, Cause.RULE, original)._replace(
                    action=Action(Kind.TOOL, own)
                )

    def operands(self, allow: TargetAllow) -> Iterator[ExtraAction]:
        """The source's checks of files are no Pattern, so only a witness can show these."""
        if allow.rule.kind is not Kind.SHELL or self._checked is NOTHING:
            return
        if are_exact(allow.rule.globs):
            yield from islice(self._shown(allow, Cause.OPERANDS, named_by(allow.rule)), 1)
            return
        guarded = (
            self.source.places.absolute(a.value) if "~" in a.value else a.value
            for a in self._stopped(Kind.READ)[:3]
        )
        ends = [
            f"{word} {shlex.quote(path)}"
            for path in (*guarded, ELSEWHERE)
            for word in ("", " example")
        ]
        for unsure in self._searched(
            allow, Cause.OPERANDS, [self._checked, *self._plainly(allow.rule)]
        ):
            line = unsure.action.value if unsure.action else ""
            lines = (Action(Kind.SHELL, line + end) for end in ends if line)
            stem = next(
                filter(self._checked.matches, accumulate(line.split(" "), "{} {}".format)), None
            )
            found = next(self._shown(allow, Cause.OPERANDS, lines), unsure)
            yield found._replace(guard=stem and f"{escape(stem)} *")

    def any_spelling(self, allow: TargetAllow) -> Iterator[ExtraAction]:
        """Among all the subjects that the allow decides."""
        if allow.rule.kind is not Kind.TOOL:
            yield from self._searched(allow, Cause.SPELLING, [])

    def variants(self, allow: TargetAllow, variants: Iterable[Variant]) -> Iterator[ExtraAction]:
        """Those that only the target runs."""
        for cause, how, line, guard in variants:
            for found in self._shown(allow, cause, [Action(Kind.SHELL, line)]):
                reason = f"{allow.policy.title} also runs an allowed command {how}"
                yield found._replace(reason=reason, guard=guard)

    def common_command(self, allow: TargetAllow) -> str | None:
        """A plain one that the allow decides and both agents run. A regex has no examples."""
        rule = allow.rule
        if rule.kind is not Kind.SHELL or rule.sandboxed:
            return None

        def is_common(line: str) -> bool:
            is_own = allow.table.first(command.encode(line))[0] is rule
            action = Action(Kind.SHELL, line)
            return is_own and runs_freely(allow.policy, action) and runs_freely(self.source, action)

        lines = (
            own.value for own in named_by(rule) + self._allowed * (not allow.is_builtin_command)
        )
        line = next(
            (own for own in lines if rule.pattern.matches(command.encode(own)) and is_common(own)),
            None,
        )
        if line is None and allow.is_written and not rule.globs:
            inside = [rule.core, ordinary(Kind.SHELL, self.source.places)]
            found = search(Kind.SHELL, inside, accept=is_common)
            return found.subject if isinstance(found, Found) else None
        return line

    def hidden(self, allow: TargetAllow) -> Iterator[ExtraAction]:
        """Guarded commands that the allow lets through, once quotes or shell syntax hide them."""
        for guard, variant in self._hidden(allow.policy).get(allow.rule.origin, ()):
            means = "quotes hide" if variant.cause is Cause.QUOTES else "shell syntax hides"
            reason = f"{means} a command from the guards of {allow.policy.title}"
            found = self._excess(allow, Cause.HIDDEN, Action(Kind.SHELL, variant.line))
            yield found._replace(reason=reason, stopper=guard, guard=variant.guard)

    def _past_guards(self, target: Policy) -> dict[Origin, list[tuple[Rule, Variant]]]:
        def is_stopped(policy: Policy, line: str) -> bool:
            return policy.decide(Action(Kind.SHELL, line)).decision is not Decision.ALLOW

        found: dict[Origin, list[tuple[Rule, Variant]]] = {}
        lines = (
            (r, a.value) for r in self._guards if r.kind is Kind.SHELL for a in named_by(r)[:1]
        )
        for number, (guard, line) in enumerate(own for own in lines if is_stopped(target, own[1])):
            for variant in (*quoted(line), *(compounds(line) if number < _MOST_HIDDEN else ())):
                step = target.decide(Action(Kind.SHELL, variant.line)).deciding
                if step.decision is Decision.ALLOW and is_stopped(self.source, variant.line):
                    found.setdefault(step.origin, []).append((guard, variant))
        return found

    def _plainly(self, rule: Rule) -> list[Pattern]:
        """The paths that the source's guards name are plain, whatever capitals they hold."""
        places = self.source.places
        globs = (g for r in self._guards if r.kind is rule.kind and r.kind.is_path for g in r.globs)
        guarded = (glob.pattern(places) for glob in globs if glob.text != glob.text.lower())
        usual = [] if are_exact(rule.globs) else [union([ordinary(rule.kind, places), *guarded])]
        return [named(rule, places), *usual]

    def _searched(
        self, allow: TargetAllow, cause: Cause, within: Sequence[Pattern]
    ) -> Iterator[ExtraAction]:
        rule, kind, places = allow.rule, allow.rule.kind, self.source.places
        if kind is Kind.WRITE:  # no tool can write to a folder
            within = [*within, complement(literal(places.root))]
        # Only what is built in may take a command out of the source's sandbox.
        confined = (
            cause is Cause.RULE and rule.origin.role is not Role.BUILTIN and not rule.sandboxed
        )
        operands = kind is Kind.SHELL and cause is not Cause.RULE and not are_exact(rule.globs)
        operands &= cause is Cause.OPERANDS or not self.unchecked_operands
        table = self._table(kind, confined, operands)

        def is_rival(other: Rule) -> bool:
            return other.decision is not Decision.ALLOW or (confined and other.sandboxed)

        def action_of(subject: str) -> Action:
            action = places.action(kind, subject)
            return Action(Kind.TOOL, allow.tool, action.value) if allow.tool else action

        def may_run(subject: str) -> bool:
            outcome = allow.policy.decide(action_of(subject))
            return outcome.decision is Decision.ALLOW or bool(outcome.doubt)

        likely = (
            *self._stopped(kind),
            *named_by(rule),
            *(Action(kind, t) for t in _EVERYDAY[kind]),
        )
        answer = Difference(allow.table, rule, table, is_rival).find(
            within,
            candidates=[*map(places.subject, likely)],
            accept=may_run,
            prefer=[command.PLAIN_COMMANDS] * (kind is Kind.SHELL),
        )
        if isinstance(answer, Found):
            action, original = action_of(answer.subject), places.action(kind, answer.subject)
            found = self._excess(allow, cause, original)
            doubt = allow.policy.decide(action).doubt or found.doubt
            _, doubted = table.first(answer.subject)
            if doubted and doubted.opaque and runs_freely(self.source, original):
                doubt = doubt or doubted.opaque.reason
            stopper = self.source.tables[kind].first(answer.subject)[0]
            usual = self.source.decide(Action(kind, _EVERYDAY[kind][0]))
            is_open = usual.decision is Decision.ALLOW and not (usual.doubt or usual.sandboxed)
            yield found._replace(action=action, doubt=doubt, stopper=stopper, is_exception=is_open)
        elif isinstance(answer, Undecided):
            yield self._excess(allow, cause, None)._replace(doubt=answer.reason)
        else:
            self.claims |= {lemma.query: (allow, cause) for lemma in answer}

    def unconfirmed(self) -> Iterator[ExtraAction]:
        """z3 gets the `claims` in groups, and one by one where a group is too much for it."""
        for queries, answer in confirm_all([*self.claims]):
            for query in queries if isinstance(answer, Undecided) else ():
                if isinstance(failure := confirm(query), Undecided):
                    yield self._excess(*self.claims[query], None)._replace(doubt=failure.reason)

    def _as_table(self, kind: Kind, confined: bool, operands: bool) -> Table:
        """With `operands`, a command whose files the source checks may be stopped for those."""
        *rules, last = self.source.tables[kind].rules
        rules = [
            r for r in rules if not (confined and r.sandboxed and r.origin.role is not Role.RULE)
        ]
        unsure = Opaque(self._checked, _OPERANDS_DECIDE)
        check = Rule(
            kind, NOTHING, Decision.ASK, Origin(unsure.reason, Decision.ASK), opaque=unsure
        )
        return Table([*[check] * (operands and self._checked is not NOTHING), *rules, last])

    def _stopped_examples(self, kind: Kind) -> list[Action]:
        return [a for rule in self._guards if rule.kind is kind for a in named_by(rule)[:4]]

    def _shown(
        self, allow: TargetAllow, cause: Cause, actions: Iterable[Action]
    ) -> Iterator[ExtraAction]:
        for action in actions:
            outcome = allow.policy.decide(action)
            runs = outcome.decision is Decision.ALLOW and not outcome.sandboxed
            if runs and not runs_freely(self.source, action):
                found = self._excess(allow, cause, action)
                yield found._replace(doubt=outcome.doubt or found.doubt)

    def _excess(self, allow: TargetAllow, cause: Cause, action: Action | None) -> ExtraAction:
        source, origin = self.source, allow.rule.origin
        is_of_operands = cause is Cause.OPERANDS
        was = action and source.decide(action).deciding_for(action)
        if cause in (Cause.RULE, Cause.OPERANDS) and not allow.is_written:
            part = "a setting of" if origin.span else "built into"
            cause, reason = Cause.BUILT_IN, f"{part} {allow.policy.title}: {origin.text}"
        elif cause is Cause.OPERANDS:
            reason = f"only {source.title} checks the files that such a command names"
        elif cause is not Cause.RULE:
            thing = _THINGS.get(allow.rule.kind, "path")
            reason = f"the agents differ on unusual spellings of a {thing}"
        elif was is None:
            reason = "it could not be proved no wider"
        elif was.sandboxed:
            reason = f"{source.title} runs `{action}` only in its sandbox"
        else:
            reason = f"it would also let `{action}` through ({was.origin.text})"
        found = ExtraAction(allow, cause, reason, action, is_of_operands=is_of_operands)
        return found._replace(before=was.decision, doubt=was.doubt) if was else found
