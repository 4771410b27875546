"""From the files to the effective policy, and one more for each skill that changes it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from policylint.agents.claude import builtins, files, operands, sandbox
from policylint.agents.claude.defects.flaw import Flaw
from policylint.agents.claude.defects.lost_files import file_findings
from policylint.agents.claude.defects.misplaced import misplaced_settings, misspelt_keys
from policylint.agents.claude.defects.reporting import rule_findings
from policylint.agents.claude.defects.rules import find_flaws
from policylint.agents.claude.defects.unread_files import unread_findings, unread_sources
from policylint.agents.claude.dialect import ClaudeDialect
from policylint.agents.claude.entries import Entries
from policylint.agents.claude.hooks import hooks_of
from policylint.agents.claude.modes import mode_of, setting_origin
from policylint.agents.claude.precedence import Precedence
from policylint.agents.claude.rule_text import Written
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
    return [lowering.main, *map(lowering.variant, skills)]


def unconfigured(workspace: Workspace) -> Policy:
    return _Lowering(workspace, [], []).main


class _Lowering:
    def __init__(self, workspace: Workspace, layers: list[Layer], unread: list[Source]) -> None:
        self.workspace = workspace
        self.layers = layers
        self.settings = settings = Settings(layers)
        self.mode = mode_of(settings)
        places = workspace.places
        confinement = sandbox.confinement_of(settings, self.mode.name)
        self.precedence = Precedence(self.mode, _folders(settings, places), confinement, places)
        self.entries, flaws = self._entries(Entries(places), settings.rules())
        policy = self._policy(self.entries, [*(layer.source for layer in layers), *unread])
        defects = [
            *file_findings(layers, policy),
            *misplaced_settings(settings, policy),
            *unread_findings(unread, workspace, policy),
            *rule_findings(flaws, policy),
        ]
        self.main = replace(policy, defects=tuple(defects))

    def variant(self, skill: Skill) -> Policy:
        """The policy in force while the skill runs."""
        entries, flaws = self._entries(self.entries, skill.rules)
        policy = self._policy(entries, [*self.main.sources, skill.source])
        defects = (*misspelt_keys(skill), *rule_findings(flaws, policy))
        return replace(policy, variant=skill.name, defects=defects)

    def _entries(self, earlier: Entries, written: list[Written]) -> tuple[Entries, list[Flaw]]:
        check_rule_count(len(written), written[-1].span if written else None)
        flaws = find_flaws(written, self.workspace)
        dropped = {flaw.rule.origin for flaw in flaws if not flaw.matches_something}
        kept = [r for r in written if r.origin not in dropped and not self.mode.suspends(r)]
        return earlier.with_rules(kept), flaws

    def _policy(self, entries: Entries, sources: Sequence[Source]) -> Policy:
        places, precedence = self.workspace.places, self.precedence
        auto_allow = precedence.confinement.auto_allow
        confines = sandbox.sandbox_of(self.settings, entries.rules, precedence.working, places)
        return Policy(
            files.AGENT_NAME,
            files.TITLE,
            places,
            ClaudeDialect(precedence.working, self.mode.prompt, entries.exact_lines, auto_allow),
            tuple(sources),
            tuple(precedence.rules(entries)),
            loads=not any(layer.is_lost and layer.scope is Scope.MANAGED for layer in self.layers),
            own_files=_own_files(places),
            hooks=tuple(hooks_of(self.settings, places)),
            sandbox=confines,
            file_tools=tuple(precedence.file_tools(entries)),
            reads_checked=operands.reads_checked(),
            writes_checked=operands.writes_checked(),
            assumptions=("the sandbox is available on the machine",) if confines else (),
        )


def _folders(settings: Settings, places: Places) -> list[tuple[str, Origin]]:
    def additional() -> Iterator[tuple[str, Origin]]:
        for setting in settings.strings("permissions", "additionalDirectories"):
            if text := setting.node.value:
                yield (
                    places.absolute(text),
                    setting_origin(setting, f"additionalDirectories: {text}"),
                )

    return [(places.root, builtins.WORKING_FOLDER), *additional()]


def _own_files(places: Places) -> Pattern:
    settings = (files.PROJECT, files.LOCAL, files.USER, files.MANAGED, files.MANAGED_DROP_INS)
    return union(
        path_glob(g, places) for g in (*settings, *files.PROJECT_SKILLS, *files.USER_SKILLS)
    )
