"""From the files to the effective policy, and one more for each skill or sub-agent."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from policylint.agents.claude import files
from policylint.agents.claude.defects.flaw import Flaw
from policylint.agents.claude.defects.lost_files import file_findings
from policylint.agents.claude.defects.misplaced import misplaced_settings, unread_keys
from policylint.agents.claude.defects.reporting import rule_findings
from policylint.agents.claude.defects.rules import find_flaws
from policylint.agents.claude.defects.unread_files import (
    unread_findings,
    unread_hooks,
    unread_sources,
)
from policylint.agents.claude.entries import Entries
from policylint.agents.claude.hooks import Hooks, handlers_of, helpers_of, switched_off
from policylint.agents.claude.modes import PermissionMode, mode_of
from policylint.agents.claude.plugins import held_plugins
from policylint.agents.claude.rule_text import Written
from policylint.agents.claude.session import Session, policy_of
from policylint.agents.claude.settings import Layer, Settings, read_layers
from policylint.agents.claude.skills import Skill, read_skills
from policylint.agents.claude.sub_agents import SubAgent, read_sub_agents
from policylint.agents.claude.unmodelled import unmodelled_in
from policylint.agents.defects import REFUSED, unheard
from policylint.agents.documents import read_json
from policylint.agents.hooks import Handler
from policylint.agents.servers import servers_in
from policylint.model.action import Decision
from policylint.model.finding import Finding
from policylint.model.limits import check_rule_count, check_variant_count
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role, Scope
from policylint.syntax.document import Node
from policylint.syntax.nodes import items
from policylint.workspace import Workspace

_ABOUT_SERVERS = ("env", "hooks", "apiKeyHelper", "mcpServers", "enableAllProjectMcpServers")


def load(workspace: Workspace) -> Sequence[Policy]:
    lowering = Lowering(workspace, read_layers(workspace))
    policies = [*lowering.main(), *lowering.variants()]
    return policies if any(policy.sources for policy in policies) else []


def unconfigured(workspace: Workspace) -> Policy:
    return policy_of(Session(Settings([]), PermissionMode(), Entries(workspace.places)), workspace)


class Lowering:
    """A `bare` session has no hooks."""

    def __init__(
        self, workspace: Workspace, layers: list[Layer], *, trusted: bool = True, bare: bool = False
    ) -> None:
        self.bare = bare
        self.workspace = workspace
        self.layers = layers
        self.settings = settings = Settings(layers, trusted=trusted)
        self.defects: list[Finding] = []
        self.plugins = held_plugins(workspace, settings)
        enabled = [plugin for plugin in self.plugins.values() if plugin.is_enabled]
        self.folders = [*files.folders(workspace), *(plugin.folder for plugin in enabled)]
        self.agents = [own for f in self.folders for own in read_sub_agents(workspace, f)]
        self.first_mode = mode_of(settings)
        mode = self.first_mode.after_planning
        self.written = settings.rules()
        entries, self.flaws = self._entries(Entries(workspace.places), self.written, mode)
        mcp = read_json(workspace, files.MCP, self.defects)
        sources = [layer.source for layer in layers]
        sources += filter(None, [workspace.read(files.MCP)])
        self.session = Session(
            settings,
            mode,
            entries,
            entries.written,
            Hooks(tuple(helpers_of(settings, workspace))),
            (*sources, *(source for plugin in enabled for source in plugin.sources)),
            unmodelled=tuple(unmodelled_in(settings, self.plugins)),
            isolates=any(agent.get("isolation") for agent in self.agents),
        )
        handlers = [*handlers_of(settings, workspace), *(h for p in enabled for h in p.handlers)]
        tables = [
            mcp and (mcp.get("mcpServers") or mcp),
            *(table for p in enabled for table in p.servers),
        ]
        self.session = self._with(self.session, handlers, tables)
        self.skills = [own for folder in self.folders for own in read_skills(workspace, folder)]
        self.defects += self._surroundings(mcp, handlers)

    def _surroundings(self, mcp: Node | None, handlers: list[Handler]) -> Iterator[Finding]:
        """Each kind is imported only by the projects that have it."""
        settings, plugins = self.settings, self.plugins.values()
        handlers = [*handlers, *(h for p in plugins if not p.is_enabled for h in p.handlers)]
        handlers += (h for own in self.skills for h in own.handlers)
        handlers += (h for own in self.agents for h in own.handlers)
        if handlers:
            from policylint.agents.claude.defects.hooks import hook_findings

            yield from hook_findings(handlers, settings)
        idle = (own.folder for own in plugins if not own.is_enabled)
        if agents := [*self.agents, *(a for f in idle for a in read_sub_agents(self.workspace, f))]:
            from policylint.agents.claude.defects.sub_agents import sub_agent_findings

            yield from sub_agent_findings(agents)
        if settings.first("sandbox"):
            from policylint.agents.claude.defects.sandbox import sandbox_findings

            yield from sandbox_findings(settings)
        tables = [table for plugin in plugins for table in plugin.servers]
        tables += filter(None, (agent.get("mcpServers") for agent in self.agents))
        if mcp or tables or any(map(settings.first, _ABOUT_SERVERS)):
            from policylint.agents.claude.defects.servers import server_findings

            yield from server_findings(settings, mcp, tables)
        yield from unread_hooks(self.workspace)
        if (refusing := self.first_mode.refusing) and refusing.span:
            asks = [rule.origin for rule in self.written if rule.origin.decision is Decision.ASK]
            yield from unheard(
                asks, refusing.span, REFUSED, 'remove the setting, or move the rules to "deny"'
            )

    def main(self) -> list[Policy]:
        workspace, session = self.workspace, self._with_agent(self.session, None)
        stray = unread_sources(workspace)
        others = [own.span.source for own in self.defects]
        others += (source for plugin in self.plugins.values() for source in plugin.sources)
        sources = tuple(dict.fromkeys((*session.sources, *stray, *others)))
        policy = replace(policy_of(session, workspace), sources=sources)
        defects = (*self.defects_of(policy), *unread_findings(stray, workspace, policy))
        later = []
        if self.first_mode.name == "plan":
            later.append(replace(policy, variant="the session once its plan is approved"))
            held = _in_force(self.written, self.flaws, self.first_mode)
            planning = Entries(workspace.places).with_rules(held)
            session = session._replace(mode=self.first_mode, entries=planning)
            policy = replace(policy_of(session, workspace), sources=sources)
        return [
            replace(own, loads=self._loads) for own in (replace(policy, defects=defects), *later)
        ]

    def defects_of(self, policy: Policy) -> Iterator[Finding]:
        yield from self.defects
        yield from file_findings(
            self.layers, policy if self._loads else replace(policy, loads=False)
        )
        yield from misplaced_settings(self.settings, policy)
        yield from rule_findings(self.flaws, policy)

    def launched(
        self,
        rules: list[Written],
        mode: PermissionMode,
        folders: Sequence[tuple[str, Origin]],
        servers: Sequence[Node | None],
        *,
        agent: str | None,
        skill: str | None,
    ) -> tuple[Policy, list[Flaw]]:
        """With what flags add, and the flaws of those rules. `skill` is what the prompt calls."""
        called = [own for own in self.skills if re.split(r" /?", own.name)[1] == skill]
        session = self._with(self.session, [h for own in called for h in own.handlers], servers)
        rules = [*rules, *(rule for own in called for rule in own.rules)]
        flaws = find_flaws(
            [rule for rule in rules if rule.origin.role is Role.RULE], self.workspace
        )
        held = _in_force([*self.written, *rules], [*self.flaws, *flaws], mode)
        entries = Entries(self.workspace.places).with_rules(held)
        sources = (*session.sources, *(own.source for own in called))
        session = session._replace(
            mode=mode, entries=entries, for_sandbox=held, folders=folders, sources=sources
        )
        return policy_of(self._with_agent(session, agent), self.workspace), flaws

    def _with_agent(self, session: Session, name: str | None) -> Session:
        """The session itself may run as a sub-agent."""
        chosen = self.settings.first("agent")
        name = name or (chosen.node.value if chosen else None)
        agent = next((own for own in self.agents if own.name == name and own.loads), None)
        return self._as_agent(session, agent)._replace(mode=session.mode) if agent else session

    @property
    def _loads(self) -> bool:
        return not any(layer.is_lost and layer.scope is Scope.MANAGED for layer in self.layers)

    def variants(self) -> Iterator[Policy]:
        skills = self.skills
        sources = [*(own.source for own in skills), *(own.front.source for own in self.agents)]
        check_variant_count(len(sources), sources[-1].first_line if sources else None)
        for skill in skills:
            yield replace(self._of_skill(skill), variant=skill.name, loads=self._loads)
        for agent in self.agents:
            keys = ("tools", "disallowedTools", "permissionMode", "hooks", "mcpServers")
            if agent.loads and agent.front.keys.keys() & keys:
                policy = policy_of(self._as_agent(self.session, agent), self.workspace)
                yield replace(policy, variant=agent.title, loads=self._loads)

    def _of_skill(self, skill: Skill) -> Policy:
        """The policy in force while it runs."""
        session = self._with(self.session, skill.handlers, [])
        is_locked = self.settings.managed_switch("allowManagedPermissionRulesOnly")
        rules = [rule for rule in skill.rules if rule.is_guard or not is_locked]
        entries, flaws = self._entries(session.entries, rules, session.mode)
        session = session._replace(entries=entries, sources=(*session.sources, skill.source))
        policy = policy_of(session, self.workspace)
        return replace(policy, defects=(*unread_keys(skill), *rule_findings(flaws, policy)))

    def _as_agent(self, session: Session, agent: SubAgent) -> Session:
        return self._with(session, agent.handlers, items(agent.get("mcpServers")))._replace(
            mode=agent.mode(session.mode),
            entries=session.entries.with_rules(agent.withheld()),
            sources=(*session.sources, agent.front.source),
        )

    def _with(
        self, session: Session, handlers: Sequence[Handler], tables: Sequence[Node | None]
    ) -> Session:
        """With these hooks and tables of MCP servers too."""
        running = (
            own for own in handlers if not self.bare and not switched_off(self.settings, own.scope)
        )
        off = {own.node.value for own in self.settings.strings("disabledMcpjsonServers")}
        servers = (
            s for table in tables for s in servers_in(table, self.workspace) if s.name not in off
        )
        return session._replace(
            hooks=session.hooks.with_handlers(running, self.workspace.places),
            servers=(*session.servers, *servers),
        )

    def _entries(
        self, earlier: Entries, written: list[Written], mode: PermissionMode
    ) -> tuple[Entries, list[Flaw]]:
        check_rule_count(len(written), written[-1].span if written else None)
        flaws = find_flaws(written, self.workspace)
        return earlier.with_rules(_in_force(written, flaws, mode)), flaws


def _in_force(written: list[Written], flaws: list[Flaw], mode: PermissionMode) -> list[Written]:
    dropped = {flaw.rule.origin for flaw in flaws if not flaw.matches_something}
    return [rule for rule in written if rule.origin not in dropped and not mode.suspends(rule)]
