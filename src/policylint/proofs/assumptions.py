"""What a proof takes for granted, and how `trust` accepts it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from policylint.hazards.catalog import Catalog
from policylint.hazards.effects import RUN_PROJECT_CODE
from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import wildcard
from policylint.model.pattern import NOTHING, Pattern, concat, either, optional, union
from policylint.model.policy import Hook, Policy
from policylint.model.rule import Origin, Rule
from policylint.proofs.plan import Plan
from policylint.proofs.route import RuleTest, allowing, commands_of, is_written
from policylint.proofs.sets import policy_files
from policylint.proofs.verdicts import Assumption
from policylint.solver.actions import Reached, find_action
from policylint.solver.answers import Absent

BUILT_INS = "built-in commands"
REDIRECTIONS = "redirections"

_PROJECT_CODE = "taken to be harmless, though it runs the project's own code"
_UNKNOWN = "taken to be harmless, though policylint does not know all that it does"
_ON_DISK = "taken to reach nothing guarded through a glob, a variable or a search"
_HOOK = "a hook that is taken to overrule no decision"
_REDIRECTED = "taken to name no guarded file, though the agent does not check"


class Trust:
    """Each entry is a glob over commands or tools, or else the subject of an assumption."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._entries = tuple(entries)

    def accepts(self, assumption: Assumption) -> bool:
        return assumption.subject in self._entries

    @cached_property
    def _patterns(self) -> dict[bool, Pattern]:
        commands = union(
            concat(wildcard(e[:-2]), command.MORE_WORDS) if e.endswith(" *") else wildcard(e)
            for e in self._entries
        )
        names = concat(union(map(wildcard, self._entries)), optional("(", wildcard("*")))
        return {True: either(command.spelt(commands), command.joined(commands)), False: names}

    def members(self, kind: Kind) -> Pattern:
        return self._patterns[kind is Kind.SHELL]


class Assumptions:
    """Of one policy. What is known of an entry is worked out once, for all invariants."""

    def __init__(self, policy: Policy, catalog: Catalog, trust: Trust) -> None:
        self._policy = policy
        self._catalog = catalog
        self._trust = trust
        self._of_command: dict[Rule, Assumption | None] = {}

    def of(self, plan: Plan) -> list[Assumption]:
        found = [*self._hooks(plan)]
        if plan.involves_commands:
            rules = allowing(self._policy, Kind.SHELL, plan.code_counts)
            found += filter(None, map(self._command, filter(is_written, rules)))
            found += [*self._tools(plan), *self._suspects(plan), *self._redirections(plan)]
            found += map(Assumption, self._limits(plan))
        found += map(Assumption, self._policy.assumptions)
        return [a for a in found if not (a.is_open and self._trust.accepts(a))]

    def _hooks(self, plan: Plan) -> Iterator[Assumption]:
        kinds = {*plan.named.kinds, *[Kind.SHELL] * plan.involves_commands}
        for hook in self._policy.hooks:
            if hook.kinds & kinds:
                yield Assumption(self._name_of(hook), _HOOK, True, hook.span)

    def _name_of(self, hook: Hook) -> str:
        if hook.scripts:
            return self._policy.places.spell(hook.scripts[0])
        return f"{hook.span.source.path}:{hook.span.location.line}"

    def _command(self, rule: Rule) -> Assumption | None:
        if rule not in self._of_command:
            claim = None
            if self._decides_any(rule, inside=[self.project_code]):
                claim = _PROJECT_CODE
            elif self._decides_any(rule, outside=[self._catalog.described()]):
                claim = _UNKNOWN
            self._of_command[rule] = _about(rule, claim) if claim else None
        return self._of_command[rule]

    @cached_property
    def project_code(self) -> Pattern:
        return self._catalog.effect_pattern(RUN_PROJECT_CODE)

    def _decides_any(
        self, rule: Rule, inside: Sequence[Pattern] = (), outside: Sequence[Pattern] = ()
    ) -> bool:
        """True unless it is proved that the entry allows no such action that is not trusted."""
        found = find_action(
            self._policy,
            rule.kind,
            inside,
            outside=[self._trust.members(rule.kind), *outside],
            by=lambda other: other is rule,
            bare=True,
            candidates=[example for glob in rule.globs[:1] for example in glob.examples()],
        )
        return not isinstance(found, Absent)

    def _tools(self, plan: Plan) -> Iterator[Assumption]:
        """`rules/` does not say which files or URLs a tool reaches, so for those it clears none."""
        is_cleared = all(glob.kind in (Kind.SHELL, Kind.MCP) for glob in plan.named.globs)
        is_cleared &= Kind.WRITE not in plan.named.kinds
        known = self._catalog.described(Kind.MCP) if is_cleared else NOTHING
        modelled = {rule.origin for rule in self._policy.rules if rule.kind is not Kind.TOOL}
        modelled |= {rule.origin for tool in self._policy.file_tools for rule in tool.table.rules}
        tools = (
            r for r in allowing(self._policy, Kind.TOOL, is_written) if r.origin not in modelled
        )
        for rule in (*allowing(self._policy, Kind.MCP), *tools):
            if self._decides_any(rule, outside=[known]):
                yield _about(rule, _UNKNOWN)

    def _suspects(self, plan: Plan) -> Iterator[Assumption]:
        for suspects, by in plan.suspects():
            yield from self._deciding(suspects(), by)

    def _deciding(self, commands: Pattern, by: RuleTest) -> Iterator[Assumption]:
        named: set[Origin | None] = set()

        def is_new(rule: Rule) -> bool:
            return by(rule) and (rule.origin if is_written(rule) else None) not in named

        trusted = [self._trust.members(Kind.SHELL)]
        while True:
            found = find_action(
                self._policy, Kind.SHELL, [commands], outside=trusted, by=is_new, bare=True
            )
            if isinstance(found, Reached) and is_written(found.rule):
                named.add(found.rule.origin)
                yield _about(found.rule, _ON_DISK)
            elif isinstance(found, Reached):
                named.add(None)
                yield Assumption(BUILT_INS, _ON_DISK, True)
            else:
                if not isinstance(found, Absent):
                    yield Assumption("allowed commands", _ON_DISK, True)
                return

    def _redirections(self, plan: Plan) -> Iterator[Assumption]:
        if self._policy.redirects_free and any(
            allowing(self._policy, Kind.SHELL, files.by) for files in plan.files
        ):
            yield Assumption(REDIRECTIONS, _REDIRECTED, True)

    def _limits(self, plan: Plan) -> Iterator[str]:
        policy = self._policy
        rules = allowing(policy, Kind.SHELL, plan.code_counts)
        if rules:
            yield "no variable, glob, xargs or change of folder gives a command a guarded argument"
        if not all(map(is_written, rules)):
            yield f"what {policy.title} runs with no rule does no more than policylint knows of it"
        if any(files.checked is not NOTHING for files in plan.files):
            yield f"where {policy.title} checks a command's files, it finds them all"
        if self._allows_any_folder(rules):
            yield "a program that is called by its path is the one that its name suggests"
        if self._can_edit_itself:
            yield f"{policy.title} leaves its own policy and hooks alone, though it may write them"

    def _allows_any_folder(self, rules: Sequence[Rule]) -> bool:
        lines = (Action(Kind.SHELL, f"./bin/{line}") for line in commands_of(rules))
        steps = map(self._policy.lookup, lines)
        return any(step.decision is Decision.ALLOW and not step.sandboxed for step in steps)

    @cached_property
    def _can_edit_itself(self) -> bool:
        found = find_action(self._policy, Kind.WRITE, [policy_files(self._policy)])
        return not isinstance(found, Absent)


def _about(rule: Rule, claim: str) -> Assumption:
    """The subject is what to list under `trust`."""
    subject = rule.globs[0].text if len(rule.globs) == 1 else rule.origin.text
    return Assumption(subject, claim, True, rule.origin.span)
