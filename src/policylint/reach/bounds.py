"""Every step by which one policy may give a capability. A proof rules them all out."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from operator import is_
from typing import NamedTuple

from policylint.hazards.commands import EVERY_PROGRAM
from policylint.hazards.harmless import harmless
from policylint.hazards.paths import folders_above
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import escape, wildcard
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    concat,
    either,
    intersection,
    optional,
    union,
    without,
)
from policylint.model.policy import FileCheck, FileTool, Side, Unmodelled
from policylint.model.rule import Role, Rule, Table
from policylint.reach.callers import Callers
from policylint.reach.concerns import paths_of
from policylint.reach.confinement import Unhindered, gaps
from policylint.reach.graph import described
from policylint.reach.moves import Moves
from policylint.reach.route import Calling, Checked, Code, Target
from policylint.reach.steps import Means, Possible, Unknown, by_table
from policylint.reach.trust import ANY_SERVER, name_of, subject_of
from policylint.reach.worktrees import by_copy
from policylint.solver.actions import allows
from policylint.solver.answers import Absent, Found
from policylint.solver.search import search

ANY_CODE = Code()


class _Tools(NamedTuple):
    kind: Kind
    harmless: Pattern
    claim: str


class Steps:
    """Keep one for a policy: the steps to code serve every invariant."""

    def __init__(self, moves: Moves, callers: Callers) -> None:
        self._moves = moves
        self._policy = moves.policy
        self._places = moves.policy.places
        self.callers = callers
        self._known: dict[Hashable, list[Possible]] = {}

    def to(self, capability: Hashable) -> list[Possible]:
        if capability not in self._known:
            self._known[capability] = [*self._to(capability)]
        return self._known[capability]

    def _to(self, capability: Hashable) -> Iterable[Possible]:
        sandbox = self._policy.sandbox
        match capability:
            case Code(sandbox=None):
                return self._to_any_code()
            case Code() if capability.sandbox == id(sandbox):
                return self.callers.to_code(capability, sandboxed=True)
            case Unhindered() if sandbox and capability.sandbox == id(sandbox):
                return gaps(sandbox, capability, self._policy, self._moves.trust)
            case Checked() if capability.check in self._policy.file_checks:
                return self._past_check(capability)
            case Calling():
                return [self._by_call(capability)]
            case Target():
                return self._to_target(capability)
        return ()

    def _to_any_code(self) -> Iterator[Possible]:
        policy, trust = self._policy, self._moves.trust
        yield from self.callers.to_code(ANY_CODE, sandboxed=False)
        own = self.callers.writing("the policy's own files", policy.own_files)
        yield Possible(ANY_CODE, (own,), "the agent writes itself a new policy")
        for origin, paths in policy.gated_files:
            claim = "it also allows what the agent writes under that name, with its tools and hooks"
            unknown = Unknown(escape(origin.text), claim, origin.span)
            step = self.unless_trusted(
                ANY_CODE, unknown, self.callers.writing("such a file", paths)
            )
            yield replace(step, origin=origin)
        starting = self.callers.writing(
            "a file that the shell or a program starts from", *self._startup
        )
        yield Possible(ANY_CODE, (starting,), "the next command runs that file")
        for origin, reason, _ in policy.sandbox.exits if policy.sandbox else ():
            inside = Code(id(policy.sandbox))
            step = self.unless_trusted(
                ANY_CODE, Unknown(escape(origin.text), reason, origin.span), inside
            )
            yield replace(step, means=Means.SANDBOX, origin=origin)
        for hook in policy.hooks:
            if hook.may_approve:
                claim = "a hook that may approve what no rule allows"
                unknown = Unknown(name_of(hook, policy), claim, hook.span)
                step = Possible(ANY_CODE, (), str(unknown))
                yield trust.accepted(step, unknown, trust.accepting_hook(hook, policy))
        for part in policy.unmodelled:
            if part.kinds - {Kind.READ, Kind.FETCH} and part.kinds != {Kind.READ, Kind.WRITE}:
                yield self.by_unmodelled(ANY_CODE, part)
        for tools in self._tools:
            yield from self._by_tools(tools)

    @cached_property
    def _startup(self) -> tuple[Pattern, tuple[str, ...]]:
        """A project may lie below a system folder, as in a container."""
        programs = self._moves.catalog.named(EVERY_PROGRAM)
        globs = tuple(glob for program in programs for glob in program.footprint.runs)
        home = tuple(glob for glob in globs if glob.startswith("~"))
        elsewhere = without(paths_of(globs, self._places), paths_of(("**",), self._places))
        return either(paths_of(home, self._places), elsewhere), globs

    @cached_property
    def _tools(self) -> list[_Tools]:
        listed = self._moves.catalog.listed(Kind.MCP)
        own = concat(union(map(wildcard, harmless().tools)), optional("(", ANYTHING))
        files = (tool.name for tool in self._policy.file_tools)
        return [
            _Tools(
                Kind.MCP,
                union(form.pattern for form in listed if form.effect is None),
                "an MCP tool, which runs outside any sandbox and may do anything",
            ),
            _Tools(Kind.TOOL, either(own, *files), "a tool whose reach is not modelled"),
        ]

    def _by_tools(self, tools: _Tools) -> Iterator[Possible]:
        """An allow of every name gives only the servers that are configured."""
        table, trust = self._policy.tables[tools.kind], self._moves.trust
        for rule in (r for r in table.rules if allows(r) and r.origin.role is not Role.BUILTIN):
            named: dict[str, Pattern] = {subject_of(rule): ANYTHING}
            if rule.upper.matches("unlisted/tool" if tools.kind is Kind.MCP else "Unlisted"):
                servers = self._policy.servers if tools.kind is Kind.MCP else ()
                named = {f"{escape(s.name)}/*": concat(s.name, "/", ANYTHING) for s in servers}
            for subject, members in named.items():
                step = by_table(
                    ANY_CODE,
                    f"{described(rule.origin)} may allow a tool that gives",
                    Means.TOOL,
                    table,
                    members,
                    self._places,
                    counts=partial(is_, rule),
                    outside=[tools.harmless],
                )
                unknown = Unknown(subject, tools.claim, rule.origin.span)
                entry = trust.accepting(ANY_SERVER) if members is not ANYTHING else None
                yield trust.accepted(step, unknown, entry) if step.is_open else step

    def _to_target(self, target: Target) -> Iterator[Possible]:
        policy, kind = self._policy, target.kind
        if kind is not Kind.SHELL:
            yield from self._by_own_tools(target)
        yield from (self.by_unmodelled(target, u) for u in policy.unmodelled if kind in u.kinds)
        yield Possible(target, (ANY_CODE,), "code outside a sandbox may do anything")
        if kind is Kind.MCP:
            return
        yield from self.by_side_reads(target, target, *Side)
        yield from by_copy(self._moves, self.callers, target)
        yield from self.callers.to_target(target, sandboxed=False)
        yield from self._by_redirection(target)
        if policy.sandbox:
            gap = Unhindered(id(policy.sandbox), target)
            needs = gap, Code(id(policy.sandbox))
            yield Possible(target, needs, "code in the sandbox does all that the sandbox lets it")
            if any(step.is_open for step in self.to(gap)):
                for step in (
                    *self.callers.to_target(target, sandboxed=True),
                    *self._by_redirection(target, sandboxed=True),
                ):
                    step.needs += (gap,)
                    yield step
            else:
                yield Possible(target, (gap,), "a command in the sandbox")

    def _by_own_tools(self, target: Target) -> Iterator[Possible]:
        main = FileTool("the agent's own tool", target.kind, self._policy.tables[target.kind])
        others = (own for own in self._policy.file_tools if not (own.suffix and target.is_run))
        for tool in (own for own in (main, *others) if own.kind is target.kind):
            files = replace(target, members=intersection([target.members, tool.files]))
            yield self._lets(target, f"{tool.name} may {tool.kind}", tool.table, files, Means.TOOL)

    def _by_call(self, call: Calling) -> Possible:
        table, calls = self._policy.tables[Kind.TOOL], concat(call.tool, optional("(", ANYTHING))
        calls = either(call.tool) if "(" in call.tool else calls
        step = by_table(call, "the agent may make", Means.TOOL, table, calls, self._places)
        if not step.is_open:
            return step
        step = replace(step, origin=None, action=Action(Kind.TOOL, call.tool))
        claim = f"{call.claim}; a guard on this tool stops that"
        return self._moves.trust.accepted(step, Unknown(call.tool, claim))

    def by_side_reads(self, gives: Hashable, target: Target, *ways: Side) -> Iterator[Possible]:
        places, table = self._places, self._policy.tables[Kind.READ]
        examples = [places.subject(own) for own in target.examples if own.kind is Kind.READ]
        sides = (side for side in self._policy.side_reads if side.takes in ways)
        for side in sides if target.kind is Kind.READ else ():
            about, unknown = f"{side.name} may show {target}", Unknown(side.name, side.reason)
            answer = search(Kind.READ, [target.members, side.files], candidates=examples)
            if isinstance(answer, Absent):
                yield Possible(gives, (), about, answer.queries, table)
            elif side.takes is Side.RENAME:
                globs = [glob.text for glob in target.globs]
                file = self.callers.writing(target.name, target.members, globs)
                yield self.unless_trusted(gives, unknown, file)
            elif side.takes is Side.IMPORT:
                file = self.callers.writing(side.name, paths_of(side.written, places), side.written)
                step = self.unless_trusted(gives, unknown, file)
                if isinstance(answer, Found):  # a deny in place of its guard may close it
                    step.means, step.origin = (
                        Means.CHECKED_FILE,
                        table.first(answer.subject)[0].origin,
                    )
                    step.action = places.action(Kind.READ, answer.subject)
                yield step
            else:
                yield Possible(gives, (Calling(side.name, side.reason),), about)

    def _by_redirection(self, target: Target, *, sandboxed: bool = False) -> Iterator[Possible]:
        sandbox, about = self._policy.sandbox, f"a redirection may {target.kind}"
        is_kept_inside = sandbox is not None and sandbox.keeps_redirections
        places = (False, True) if sandboxed and is_kept_inside else (sandboxed,)
        if not target.kind.is_path or not any(map(self.callers.runs_commands, places)):
            return
        if sandbox and is_kept_inside and not sandboxed:
            about = f"outside the sandbox, {about} {target}"
            yield Possible(target, (), about, (), settings=sandbox.settings)
            return
        checks = [c for c in self._policy.file_checks if c.redirected and c.kind is target.kind]
        if check := next((own for own in checks if own.commands is ANYTHING), None):
            yield self._lets(target, about, check.table, target)
        else:
            yield from self.callers.to_redirection(target, about, sandboxed=sandboxed)

    def _past_check(self, checked: Checked) -> Iterator[Possible]:
        """A rule guards one path, but not a folder that is copied or moved over it.

        The agent's built-in guards go by name, in any folder, so those hold for the copy as well.
        """
        target, table = checked.target, _without_written_guards(checked.check)
        about = "a command may be given a folder with"
        yield self._lets(checked, about, table, target)
        if not target.is_run:
            root = self._places.root
            above = without(folders_above(target.members), folders_above(concat(root, "/")))
            yield self._lets(checked, about, checked.check.table, Target(target.kind, above, ""))

    def _lets(
        self,
        gives: Hashable,
        about: str,
        table: Table,
        target: Target,
        means: Means = Means.CHECKED_FILE,
    ) -> Possible:
        places = self._places
        return by_table(
            gives,
            about,
            means,
            table,
            target.members,
            places,
            candidates=[places.subject(action) for action in target.examples],
        )

    def by_unmodelled(self, gives: Hashable, part: Unmodelled) -> Possible:
        return self.unless_trusted(gives, Unknown(escape(part.name), part.reason, part.span))

    def unless_trusted(self, gives: Hashable, unknown: Unknown, *needs: Hashable) -> Possible:
        return self._moves.trust.accepted(Possible(gives, needs, str(unknown)), unknown)


def _without_written_guards(check: FileCheck) -> Table:
    def is_kept(rule: Rule) -> bool:
        return rule.decision is Decision.ALLOW or rule.origin.role is not Role.RULE

    return Table(filter(is_kept, check.table.rules))
