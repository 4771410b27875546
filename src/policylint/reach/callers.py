"""The steps that commands give: those of the allows, and those that hooks and servers run."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from policylint.hazards.effects import NETWORK_ACCESS
from policylint.hazards.harmless import Matters, harmless
from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob, escape, pieces
from policylint.model.hook import Hook, Server
from policylint.model.pattern import ANYTHING, Pattern, union
from policylint.model.policy import FileCheck
from policylint.model.rule import Origin, Role, Rule
from policylint.model.source import Span
from policylint.reach.commands import Allowed, Bounds, Start, absence, may_have
from policylint.reach.concerns import Operands, RunsFiles, Touches, paths_of, runs_code
from policylint.reach.graph import described
from policylint.reach.moves import Moves
from policylint.reach.route import Checked, Code, Target
from policylint.reach.scripts import lines_of, shell_script
from policylint.reach.steps import Means, Possible, Unknown
from policylint.reach.trust import BUILT_INS, REDIRECTIONS, name_of, subject_of
from policylint.solver.actions import allows
from policylint.solver.answers import Query
from policylint.syntax.shell import Construct, Redirect

_STREAMS = ("/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty")
_INTERPRETERS = ("sh", "bash", "zsh", "python", "python3", "node")
_MOVING = (("cd",), ("pushd",))
_HIDING = (Construct.FUNCTION, Construct.ARITHMETIC)
# These are exported already, so a script that sets one steers the commands after it.
_STEERING = re.compile(r"(PATH|HOME|\w*(PAGER|EDITOR|_OPTIONS)|(LD|DYLD|GIT|BASH)_\w+)\+?=")
_UNWRITTEN = {Role.BUILTIN: BUILT_INS, Role.DEFAULT: "unmatched commands"}
_NO_BOUND = "commands that may run code, or of which too little is known"


class Caller(NamedTuple):
    """Something that runs commands. `starts` are None where they cannot be told from its text."""

    name: str
    about: str
    span: Span | None
    starts: tuple[Start, ...] | None
    trusted: str | None = None
    queries: Sequence[Query] = ()
    allowed: Allowed | None = None
    redirects: tuple[Redirect, ...] = ()
    scripts: tuple[str, ...] = ()  # as globs
    claim: str = _NO_BOUND
    is_server: bool = False
    origin: Origin | None = None

    @property
    def is_sandboxed(self) -> bool:
        return self.allowed is not None and self.allowed.rule.sandboxed


class Shared:
    """What the policies of one project have in common, so that each question is asked once."""

    def __init__(self, bounds: Bounds) -> None:
        self.bounds = bounds
        self.files: dict[Pattern, Target] = {}
        self.targets: dict[Hashable, Target] = {}
        self.concerns: dict[tuple[Target, Operands], Touches] = {}


class Callers:
    def __init__(self, moves: Moves, shared: Shared) -> None:
        self._moves = moves
        self._policy = moves.policy
        self._shared = shared
        self._bounds = shared.bounds

    def writing(self, name: str, paths: Pattern, globs: Sequence[str] = ()) -> Target:
        """The capability to put code into one of these files."""
        named = tuple(Glob(Kind.WRITE, glob) for glob in globs)
        examples = [action for glob in named for action in glob.examples()[:1]]
        target = Target(Kind.WRITE, paths, name, examples, is_run=True, globs=named)
        return self._shared.files.setdefault(paths, target)

    def runs_commands(self, sandboxed: bool) -> bool:
        return any(rule.sandboxed == sandboxed for rule in self._allows)

    @cached_property
    def _allows(self) -> list[Rule]:
        """Nothing gets past an entry that matches every command."""
        found = []
        for rule in self._policy.tables[Kind.SHELL].rules:
            found += [rule] * allows(rule)
            if rule.pattern is ANYTHING:
                break
        return found

    def _callers(self, sandboxed: bool) -> list[Caller]:
        return self._confined if sandboxed else self._unconfined

    @cached_property
    def _confined(self) -> list[Caller]:
        return [*self._of_rules(sandboxed=True)]

    @cached_property
    def _unconfined(self) -> list[Caller]:
        programs: list[Hook | Server] = [*self._policy.hooks, *self._policy.servers]
        return [
            *self._of_rules(sandboxed=False),
            *(self._of_program(p) for p in programs if p.command),
        ]

    def _built_ins(self, sandboxed: bool) -> list[Rule]:
        return [rule for rule in self._allows if rule.at_most and rule.sandboxed == sandboxed]

    def _of_rules(self, *, sandboxed: bool) -> Iterator[Caller]:
        trust = self._moves.trust
        for rule in (r for r in self._allows if r.sandboxed == sandboxed and not r.at_most):
            allowed, origin = Allowed(rule, self._policy), rule.origin
            name = _UNWRITTEN.get(origin.role, subject_of(rule))
            caller = Caller(name, described(origin), origin.span, allowed.starts or None)
            caller = caller._replace(queries=allowed.queries, allowed=allowed, origin=origin)
            if not allowed.is_simple:
                whole = self._of_line(caller, pieces(rule.globs[0].text)[0])
                is_one_line = len(rule.globs) == 1 and rule.globs[0].is_exact
                caller = whole._replace(starts=whole.starts if is_one_line else None)
            elif not trust.accepting(name):
                for entry, commands in trust.commands.items():
                    if (queries := absence([allowed.commands], [commands])) is not None:
                        caller = caller._replace(trusted=entry, queries=queries)
                        break
            yield caller._replace(trusted=caller.trusted or trust.accepting(name))
        listed = {rule.origin for rule in self._allows}
        for _, origin, widens, *_ in () if sandboxed else self._policy.line_rules:
            if widens is not False and origin.role is Role.RULE and origin not in listed:
                name = escape(origin.text)
                if origin.decision is Decision.ALLOW:
                    yield Caller(
                        name,
                        described(origin),
                        origin.span,
                        None,
                        trust.accepting(name),
                        origin=origin,
                    )

    def _of_program(self, program: Hook | Server) -> Caller:
        trust = self._moves.trust
        if isinstance(program, Hook):
            name, trusted = (
                name_of(program, self._policy),
                trust.accepting_hook(program, self._policy),
            )
            about, claim = "a hook", "a hook whose code is not known, and that no sandbox confines"
        else:
            name = f"{escape(program.name)}/*"
            trusted, about = trust.accepting(program.name, name), f"the MCP server {program.name}"
            claim = "an MCP server, which may load a file that the agent can write"
        about = f"{about} ({program.span.location})"
        caller = Caller(name, about, program.span, None, trusted, claim=claim)
        caller = self._of_line(caller, program.command or "", program)
        return caller._replace(is_server=isinstance(program, Server))

    def _of_line(self, caller: Caller, text: str, program: Hook | Server | None = None) -> Caller:
        """For a hook or a server, the project's shell scripts are read too."""
        lines = [*lines_of(text, self._moves.checkout)][: None if program else 1]
        if not all(line and line.constructs.isdisjoint(_HIDING) for line in lines):
            return caller._replace(starts=None)
        starts, scripts = [], []
        redirects: list[Redirect] = []
        has_moved = False
        for line in filter(None, lines):
            redirects += line.redirects
            for simple in line.commands:
                script = self._script(simple.argv) if program and not has_moved else None
                has_moved |= tuple(simple.argv[:1]) in _MOVING and [*simple.argv[1:]] != ["."]
                if script and not simple.assignments:
                    scripts.append(self._found_at(script, program, is_inner=line is not lines[0]))
                elif simple.words or any(_STEERING.match(own.text) for own in simple.assignments):
                    starts.append(Start.of_command(simple))
        return caller._replace(
            starts=tuple(starts), scripts=tuple(scripts), redirects=tuple(redirects)
        )

    def _found_at(self, script: str, program: Hook | Server | None, *, is_inner: bool) -> str:
        """After a `cd`, a relative path names another file, which the agent may have written."""
        if not (isinstance(program, Hook) and program.follows_cd):
            return escape(script)
        is_anchored = not is_inner and self._policy.places.absolute(script) in program.anchored
        return escape(script) if is_anchored else f"/**/{escape(script.rpartition('../')[2])}"

    def _script(self, argv: Sequence[str]) -> str | None:
        """The project's file that a command runs, if it is a shell script or is not there."""
        checkout, places = self._moves.checkout, self._policy.places
        spelt = [places.spell(word) if word.startswith(places.root) else word for word in argv]
        if found := shell_script(" ".join(spelt), checkout):
            return found
        named = (script for hook in self._policy.hooks for script in hook.scripts)
        missing = {own for own in map(places.spell, named) if checkout.lacks(own)}
        words = argv[:2] if argv and argv[0] in _INTERPRETERS else argv[:1]
        return next(
            (own for word in words if (own := places.spell(places.absolute(word))) in missing), None
        )

    def to_code(self, code: Hashable, *, sandboxed: bool) -> Iterator[Possible]:
        places = self._policy.places
        for caller in self._callers(sandboxed):
            step = self._step(code, caller, runs_code, "may run code")
            if caller.is_server and step.is_open:
                step.needs = (self.writing("any file of the project", paths_of(("**",), places)),)
            yield step
            if step.is_open or step.trusted:
                continue
            footprints = self._bounds.footprints(caller.starts or self._stems(caller))
            for globs in dict.fromkeys(own.runs for own in footprints if own.runs):
                files = self._run_files(globs)
                yield self._step(code, caller, RunsFiles(globs), f"runs {files}", files)
            for globs in dict.fromkeys(own.hooks for own in footprints if own.hooks):
                if hook := self._moves.checkout.first_of(globs):
                    yield self._step(code, caller, RunsFiles(globs), f"runs {hook}")
            if caller.scripts:
                names = ", ".join(caller.scripts).replace("/**/", "any folder's ")
                files = self.writing(names, paths_of(caller.scripts, places), caller.scripts)
                yield self._open(code, caller, f"runs {files}", files)
        # Of the programs on those lists only git runs files, and never a commit's hooks.
        if any(map(_may_be_git, self._built_ins(sandboxed))):
            files = self._run_files(self._bounds.footprints([Start(("git",))])[0].runs)
            yield self._open(code, self._built_in, f"run {files}", files)

    def _run_files(self, globs: Sequence[str]) -> Target:
        """In a sandbox it is a command that writes, and the agent does not see the content."""
        policy = self._policy
        vetted = harmless().agents.get(policy.agent)
        guarded = () if policy.sandbox or vetted is None else vetted.guards
        left = tuple(glob for glob in globs if glob not in guarded)
        return self.writing(", ".join(left), paths_of(left, policy.places), left)

    def _stems(self, caller: Caller) -> list[Start]:
        names = (
            self._moves.catalog.names_starting(caller.allowed.commands) if caller.allowed else ()
        )
        return [Start((name,)) for name in names]

    @cached_property
    def _built_in(self) -> Caller:
        return Caller(BUILT_INS, BUILT_INS, None, None, self._moves.trust.accepting(BUILT_INS))

    def to_target(self, target: Target, *, sandboxed: bool) -> Iterator[Possible]:
        """Only for the callers that run no code, since code reaches every target."""
        for caller in self._callers(sandboxed):
            if not self._step(target, caller, runs_code, "").is_open:
                yield from self._touching(target, caller)
            elif caller.is_server and target.kind is Kind.READ:
                yield self._open(target, caller, "may offer files as resources, which need no rule")
        bounds = {rule.at_most for rule in self._built_ins(sandboxed)}
        is_reached = any(
            may_have(r, self._policy, [NETWORK_ACCESS]) for r in self._built_ins(sandboxed)
        )
        if target.kind is Kind.READ and self._policy.sandbox and not sandboxed:
            yield from self._by_excluded_built_ins(target)
        elif (bounds and target.kind is Kind.READ) or (is_reached and target.kind is Kind.FETCH):
            yield self._open(target, self._built_in, f"may reach {target}")
        elif Kind.WRITE in bounds and target.kind is Kind.WRITE:
            checks = (Checked(check, target) for check in self._checks(target))
            yield self._open(target, self._built_in, f"may write {target}", *[*checks][:1])

    def _by_excluded_built_ins(self, target: Target) -> Iterator[Possible]:
        """Few of them leave a sandbox, and some of those read no file, as `docker ps` does not."""
        concern = self._concern(target, Operands.UNKNOWN)
        for rule in self._built_ins(sandboxed=False):
            allowed = Allowed(rule, self._policy)
            caller = self._built_in._replace(starts=allowed.starts or None, queries=allowed.queries)
            step = self._step(target, caller, concern, f"may reach {target}")
            yield step
            if step.is_open:
                return

    def allowed(self, skipped: Collection[Rule]) -> Iterator[Allowed]:
        kinds = dict.fromkeys(rule.sandboxed for rule in self._allows if rule not in skipped)
        every = (caller.allowed for sandboxed in kinds for caller in self._callers(sandboxed))
        return (own for own in every if own and own.rule not in skipped)

    def _checks(self, target: Target) -> list[FileCheck]:
        checks = self._policy.file_checks if target.kind is Kind.WRITE else ()
        return [check for check in checks if check.kind is Kind.WRITE and not check.redirected]

    def _touching(self, target: Target, caller: Caller) -> Iterator[Possible]:
        does = f"may reach {target}"
        if target.kind is Kind.SHELL and not target.effects:
            yield self._spelling(target, caller)
            return
        step = self._step(target, caller, self._concern(target, Operands.UNKNOWN), does)
        starts = caller.starts or ()
        is_spelt_out = all(own.is_whole for own in starts) and not self._bounds.appends(starts)
        if step.is_open and target.kind.is_path and starts and is_spelt_out:
            named = absence([union(s.files for s in starts), target.members], kind=target.kind)
            if named is not None:
                elsewhere = self._concern(target, Operands.ELSEWHERE)
                step = self._step(target, caller, elsewhere, does, more=named)
                yield from self._by_link(target, caller)
        for check in self._checks(target) if step.is_open and starts and caller.allowed else ():
            checked = absence([union(s.pattern for s in starts)], [check.commands])
            if checked is not None and not caller.redirects:
                concern = self._concern(target, Operands.CHECKED)
                step = self._step(target, caller, concern, does, more=checked)
                yield self._open(target, caller, does, Checked(check, target))
        yield step
        for redirect in caller.redirects if target.kind.is_path else ():
            is_open = redirect.writes if target.kind is Kind.WRITE else redirect.reads
            if is_open and redirect.target.value not in _STREAMS:
                start = Start.of(["", redirect.target.text])
                files = start.files if start.is_whole else ANYTHING
                named = absence([files, target.members], kind=target.kind)
                step = self._open(target, caller, does)
                if named is None:
                    yield step
                else:
                    yield Possible(target, (), step.about, named)
                    yield from self._by_link(target, caller)

    def _by_link(self, target: Target, caller: Caller) -> Iterator[Possible]:
        """Code in the sandbox can put a link in place of a file that is opened outside it."""
        if (sandbox := self._policy.sandbox) and not caller.is_sandboxed:
            yield self._open(target, caller, f"may follow a link to {target}", Code(id(sandbox)))

    def _spelling(self, target: Target, caller: Caller) -> Possible:
        """For a set of commands that is named by their text."""
        step, spellings = (
            self._open(target, caller, f"may run {target}"),
            target.spellings or target.members,
        )
        if self._bounds.appends(caller.starts or ()):
            return step
        if step.is_open and caller.starts is not None:
            commands = union(start.pattern for start in caller.starts)
            if (queries := absence([commands, spellings])) is not None:
                return Possible(target, (), step.about, [*caller.queries, *queries])
        if step.is_open and caller.allowed and caller.allowed.is_simple:
            table = self._policy.tables[Kind.SHELL]
            if (queries := caller.allowed.never_becomes(spellings, table)) is not None:
                return Possible(target, (), step.about, queries, table)
        return step

    def to_redirection(self, target: Target, about: str, *, sandboxed: bool) -> Iterator[Possible]:
        """Where the agent does not check them, any command that it allows may have one."""
        for caller in self._callers(sandboxed):
            if caller.allowed:
                step = self._step(target, caller._replace(trusted=None), _everything, "")
                step.about, step.unknown = f"after {caller.about}, {about} {target}", None
                unknown = Unknown(REDIRECTIONS, "the agent does not check the files that they name")
                yield self._moves.trust.accepted(step, unknown) if step.is_open else step
                if step.is_open:
                    return

    def _concern(self, target: Target, operands: Operands) -> Touches:
        new = Touches(target, self._policy.places, operands)
        return self._shared.concerns.setdefault((target, operands), new)

    def _step(
        self,
        gives: Hashable,
        caller: Caller,
        matters: Matters,
        does: str,
        *needs: Hashable,
        more: Sequence[Query] = (),
    ) -> Possible:
        """Ruled out if the caller's commands have no form or footprint that matters."""
        step = self._open(gives, caller, does, *needs)
        if not step.is_open:
            return step
        found = [self._bounds.start_avoids(start, matters) for start in caller.starts or ()]
        table = None
        if caller.starts is not None and None not in found:
            queries = [*caller.queries, *(query for own in found for query in own or ())]
        elif (guarded := self._guarded(caller, matters)) is not None:
            queries, table = [*guarded], self._policy.tables[Kind.SHELL]
        else:
            return step
        queries += [*more, *(matters.queries if isinstance(matters, Touches) else ())]
        return Possible(gives, needs, step.about, queries, table)

    def _guarded(self, caller: Caller, matters: Matters) -> Sequence[Query] | None:
        if caller.allowed is None or not caller.allowed.is_simple:
            return None
        return self._bounds.entry_avoids(caller.allowed, self._policy, matters)

    def _open(self, gives: Hashable, caller: Caller, does: str, *needs: Hashable) -> Possible:
        about = f"{caller.about} {does}"
        if caller.trusted:
            return Possible(gives, needs, about, caller.queries, trusted=(caller.trusted,))
        claim = (
            caller.claim
            if does == "may run code"
            else f"commands that {does.replace('runs', 'run', 1)}"
        )
        step = Possible(gives, needs, about, unknown=Unknown(caller.name, claim, caller.span))
        if caller.origin or caller.name == BUILT_INS:
            step.means = Means.COMMAND
        step.origin = caller.origin
        return step


def _may_be_git(rule: Rule) -> bool:
    return not rule.globs or rule.globs[0].text.startswith("git")


def _everything(item: object) -> bool:
    return True
