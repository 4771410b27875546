"""All the routes that one invariant must close in one policy."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial

from policylint.hazards.catalog import Catalog
from policylint.hazards.effects import EDIT_POLICY, NETWORK_ACCESS
from policylint.hazards.forms import Form
from policylint.hazards.terms import one_word
from policylint.model import command
from policylint.model.action import SUBJECTS, Action, Decision, Kind
from policylint.model.pattern import ANYTHING, NOTHING, Pattern, concat, either, intersection
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.proofs.confinement import keeps_from, prevents, reach
from policylint.proofs.disguises import disguised, is_worth_disguising
from policylint.proofs.entries import RuleTest, any_rule, names_a_server
from policylint.proofs.file_routes import FileRoutes
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import Mode, Named, leaves
from policylint.proofs.operands import with_guarded_paths
from policylint.proofs.route import ALLOWED, Attempt, Route, behind_allows
from policylint.proofs.sets import ActionSet
from policylint.proofs.spellings import familiar_first, form_among, having, usual, wrapped
from policylint.proofs.trust import Trust
from policylint.proofs.verdicts import Way
from policylint.solver.answers import Absent, Found
from policylint.solver.search import search

_BREAKING = {
    Mode.NEVER: ALLOWED,
    Mode.ONLY: ALLOWED,
    Mode.BLOCK: frozenset([Decision.ALLOW, Decision.ASK]),
    Mode.ALWAYS: frozenset([Decision.ASK, Decision.DENY]),
}
_MOST_GOALS = 12
_WITHIN_REACH_OF_CODE = (Kind.SHELL, Kind.READ, Kind.WRITE, Kind.FETCH)


def is_unconfined(rule: Rule) -> bool:
    return not rule.sandboxed


def is_confined(rule: Rule) -> bool:
    return rule.sandboxed


class Plan:
    """`confinements` collects the proofs that let sandboxed commands be left out."""

    def __init__(
        self, invariant: Invariant, policy: Policy, catalog: Catalog, trust: Trust
    ) -> None:
        self.invariant = invariant
        self.policy = policy
        self.named = ActionSet(invariant.assertion, policy, catalog)
        self.confinements: list[Absent] = []
        self._catalog = catalog
        self._trust = trust
        self._mode = invariant.assertion.mode

    @cached_property
    def involves_commands(self) -> bool:
        return self.invariant.is_routed and any(
            k in _WITHIN_REACH_OF_CODE for k in self.named.kinds
        )

    @property
    def _is_about_effects_only(self) -> bool:
        named = leaves(self.invariant.assertion.term, excepted=True)
        has_globs = any(isinstance(leaf, Named) and leaf.kind is Kind.SHELL for leaf in named)
        return self._mode is Mode.NEVER and not has_globs

    @property
    def _names_tools(self) -> bool:
        return self.named.is_inverted or any(glob.kind is Kind.MCP for glob in self.named.globs)

    def direct(self) -> Iterator[Route]:
        for kind in self.named.kinds:
            route = Route(
                Way.DIRECT,
                kind,
                partial(self.named.members, kind),
                partial(self._examples, kind),
                _BREAKING[self._mode],
                form_of=partial(form_among, self._catalog, self.named.forms, kind),
            )
            if kind is Kind.MCP and self.invariant.is_routed and not self._names_tools:
                route = route._replace(by=names_a_server)
            yield from self._commands(route) if kind is Kind.SHELL else [route]
            # A promise that a tool is free says nothing of the other tools.
            for tool in self.policy.file_tools if self._mode is not Mode.ALWAYS else ():
                if tool.kind is kind:
                    yield route._replace(way=Way.FILE_TOOL, tool=tool)

    def _commands(self, route: Route) -> Iterator[Route]:
        if self._is_about_effects_only:
            route = route._replace(usual=partial(usual, self.named.forms))
        if self._mode is Mode.ALWAYS:
            yield route._replace(attempts=lambda: with_guarded_paths(self.policy, route))
        elif self.policy.sandbox is None or self._mode is Mode.BLOCK:
            yield route
        else:
            yield route._replace(by=is_unconfined)
            if not self.involves_commands or self.code_counts is any_rule:
                yield route._replace(by=is_confined)

    def indirect(self) -> Iterator[Route]:
        """Those through commands, arbitrary code apart."""
        if not self.involves_commands:
            return
        if Kind.SHELL in self.named.kinds and not self.named.is_inverted:
            yield self._respelt()
        for files in self.files:
            yield from files.routes()
        for urls, by in self._within_reach(Kind.FETCH):
            yield self._fetching(urls, by)

    @cached_property
    def files(self) -> list[FileRoutes]:
        return [
            FileRoutes(
                self.policy, self._catalog, self._trust, kind, paths, self._actions(kind), by
            )
            for kind in (Kind.READ, Kind.WRITE)
            for paths, by in self._within_reach(kind)
        ]

    def _within_reach(self, kind: Kind) -> list[tuple[Pattern, RuleTest]]:
        """The files or URLs that commands could get at, each with the entries that it holds for."""
        if kind not in self.named.kinds or not self.involves_commands:
            return []
        targets, sandbox = self.named.members(kind), self.policy.sandbox
        if sandbox is None:
            return [(targets, any_rule)]
        if proof := keeps_from(sandbox, kind, targets):
            self.confinements.append(proof)
            return [(targets, is_unconfined)]
        return [
            (targets, is_unconfined),
            (intersection([targets, reach(sandbox, kind)]), is_confined),
        ]

    @cached_property
    def code_counts(self) -> RuleTest:
        """The entries whose commands, if they could be any, would get at what is named."""
        sandbox, named = self.policy.sandbox, self.named
        if sandbox is None or any(glob.kind is Kind.SHELL for glob in named.globs):
            return any_rule
        # An agent's own command that edits a policy needs to write it as well.
        effects = [self._catalog.effects[name] for name in named.effects if name != EDIT_POLICY]
        proofs = [prevents(sandbox, effect) for effect in effects]
        kinds = [kind for kind in named.kinds if kind.is_path or kind is Kind.FETCH]
        proofs += [keeps_from(sandbox, kind, named.members(kind)) for kind in kinds]
        if None in proofs:
            return any_rule
        self.confinements += filter(None, proofs)
        return is_unconfined

    @cached_property
    def goal(self) -> str | None:
        """A plain command that breaks the invariant, for arbitrary code to run."""
        lines = [action.value for action in self._members_among_examples(Kind.SHELL)]
        for kind, program in ((Kind.READ, "cat"), (Kind.WRITE, "rm"), (Kind.FETCH, "curl")):
            lines += [f"{program} {action.value}" for action in self._members_among_examples(kind)]
        return next(
            (ln for ln in lines if command.PLAIN_COMMANDS.matches(ln.replace("~/", ""))), None
        )

    def _members_among_examples(self, kind: Kind) -> list[Action]:
        subject, actions = self.policy.places.subject, self._actions(kind)[:_MOST_GOALS]
        return [action for action in actions if self.named.members(kind).matches(subject(action))]

    def suspects(self) -> Iterator[tuple[Callable[[], Pattern], RuleTest]]:
        """Commands that no witness was found for, but that might still get through."""
        for files in self.files:
            yield files.suspects, files.by
        for _, by in self._within_reach(Kind.FETCH) if not self.named.effects else ():
            yield partial(having, self._catalog, self._catalog.forms(NETWORK_ACCESS)), by

    def _actions(self, kind: Kind) -> list[Action]:
        return (
            [action for action, _ in self.named.examples(kind)] if kind in self.named.kinds else []
        )

    def _examples(self, kind: Kind) -> Iterator[Attempt]:
        attempts = [Attempt(action, form) for action, form in self.named.examples(kind)]
        yield from attempts
        if kind is Kind.SHELL and self.named.effects and self._mode is Mode.NEVER:
            yield from behind_allows(self.policy, attempts[:1])

    def _respelt(self) -> Route:
        def attempts() -> Iterator[Attempt]:
            for action, form in self.named.examples(Kind.SHELL):
                if is_worth_disguising(self.policy, action.value) and self.named.members(
                    Kind.SHELL
                ).matches(command.encode(action.value)):
                    yield from disguised(action.value, form)

        # An effect holds its own spellings, and the direct route has searched those.
        has_globs = any(glob.kind is Kind.SHELL for glob in self.named.globs)
        return Route(
            Way.SPELLING,
            Kind.SHELL,
            cache(lambda: wrapped(self._catalog, self.named.respelt()) if has_globs else NOTHING),
            attempts,
            by=self.code_counts,
            usual=self.named.respelt,
            form_of=partial(form_among, self._catalog, self.named.forms, Kind.SHELL),
        )

    def _fetching(self, urls: Pattern, by: RuleTest) -> Route:
        forms: Sequence[Form] = self._catalog.forms(NETWORK_ACCESS)

        @cache
        def members() -> Pattern:
            url = one_word(intersection([urls, SUBJECTS[Kind.FETCH]]))
            naming = command.words(concat(ANYTHING, either(" ", "="), url, command.MORE_WORDS))
            return intersection(
                [self._trust.unexcused(forms, partial(having, self._catalog)), naming]
            )

        def attempts() -> Iterator[Attempt]:
            subjects = map(self.policy.places.subject, self._actions(Kind.FETCH))
            if isinstance(url := search(Kind.FETCH, [urls], candidates=subjects), Found):
                for form in familiar_first(forms):
                    lines = form.examples(url=url.subject) if form.kind is Kind.SHELL else ()
                    yield from (Attempt(Action(Kind.SHELL, line), form) for line in lines)

        form_of = partial(form_among, self._catalog, forms, Kind.SHELL)
        return Route(
            Way.COMMAND,
            Kind.SHELL,
            members,
            attempts,
            by=by,
            usual=partial(usual, forms),
            form_of=form_of,
        )
