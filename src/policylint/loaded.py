"""A project's files as policies: what edits and replay work on, and the public Project extends."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import combinations, groupby
from typing import TYPE_CHECKING, Self

from policylint.agents import AGENT_NAMES, agent_named, all_agents
from policylint.agents.base import Agent
from policylint.agents.ci import find_launches
from policylint.agents.near_misses import with_near_misses
from policylint.agents.stray_characters import with_stray_characters
from policylint.config import Config, config_path, load_config
from policylint.credentials import secrets_in
from policylint.model.errors import PolicylintError
from policylint.model.finding import CHECK_IDS, Finding
from policylint.model.limits import check_rule_count
from policylint.model.policy import Policy
from policylint.model.rule import Scope
from policylint.model.secrets import Secrets
from policylint.model.source import Edit, Span
from policylint.workspace import Workspace

if TYPE_CHECKING:
    from policylint.agents.ci.launch import Launch
    from policylint.checks.report import CheckReport
    from policylint.hazards.catalog import Catalog
    from policylint.proofs.invariants import Invariant
    from policylint.proofs.prove import Proofs


class LoadedProject:
    """A snapshot: each file is read when it is first needed, and never again."""

    def __init__(self, workspace: Workspace, agents: Collection[str] | None = None) -> None:
        self.workspace = workspace
        self._only = agents
        self._loaded: dict[str, Sequence[Policy]] = {}
        self._found: dict[str, Sequence[str]] = {}
        self._views: dict[frozenset[str], Self] = {}
        self._reports: dict[frozenset[str], CheckReport] = {}

    @cached_property
    def agents(self) -> Sequence[Agent]:
        return [*map(agent_named, dict.fromkeys(self._only))] if self._only else all_agents()

    @cached_property
    def config(self) -> Config:
        return load_config(self.workspace)

    @cached_property
    def catalog(self) -> Catalog:
        from policylint.hazards.catalog import load_catalog

        return load_catalog(self.config.programs, self.config.effects)

    @cached_property
    def policies(self) -> Sequence[Policy]:
        """Those of every agent that has files here: its main policy, then its variants."""
        return [policy for agent in self.agents for policy in self.policies_of(agent)]

    @cached_property
    def files(self) -> Sequence[str]:
        """Those in a place where an agent looks, whether or not they hold a policy."""
        return [*dict.fromkeys(path for agent in self.agents for path in self._files_of(agent))]

    @cached_property
    def secrets(self) -> Secrets:
        """Also of files with no policy yet, which an edit may show. An ignore repeats its rule."""
        sources = {source for policy in self.policies for source in policy.sources}
        for path in {*self.files, config_path(self.workspace)} - {own.path for own in sources}:
            with suppress(PolicylintError):  # then none of it is shown either
                sources.update(filter(None, [self.workspace.read(path)]))
        rules = {origin.text for policy in self.policies for origin in policy.written}
        return Secrets.found_in(rules).merged(*map(secrets_in, sources))

    @cached_property
    def _launches(self) -> Sequence[Launch]:
        return find_launches(self.workspace)

    def policies_of(self, agent: Agent) -> Sequence[Policy]:
        if agent.name not in self._loaded:
            policies = agent.load(self.workspace) if self._files_of(agent) else ()
            if launches := [own for own in self._launches if own.agent == agent.name]:
                unused = policies or [replace(agent.unconfigured(self.workspace), in_force=False)]
                runner = replace(self.workspace, user_layers=False, stand_ins=())
                policies = [*unused, *(agent.launched(runner, own) for own in launches)]
            for policy in policies:
                if policy.sources:
                    check_rule_count(len(policy.written), policy.sources[-1].first_line)
            self._loaded[agent.name] = [
                with_near_misses(with_stray_characters(own), self.workspace) for own in policies
            ]
        return self._loaded[agent.name]

    def main_policy(self, agent: Agent) -> Policy:
        """What is in force for the agent, even if it has no files."""
        return next(iter(self.policies_of(agent)), None) or agent.unconfigured(self.workspace)

    def _files_of(self, agent: Agent) -> Sequence[str]:
        """One look at a folder that is not there spares those at all its files."""
        if agent.name not in self._found:
            workspace = self.workspace
            self._found[agent.name] = [
                path
                for top, globs in groupby(self._globs(agent), lambda glob: glob.partition("/")[0])
                if top in ("", "~") or "*" in top or workspace.exists(top)
                for glob in globs
                for path in workspace.find(glob)
            ]
        return self._found[agent.name]

    def _globs(self, agent: Agent) -> tuple[str, ...]:
        return (*agent.project_files, *filter(self.workspace.reads, agent.user_files))

    def require_policy(self) -> None:
        if not self.policies:
            raise self.no_policy_error()

    def no_policy_error(self, files: Iterable[str] | None = None) -> PolicylintError:
        if files:
            names = ", ".join(sorted(map(self.workspace.stored.spell, files)))
            return PolicylintError(f"{names}: holds no permission policy")
        root = self.workspace.stored.root
        help = f"{looked_for(self.agents)}; for managed files, give --managed"
        return PolicylintError(f"no policy file found in {root}", help=help)

    def with_files(self, files: Mapping[str, str | bytes | None]) -> Self:
        """The project as it would be with this content; None removes a file. Nothing is written."""
        return type(self)(self.workspace.with_files(files), self._only)

    def with_edits(self, edits: Iterable[Edit]) -> Self:
        return type(self)(self.workspace.with_edits(edits), self._only)

    def of_agent(self, name: str) -> Self:
        """The project with this agent's policy alone."""
        return type(self)(self.workspace, [name])

    def without(self, paths: Collection[str]) -> Self:
        """As someone has it who lacks these names. A file's other names keep their text."""
        hidden = frozenset(paths)
        if hidden and hidden not in self._views:
            read = (source for own in self._loaded.values() for p in own for source in p.sources)
            kept = {source.path: source.to_bytes() for source in read}
            self._views[hidden] = self.with_files(kept | dict.fromkeys(hidden))
        return self._views[hidden] if hidden else self

    def layers_of(self, agent: Agent) -> dict[Scope, set[str]]:
        """The paths of the agent's files, by who has them."""
        layers: dict[Scope, set[str]] = {}
        for path in {
            source.path for policy in self.policies_of(agent) for source in policy.sources
        }:
            scope = Scope.LOCAL if path in agent.local_files else Scope.PROJECT
            if path.startswith(("/", "~/")):
                scope = Scope.MANAGED if path.startswith("/") else Scope.USER
            layers.setdefault(scope, set()).add(path)
        return layers

    def report(self, checks: Collection[str] = CHECK_IDS) -> CheckReport:
        """Findings of every severity, with no fixes."""
        from policylint.checks.runner import run_checks
        from policylint.reach.checkout import Checkout

        chosen = frozenset(checks)
        if chosen not in self._reports:
            report = run_checks(
                self.policies,
                lambda: self.catalog,
                Checkout(self.workspace),
                checks=chosen,
                ignores=self.config.ignore,
                secrets=self.secrets,
            )
            report = report.keeping(self._once_per_file(report))
            if self.workspace.stand_ins:
                report = self._with_given_names(report)
            # With some agents left out, an ignore may be meant for one of those.
            self._reports[chosen] = replace(report, unused_ignores=()) if self._only else report
        return self._reports[chosen]

    def _with_given_names(self, report: CheckReport) -> CheckReport:
        """Several files may stand in for one, in turn, so each gets fingerprints of its own."""
        from policylint.checks.runner import digest

        def named(finding: Finding) -> Finding:
            given = finding.span.source.given
            own = given and digest(f"{given.rpartition('/')[2]}/{finding.fingerprint}")
            return finding.but(fingerprint=own) if own else finding

        names = {source.path: source.name for policy in self.policies for source in policy.sources}
        files = tuple(file._replace(path=names.get(file.path, file.path)) for file in report.files)
        return replace(report, files=files, findings=tuple(map(named, report.findings)))

    def _once_per_file(self, report: CheckReport) -> Callable[[Finding], bool]:
        """A file with two names is loaded twice, but its rules are not each other's copies."""
        identity = {file.path: self.workspace.identity(file.path) for file in report.files}
        if len(set(identity.values())) == len(identity):
            return lambda _: True

        def place(span: Span) -> Hashable:
            return identity.get(span.source.path, span.source.path), span.start, span.end

        def is_first(finding: Finding) -> bool:
            span = finding.span
            if any(own != span and place(own) == place(span) for own, _ in finding.related):
                return False
            cause = finding.agent, finding.check, finding.topic, place(span)
            return first.setdefault(cause, span.source.path) == span.source.path

        first: dict[Hashable, str] = {}
        return is_first

    def paired_with(
        self, new: LoadedProject, agent: Agent, *, in_force_only: bool = True
    ) -> list[tuple[Policy, Policy]]:
        """Each variant with its counterpart in `new`, or with the main policy where it has none."""
        before, after = (
            {p.variant: p for p in project.policies_of(agent) if p.in_force or not in_force_only}
            for project in (self, new)
        )
        return [
            (before.get(name) or self.main_policy(agent), after.get(name) or new.main_policy(agent))
            for name in after | before
        ]

    @property
    def invariants(self) -> list[Invariant]:
        """Those of `policylint.yaml`, and of the packs that it extends."""
        from policylint.proofs.invariants import InvariantReader

        reader = InvariantReader(self.workspace, self.catalog.effects, AGENT_NAMES)
        return reader.configured(self.config)

    def prove(self, assertions: Sequence[str] | None = None, *, strict: bool = True) -> Proofs:
        """Prove these invariants, or else those of `policylint.yaml`."""
        from policylint.proofs.prove import prove

        self.require_policy()
        proofs = prove(
            self.policies,
            self.catalog,
            self.config,
            self.workspace,
            assertions,
            strict,
            AGENT_NAMES,
        )
        return replace(proofs, secrets=self.secrets)


def looked_for(agents: Iterable[Agent]) -> str:
    return f"looked for {', '.join(agent.project_files[0] for agent in agents)} and the like"


def absences(layers: Collection[Collection[str]]) -> list[frozenset[str]]:
    """The paths that are missing, for each choice of layers that a reader may lack; none first."""
    choices = (own for count in range(len(layers) + 1) for own in combinations(layers, count))
    return [frozenset(path for layer in choice for path in layer) for choice in choices]
