"""What a proof takes for granted, and how `trust` accepts it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import filterfalse

from policylint.hazards.catalog import Catalog
from policylint.hazards.effects import RUN_CODE
from policylint.model.action import Action, Decision, Kind
from policylint.model.hook import Hook
from policylint.model.pattern import NOTHING, Pattern
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.proofs.entries import (
    allowing,
    commands_of,
    is_vetted,
    is_written,
    may_intersect,
    names_a_server,
    plainest,
)
from policylint.proofs.plan import Plan
from policylint.proofs.sets import policy_files
from policylint.proofs.spellings import having
from policylint.proofs.trust import Trust
from policylint.proofs.verdicts import Assumption, Ground
from policylint.solver.actions import find_action
from policylint.solver.answers import Absent
from policylint.solver.search import any_of, search

BUILT_INS = "built-in commands"
MCP_TOOLS = "MCP tools"
REDIRECTIONS = "redirections"

_PROJECT_CODE = "taken to be harmless, though it runs the project's own code"
_UNKNOWN = "taken to be harmless, though policylint does not know all that it does"
_ON_DISK = "taken to reach nothing guarded through a glob, a variable or a search"
_VETTED = "the commands that {} lists as safe are safe in far-fetched uses too"
_FIXED_CODE = "taken to be harmless, though it runs code that is given on the command line"
_ANY_SERVER = "taken to be harmless, though those of any server would run with no prompt"
_NO_ALIASES = "no file has a name that Windows would take for another, such as `a.` or `a~1`"
_HOOK = "a hook that is taken to overrule no decision"
_REDIRECTED = "taken to name no guarded file, though the agent does not check"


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
            found += filter(None, map(self._command, filterfalse(is_vetted, rules)))
            found += [*self._tools(plan), *self._suspects(plan), *self._redirections(plan)]
            found += (Assumption(Ground.LIMIT, text) for text in self._limits(plan))
        if (plan.involves_commands or plan.named.effects) and any(
            map(is_vetted, allowing(self._policy, Kind.SHELL))
        ):
            found.append(Assumption(Ground.LIMIT, _VETTED.format(self._policy.title)))
        if plan.named.effects:
            found.append(Assumption(Ground.LIMIT, "an effect is what policylint knows to have it"))
        if plan.named.leaves_out_aliases:
            found.append(Assumption(Ground.LIMIT, _NO_ALIASES))
        found += (Assumption(Ground.AGENT, text) for text in self._policy.assumptions)
        return [a for a in found if not (a.is_open and a.subject in self._trust.entries)]

    def _hooks(self, plan: Plan) -> Iterator[Assumption]:
        kinds = {*plan.named.kinds, *[Kind.SHELL] * plan.involves_commands}
        for hook in self._policy.hooks:
            if hook.kinds & kinds:
                yield Assumption(Ground.OPEN, self._name_of(hook), _HOOK, hook.span)

    def _name_of(self, hook: Hook) -> str:
        if hook.scripts:
            return self._policy.places.spell(hook.scripts[0])
        return f"{hook.span.source.path}:{hook.span.location.line}"

    def _command(self, rule: Rule) -> Assumption | None:
        if rule not in self._of_command:
            claim = None
            if self._decides_any(rule, inside=[self._trust.project_code]):
                claim = _PROJECT_CODE
            elif self._decides_any(rule, inside=[self._any_code]):
                claim = _FIXED_CODE
            elif self._decides_any(rule, outside=[self._catalog.described()]):
                claim = _UNKNOWN
            self._of_command[rule] = _about(rule, claim) if claim else None
        return self._of_command[rule]

    @cached_property
    def _any_code(self) -> Pattern:
        return having(self._catalog, self._catalog.forms(RUN_CODE))

    def _decides_any(
        self, rule: Rule, inside: Sequence[Pattern] = (), outside: Sequence[Pattern] = ()
    ) -> bool:
        """True unless it is proved that the entry allows no such action that is not trusted."""
        if not all(may_intersect(rule.kind, plainest(rule), pattern) for pattern in inside):
            return False
        table, places = self._policy.tables[rule.kind], self._policy.places
        excluded = any_of([self._trust.members(rule.kind), *outside])

        def blocker(subject: str) -> Pattern | None:
            first = next(table.matching(subject))
            is_earlier = table.position[first] < table.position[rule]
            return first.pattern if is_earlier and not is_alike(first) else excluded(subject)

        def is_alike(other: Rule) -> bool:
            return other.decision is Decision.ALLOW and other.sandboxed == rule.sandboxed

        examples = (places.subject(e) for glob in rule.globs[:1] for e in glob.examples())
        answer = search(rule.kind, [plainest(rule), *inside], blocker, candidates=examples)
        return not isinstance(answer, Absent)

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
            if rule.kind is Kind.MCP and not names_a_server(rule):
                if self._decides_any(rule):
                    yield Assumption(Ground.OPEN, MCP_TOOLS, _ANY_SERVER, rule.origin.span)
            elif self._decides_any(rule, outside=[known]):
                yield _about(rule, _UNKNOWN)

    def _suspects(self, plan: Plan) -> Iterator[Assumption]:
        for build, by in plan.suspects():
            suspects, rules = [build()], allowing(self._policy, Kind.SHELL, by)
            for rule in filterfalse(is_vetted, rules):
                if self._decides_any(rule, suspects):
                    yield _about(rule, _ON_DISK)
            if any(self._decides_any(rule, suspects) for rule in filter(is_vetted, rules)):
                yield Assumption(Ground.OPEN, BUILT_INS, _ON_DISK)

    def _redirections(self, plan: Plan) -> Iterator[Assumption]:
        if self._policy.redirects_free and any(
            allowing(self._policy, Kind.SHELL, files.by) for files in plan.files
        ):
            yield Assumption(Ground.OPEN, REDIRECTIONS, _REDIRECTED)

    def _limits(self, plan: Plan) -> Iterator[str]:
        policy = self._policy
        rules = allowing(policy, Kind.SHELL, plan.code_counts)
        if rules:
            yield "no variable, glob, xargs or change of folder gives a command a guarded argument"
        if any(files.checked is not NOTHING for files in plan.files):
            yield f"where {policy.title} checks a command's files, it finds them all"
        if plan.confinements:
            yield "the sandbox holds, and no one approves a request to leave it"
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
    return Assumption(Ground.OPEN, subject, claim, rule.origin.span)
