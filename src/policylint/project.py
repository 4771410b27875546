"""A project's policies, and the questions that can be asked of them."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from policylint.agents import AGENT_NAMES, agent_named, all_agents
from policylint.agents.base import Agent
from policylint.agents.stray_characters import with_stray_characters
from policylint.config import CONFIG_FILE, Config, load_config
from policylint.model.action import Action
from policylint.model.errors import PolicylintError
from policylint.model.finding import CHECK_IDS, Finding, Fix
from policylint.model.limits import check_rule_count
from policylint.model.policy import Policy
from policylint.model.secrets import Secrets
from policylint.model.source import Edit
from policylint.workspace import Workspace

if TYPE_CHECKING:
    from policylint.checks.report import CheckReport
    from policylint.edits.compile.result import Compiled
    from policylint.edits.files import FileChange
    from policylint.edits.fix_all import Fixed
    from policylint.edits.repair.run import Repair
    from policylint.explanation import Explanation
    from policylint.hazards.catalog import Catalog
    from policylint.proofs.diff import Diff
    from policylint.proofs.prove import Proofs
    from policylint.replay.result import Replay

_Path = str | os.PathLike[str]


class Project:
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

    def with_files(self, files: Mapping[str, str | bytes | None]) -> Project:
        """The project as it would be with this content; None removes a file. Nothing is written."""
        return Project(self.workspace.with_files(files), self._only)

    def with_edits(self, edits: Iterable[Edit]) -> Project:
        return Project(self.workspace.with_edits(edits), self._only)

    def of_agent(self, name: str) -> Project:
        """The project with this agent's policy alone."""
        return Project(self.workspace, [name])

    def write(self, files: Sequence[FileChange]) -> None:
        """Apply the `files` of a result. Nothing is written if one has changed meanwhile."""
        from policylint.edits.files import write_changes

        write_changes(self.workspace, files)

    def explain(
        self, action: Action | Mapping[str, object], agent: str | None = None
    ) -> Explanation:
        """What each agent that has a policy here would do, or else only `agent`. Runs nothing."""
        from policylint.explanation import AgentDecision, Explanation

        if not isinstance(action, Action):
            action = Action.from_json(action)
        if agent:
            agents = [agent_named(agent)]
        else:
            agents = [found for found in self.agents if self._only or self.policies_of(found)]
        results = tuple(AgentDecision.of(self.main_policy(found), action) for found in agents)
        return Explanation(action, results, self.secrets.merged(Secrets.found_in([action.value])))

    def check(self, *, checks: Collection[str] = CHECK_IDS, fixes: bool = True) -> CheckReport:
        """Findings of every severity. Without `fixes`, the time to verify them is saved."""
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
        return self.with_fixes(self._reports[chosen]) if fixes else self._reports[chosen]

    def all_findings(self) -> tuple[Finding, ...]:
        """Those of every check, the ignored ones included."""
        report = self.check(fixes=False)
        return report.findings + report.ignored

    def with_fixes(self, report: CheckReport) -> CheckReport:
        """The report with verified fixes; on a very large policy, for the worst findings only."""
        if not any(finding.remedies for finding in report.findings):
            return report
        from policylint.edits.fixes import with_fixes

        return with_fixes(self, report)

    def fix_for(self, finding: Finding) -> Fix | None:
        from policylint.edits.fixes import verified_fix

        found = verified_fix(self, finding)
        return found.fix if found else None

    def fix_all(
        self,
        *,
        unsafe: bool | Callable[[Finding], bool] = False,
        only: Callable[[Finding], bool] = lambda _: True,
    ) -> Fixed:
        """Apply every safe fix, and the unsafe ones if asked. Nothing is written."""
        from policylint.edits.fix_all import fix_all

        return fix_all(self, only, unsafe if callable(unsafe) else lambda _: unsafe)

    def paired_with(
        self, new: Project, agent: Agent, *, in_force_only: bool = True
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

    def repair(self, assertions: Sequence[str] | None = None) -> Repair:
        """The cheapest edit that proves these invariants, or else those of `policylint.yaml`."""
        from policylint.edits.repair.run import repair

        return repair(self, assertions)

    def compile(
        self,
        to: str,
        *,
        source: str | None = None,
        unchecked_operands: bool = False,
        keep_builtins: bool = False,
    ) -> Compiled:
        """The policy of the agent `source`, or else the invariants, in the files of `to`."""
        # The files are shared, so no personal layer goes into them.
        own = Project(replace(self.workspace, user_layers=False))
        if source is not None:
            from policylint.edits.compile.from_policy import compile_policy

            options = {"unchecked_operands": unchecked_operands, "keep_builtins": keep_builtins}
            return compile_policy(own, agent_named(source), agent_named(to), **options)
        if unchecked_operands or keep_builtins:
            raise PolicylintError("unchecked_operands and keep_builtins need a source")
        from policylint.edits.compile.from_invariants import compile_invariants

        return compile_invariants(own, agent_named(to))

    def replay(
        self,
        transcripts: _Path | Iterable[_Path],
        *,
        agents: Sequence[str] = (),
        top: int = 10,
    ) -> Replay:
        """What the policy would do with the actions in these files, or folders of them."""
        from policylint.replay.run import replay
        from policylint.replay.transcripts import expanded

        paths = [transcripts] if isinstance(transcripts, str | os.PathLike) else transcripts
        return replay(self, expanded(os.fspath(path) for path in paths), agents=agents, top=top)


def load(root: str | os.PathLike[str], home: str | os.PathLike[str] | None = None) -> Project:
    """The project in `root`. `home` is where the user's layers are; None reads none."""
    if not os.path.isdir(root):
        raise PolicylintError(f"{os.fspath(root)}: no such folder")
    return Project(Workspace.at(root, home))


def diff(old: Project, new: Project) -> Diff:
    """What `new` permits that `old` did not, and the reverse."""
    from policylint.proofs.diff import diff_policies

    if old.workspace.places != new.workspace.places:
        old = Project(old.workspace.seen_from(new.workspace.places), old._only)
    pairs = [pair for agent in new.agents for pair in old.paired_with(new, agent)]
    return replace(diff_policies(pairs, new.catalog), secrets=old.secrets.merged(new.secrets))
