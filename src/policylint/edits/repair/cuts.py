"""The moves that would close an open step, as a person might make them."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from policylint.agents.base import Listed, SandboxItem
from policylint.edits.phrasing import includes_glob
from policylint.edits.repair.costs import by_every_tool
from policylint.edits.repair.moves import (
    CONFINE,
    Allow,
    AskByDefault,
    Cut,
    Drop,
    GuardSet,
    Move,
    Removal,
    is_catch_all,
    removal_of,
    specs_of,
)
from policylint.edits.repair.narrowing import Narrower, routine_commands
from policylint.edits.repair.problem import RepairProblem
from policylint.edits.repair.rewriting import Rewriter, entries_of
from policylint.hazards.calls import Call, innermost_calls
from policylint.hazards.terms import Slot
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import encode, split
from policylint.model.glob import Glob, RuleSpec, escape
from policylint.model.pattern import union
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role, Rule, Scope
from policylint.proofs.language import Mode
from policylint.proofs.sets import ActionSet
from policylint.reach.concerns import GIT_COPIES
from policylint.reach.graph import GOAL
from policylint.reach.route import Target
from policylint.reach.steps import Means, Possible

_MOST_GUARDING_ROUNDS = 4  # after that an allow is narrowed, not guarded spelling by spelling
_LISTS = {Kind.READ: Listed.HIDDEN, Kind.WRITE: Listed.READ_ONLY, Kind.FETCH: Listed.CLOSED_HOST}


class Cuts:
    """Puts the moves that it finds on offer."""

    def __init__(self, problem: RepairProblem, rewriter: Rewriter, narrower: Narrower) -> None:
        self._problem, self._rewriter, self._narrower = problem, rewriter, narrower
        self._policy, self._written = rewriter.policies[0], rewriter.removable
        self._rounds: Counter[tuple[str, str]] = Counter()

    def of(
        self,
        steps: Sequence[Possible],
        named: ActionSet,
        edited: Sequence[Policy],
        made: Sequence[Move],
    ) -> dict[Possible, list[Cut]]:
        """A move that is `made` already has not helped."""
        self._rounds.update({(named.assertion.text, s.origin.text) for s in steps if s.origin})
        entries = {rule.origin: rule for policy in edited for rule in entries_of(policy)}
        found = {}
        for step in steps:
            # An agent's default has one origin in the tables of all kinds.
            table = step.guards.rules if step.guards else ()
            rule = next((own for own in table if own.origin == step.origin), None)
            rule = rule or (entries.get(step.origin) if step.origin else None)
            cuts = [*dict.fromkeys(self._cuts(step, rule, named, made))]
            for tool in (t.name for p in edited for t in p.file_tools if t.table is step.guards):
                binds = self._rewriter.binds
                cuts = [c for c in cuts if not isinstance(c.move, GuardSet) or binds(c.move, tool)]
                if not any(
                    isinstance(cut.move, GuardSet | Drop) or not cut.is_made for cut in cuts
                ):
                    cuts = [*self._guarding([Glob(Kind.TOOL, tool)], step, named.assertion.mode)]
            found[step] = [cut for cut in cuts if (cut.move in made) != cut.is_made]
        return found

    def _cuts(
        self,
        step: Possible,
        rule: Rule | None,
        named: ActionSet,
        made: Sequence[Move],
    ) -> Iterator[Cut]:
        action, mode, is_direct = step.action, named.assertion.mode, step.gives == GOAL
        if step.origin and (step.means is not Means.SANDBOX or step.origin.span):
            kind = action.kind if action else rule.kind if rule else Kind.SHELL
            undoing = [*self._undoing(step.origin, kind, made, narrow=mode is not Mode.ALWAYS)]
            yield from undoing
            if kind is Kind.FETCH and any(isinstance(cut.move, SandboxItem) for cut in undoing):
                return
        if mode is Mode.ALWAYS:
            wished = (Allow(RuleSpec(Decision.ALLOW, glob)) for glob in named.globs)
            yield from (Cut(move) for move in wished if self._problem.offer(move))
            return
        if step.means not in (Means.OTHER, Means.TOOL) and self._problem.offer(CONFINE):
            yield Cut(CONFINE)
        # No allow lets out a built-in command, so there is none to take back in its place.
        sandbox = self._policy.sandbox if step.origin is None else None
        for exclusion in sandbox.exclusions if sandbox and step.means is Means.COMMAND else ():
            yield from self._undoing(exclusion, Kind.SHELL, made, narrow=True)
        clean = SandboxItem(Listed.NO_VARIABLES, "credentials")
        if step.means is Means.VARIABLES and self._problem.offer(clean, CONFINE):
            yield Cut(clean)
        # A hook starts wherever the agent has gone, so it may run any file with its script's name.
        target = getattr(step.gives, "target", step.gives)
        for glob in target.globs if isinstance(target, Target) and target.is_run else ():
            anchor = SandboxItem(Listed.ANCHORED, glob.text.removeprefix("/**/"))
            if glob.text.startswith("/**/") and self._problem.offer(anchor, CONFINE):
                yield Cut(anchor)
        if action and action.kind.is_path and rule and rule.origin.role is Role.BUILTIN:
            # A prompt by default is written after the agent's own rules, so it may beat those too.
            default = AskByDefault(action.kind)
            is_open = any(r.decision is Decision.ALLOW for r, _ in self._written.get(default, ()))
            yield from [Cut(default)] if is_open and self._offer_removal(default) else ()
        groups: list[list[Glob]] = []
        if action and action.kind is Kind.SHELL:
            groups = [*self._against_command(action, rule, named)]
        elif action:
            groups = [[glob] for glob in self._around(action, step, named, is_direct)]
        if rule and rule.origin.role is Role.BUILTIN and rule.kind is Kind.SHELL and rule.globs:
            groups += (
                [] if rule.origin.span or rule.at_most or is_catch_all(rule) else [[*rule.globs]]
            )
        for globs in groups:
            yield from self._guarding(globs, step, mode)

    def _undoing(
        self, origin: Origin, kind: Kind, made: Sequence[Move], *, narrow: bool
    ) -> Iterator[Cut]:
        """Take back the move that added it, or else remove it."""
        removal = removal_of(origin, kind)
        if removal is None or removal in made or removal not in self._written:
            yield from (Cut(move, False) for move in made if self._rewriter.added(move, origin))
        elif (origin.decision is Decision.ALLOW) == narrow and self._offer_removal(removal):
            yield Cut(removal)

    def _offer_removal(self, removal: Removal) -> bool:
        problem, rules = self._problem, self._written[removal]
        if removal in problem.offered or not problem.offer(removal):
            return problem.offer(removal)
        # Where a shared and a personal file hold the same allow, the team keeps its parts.
        if rules[0][0].origin.scope is Scope.LOCAL and isinstance(removal, Drop):
            twin = removal._replace(path=self._rewriter.agent.project_files[0])
            is_shared = twin in self._written and twin.decision is Decision.ALLOW
            if is_shared and self._offer_removal(twin):
                return problem.offer(removal, twin)
        for rule, policy in (own for own in rules if own[0].decision is Decision.ALLOW):
            # An allow that took the place of a sandboxed entry might run outside the sandbox.
            if not rule.implied and not (rule.sandboxed and self._rewriter.allows_leave_sandbox):
                self._offer_narrower(rule, removal, policy)
        return True

    def _offer_narrower(self, rule: Rule, removal: Removal, policy: Policy) -> None:
        for glob in self._narrower.within(rule, self._problem.work.recorded):
            tools = (by_every_tool(action, policy) for action in glob.examples())
            # Nothing that prompts today may slip in with it, but by another tool for those files.
            runs = all(
                any(policy.lookup(a).decision is Decision.ALLOW for a in own) for own in tools
            )
            move = Allow(RuleSpec(Decision.ALLOW, glob), removal)
            # Whoever allowed every command has not asked for all of any one program.
            is_asked_for = not is_catch_all(rule) or glob in routine_commands()
            if runs and self._problem.offer(move, removal) and is_asked_for:
                self._problem.work.add_uses([glob], policy)

    def _against_command(
        self, action: Action, rule: Rule | None, named: ActionSet
    ) -> Iterator[list[Glob]]:
        """The invariant's own globs, the sub-command, or every use of it with an option."""
        own = (glob for glob in named.globs if glob.kind is Kind.SHELL and not named.is_inverted)
        yield from ([glob] for glob in own if self._matches(glob, action))
        words = tuple(split(action.value))
        call = next(iter(innermost_calls(self._rewriter.project.catalog, words)), None)
        rounds = self._rounds[named.assertion.text, rule.origin.text] if rule else 0
        if (
            not call
            or call.lead
            or not rule
            or is_catch_all(rule)
            or rounds > _MOST_GUARDING_ROUNDS
        ):
            return
        yield from ([Glob(Kind.SHELL, text)] for text in _option_guards(call, named))
        names = escape(" ".join(takewhile(lambda word: not word.startswith("-"), call.path)))
        if " ".join(words).startswith(names) and len(call.path) > 1:
            yield [Glob(Kind.SHELL, f"{names} *")]
        signs = dict.fromkeys(word[0] for word in call.operands if word[:1] in ("+", ":"))
        yield from ([Glob(Kind.SHELL, f"{names} *{sign}*")] for sign in signs)
        starts = [names, *(glob.text.removesuffix(" *") for glob in rule.globs)]
        for start in dict.fromkeys((*starts, names.partition(" ")[0])):
            first, later = Glob(Kind.SHELL, f"{start} -*"), Glob(Kind.SHELL, f"{start} * -*")
            if "*" not in start and self._matches(first, action):
                yield [first]
            elif "*" not in start and self._matches(later, action) and " " in start:
                yield [later]

    def _matches(self, glob: Glob, action: Action) -> bool:
        places = self._policy.places
        entries = self._rewriter.entries(RuleSpec(Decision.ASK, glob))
        patterns = [glob.pattern(places), *(r.pattern for r in entries if r.kind is glob.kind)]
        return any(pattern.matches(places.subject(action)) for pattern in patterns)

    def _around(
        self, action: Action, step: Possible, named: ActionSet, is_direct: bool
    ) -> list[Glob]:
        """The target's own globs say it better than a name that was made up to match them."""
        kind, value, places = action.kind, action.value, self._policy.places
        target = getattr(step.gives, "target", step.gives)
        given = (
            target.globs if isinstance(target, Target) else () if named.is_inverted else named.globs
        )
        effects = target.effects if isinstance(target, Target) else ()
        given = (*given, *(Glob(Kind.READ, p) for e in effects if e.needs for p in e.needs.reads))
        subject = places.subject(action)
        if own := [g for g in given if g.kind is kind and g.pattern(places).matches(subject)]:
            return own
        if kind is Kind.FETCH and step.means is Means.SANDBOX:
            host = step.unknown.subject if step.unknown else escape(value.split("/")[2])
            return [Glob(kind, f"https://{host}/*")]
        if kind is Kind.TOOL and step.origin is None:
            return [Glob(kind, escape(value))]
        if not kind.is_path:
            return [Glob(kind, "*" if named.is_inverted else escape(value))] * is_direct
        # No list of files stops what needs only some file to write, or git's copy of one.
        is_any_file = effects and getattr(target, "kind", None) is Kind.SHELL
        if is_any_file or Glob(kind, GIT_COPIES).pattern(places).matches(subject):
            return []
        is_built_in = step.origin is not None and step.origin.role is Role.BUILTIN
        return [Glob(kind, own) for own in self._paths(value, is_built_in and is_direct)]

    def _paths(self, path: str, is_named: bool) -> Iterator[str]:
        """The file if the policy names it, and a hidden folder that holds it. No made-up name."""
        policy = self._policy
        scripts = (policy.places.spell(script) for hook in policy.hooks for script in hook.scripts)
        start = "~/" if path.startswith("~/") else "/" * path.startswith("/")
        folder, nested, _ = path.removeprefix(start).partition("/")
        is_own = policy.own_files.matches(policy.places.absolute(path))
        is_run = path in scripts or any(path in (hook.command or "") for hook in policy.hooks)
        if is_run or path in (source.path for source in policy.sources) or (is_own and not nested):
            yield escape(path)
        elif nested and (is_named or folder.startswith(".") or (start == "/" and is_own)):
            yield posixpath.join(escape(start + folder), "**")

    def _guarding(self, globs: Sequence[Glob], step: Possible, mode: Mode) -> Iterator[Cut]:
        """An agent may check a command's files, and build its sandbox, from its denies alone."""
        kind = globs[0].kind
        can_ask = step.means in (Means.TOOL, Means.COMMAND) and mode is not Mode.BLOCK
        for decision in (Decision.ASK, Decision.DENY)[not can_ask :]:
            guard = GuardSet(tuple(RuleSpec(decision, glob) for glob in globs))
            is_host = kind is Kind.FETCH and step.means is Means.SANDBOX
            if not is_host and self._offer_guard(guard):
                yield Cut(guard)
                if not kind.is_path:
                    break
        if kind in _LISTS and (step.means is not Means.TOOL or self._rewriter.agent.confines_tools):
            text = globs[0].text.split("/")[2] if "://" in globs[0].text else globs[0].text
            listing = SandboxItem(_LISTS[kind], text)
            is_heeded = step.means is Means.SANDBOX or self._rewriter.agent.confines_tools
            if is_heeded and self._problem.offer(listing, CONFINE):
                yield Cut(listing)

    def _offer_guard(self, guard: GuardSet) -> bool:
        """An allow that a new guard leaves nothing of would only mislead, so it goes too."""
        if guard in self._problem.offered:
            return self._problem.offer(guard)
        kind = guard.specs[0].glob.kind
        entries = [rule for spec in specs_of(guard) for rule in self._rewriter.entries(spec)]
        present = {(own.text, own.decision) for own in self._policy.written}
        if all((rule.origin.text, rule.origin.decision) in present for rule in entries):
            return False
        guarded = union(rule.pattern for rule in entries if rule.kind is kind)
        dead = [
            removal
            for removal, ((rule, _), *_) in self._written.items()
            if isinstance(removal, Drop) and removal.decision is Decision.ALLOW
            if rule.kind is kind
            and rule.globs
            and rule.origin.role is Role.RULE
            and not rule.implied
            if all(
                includes_glob(guarded, own, self._rewriter.project.workspace) for own in rule.globs
            )
        ]
        return self._problem.offer(guard, *filter(self._offer_removal, dead))


def _option_guards(call: Call, named: ActionSet) -> Iterator[str]:
    """For an option that has one spelling only. A letter that bundles is past any glob."""
    if call.command is None or "abbreviated" in call.grammar.syntax:
        return
    forms = (form for own in call.command.lineage for form in own.forms if form in named.forms)
    for form in (form for form in forms if form.pattern.matches(encode(str(call)))):
        for term in (
            term for terms in form.shape.when for term in terms if term.slot is Slot.OPTION
        ):
            name, *others = form.command.grammar.options[term.name].names
            if not others and name.startswith("--") and name in str(call):
                yield f"{form.command} *{name}*"
