"""A project's policies, and the questions that can be asked of them."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from policylint.agents import AGENT_NAMES, agent_named
from policylint.agents.base import Agent
from policylint.config import Config
from policylint.loaded import LoadedProject, absences
from policylint.model.action import Action
from policylint.model.errors import PolicylintError
from policylint.model.finding import CHECK_IDS, Finding, Fix
from policylint.model.policy import Policy
from policylint.model.rule import Scope
from policylint.model.secrets import Secrets
from policylint.stand_ins import managed_layer
from policylint.workspace import Path, Workspace

if TYPE_CHECKING:
    from policylint.checks.report import CheckReport
    from policylint.edits.compile.result import Compiled
    from policylint.edits.files import FileChange
    from policylint.edits.fix_all import Fixed
    from policylint.edits.repair.run import Repair
    from policylint.explanation import Explanation
    from policylint.proofs.diff import Diff
    from policylint.proofs.loosening import Loosening
    from policylint.proofs.prove import Proofs
    from policylint.replay.result import Replay


class Project(LoadedProject):
    """The public API. It adds to the loaded files whatever edits them or reads transcripts."""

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
        results = tuple(
            AgentDecision.of(self.main_policy(found), action, self.policies_of(found))
            for found in agents
        )
        return Explanation(action, results, self.secrets.merged(Secrets.found_in([action.value])))

    def check(self, *, checks: Collection[str] = CHECK_IDS, fixes: bool = True) -> CheckReport:
        """Findings of every severity. Without `fixes`, the time to verify them is saved."""
        report = self.report(checks)
        return self.with_fixes(report) if fixes else report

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
    ) -> Fixed[Self]:
        """Apply every safe fix, and the unsafe ones if asked. Nothing is written."""
        from policylint.edits.fix_all import fix_all

        return fix_all(self, only, unsafe if callable(unsafe) else lambda _: unsafe)

    def prove(
        self,
        assertions: Sequence[str] | None = None,
        *,
        strict: bool = True,
        any_project: bool = False,
    ) -> Proofs:
        """With `any_project`, of the managed policy whatever the layers below it say."""
        if not any_project:
            return super().prove(assertions, strict=strict)
        from policylint.any_project import prove_for_any

        return replace(prove_for_any(self, assertions), strict=strict, secrets=self.secrets)

    def repair(
        self, assertions: Sequence[str] | None = None, *, any_project: bool = False
    ) -> Repair:
        """The cheapest edit that proves these invariants, or else those of `policylint.yaml`."""
        from policylint.edits.repair.managed import repair_managed
        from policylint.edits.repair.run import repair

        return (repair_managed if any_project else repair)(self, assertions)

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
        transcripts: Path | Iterable[Path],
        *,
        agents: Sequence[str] = (),
        top: int = 10,
    ) -> Replay:
        """What the policy would do with the actions in these files, or folders of them."""
        from policylint.replay.run import replay
        from policylint.replay.transcripts import expanded

        paths = [transcripts] if isinstance(transcripts, str | os.PathLike) else transcripts
        return replay(self, expanded(os.fspath(path) for path in paths), agents=agents, top=top)


def load(
    root: Path,
    home: Path | None = None,
    *,
    config: Path | None = None,
    managed: Path | Iterable[Path] = (),
    agent: str | None = None,
) -> Project:
    """The project in `root`. `home` is where the user's layers are; None reads none.

    `config` is read in place of `policylint.yaml`, and the files or folders `managed` as the
    managed layer. `agent` leaves out the others, and says whose a file of another name is.
    """
    if not os.path.isdir(root):
        raise PolicylintError(f"{os.fspath(root)}: no such folder")
    agents = [agent_named(agent).name] if agent else None
    paths = [managed] if isinstance(managed, str | os.PathLike) else managed
    return Project(Workspace.at(root, home, config, managed_layer(paths, agents)), agents)


def diff(old: Project, new: Project) -> Diff:
    """What `new` permits that `old` did not, and the reverse."""
    from policylint.proofs.diff import diff_policies

    if old.workspace.places != new.workspace.places:
        old = Project(old.workspace.seen_from(new.workspace.places), old._only)
    pairs = [pair for agent in new.agents for pair in _pairs(old, new, agent)]
    secrets = old.secrets.merged(new.secrets)
    loosened = tuple(_loosenings(old, new))
    return replace(diff_policies(pairs, new.catalog), secrets=secrets, loosened=loosened)


def _loosenings(old: Project, new: Project) -> Iterator[Loosening]:
    config, invariants = Config(), []
    with suppress(PolicylintError):  # it then asked for nothing, and may be what the change mends
        config, invariants = old.config, old.invariants
    if config == new.config == Config():
        return
    from policylint.proofs.loosening import Successors, new_excuses

    policy = new.main_policy(new.agents[0])
    successors = Successors(new.invariants, AGENT_NAMES, policy, new.catalog)
    yield from filter(None, map(successors.loosening_of, invariants))
    yield from new_excuses(config, new.config)


def _pairs(old: Project, new: Project, agent: Agent) -> Iterator[tuple[Policy, Policy]]:
    """Also without the personal layers, which can hide a change that all others get."""
    sides = old.layers_of(agent), new.layers_of(agent)
    is_given = old.workspace.is_managed_given or new.workspace.is_managed_given
    scopes = [Scope.LOCAL, Scope.USER] + [Scope.MANAGED] * (not is_given)
    personal = ({path for side in sides for path in side.get(scope, ())} for scope in scopes)
    for absent in absences([*filter(None, personal)]):
        for before, after in old.without(absent).paired_with(new.without(absent), agent):
            if absent:
                who = f"{after.variant or 'anyone'} without {', '.join(sorted(absent))}"
                after = replace(after, variant=who)
            yield before, after
