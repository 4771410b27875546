"""A project's files as policies: what edits and replay work on, and the public Project extends."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Self

from policylint.agents import AGENT_NAMES, agent_named, all_agents
from policylint.agents.base import Agent
from policylint.agents.stray_characters import with_stray_characters
from policylint.config import CONFIG_FILE, Config, load_config
from policylint.model.errors import PolicylintError
from policylint.model.finding import CHECK_IDS
from policylint.model.limits import check_rule_count
from policylint.model.policy import Policy
from policylint.model.secrets import Secrets
from policylint.model.source import Edit
from policylint.workspace import Workspace

if TYPE_CHECKING:
    from policylint.checks.report import CheckReport
    from policylint.hazards.catalog import Catalog
    from policylint.proofs.prove import Proofs


class LoadedProject:
    """A snapshot: each file is read when it is first needed, and never again."""

    def __init__(self, workspace: Workspace, agents: Collection[str] | None = None) -> None:
        self.workspace = workspace
        self._only = agents
        self._loaded: dict[str, Sequence[Policy]] = {}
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
    def secrets(self) -> Secrets:
        texts = {source.text for policy in self.policies for source in policy.sources}
        texts.update(origin.text for policy in self.policies for origin in policy.written)
        if config := self.workspace.read(CONFIG_FILE):  # an ignore repeats its rule
            texts.add(config.text)
        return Secrets.found_in(texts)

    def policies_of(self, agent: Agent) -> Sequence[Policy]:
        if agent.name not in self._loaded:
            policies = agent.load(self.workspace) if self._has_files(agent) else ()
            for policy in policies:
                if policy.sources:
                    check_rule_count(len(policy.written), policy.sources[-1].first_line)
            self._loaded[agent.name] = [*map(with_stray_characters, policies)]
        return self._loaded[agent.name]

    def main_policy(self, agent: Agent) -> Policy:
        """What is in force for the agent, even if it has no files."""
        return next(iter(self.policies_of(agent)), None) or agent.unconfigured(self.workspace)

    def _has_files(self, agent: Agent) -> bool:
        """One look at a folder that is not there spares those at all its files."""
        workspace = self.workspace
        by_top = groupby(self._globs(agent), lambda glob: glob.partition("/")[0])
        return any(
            (top in ("", "~") or "*" in top or workspace.exists(top))
            and any(map(workspace.find, globs))
            for top, globs in by_top
        )

    def _globs(self, agent: Agent) -> tuple[str, ...]:
        return agent.project_files + (agent.user_files if self.workspace.user_layers else ())

    def require_policy(self) -> None:
        if not self.policies:
            raise self.no_policy_error()

    def no_policy_error(self, files: Iterable[str] | None = None) -> PolicylintError:
        if files:
            names = ", ".join(sorted(map(self.workspace.stored.spell, files)))
            return PolicylintError(f"{names}: holds no permission policy")
        globs = ", ".join(glob for agent in self.agents for glob in self._globs(agent))
        root = self.workspace.stored.root
        return PolicylintError(f"no policy file found in {root}", help=f"looked for {globs}")

    def with_files(self, files: Mapping[str, str | bytes | None]) -> Self:
        """The project as it would be with this content; None removes a file. Nothing is written."""
        return type(self)(self.workspace.with_files(files), self._only)

    def with_edits(self, edits: Iterable[Edit]) -> Self:
        return type(self)(self.workspace.with_edits(edits), self._only)

    def of_agent(self, name: str) -> Self:
        """The project with this agent's policy alone."""
        return type(self)(self.workspace, [name])

    def report(self, checks: Collection[str] = CHECK_IDS) -> CheckReport:
        """Findings of every severity, with no fixes."""
        from policylint.checks.runner import run_checks

        chosen = frozenset(checks)
        if chosen not in self._reports:
            report = run_checks(
                self.policies,
                lambda: self.catalog,
                checks=chosen,
                ignores=self.config.ignore,
                secrets=self.secrets,
            )
            # With some agents left out, an ignore may be meant for one of those.
            self._reports[chosen] = replace(report, unused_ignores=()) if self._only else report
        return self._reports[chosen]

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

    def prove(self, assertions: Sequence[str] | None = None, *, strict: bool = False) -> Proofs:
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
