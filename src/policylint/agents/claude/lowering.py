"""From the files to the effective policy, and one more for each skill that changes it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from policylint.agents.claude import builtins, files, operands
from policylint.agents.claude.confinement import confinement_of
from policylint.agents.claude.defects.flaw import Flaw
from policylint.agents.claude.defects.lost_files import file_findings
from policylint.agents.claude.defects.misplaced import misplaced_settings, unread_keys
from policylint.agents.claude.defects.reporting import rule_findings
from policylint.agents.claude.defects.rules import find_flaws
from policylint.agents.claude.defects.unread_files import unread_findings, unread_sources
from policylint.agents.claude.dialect import ClaudeDialect
from policylint.agents.claude.entries import Entries
from policylint.agents.claude.hooks import hooks_of
from policylint.agents.claude.modes import Mode, mode_of
from policylint.agents.claude.precedence import Precedence
from policylint.agents.claude.rule_text import Written
from policylint.agents.claude.sandbox import sandbox_of
from policylint.agents.claude.sandbox_files import SandboxFiles
from policylint.agents.claude.settings import Layer, Settings, read_layers
from policylint.agents.claude.skills import Skill, read_skills
from policylint.model.action import Places
from policylint.model.glob import path_glob
from policylint.model.limits import check_rule_count, check_variant_count
from policylint.model.pattern import Pattern, union
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Scope
from policylint.model.source import Source
from policylint.workspace import Workspace


def load(workspace: Workspace) -> Sequence[Policy]:
    layers, skills = read_layers(workspace), list(read_skills(workspace))
    unread = unread_sources(workspace)
    if not (layers or skills or unread):
        return []
    check_variant_count(len(skills), skills[-1].source.first_line if skills else None)
    lowering = _Lowering(workspace, layers, unread)
    return [*lowering.session, *map(lowering.variant, skills)]


def unconfigured(workspace: Workspace) -> Policy:
    return _Lowering(workspace, [], []).main


class _Lowering:
    def __init__(self, workspace: Workspace, layers: list[Layer], unread: list[Source]) -> None:
        self.workspace = workspace
        self.layers = layers
        self.settings = settings = Settings(layers)
        first, written = mode_of(settings), settings.rules()
        self.mode = Mode() if first.name == "plan" else first
        sources = [*(layer.source for layer in layers), *unread]
        self.entries, flaws = self._entries(Entries(workspace.places), written)
        self.written = self.entries.written  # a skill's rules do not reach the sandbox
        policy = self._policy(self.mode, self.entries, sources)
        defects = [
            *file_findings(layers, policy),
            *misplaced_settings(settings, policy),
            *unread_findings(unread, workspace, policy),
            *rule_findings(flaws, policy),
        ]
        later = []
        if first.name == "plan":
            later.append(replace(policy, variant="the session once its plan is approved"))
            planning = Entries(workspace.places).with_rules(_in_force(written, flaws, first))
            policy = self._policy(first, planning, sources)
        self.main = replace(policy, defects=tuple(defects))
        self.session = [self.main, *later]

    def variant(self, skill: Skill) -> Policy:
        """The policy in force while the skill runs."""
        entries, flaws = self._entries(self.entries, skill.rules)
        policy = self._policy(self.mode, entries, [*self.main.sources, skill.source])
        defects = (*unread_keys(skill), *rule_findings(flaws, policy))
        return replace(policy, variant=skill.name, defects=defects)

    def _entries(self, earlier: Entries, written: list[Written]) -> tuple[Entries, list[Flaw]]:
        check_rule_count(len(written), written[-1].span if written else None)
        flaws = find_flaws(written, self.workspace)
        return earlier.with_rules(_in_force(written, flaws, self.mode)), flaws

    def _policy(self, mode: Mode, entries: Entries, sources: Sequence[Source]) -> Policy:
        places = self.workspace.places
        confinement = confinement_of(self.settings, mode, entries.rules)
        folders = _folders(self.settings, places)
        precedence = Precedence(mode, folders, confinement, places)
        rules = tuple(precedence.rules(entries))
        auto_allow = confinement.auto_allow
        sandbox = None
        if confinement.settings:
            reached = SandboxFiles(self.settings, self.written, folders, places)
            opt_out = confinement.opt_out(rules, precedence.unconditional)
            sandbox = sandbox_of(reached, confinement, opt_out, mode)
        return Policy(
            files.AGENT_NAME,
            files.TITLE,
            places,
            ClaudeDialect(precedence.working, mode.prompt, entries.exact_lines, auto_allow),
            tuple(sources),
            rules,
            loads=not any(layer.is_lost and layer.scope is Scope.MANAGED for layer in self.layers),
            own_files=_own_files(places),
            hooks=tuple(hooks_of(self.settings, places)),
            sandbox=sandbox,
            file_tools=tuple(precedence.file_tools(entries)),
            reads_checked=operands.reads_checked(),
            writes_checked=operands.writes_checked(),
        )


def _in_force(written: list[Written], flaws: list[Flaw], mode: Mode) -> list[Written]:
    dropped = {flaw.rule.origin for flaw in flaws if not flaw.matches_something}
    return [rule for rule in written if rule.origin not in dropped and not mode.suspends(rule)]


def _folders(settings: Settings, places: Places) -> list[tuple[str, Origin]]:
    listed = (s for s in settings.strings("permissions", "additionalDirectories") if s.node.value)
    additional = ((places.absolute(own.node.value), own.origin()) for own in listed)
    return [(places.root, builtins.WORKING_FOLDER), *additional]


@lru_cache(maxsize=16)
def _own_files(places: Places) -> Pattern:
    settings = (files.PROJECT, files.LOCAL, files.USER, files.MANAGED, files.MANAGED_DROP_INS)
    return union(
        path_glob(g, places) for g in (*settings, *files.PROJECT_SKILLS, *files.USER_SKILLS)
    )
